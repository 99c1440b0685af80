"""A document in, a document out: candidates, the choice of answers, and their questions."""
