"""A parse as people read it: HTML and the terminal. No torch."""
