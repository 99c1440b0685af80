"""Answers from earlier sentences, against the links that TNE gives their predicates."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from qanom_seq2seq.corpora.tne import Complement, LinkedDocument, NounPhrase
from qanom_seq2seq.scheme import Answer, Sentence


class LinkOutcomes(NamedTuple):
    answers: list[tuple[float, bool]]
    """Each earlier answer's score, and whether it overlaps a mention that is linked."""
    complements: list[float | None]
    """For each *of* or *by* complement that only the context mentions, its best answer's score."""

    def at(self, threshold: float) -> dict[str, float]:
        kept = [is_linked for score, is_linked in self.answers if score >= threshold]
        found = [score is not None and score >= threshold for score in self.complements]
        return {
            "context_precision": sum(kept) / max(1, len(kept)),
            "context_recall": int(sum(found)) / max(1, len(found)),
        }


def link_outcomes(
    parsed: Sequence[Sequence[Sentence]], gold: Sequence[LinkedDocument], context: int
) -> LinkOutcomes:
    """Over the parsed predicates that end an anchor phrase."""
    outcomes = LinkOutcomes([], [])
    for sentences, (_, anchors) in zip(parsed, gold, strict=True):
        for number, answers, complements in _anchored(sentences, anchors):
            for answer in answers:
                is_linked = any(_names(answer, number, c) for c in complements)
                outcomes.answers.append((answer.score or 0.0, is_linked))
            for complement in complements:
                places = {number - mention.sentence_idx for mention in complement.mentions}
                if complement.is_core and 0 not in places and places & {*range(1, context + 1)}:
                    scores = (a.score or 0.0 for a in answers if _names(a, number, complement))
                    outcomes.complements.append(max(scores, default=None))
    return outcomes


def _anchored(
    sentences: Sequence[Sentence], anchors: Mapping[tuple[int, int], tuple[Complement, ...]]
) -> Iterator[tuple[int, list[Answer], tuple[Complement, ...]]]:
    for number, sentence in enumerate(sentences):
        for predicate in sentence.predicates:
            if (complements := anchors.get((number, predicate.index))) is not None:
                yield number, [a for _, a in predicate.arguments() if a.sentences_back], complements


def _names(answer: Answer, sentence_idx: int, complement: Complement) -> bool:
    own = NounPhrase(sentence_idx - answer.sentences_back, answer.span)
    return any(
        mention.sentence_idx == own.sentence_idx and mention.span.overlap(own.span)
        for mention in complement.mentions
    )
