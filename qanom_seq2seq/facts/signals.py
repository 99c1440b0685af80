"""What there is to go by in judging a claim or a sentence: entailment, and the words in common."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from qanom_seq2seq.facts.claims import Claim, claims_in
from qanom_seq2seq.facts.evidence import Passage, Source, parts_of, terms_of
from qanom_seq2seq.scheme import Document, Span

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
    verdicts = dict(zip(tests, found, strict=True))

    def signals(text: str) -> dict[str, float]:
        return {
            "entailment": _log_odds(verdicts[text, text], 0),
            "contradiction": _log_odds(verdicts[text, text], 2),
            "words in a passage": _in_one(text, evidence[text]),
            "words in the source": _share(terms_of(text), source.__contains__),
        }

    whole = [Finding(evidence[text], signals(text)) for text in parts]
    shared = {"sentence entailment": fmean(part.signals["entailment"] for part in whole)}

    def fact(claim: Claim) -> Finding:
        passages = evidence[claim.statement]
        own = {
            "minimal entailment": _log_odds(verdicts[claim.statement, claim.minimal], 0),
            "answer in a passage": _in_one(claim.words, passages),
            "answer in the source": _share(terms_of(claim.words), source.__contains__),
            "participant": float(claim.is_participant),
        }
        return Finding(passages, signals(claim.statement) | own | shared)

    return whole, [(claim, fact(claim)) for claim in claims]


def _log_odds(logits: Sequence[float], label: int) -> float:
    others = sum(math.exp(logit - logits[label]) for at, logit in enumerate(logits) if at != label)
    return max(-_SUREST, min(_SUREST, -math.log(others)))


def _in_one(text: str, passages: Sequence[Passage]) -> float:
    terms = terms_of(text)
    return max(_share(terms, passage.terms.__contains__) for passage in passages)


def _share(terms: Iterable[str], is_found: Callable[[str], bool]) -> float:
    return fmean([*map(is_found, set(terms))] or [1.0])
