"""One person's part in one item: reading it, skipping it and saving it.

An item starts with one open task for each annotator it needs, and gains a consolidation task when
several have saved. A task becomes a person's when they save or skip it. If they skip it, a new open
task takes its place, and they can come back to the item until others have finished it.

Each function runs within the caller's transaction, in a time that does not grow with the project.
"""

import json
import time
from dataclasses import dataclass
from typing import Literal, NamedTuple

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import Predicate
from qanom_seq2seq.web.annotation import claims
from qanom_seq2seq.web.annotation.claims import Place, Stage
from qanom_seq2seq.web.annotation.labels import DraftLabel, dump_label, load_label
from qanom_seq2seq.web.annotation.project import Database

LAST = 1.0
"""The priority of tasks opened while people work. It puts them after everyone's bookmark."""


class RefusedError(InputError):
    """The item changed, or closed, after the editor loaded it."""


class Revision(NamedTuple):
    saved_at: float
    label: Predicate


@dataclass(frozen=True)
class Task:
    place: Place
    id: int | None
    """None, as `turn` is, while the task is open."""
    turn: int | None
    status: Literal["open", "skipped", "saved", "surplus"]
    version: int
    """The latest revision of any label that the task shows."""
    is_graded: bool
    tokens: tuple[str, ...]
    candidate: Predicate
    prefill: Predicate | None
    revisions: tuple[Revision, ...]
    sources: dict[str, Predicate]
    """In consolidation, the annotators' labels."""

    @property
    def label(self) -> Predicate | None:
        return self.revisions[-1].label if self.revisions else None


def get_task(db: Database, place: Place) -> Task:
    """A person's own task, or an open one. Only a consolidator sees anyone else's label."""
    row = db.execute(
        """SELECT tasks.*, tokens, token, verb, pos, prefill
        FROM items JOIN sentences ON sentences.id = sentence
        LEFT JOIN tasks ON (item, stage, person) = (items.id, :stage, :person)
        WHERE items.id = :item""",
        place._asdict(),
    ).fetchone()
    if row is None or not (row["id"] or place.stage == "generate" or claims.is_eligible(db, place)):
        raise InputError(f"item {place.item} is not one of {place.person}'s")
    candidate = Predicate(row["token"], row["verb"], row["pos"])
    query = "SELECT * FROM revisions WHERE task = ? ORDER BY id"
    saves = db.execute(query, (row["id"],)).fetchall()
    sources = db.execute(
        """SELECT revisions.id, person, label FROM tasks JOIN revisions ON revisions.id = revision
        WHERE item = :item AND stage = 'generate' AND :stage = 'consolidate' ORDER BY tasks.id""",
        place._asdict(),
    ).fetchall()
    return Task(
        place,
        row["id"],
        row["turn"],
        row["status"] or "open",
        version=max((one["id"] for one in (*saves, *sources)), default=0),
        is_graded=bool(row["is_graded"]),
        tokens=tuple(json.loads(row["tokens"])),
        candidate=candidate,
        prefill=row["prefill"] and load_label(row["prefill"], candidate),
        revisions=tuple(Revision(s["saved_at"], load_label(s["label"], candidate)) for s in saves),
        sources={one["person"]: load_label(one["label"], candidate) for one in sources},
    )


def item_of_turn(db: Database, stage: Stage, person: str, turn: int) -> int | None:
    query = "SELECT item FROM tasks WHERE (stage, person, turn) = (?, ?, ?)"
    row = db.execute(query, (stage, person, turn)).fetchone()
    return row and row["item"]


def last_turn(db: Database, stage: Stage, person: str) -> int:
    query = "SELECT max(turn) FROM tasks WHERE stage = ? AND person = ?"
    return db.execute(query, (stage, person)).fetchone()[0] or 0


def why_locked(db: Database, task: Task) -> str | None:
    """Why a label cannot be saved: it would not be independent, or would not count."""
    item, stage, _ = task.place
    if task.is_graded:
        return "you have seen how this label differs from gold, so it is final"
    if task.status == "saved":
        is_final = stage == "generate" and _who_saved(db, item, "consolidate")
        return "this item has been consolidated, so its labels are final" if is_final else None
    if not claims.open_tasks(db, task.place):
        return f"{' and '.join(_who_saved(db, item, stage))} finished this item"
    holders = claims.held_by(db, task.place)
    return f"{' and '.join(holders)} started on this item first" if holders else None


def skip(db: Database, task: Task) -> None:
    """Send an item to the end of the others' queue."""
    if task.status == "open" and not why_locked(db, task):
        _take(db, task.place, "skipped")
        _open(db, task.place.item, task.place.stage)
    claims.release(db, task.place)


def save(db: Database, task: Task, draft: DraftLabel, version: int) -> None:
    """Store a label, given the version of the task that the editor was showing."""
    label = draft.checked(task.candidate, task.tokens)
    if label == task.label:
        return
    if reason := why_locked(db, task):
        raise RefusedError(reason)
    if version != task.version:
        raise RefusedError("this item has changed since you opened it")
    if task.status == "skipped":
        db.execute("DELETE FROM tasks WHERE id = ?", (claims.open_tasks(db, task.place)[-1],))
    id = task.id or _take(db, task.place, "saved")
    revision = db.execute(
        "INSERT INTO revisions (task, saved_at, label) VALUES (?, ?, ?)",
        (id, time.time(), dump_label(label)),
    ).lastrowid
    db.execute("UPDATE tasks SET status = 'saved', revision = ? WHERE id = ?", (revision, id))
    claims.fulfil(db, task.place)
    item, stage, _ = task.place
    is_complete = task.status != "saved" and not claims.open_tasks(db, task.place)
    if is_complete and stage == "generate" and len(_who_saved(db, item, stage)) > 1:
        _open(db, item, "consolidate")


def _take(db: Database, place: Place, status: str) -> int:
    id = claims.open_tasks(db, place)[0]
    turn = last_turn(db, place.stage, place.person) + 1
    query = "UPDATE tasks SET status = ?, person = ?, turn = ? WHERE id = ?"
    db.execute(query, (status, place.person, turn, id))
    return id


def _open(db: Database, item: int, stage: Stage) -> None:
    db.execute("INSERT INTO tasks (item, stage, priority) VALUES (?, ?, ?)", (item, stage, LAST))


def _who_saved(db: Database, item: int, stage: Stage) -> list[str]:
    query = "SELECT person FROM tasks WHERE (item, stage, status) = (?, ?, 'saved') ORDER BY id"
    return [person for (person,) in db.execute(query, (item, stage))]
