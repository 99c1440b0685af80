"""Read a verb's group from its sentence, which says "must" where a question says "should"."""

from collections.abc import Sequence
from dataclasses import replace

from qanom_seq2seq.facts.function_words import AS_SUBJECT, CONJUNCTIONS, MODALS
from qanom_seq2seq.facts.number import Number
from qanom_seq2seq.facts.verb_group import FINITE, IN_FULL, MODALITY_OF, NEGATIONS, VerbGroup
from qanom_seq2seq.scheme import Inflection
from qanom_seq2seq.scheme.question import COPULA
from qanom_seq2seq.text.own_forms import own_forms
from qanom_seq2seq.text.tables import plain
from qanom_seq2seq.text.word_classes import is_adverb

_HEDGES = frozenset(
    """almost nearly hardly barely scarcely seldom rarely allegedly reportedly supposedly
    apparently probably possibly perhaps likely partly partially""".split()  # noqa: SIM905
)
"""Without one of these, a statement would say more than its sentence."""
_BE = ("am", "is", "are", "was", "were", "be", "been", "being")
_BEFORE_TO = ("going", "able", "about", "supposed")
_FOLLOWERS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((*MODALS, "do", "does", "did", "to"), ("stem", "be", "have", "need")),
    **dict.fromkeys(("has", "have", "had"), ("past_participle", "been", "had", "to")),
    **dict.fromkeys(_BE, ("present_participle", "past_participle", "being", *_BEFORE_TO)),
    **dict.fromkeys((*_BEFORE_TO, "ought", "need", "needs"), ("to",)),
}
"""Each helper, with the helpers and the inflections that can come next."""
_LONGEST = 10


def read_group(
    tokens: Sequence[str], index: int, verb: str, asked: VerbGroup
) -> tuple[VerbGroup, int] | None:
    """The group of a finite verb, and where it starts. `asked` settles what the words do not."""
    word = plain(tokens[index])
    forms = {name for name, form in own_forms(verb, word).items() if form == word}
    if not forms and word.endswith(("ing", "ed")):  # "state-owned", or a form of another verb
        forms = {"past", "past_participle"} if word.endswith("ed") else {"present_participle"}
    words, start = _helpers_before(tokens, index, forms, asked.is_passive)
    chain = [word for word in words if word in _FOLLOWERS]
    if verb == COPULA and not chain:
        return _copula(tokens, index, words, start)
    if chain and chain[0] in FINITE:
        inflection = next(name for name in sorted(forms) if name in _FOLLOWERS[chain[-1]])
        is_passive = chain[-1] in _BE and inflection == "past_participle"
        return VerbGroup(_kept(words), inflection, is_passive, _number_shown(chain[0])), start
    if chain or asked.is_passive:
        return None
    if "present_singular_3rd" in forms:
        return VerbGroup(_kept(words), "present_singular_3rd", False, "singular"), start
    is_only_past = "stem" not in forms and not (asked.helpers and "past_participle" in forms)
    if "past" in forms and (is_only_past or asked.inflection == "past"):
        return VerbGroup(_kept(words), "past", False), start
    if "stem" in forms and asked.inflection == "present_singular_3rd":
        return VerbGroup(_kept(words), "present_singular_3rd", False), start
    return None


def shared_modal(tokens: Sequence[str], index: int, asked: VerbGroup) -> VerbGroup:
    """In "must stop and wait", the second verb has the first one's modal."""
    if asked.modal and index and plain(tokens[index - 1]) in CONJUNCTIONS:
        for word in map(plain, reversed(tokens[max(0, index - 4 * _LONGEST) : index])):
            if MODALITY_OF.get(word) == MODALITY_OF[asked.modal]:
                return replace(asked, helpers=(word, *asked.helpers[1:]))
    return asked


def _helpers_before(
    tokens: Sequence[str], index: int, forms: set[Inflection], is_passive: bool
) -> tuple[list[str], int]:
    words: list[str] = []
    following: set[str] = set(forms)
    start = index
    for at in reversed(range(max(0, index - _LONGEST), index)):
        word = _in_full(tokens, at, following, is_passive)
        if following.intersection(_FOLLOWERS.get(word, ())):
            following, start = {word}, at
        elif word in NEGATIONS | _HEDGES and (word != "no" or words[:1] == ["longer"]):
            start = at
        elif word in _FOLLOWERS or not (is_adverb(word) or word in ("all", "both")):
            break
        words.insert(0, word)
    return words[len(words) - (index - start) :], start


def _in_full(tokens: Sequence[str], at: int, following: set[str], is_passive: bool) -> str:
    word = plain(tokens[at])
    if word == "'d":
        return "would" if following & {"stem", "be", "have"} else "had"
    if word == "'s" and at and plain(tokens[at - 1]) in {*AS_SUBJECT, "that", "who", "there"}:
        is_perfect = "been" in following or ("past_participle" in following and not is_passive)
        return "has" if is_perfect else "is"
    return IN_FULL.get(word, word)


def _copula(
    tokens: Sequence[str], index: int, words: list[str], start: int
) -> tuple[VerbGroup, int] | None:
    """Its negation follows it."""
    word, *after = (IN_FULL.get(word, word) for word in map(plain, tokens[index : index + 4]))
    if word not in FINITE and word != "'s":
        return None
    if after[1:2] in (["not"], ["never"]) and is_adverb(after[0]):
        words, after = [*words, after[0]], after[1:]
    if after[:2] == ["no", "longer"] or after[:1] in (["not"], ["never"]):
        words = [*words, *after[: 1 + (after[1:2] in (["longer"], ["only"]))]]
    inflection: Inflection = "past" if word in ("was", "were") else "present_singular_3rd"
    return VerbGroup(_kept(words), inflection, False, _number_shown(word)), start


def _kept(words: list[str]) -> tuple[str, ...]:
    """Without the adverbs that can go. After a negation none can: "not fully"."""
    kept: list[str] = []
    for word, after in zip(words, [*words[1:], ""], strict=False):
        is_negation = word in NEGATIONS and after not in ("only", "just", "merely")
        is_denied = not NEGATIONS.isdisjoint(kept)
        if word in _FOLLOWERS or word in _HEDGES or is_negation or is_denied:
            kept.append(word)
    return tuple(kept)


def _number_shown(helper: str) -> Number | None:
    if helper in ("is", "was", "has", "does", "needs"):
        return "singular"
    return "plural" if helper in ("are", "were", "have", "do", "need") else None
