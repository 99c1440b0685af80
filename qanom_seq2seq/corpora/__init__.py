"""Pinned downloads, the public corpora and their splits. No torch."""
