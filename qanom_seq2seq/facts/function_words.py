"""The closed classes of English that statements are built with, in lower case."""

from qanom_seq2seq.scheme.grammar import PREPOSITIONS as _IN_QUESTIONS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the")
POSSESSIVES = _words("my your his her its our their")
DETERMINERS = (
    ARTICLES
    | POSSESSIVES
    | _words("this that these those some any no each every either neither both all another such")
    | _words("many much more most few several one")
)
PREPOSITIONS = frozenset(_IN_QUESTIONS) - {"next", "given"} | _words("like unlike following")
PARTICLES = _words("up down out off over back away in on through around about aside along apart")
SUBORDINATORS = _words(
    "because when whenever while whilst where wherever if unless once although though so whereas"
)
CONDITIONS = _words("if unless provided providing assuming")
COMPLEMENTIZERS = _words("that whether if to how why what who where when")
CONJUNCTIONS = _words("and or nor but &")
RELATIVES = _words("who whom whose which that")
NEGATIVES = _words("no not never neither none nobody nothing nowhere no-one")
"""An answer that starts with one negates its clause."""
MODALS = _words("can could may might will would shall should must")
FINITE_HELPERS = MODALS | _words("am is are was were has have had do does did")
CLITICS = _words("'s ' 're 've 'll 'd 'm n't")

AS_SUBJECT = {
    **dict.fromkeys(("i", "me", "my"), "I"),
    **dict.fromkeys(("you", "your"), "you"),
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("we", "us", "our"), "we"),
    **dict.fromkeys(("they", "them", "their"), "they"),
}
AS_OBJECT = {"I": "me", "he": "him", "she": "her", "we": "us", "they": "them"}

FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | SUBORDINATORS
    | COMPLEMENTIZERS
    | CONJUNCTIONS
    | RELATIVES
    | NEGATIVES
    | FINITE_HELPERS
    | CLITICS
    | frozenset(AS_SUBJECT)
    | _words("be been being having there here then also")
    | _words("someone something somewhere somebody everyone everything everybody anyone anything")
)
