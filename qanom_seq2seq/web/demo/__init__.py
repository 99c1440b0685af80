"""The demo: a page that parses and checks texts, and the `/parse` API."""
