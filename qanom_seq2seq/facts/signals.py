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

_OF_SENTENCE = 0.3
"""The weight of a sentence's other words, in looking for a claim's evidence."""
_LONGEST_HYPOTHESIS = 80
_SUREST = 6.0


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
    around = dict.fromkeys(terms_of(parts[0]) if len(parts) == 1 else (), _OF_SENTENCE)
    evidence = {
        text: source.evidence(around | dict.fromkeys(terms_of(text), 1.0))
        for text in dict.fromkeys([*parts, *(claim.statement for claim in claims)])
    }
    tests = dict.fromkeys(
        [*((text, text) for text in evidence), *((c.statement, c.minimal) for c in claims)]
    )
    found = logits([(source.quote(evidence[text]), hypothesis) for text, hypothesis in tests])
    verdicts = dict(zip(tests, map(_log_odds, found), strict=True))

    def finding(text: str, part: str, **more: float) -> Finding:
        """`part` is what is new in the statement."""
        passages = evidence[text]
        signals = {
            "entailment": verdicts[text, text],
            "words_in_one_passage": max(_share(terms_of(text), p.terms) for p in passages),
            "pairs_in_evidence": _pairs_found(terms_of(part), passages, source),
            "unknown_name": float(not all(term in source for term in _names_in(part))),
            "length": math.log1p(len(terms_of(part))),
        }
        return Finding(passages, signals | more, signals["entailment"])

    alone = {claim: verdicts[claim.statement, claim.minimal] for claim in claims}

    def fact(claim: Claim) -> tuple[Claim, Finding]:
        """It is not blamed for another participant that fails by itself, and does not name it."""
        found = finding(claim.statement, claim.words, minimal_entailment=alone[claim])
        others = (alone[other] for other in by_predicate[claim.predicate] if _names(claim, other))
        if min(others, default=0) < min(0, alone[claim]):
            return claim._replace(statement=claim.minimal), found._replace(entailment=alone[claim])
        return claim, found

    by_predicate = {span: list(own) for span, own in groupby(claims, lambda claim: claim.predicate)}
    return [finding(text, text) for text in parts], list(map(fact, claims))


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
