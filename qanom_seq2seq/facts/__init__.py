"""What a parse says, as statements, tuples and rows, and checked against a source."""
