"""The work in a project, as the sentences that scorers and writers take."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Literal

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.scoring.agreement import Work, split_by_worker
from qanom_seq2seq.web.annotation.labels import load_label
from qanom_seq2seq.web.annotation.project import Project, is_project

Purpose = Literal["training", "evaluation"]


@dataclass(frozen=True)
class Saved:
    """The latest label of one task."""

    sentence: Sentence
    item: int
    purpose: Purpose
    stage: str
    person: str
    label: Predicate
    is_surplus: bool
    is_graded: bool


def saved_labels(project: Project) -> list[Saved]:
    """In the order of the text. Each label's `extra` says whether it was prefilled."""
    with project.reading() as db:
        rows = db.execute(
            """SELECT name, tokens, item, token, verb, pos, annotators, stage, person, label,
                prefill IS NOT NULL AS prefilled, status, is_graded
            FROM tasks JOIN revisions ON revisions.id = revision
            JOIN items ON items.id = item JOIN sentences ON sentences.id = sentence
            ORDER BY sentence, token, tasks.id"""
        ).fetchall()
    saved = []
    for (name, tokens), group in groupby(rows, lambda row: (row["name"], row["tokens"])):
        sentence = Sentence(tuple(json.loads(tokens)), id=name)
        for row in group:
            extra = {"prefilled": bool(row["prefilled"])}
            candidate = Predicate(
                row["token"], row["verb"], row["pos"], extra=extra, annotator=row["person"]
            )
            purpose: Purpose = "evaluation" if row["annotators"] > 1 else "training"
            label = load_label(row["label"], candidate)
            saved.append(
                Saved(
                    sentence,
                    row["item"],
                    purpose,
                    row["stage"],
                    row["person"],
                    label,
                    row["status"] == "surplus",
                    bool(row["is_graded"]),
                )
            )
    return saved


def by_annotator(saved: Iterable[Saved]) -> dict[str, list[Sentence]]:
    """What each person labelled alone, by name."""
    work = defaultdict(list)
    for one in saved:
        if one.stage == "generate":
            work[one.person].append(one)
    return {person: _sentences(work[person]) for person in sorted(work)}


def final(saved: Iterable[Saved], purpose: Purpose) -> list[Sentence]:
    """The finished items: training ones as labelled, and evaluation ones as consolidated."""
    stage = "consolidate" if purpose == "evaluation" else "generate"
    chosen = (one for one in saved if (one.purpose, one.stage) == (purpose, stage))
    return _sentences(one for one in chosen if not one.is_surplus)


def to_export(project: Project, purpose: Purpose | None, annotator: str | None) -> list[Sentence]:
    """One annotator's labels, or else the finished items of one purpose."""
    saved = [one for one in saved_labels(project) if purpose in (None, one.purpose)]
    if annotator is not None:
        work = by_annotator(saved)
        if annotator not in work:
            known = ", ".join(work) or "none"
            raise InputError(f"{annotator!r} has no labels; the annotators who have are: {known}")
        return _with_partial(project, work[annotator])
    training, evaluation = final(saved, "training"), final(saved, "evaluation")
    if training and evaluation:
        raise InputError(
            "training and evaluation items must not share a file: "
            "choose --only training or --only evaluation"
        )
    if not training and not evaluation:
        raise InputError("no item is finished: one with several annotators needs consolidating")
    return _with_partial(project, training or evaluation)


def _with_partial(project: Project, sentences: Iterable[Sentence]) -> list[Sentence]:
    """Say of each label whether its sentence has items that are left out, for training's sake."""
    with project.reading() as db:
        rows = db.execute(
            """SELECT name, tokens, COUNT(*) FROM items JOIN sentences ON sentences.id = sentence
            GROUP BY sentence"""
        ).fetchall()
    items = {(name, tuple(json.loads(tokens))): count for name, tokens, count in rows}

    def marked(sentence: Sentence) -> Sentence:
        is_partial = len(sentence.predicates) < items[sentence.id, sentence.tokens]
        labels = (replace(label, is_partial=is_partial) for label in sentence.predicates)
        return replace(sentence, predicates=tuple(labels))

    return [marked(sentence) for sentence in sentences]


def read_work(paths: Sequence[Path], encoding: str = "utf-8") -> tuple[Work, list[Sentence]]:
    """Each annotator's work in some projects and annotated files, and what is consolidated."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("a file is given twice; each stands for another annotator")
    work: dict[str, list[Sentence]] = defaultdict(list)
    consolidated = []
    for path in paths:
        found: Work
        if is_project(path):
            saved = saved_labels(Project(path))
            found = by_annotator(saved)
            consolidated += final(saved, "evaluation")
        else:
            found = split_by_worker(str(path), read_annotations(path, encoding=encoding))
        for name, sentences in found.items():
            work[name] += sentences
    return work, consolidated


def read_reference(path: Path, encoding: str = "utf-8") -> list[Sentence]:
    """Gold labels: an annotated file, or a project's consolidated items."""
    work, consolidated = read_work([path], encoding)
    if not consolidated and (is_project(path) or list(work) != [str(path)]):
        raise InputError(f"{path} is no gold standard until its labels are consolidated")
    return consolidated or list(work[str(path)])


def _sentences(saved: Iterable[Saved]) -> list[Sentence]:
    return [
        replace(sentence, predicates=tuple(one.label for one in group))
        for sentence, group in groupby(saved, lambda one: one.sentence)
    ]
