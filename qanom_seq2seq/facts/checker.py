"""Check a text against its source: split it into facts, find the evidence, and judge."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any

from qanom_seq2seq.facts.claims import USUAL_CONTEXT, CheckOptions, Pair
from qanom_seq2seq.facts.evidence import Passage, Source
from qanom_seq2seq.facts.signals import Examined, examine
from qanom_seq2seq.facts.verdicts import Check, FactVerdict, Quote, SentenceVerdict
from qanom_seq2seq.facts.weights import Weights
from qanom_seq2seq.model.entailment import Entailment
from qanom_seq2seq.parser.parser import Parser
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import Span


class Checker:
    def __init__(self, parser: Parser, **hub_options: Any) -> None:
        """The NLI model runs on the parser's device, in its precision."""
        self.parser = parser
        self.nli = Entailment(parser.model.device, parser.model.dtype, **hub_options)
        self.weights = Weights.shipped()

    def check(self, pairs: Iterable[Pair], options: CheckOptions) -> Iterator[Check]:
        for pair in pairs:
            yield judge(pair, self.examine(pair, options), self.weights, options.threshold)

    def examine(self, pair: Pair, options: CheckOptions) -> list[Examined]:
        config, context = self.parser.config, options.context
        if context is None:
            context = USUAL_CONTEXT if config.generator.reads_context else 0
        parsing = Options(verbs=True, copula=config.detector.has_traits, context=context)
        [document] = self.parser.parse([pair.text], parsing)
        return examine(document, Source(pair.source), self.nli.logits)


def judge(
    pair: Pair, examined: Sequence[Examined], weights: Weights, threshold: float | None = None
) -> Check:
    least = weights.threshold if threshold is None else threshold

    def quoted(passages: Iterable[Passage]) -> list[Quote]:
        return [_quote(pair.source, span) for span in sorted({p.span for p in passages})]

    sentences = [
        SentenceVerdict(
            start=sentence.span.start,
            end=sentence.span.end,
            score=(score := weights.sentence_score(sentence)),
            is_supported=score >= least,
            evidence=quoted(passage for part in sentence.parts for passage in part.evidence),
        )
        for sentence in examined
    ]
    facts = [
        FactVerdict(
            statement=claim.statement,
            question=claim.question,
            predicate=_quote(pair.text, claim.predicate),
            answer=_quote(pair.text, claim.answer),
            sentence_idx=claim.sentence_idx,
            score=score,
            is_supported=score >= least,
            evidence=quoted(finding.evidence),
        )
        for sentence in examined
        for (claim, finding), score in zip(
            sentence.facts, weights.fact_scores(sentence), strict=True
        )
    ]
    share = fmean(verdict["is_supported"] for verdict in facts or sentences)
    return Check(score=share, sentences=sentences, facts=facts)


def _quote(text: str, span: Span) -> Quote:
    return Quote(text=text[span.start : span.end], start=span.start, end=span.end)
