"""The QA-SRL question grammar, as one deterministic automaton over words.

The automaton reads lower-case words, with the name of an inflection ("past") in the verb's place
and "?" at the end. Parsing, autocomplete and constrained decoding all walk `arcs`.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from qanom_seq2seq.scheme.question import INFLECTIONS, NOUN_WH, Inflection, Question

END = "?"
PLACEHOLDERS = ("someone", "something")
PREPOSITIONS = tuple(
    """to for from in with on by as of up out into about down at off against through over after
    around between under within without upon along before across until behind toward during onto
    inside among above ahead towards alongside below near aside throughout beyond beneath amid than
    outside since given via next despite beside underneath amongst round opposite except aboard
    amidst astride atop besides per till unto versus""".split()  # noqa: SIM905
)
_PREPOSITION_SET = frozenset(PREPOSITIONS)

Chain = Literal["tensed", "do", "might", "modal", "is", "be", "being", "have"]
"""The last helping verb read, which decides what can follow it."""

_AUXILIARIES: dict[str, Chain] = {
    **dict.fromkeys(("did", "does", "didn't", "doesn't"), "do"),
    **dict.fromkeys(("is", "was", "isn't", "wasn't"), "is"),
    **dict.fromkeys(("has", "had", "hasn't", "hadn't"), "have"),
    **dict.fromkeys(("can", "will", "would", "should"), "modal"),
    **dict.fromkeys(("can't", "won't", "wouldn't", "shouldn't"), "modal"),
    "might": "might",
}
_PREFIXES: dict[Chain, dict[str, Chain]] = {
    "might": {"not": "modal", "be": "be", "have": "have"},
    "modal": {"be": "be", "have": "have"},
    "is": {"being": "being"},
    "have": {"been": "be"},
}
_MAIN_VERBS: dict[Chain, tuple[Inflection, ...]] = {
    "tensed": ("present_singular_3rd", "past"),
    "do": ("stem",),
    "might": ("stem",),
    "modal": ("stem",),
    "is": ("present_participle", "past_participle"),
    "be": ("present_participle", "past_participle"),
    "being": ("past_participle",),
    "have": ("past_participle",),
}

WORDS = (
    END,
    *("who", "what", "where", "when", "why", "how", "much", "long"),
    *_AUXILIARIES,
    *PLACEHOLDERS,
    *("not", "be", "being", "have", "been", "somewhere", "do", "doing"),
    *INFLECTIONS,
    *PREPOSITIONS,
)
"""Every word that the automaton reads."""

Phase = Literal["wh", "aux", "subj", "subj_or_verb", "verb", "obj", "prep", "obj2", "end", "done"]


class State(NamedTuple):
    """The slot that comes next, and the question so far."""

    phase: Phase = "wh"
    question: Question = Question("")
    chain: Chain = "tensed"

    def then(self, phase: Phase, chain: Chain = "tensed", **slots: str | bool) -> "State":
        return State(phase, replace(self.question, **slots), chain)  # type: ignore[arg-type]


START = State()
Arcs = Iterator[tuple[str, State]]


@lru_cache(maxsize=2048)
def arcs(state: State) -> Mapping[str, State]:
    """Each word that can come next, and the state that it leads to. None leads to a dead end."""
    match state.phase:
        case "wh":
            words = (*NOUN_WH, "where", "when", "why", "how")
            return {wh: state.then("aux", wh=wh) for wh in words}
        case "aux":
            return dict(_auxiliary(state))
        case "subj":
            return dict(_subject(state))
        case "subj_or_verb":
            return dict([*_subject(state), *_verb(state)])
        case "verb":
            return dict(_verb(state))
        case "done":
            return {}
        case _:
            return dict(_complement(state))


def _auxiliary(state: State) -> Arcs:
    wh = state.question.wh
    if wh == "how":
        yield from ((word, state.then("aux", wh=f"how {word}")) for word in ("much", "long"))
    for aux, chain in _AUXILIARIES.items():
        asks_subject = wh in NOUN_WH and aux not in ("did", "does")
        phase: Phase = "subj_or_verb" if asks_subject else "subj"
        yield aux, state.then(phase, chain, aux=aux, is_negated=aux.endswith("n't"))
    if wh in NOUN_WH:
        yield from _verb(state)


def _subject(state: State) -> Arcs:
    return ((word, state.then("verb", state.chain, subj=word)) for word in PLACEHOLDERS)


def _verb(state: State) -> Arcs:
    question = state.question
    for word, chain in _PREFIXES.get(state.chain, {}).items():
        prefix = _join(question.verb_prefix, word)
        negated = question.is_negated or word == "not"
        yield word, state.then("verb", chain, verb_prefix=prefix, is_negated=negated)
    for inflection in _MAIN_VERBS[state.chain]:
        passive = inflection == "past_participle" and state.chain != "have"
        yield inflection, state.then("obj", inflection=inflection, is_passive=passive)


def _complement(state: State) -> Arcs:
    """After the verb: an object, up to two prepositions, "do" or "doing", a second object."""
    phase, question = state.phase, state.question
    # "Who" or "what" with a subject asks for one of the two objects, so that one must stay empty.
    has_gap = question.asks_for_object
    can_fill_obj2 = not (has_gap and question.obj)

    if phase == "end":
        yield END, state.then("done")
    elif phase == "obj2":
        if has_gap:
            prep, _, do = question.prep.rpartition(" ")
            yield END, state.then("done", prep=prep, obj2=do)
        if can_fill_obj2:
            yield from ((word, state.then("end", obj2=word)) for word in PLACEHOLDERS)
    else:
        if has_gap and question.obj and not question.prep:
            # The corpus reads "What did someone give someone?" as asking for the first object.
            yield END, state.then("done", obj="", obj2=question.obj)
        else:
            yield END, state.then("done")
        if phase == "obj":
            yield from ((word, state.then("prep", obj=word)) for word in PLACEHOLDERS)
        elif can_fill_obj2:
            yield from ((word, state.then("end", obj2=word)) for word in PLACEHOLDERS)
        if can_fill_obj2 and not question.prep:
            yield "somewhere", state.then("end", obj2="somewhere")
        if " " not in question.prep:
            for word in PREPOSITIONS:
                yield word, state.then("prep", prep=_join(question.prep, word))
        if not question.prep or question.prep.split()[-1] == "to":
            yield "do", state.then("obj2", prep=_join(question.prep, "do"))
        yield "doing", state.then("obj2", prep=_join(question.prep, "doing"))


def _join(words: str, word: str) -> str:
    return f"{words} {word}" if words else word


def symbols(question: Question) -> list[str]:
    """The words that the automaton reads for a question."""
    return [*question.words(question.inflection), END]


def walk(words: Iterable[str]) -> State | None:
    """The state after some of the automaton's words, or None if it rejects them."""
    state = START
    for word in words:
        if word not in arcs(state):
            return None
        state = arcs(state)[word]
    return state


def is_grammatical(question: Question) -> bool:
    """Whether the slots spell a question of the grammar, in the voice and polarity they state."""
    state = walk(symbols(question))
    if state is None:
        return False
    read = state.question
    return (read.is_passive, read.is_negated) == (question.is_passive, question.is_negated)


def words_towards(state: State, role: str) -> frozenset[str]:
    """The words that can come next in a question that is to have the given role."""
    return _words_towards(_essence(state, role), role)


@lru_cache(maxsize=16384)
def _words_towards(state: State, role: str) -> frozenset[str]:
    following = arcs(state).items()
    return frozenset(word for word, after in following if _reaches(_essence(after, role), role))


@lru_cache(maxsize=65536)
def _reaches(state: State, role: str) -> bool:
    wh = state.question.wh
    if not role.startswith("R" if wh in NOUN_WH else wh):
        return False
    if state.phase == "done":
        return state.question.role == role
    # A preposition that the role does not name never helps to reach it.
    return any(
        _reaches(_essence(after, role), role)
        for word, after in arcs(state).items()
        if word not in _PREPOSITION_SET or word in _named_by(role)
    )


def _essence(state: State, role: str) -> State:
    """The state less all that bears neither on its arcs nor on the role, so that it caches well."""
    question = state.question
    kept = _named_by(role) | {"to", "do", "doing"}
    essence = Question(
        question.wh,
        subj=question.subj and "something",
        obj=question.obj and "something",
        prep=" ".join(word if word in kept else "*" for word in question.prep.split()),
        obj2="something" if question.obj2 == "someone" else question.obj2,
        is_passive=question.is_passive,
    )
    return State(state.phase, essence, state.chain)


@cache
def _named_by(role: str) -> frozenset[str]:
    return frozenset(["by", *role.partition("_")[2].split()])
