"""What the editor is sent to draw: one task, and the person's progress."""

from dataclasses import asdict

from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.scheme import Predicate
from qanom_seq2seq.scoring.consolidation import Proposal, align, merge
from qanom_seq2seq.web.annotation import tasks
from qanom_seq2seq.web.annotation.claims import Stage
from qanom_seq2seq.web.annotation.labels import DraftLabel
from qanom_seq2seq.web.annotation.progress import progress, skipped_items
from qanom_seq2seq.web.annotation.project import Database


def editor_view(db: Database, stage: Stage, person: str, task: tasks.Task | None) -> Json:
    counts = progress(db, stage)
    return {
        "task": task and _task_view(db, task),
        "turns": tasks.last_turn(db, stage, person),
        "skipped": [one._asdict() for one in skipped_items(db, stage, person)],
        "held": [[name, count] for name, count in counts.held.items() if name != person],
        "mine": counts.saved[person],
        "saved": counts.saved.total(),
        "left": counts.left,
    }


def _task_view(db: Database, task: tasks.Task) -> Json:
    start = task.label or (merge(list(task.sources.values())) if task.sources else task.prefill)
    blank = {**asdict(DraftLabel.of(task.candidate)), "is_verbal": None}
    return {
        "item": task.place.item,
        "turn": task.turn,
        "version": task.version,
        "status": task.status,
        "locked": tasks.why_locked(db, task),
        "tokens": task.tokens,
        "index": task.candidate.index,
        "prefilled": task.prefill is not None,
        "draft": asdict(DraftLabel.of(start)) if start else blank,
        "revisions": [
            {"saved_at": saved_at, "draft": asdict(DraftLabel.of(label))}
            for saved_at, label in reversed(task.revisions)
        ],
        "comparison": _comparison(task.sources) if task.sources else None,
    }


def _comparison(sources: dict[str, Predicate]) -> Json:
    def argument(proposal: Proposal) -> Json:
        question = proposal.qa.question
        stance = {"is_negated": question.is_negated, "modality": question.modality}
        return {"question": proposal.qa.text, "span": proposal.span, **stance}

    return {
        "people": [
            {"name": name, "draft": asdict(DraftLabel.of(label))} for name, label in sources.items()
        ],
        "rows": [
            {"verdict": row.verdict, "cells": [list(map(argument, cell)) for cell in row.cells]}
            for row in align(list(sources.values()))
        ],
    }
