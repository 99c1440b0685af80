"""Against expert SRL (section 4.2.2): predicates, arguments, and our roles beside their labels."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.studies.comparison import (
    MEASURES,
    LabelPairs,
    ParserLoader,
    Prediction,
    count_arguments,
    count_predicates,
    measures,
    pair_labels,
    predict,
)
from qanom_seq2seq.studies.findings import Findings, share
from qanom_seq2seq.studies.frames import UP_EWT_TEST, ExpertFrame, Labelled, read_frames, sample
from qanom_seq2seq.studies.nombank import load_nombank

_NOT_A_PARTICIPANT = re.compile(r"[RC]-|ARGM-(LVB|PRR)", re.IGNORECASE)
"""Relative pronouns and continuations repeat an argument; light verbs are part of the predicate."""
_CORE = re.compile(r"A(RG)?\d", re.IGNORECASE)
_LABELS_SHOWN = 9
_UNMATCHED = "unmatched"


def study_experts(
    load_parser: ParserLoader, names: Sequence[str], treebank: Path | None, limit: int | None
) -> list[Findings]:
    """Each name is "nombank", "up-ewt" or a file of frames."""
    corpora = {name: noun_frames(sample(_load(name, treebank), limit), name) for name in names}
    parser = load_parser()
    return expert_tables(corpora, {name: predict(parser, corpora[name]) for name in corpora})


def _load(name: str, treebank: Path | None) -> list[Labelled]:
    if name.lower() == "nombank":
        return load_nombank(treebank)
    return read_frames(data_file(UP_EWT_TEST) if name.lower() == "up-ewt" else name)


def noun_frames(sentences: Sequence[Labelled], source: str) -> list[Labelled]:
    """Every sentence, with the predicates that are nouns or have no part of speech."""
    kept = [s.only(_participants(f) for f in s.frames if f.pos in ("noun", "")) for s in sentences]
    if not any(sentence.frames for sentence in kept):
        raise InputError(f"none of these sentences of {source} has a predicate that is a noun")
    return kept


def _participants(frame: ExpertFrame) -> ExpertFrame:
    arguments = (each for each in frame.arguments if not _NOT_A_PARTICIPANT.match(each.label))
    return replace(frame, arguments=tuple(arguments))


def expert_tables(
    corpora: Mapping[str, Sequence[Labelled]], predictions: Mapping[str, Sequence[Prediction]]
) -> list[Findings]:
    predicates, arguments, roles = {}, {}, []
    for name, sentences in corpora.items():
        pairs = pair_labels(predictions[name], sentences)
        predicates[name] = measures(count_predicates(predictions[name], sentences))
        arguments[name] = [*measures(count_arguments(pairs)), _core_recall(pairs)]
        roles.append(_role_table(name, pairs))
    return [
        Findings("Predicates", MEASURES, predicates),
        Findings("Arguments, given the predicates", [*MEASURES, "core recall"], arguments),
        *roles,
    ]


def _core_recall(pairs: LabelPairs) -> float | None:
    core = [ours for ours, theirs in pairs.elements() if theirs and _CORE.match(theirs)]
    return share(len(core) - core.count(None), len(core))


def _role_table(name: str, pairs: LabelPairs) -> Findings:
    """Our roles without their prepositions, against the experts' commonest labels."""
    shown = sorted(_commonest(theirs for _, theirs in pairs.elements())[:_LABELS_SHOWN])
    cells = Counter[tuple[str, str]]()
    for (ours, theirs), count in pairs.items():
        row = _UNMATCHED if ours is None else ours.partition("_")[0]
        cells[row, _UNMATCHED if theirs is None else theirs if theirs in shown else "other"] += (
            count
        )
    columns = [*shown, "other", _UNMATCHED]
    rows = [*sorted({row for row, _ in cells} - {_UNMATCHED}), _UNMATCHED]
    counts = {row: [cells[row, column] for column in columns] for row in rows}
    return Findings(f"Our roles (rows) against the labels of {name}", columns, counts, "heatmap")


def _commonest(labels: Iterable[str | None]) -> list[str]:
    return [label for label, _ in Counter(labels).most_common() if label is not None]
