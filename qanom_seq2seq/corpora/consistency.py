"""QASemConsistency (Cattan et al., 2024): generated texts, their sources, and people's verdicts."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.scheme import Document, Span


class JudgedQA(NamedTuple):
    predicate: Span
    answer: Span
    """Both in characters of the text."""
    is_supported: bool
    """By the majority."""


class JudgedText(NamedTuple):
    text: str
    source: str
    qas: tuple[JudgedQA, ...]
    dataset: str
    topic: str
    """Shared by the texts that were written from one article or for one query."""


def load_consistency(path: Path | None = None) -> list[JudgedText]:
    """The dev file, or another in its format. It has only tokens, which are joined by spaces."""
    with (path or data_file("qasem-consistency/dev.jsonl")).open(encoding="utf-8") as lines:
        return [_judged(json.loads(line)) for line in lines]


def halves(texts: Sequence[JudgedText]) -> tuple[list[JudgedText], list[JudgedText]]:
    """One to tune on and one to report, with no topic in both."""
    first = set(sorted({(text.dataset, text.topic) for text in texts})[::2])
    return (
        [text for text in texts if (text.dataset, text.topic) in first],
        [text for text in texts if (text.dataset, text.topic) not in first],
    )


def _judged(record: Mapping[str, Any]) -> JudgedText:
    summary = record["summary"]
    tokens = summary if isinstance(summary[0], str) else [t for part in summary for t in part]
    document = Document.from_tokens(tokens)
    [whole] = document.sentences

    def judged(qa: Mapping[str, Any]) -> JudgedQA:
        start, end = map(int, qa["answer_idx"].split("-"))
        objections = qa["annotations"]
        return JudgedQA(
            whole.offsets[qa["predicate_idx"]],
            whole.characters(Span(start, end)),
            2 * sum(objections) < len(objections),
        )

    qas = tuple(map(judged, record["qas"]))
    topic = str(record["source_id"]).partition("-")[0]
    return JudgedText(document.text, " ".join(record["source"]), qas, record["dataset"], topic)
