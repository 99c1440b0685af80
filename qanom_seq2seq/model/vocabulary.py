"""The roles and question words that the generator's outputs stand for, in their order. No torch."""

from qanom_seq2seq.scheme.grammar import PREPOSITIONS, WORDS
from qanom_seq2seq.scheme.question import ADJUNCT_WH

_COMPOUNDS = ("to do", "out of", "up to", "up with")
ROLES = (
    "R0",
    "R1",
    *(
        f"{role}_{prep}" if prep else role
        for role in ("R2", *ADJUNCT_WH)
        for prep in ("", *PREPOSITIONS, *_COMPOUNDS)
        if prep != "to do" or role == "R2"
    ),
)

VOCABULARY = {"question_words": list(WORDS), "roles": list(ROLES)}
"""As a model folder stores it. A folder that stores none was trained with this one."""
