"""Our scorer as an `evaluate` module, which takes pipeline output and dataset rows as they are."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import datasets
import evaluate

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.fields import Json, checked_sentence, field, tokens_field
from qanom_seq2seq.formats.parses import predicate_from_dict
from qanom_seq2seq.formats.positions import covering
from qanom_seq2seq.huggingface.dataset_rows import LAYOUTS
from qanom_seq2seq.huggingface.staging import PROJECT
from qanom_seq2seq.scheme import Document, Predicate, Sentence, Span
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.scoring import score

_INPUTS = """
Args:
    predictions: for each reference, the pipeline's output for it.
    references: rows of the dataset, in its "default" or "sentences" configuration.
    protocol: "paper" (the default) or "authors".
    end_to_end: whether a wrong decision about a predicate also costs its arguments.
Returns:
    The keys of `qanom evaluate --json`, such as "ua_f1", with values from 0 to 1.
"""


class QanomMetric(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        columns = LAYOUTS["sentences"].features
        reference = {"tokens": columns["tokens"], "predicates": columns["predicates"]}
        return evaluate.MetricInfo(
            description="UA, LA, Role and detection scores for QANom and QA-SRL.",
            citation="Klein et al. (2020), QANom: Question-Answer driven SRL for Nominalizations",
            inputs_description=_INPUTS,
            features=datasets.Features(predictions=columns["predicates"], references=reference),
            license="MIT",
        )

    def add(self, *, prediction: Any = None, reference: Any = None, **kwargs: Any) -> None:
        """Add one row and its prediction."""
        self.add_batch(predictions=[prediction], references=[reference], **kwargs)

    def add_batch(self, *, predictions: Any = None, references: Any = None, **kwargs: Any) -> None:
        """Add rows and their predictions."""
        outputs, rows = _rows("predictions", predictions), _rows("references", references)
        if len(outputs) != len(rows):
            raise InputError(f"there are {len(outputs)} predictions for {len(rows)} references")
        batch: dict[str, list[Any]] = {"predictions": [], "references": []}
        for number, (output, row) in enumerate(zip(outputs, rows, strict=True)):
            try:
                gold = _gold(row)
                system = _system(output, gold)
            except InputError as error:
                raise InputError(f"row {number}: {error}") from None
            tokens = gold.sentences[0].tokens
            batch["predictions"].append(predicate_dicts(system))
            batch["references"].append({"tokens": tokens, "predicates": predicate_dicts(gold)})
        super().add_batch(**batch, **kwargs)

    def _compute(
        self,
        predictions: Sequence[Sequence[Json]],
        references: Sequence[Json],
        protocol: str = "paper",
        end_to_end: bool = False,
    ) -> Mapping[str, Any]:
        # Rows are paired by their place, so a sentence can come up any number of times.
        gold = [
            Sentence(tuple(row["tokens"]), _predicates(row["predicates"]), str(number))
            for number, row in enumerate(references)
        ]
        system = [
            replace(sentence, predicates=_predicates(output))
            for sentence, output in zip(gold, predictions, strict=True)
        ]
        return score(system, gold, protocol, end_to_end).as_dict()


def metric_path() -> str:
    """The metric's folder in this installation, for `evaluate.load`."""
    return os.fspath(PROJECT / "hub" / "qanom_metric")


def load_metric(**options: Any) -> QanomMetric:
    """The metric. The options are those of `evaluate.load`."""
    return evaluate.load(metric_path(), **options)


def _rows(name: str, rows: Any) -> list[Any]:
    if isinstance(rows, Mapping) and all(isinstance(column, list) for column in rows.values()):
        # A slice of a dataset comes as columns.
        return [dict(zip(rows, row, strict=True)) for row in zip(*rows.values(), strict=True)]
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"{name} must be a list, or one split of a dataset")
    return list(rows)


def _predicates(records: Iterable[Json]) -> tuple[Predicate, ...]:
    return tuple(predicate_from_dict(record).local() for record in records)


def _records(item: Any) -> Sequence[Json]:
    """The predicates in pipeline output, or in a row of either configuration."""
    if isinstance(item, Mapping):
        return field(item, "predicates", list, [item])
    if not isinstance(item, list | tuple):
        raise InputError(f"expected a list of predicates, not {type(item).__name__}")
    return item


def _gold(row: Any) -> Document:
    if not isinstance(row, Mapping) or "tokens" not in row:
        raise InputError('a reference must be a row of the "default" or "sentences" configuration')
    return _document(tokens_field(row, "tokens"), _predicates(_records(row)))


def _system(output: Any, gold: Document) -> Document:
    """The predictions for a row's candidates, placed on the row's own tokens."""
    [sentence] = gold.sentences
    found = {p.index: p for p in _predicates(_placed(record, gold) for record in _records(output))}
    return _document(
        sentence.tokens, [found[p.index] for p in sentence.predicates if p.index in found]
    )


def _document(tokens: Sequence[str], predicates: Sequence[Predicate]) -> Document:
    checked_sentence(Sentence(tuple(tokens), tuple(predicates)))
    return Document.from_tokens(tokens, predicates)


def _placed(record: Json, gold: Document) -> Json:
    """A parse of the row's text may have other tokens than the row, so characters come first."""

    def tokens(item: Json, name: str) -> Span:
        start, end = field(item, "start", int), field(item, "end", int)
        span = covering(gold.sentences[0].offsets, Span(start, end))
        written = field(item, name, str, gold.text[start:end])
        if written != gold.text[start:end] or span.start >= span.end:
            raise InputError(
                f"the predicted {written!r} is not at {start}:{end} of the reference's sentence; "
                "are predictions and references in the same order?"
            )
        return span

    def placed_answer(answer: Json) -> Json:
        if field(answer, "start", int, None) is None:
            return answer
        start, end = tokens(answer, "text")
        return {**answer, "token_start": start, "token_end": end, "sentence_idx": None}

    qas = [
        {**qa, "answers": list(map(placed_answer, answers))}
        for qa in field(record, "qas", list)
        for answers in [field(qa, "answers", list)]
    ]
    if field(record, "start", int, None) is None:
        return {**record, "qas": qas}
    return {**record, "qas": qas, "predicate_idx": tokens(record, "predicate").start}
