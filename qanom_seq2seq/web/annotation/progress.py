"""How much of a stage is done, and what the rest is waiting for."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from qanom_seq2seq.web.annotation import claims
from qanom_seq2seq.web.annotation.claims import Stage
from qanom_seq2seq.web.annotation.project import Database
from qanom_seq2seq.web.annotation.results import Purpose


@dataclass(frozen=True)
class StageProgress:
    """Counts of tasks. All but `left` are by person."""

    saved: Counter[str]
    skipped: Counter[str]
    held: Counter[str]
    left: int


class SkippedItem(NamedTuple):
    item: int
    turn: int
    word: str


def progress(db: Database, stage: Stage) -> StageProgress:
    query = "SELECT status, person, tasks FROM tallies WHERE stage = ? AND tasks"
    rows = db.execute(query, (stage,)).fetchall()

    def by_person(wanted: str) -> Counter[str]:
        return Counter({person: tasks for status, person, tasks in rows if status == wanted})

    held = Counter(hold.person for hold in claims.holds(db, stage))
    return StageProgress(by_person("saved"), by_person("skipped"), held, by_person("open").total())


def unfinished_items(db: Database) -> Counter[tuple[Purpose, Stage]]:
    """How many items of each purpose still wait at each stage."""
    rows = db.execute(
        """SELECT iif(annotators > 1, 'evaluation', 'training'), stage, count(DISTINCT item)
        FROM tasks JOIN items ON items.id = item WHERE status = 'open' GROUP BY 1, 2"""
    )
    return Counter({(purpose, stage): count for purpose, stage, count in rows})


def skipped_items(db: Database, stage: Stage, person: str) -> list[SkippedItem]:
    """The items that a person skipped and that others have not finished."""
    rows = db.execute(
        """SELECT item, turn, tokens, token FROM tasks INDEXED BY skipped_tasks
        JOIN items ON items.id = item JOIN sentences ON sentences.id = sentence
        WHERE status = 'skipped' AND (stage, person) = (?, ?) AND EXISTS (
            SELECT 1 FROM tasks AS twin
            WHERE (twin.item, twin.stage, +twin.status) = (tasks.item, tasks.stage, 'open'))
        ORDER BY turn""",
        (stage, person),
    )
    return [SkippedItem(item, turn, json.loads(tokens)[i]) for item, turn, tokens, i in rows]
