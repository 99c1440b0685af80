"""What there is to go by in judging a claim or a sentence: entailment, and the words in common."""

import math
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from statistics import fmean
from typing import Any, NamedTuple

from qanom_seq2seq.facts.claims import Claim, claims_in
from qanom_seq2seq.facts.evidence import Passage, Source, parts_of, terms_of
from qanom_seq2seq.scheme import Document, Span
from qanom_seq2seq.text.word_classes import is_name

Logits = Callable[[Sequence[tuple[str, str]]], Sequence[Sequence[float]]]
"""The NLI model: for each premise and hypothesis, entailment, neither and contradiction."""
Signals = Mapping[str, float]

_LONGEST_HYPOTHESIS = 80
_SUREST = 6.0
_FAILED = -3.0
"""These two are log-odds."""


class Finding(NamedTuple):
    evidence: list[Passage]
    signals: Signals
    entailment: float
    """The NLI model's log-odds for the statement that is shown."""


class Examined(NamedTuple):
    span: Span
    """A sentence, in characters."""
    parts: list[Finding]
    """One, unless the sentence is too long to judge at once."""
    facts: list[tuple[Claim, Finding]]


def examine(document: Document, source: Source, logits: Logits) -> list[Examined]:
    by_sentence = groupby(claims_in(document), key=lambda claim: claim.sentence_idx)
    claims = {number: list(found) for number, found in by_sentence}
    examined = []
    for number, sentence in enumerate(document.sentences):
        span = sentence.characters(Span(0, len(sentence.tokens)))
        parts = (sentence.characters(part) for part in parts_of(sentence, _LONGEST_HYPOTHESIS))
        texts = [" ".join(document.text[slice(*part)].split()) for part in parts]
        examined.append(Examined(span, *_sentence(texts, claims.get(number, []), source, logits)))
    return examined


def _sentence(
    parts: list[str], claims: list[Claim], source: Source, logits: Logits
) -> tuple[list[Finding], list[tuple[Claim, Finding]]]:
    """Each answer is tested alone first. Where one fails, so does any statement that names it."""
    around = terms_of(parts[0]) if len(parts) == 1 else []
    texts = dict.fromkeys([*parts, *(claim.statement for claim in claims)])
    evidence = {text: source.evidence(terms_of(text), around) for text in texts}
    verdicts: dict[tuple[str, str], float] = {}

    def judged(tests: Iterable[tuple[str, str]]) -> list[float]:
        """A test is the text whose evidence is the premise, and a hypothesis."""
        pairs = [(source.quote(evidence[text]), hypothesis) for text, hypothesis in tests]
        new = [pair for pair in dict.fromkeys(pairs) if pair not in verdicts]
        verdicts.update(zip(new, map(_log_odds, logits(new)), strict=True))
        return [verdicts[pair] for pair in pairs]

    alone = dict(zip(claims, judged((c.statement, c.minimal) for c in claims), strict=True))
    weakest = {
        claim: min(alone[other] for other in own if other == claim or _names(claim, other))
        for own in (list(own) for _, own in groupby(claims, lambda claim: claim.predicate))
        for claim in own
    }
    is_excused = {claim: weakest[claim] < min(0, alone[claim]) for claim in claims}
    undecided = (claim for claim in claims if weakest[claim] > _FAILED and not is_excused[claim])
    still_open = [*parts, *(claim.statement for claim in undecided)]
    whole = dict(zip(still_open, judged((text, text) for text in still_open), strict=True))

    def sentence(text: str) -> Finding:
        signals = _overlap(text, text, evidence[text], source) | {"entailment": whole[text]}
        return Finding(evidence[text], signals, whole[text])

    def fact(claim: Claim) -> tuple[Claim, Finding]:
        """It is not blamed for another participant that fails by itself, and does not name it."""
        passages = evidence[claim.statement]
        entailment = whole.get(claim.statement, weakest[claim])
        signals = _overlap(claim.statement, claim.words, passages, source)
        signals |= {"entailment": entailment, "minimal_entailment": alone[claim]}
        if is_excused[claim]:
            return claim._replace(statement=claim.minimal), Finding(passages, signals, alone[claim])
        return claim, Finding(passages, signals, entailment)

    return list(map(sentence, parts)), list(map(fact, claims))


def _overlap(text: str, part: str, passages: list[Passage], source: Source) -> dict[str, float]:
    """`part` is what the text is there to test."""
    return {
        "words_in_one_passage": max(_share(terms_of(text), p.terms) for p in passages),
        "pairs_in_evidence": _pairs_found(terms_of(part), passages, source),
        "unknown_name": float(not all(term in source for term in _names_in(part))),
        "length": math.log1p(len(terms_of(part))),
    }


def _names(claim: Claim, other: Claim) -> bool:
    words = other.words.lower()
    return words in claim.statement.lower() and words not in claim.minimal.lower()


def _log_odds(logits: Sequence[float]) -> float:
    entailment, *others = logits
    odds_against = sum(math.exp(other - entailment) for other in others)
    return max(-_SUREST, min(_SUREST, -math.log(odds_against)))


def _pairs_found(terms: list[str], passages: Sequence[Passage], source: Source) -> float:
    """The share of neighbouring terms that are at most one apart in the evidence."""
    if len(terms) < 2:
        return _share(terms, source)
    quoted = terms_of(source.quote(passages))
    return _share(pairwise(terms), {*pairwise(quoted), *zip(quoted, quoted[2:], strict=False)})


def _names_in(text: str) -> list[str]:
    """The terms of its names and numbers. A sentence's first word may only have a capital."""
    words = enumerate(text.split())
    names = (w for at, w in words if w[0].isdigit() or (w[0].isupper() and (at or is_name(w))))
    return terms_of(" ".join(names))


def _share(items: Iterable[Hashable], found: Container[Any]) -> float:
    return fmean([item in found for item in set(items)] or [1.0])
