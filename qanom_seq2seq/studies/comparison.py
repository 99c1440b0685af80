"""A system's predicates and arguments, counted against experts' frames."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tqdm import tqdm

from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import Sentence, Span
from qanom_seq2seq.scoring.counts import Counts
from qanom_seq2seq.scoring.matching import IOU_THRESHOLD, maximum_matching
from qanom_seq2seq.studies.findings import Cell
from qanom_seq2seq.studies.frames import Labelled, RoleFiller
from qanom_seq2seq.text.inflection import verb_lemma
from qanom_seq2seq.text.lexicon import verb_for_noun

if TYPE_CHECKING:
    from qanom_seq2seq.parser.parser import Parser

ParserLoader = Callable[[], "Parser"]
"""A study loads the parser only once it has read and checked its data."""
MEASURES = ("gold", "found", "precision", "recall", "F1")
LabelPairs = Counter[tuple[str | None, str | None]]
"""How often the system's label met the experts'. None is the side that lacks the argument."""


class Prediction(NamedTuple):
    """What a system says of one sentence."""

    predicates: set[int]
    """The predicates that it finds by itself."""
    arguments: Mapping[int, Sequence[RoleFiller]]
    """The arguments that it gives for each of the experts' predicates."""


def predict(parser: "Parser", sentences: Sequence[Labelled]) -> list[Prediction]:
    """The parser sees the words and, for arguments, where the predicates are. Labels are roles."""
    words = [{"tokens": sentence.tokens} for sentence in sentences]
    given = [
        {"tokens": s.tokens, "predicates": [_given_noun(s.tokens, f.index) for f in s.frames]}
        for s in sentences
    ]
    detected = parse_each(parser, words, Options(generate_qas=False))
    return [
        Prediction(
            {predicate.index for predicate in found.predicates},
            {
                predicate.index: [RoleFiller(a.span, q.role) for q, a in predicate.arguments()]
                for predicate in answered.predicates
            },
        )
        for found, answered in zip(detected, parse_each(parser, given, Options()), strict=True)
    ]


def _given_noun(tokens: Sequence[str], index: int) -> dict[str, Any]:
    """Experts also label nouns that have no verb. Such a noun stands in for its own."""
    word = tokens[index]
    return {"predicate_idx": index, "verb_form": None if verb_for_noun(word) else verb_lemma(word)}


def parse_each(
    parser: "Parser", inputs: Sequence[Mapping[str, Any]], options: Options
) -> list[Sentence]:
    """Parse tokenised sentences, with a progress bar on a terminal."""
    step = "finding arguments" if options.generate_qas else "finding predicates"
    documents = tqdm(parser.parse(inputs, options), step, len(inputs), leave=False, disable=None)
    return [document.sentences[0] for document in documents]


def count_predicates(predictions: Iterable[Prediction], sentences: Iterable[Labelled]) -> Counts:
    counts = []
    for (ours, _), sentence in zip(predictions, sentences, strict=True):
        theirs = {frame.index for frame in sentence.frames}
        counts.append(Counts(len(ours & theirs), len(ours - theirs), len(theirs - ours)))
    return Counts.total(counts)


def pair_labels(
    predictions: Iterable[Prediction], sentences: Iterable[Labelled], iou: float = IOU_THRESHOLD
) -> LabelPairs:
    """Match arguments one to one. Against labelled head words, an answer stands for its head."""
    pairs: LabelPairs = Counter()
    for prediction, sentence in zip(predictions, sentences, strict=True):
        for frame in sentence.frames:
            ours, theirs = _labels(prediction.arguments[frame.index]), _labels(frame.arguments)
            spans = list(ours)
            if sentence.syntax:
                spans = [Span(head, head + 1) for head in map(sentence.syntax.head_of, spans)]
            matched = dict(maximum_matching(spans, list(theirs), iou))
            unmatched = dict(enumerate(theirs.values()))
            for i, label in enumerate(ours.values()):
                pairs[label, unmatched.pop(matched[i]) if i in matched else None] += 1
            pairs.update((None, label) for label in unmatched.values())
    return pairs


def count_arguments(pairs: LabelPairs) -> Counts:
    sides = Counter[tuple[bool, bool]]()
    for (ours, theirs), count in pairs.items():
        sides[ours is not None, theirs is not None] += count
    return Counts(sides[True, True], sides[True, False], sides[False, True])


def measures(counts: Counts) -> list[Cell]:
    """A row under `MEASURES`."""
    gold, found = counts.tp + counts.fn, counts.tp + counts.fp
    return [gold, found, counts.precision, counts.recall, counts.f1]


def _labels(arguments: Sequence[RoleFiller]) -> dict[Span, str]:
    """A span counts once, under its first label."""
    labels: dict[Span, str] = {}
    for span, label in arguments:
        labels.setdefault(span, label)
    return labels
