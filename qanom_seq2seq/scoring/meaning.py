"""What UA and LA cannot see: polarity, modality, particles, events and invented answers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from qanom_seq2seq.formats.conllu import Tree
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.scoring.matching import maximum_matching

Outcome = tuple[str, bool]
"""A measure's name, and one case of it."""
_NEGATIONS = {"not", "n't", "n’t", "nt", "never"}
_OTHER_CUE = re.compile(
    r"\b(?:(?:fail|refus|declin|unable)\w* to|without|no longer|neither|nor|cannot)(?: \S+)?$", re.I
)
"""What else negates a verb in our scheme, at most one word before it."""


def rates(outcomes: Iterable[Outcome]) -> dict[str, tuple[int, int]]:
    """For each measure, how many of its cases are true, and how many there are."""
    cases = defaultdict(list)
    for name, is_true in outcomes:
        cases[name].append(is_true)
    return {name: (sum(own), len(own)) for name, own in cases.items()}


def against_complete(parsed: Sequence[Sentence], gold: Sequence[Sentence]) -> Iterator[Outcome]:
    """For gold that lists every predicate and every answer, as the plain corpus does."""
    for ours, theirs in zip(parsed, gold, strict=True):
        found = {p.index: p for p in ours.predicates if p.is_verbal and p.is_event is not False}
        events = {p.index: p for p in theirs.predicates if p.is_event}
        yield from (("spurious_events", index not in events) for index in found)
        for index, reference in events.items():
            yield "events_found", index in found
            if index in found:
                yield from compared(found[index], reference)
            else:
                yield "wholly_right", False


def compared(ours: Predicate, gold: Predicate) -> Iterator[Outcome]:
    found = [(q, a.span) for q, a in ours.arguments() if not a.sentences_back]
    wanted = [(q, a.span) for q, a in gold.arguments() if not a.sentences_back]
    pairs = maximum_matching([span for _, span in found], [span for _, span in wanted])
    agreed = {
        "verb": ours.verb_form == gold.verb_form,
        "polarity": _is_negated(ours) == gold.is_negated,
        "modality": _modality(ours) == gold.modality,
    }
    yield from agreed.items()
    if gold.is_negated:
        yield "negations_kept", agreed["polarity"]
    if gold.modality != "actual":
        yield "modals_kept", agreed["modality"]
    yield from (("spurious_answers", number >= len(pairs)) for number in range(len(found)))
    yield from (("answers_found", number < len(pairs)) for number in range(len(wanted)))
    roles = [found[i][0].coarse_role == wanted[j][0].coarse_role for i, j in pairs]
    yield from (("roles", is_same) for is_same in roles)
    yield "wholly_right", all(agreed.values()) and sum(roles) == len(found) == len(wanted)


def earlier_answers(parsed: Sequence[Sentence], gold: Sequence[Sentence]) -> Iterator[Outcome]:
    """For the same predicates. An answer is right if it overlaps one of the same role."""
    for ours, theirs in zip(parsed, gold, strict=True):
        for pair in zip(ours.predicates, theirs.predicates, strict=True):
            found, wanted = map(_earlier_words, pair)
            yield from (("right", any(one & other for other in wanted)) for one in found)
            yield from (("found", any(one & other for other in found)) for one in wanted)


def _earlier_words(predicate: Predicate) -> list[set[tuple[str, int, int]]]:
    return [
        {(question.coarse_role, answer.sentences_back, word) for word in range(*answer.span)}
        for question, answer in predicate.arguments()
        if answer.sentences_back
    ]


def against_trees(parsed: Sequence[Sentence], trees: Sequence[Tree]) -> Iterator[Outcome]:
    """The predicates that were found: nouns by their gold tags, and verbs by their dependents."""
    for sentence, tree in zip(parsed, trees, strict=True):
        for predicate in sentence.predicates:
            tag = tree.words[predicate.index].upos
            if predicate.pos == "noun":
                yield "common_nouns", tag == "NOUN"
            if (predicate.pos, tag) != ("verb", "VERB"):
                continue
            children = [word for word in tree.words if word.head == predicate.index]
            is_negated = any(word.form.lower() in _NEGATIONS for word in children)
            yield "negations_kept" if is_negated else "others_negated", _is_negated(predicate)
            if not is_negated and not _OTHER_CUE.search(" ".join(tree.tokens[: predicate.index])):
                yield "uncued_negated", _is_negated(predicate)
            for particle in (word.form for word in children if word.deprel == "compound:prt"):
                yield "particles_kept", particle.lower() in predicate.verb_form.split()[1:]


def _is_negated(predicate: Predicate) -> bool:
    """A model without traits shows it only in its questions."""
    if predicate.is_negated is not None:
        return predicate.is_negated
    return {qa.question.is_negated for qa in predicate.qas} == {True}


def _modality(predicate: Predicate) -> str | None:
    asked = {qa.question.modality for qa in predicate.qas} or {"actual"}
    return predicate.modality or (asked.pop() if len(asked) == 1 else None)
