"""The pronouns that can be a whole answer, in lower case."""

THIRD_PERSON = frozenset(
    {"he", "him", "his", "she", "her", "it", "its", "they", "them", "their"}
    | {"this", "that", "these", "those", "there"}
)
"""Those that stand for something named before."""
PRONOUNS = THIRD_PERSON | {"i", "me", "my", "we", "us", "our", "you", "your", "who", "which"}
