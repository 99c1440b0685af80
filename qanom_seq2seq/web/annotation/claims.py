"""Who is on which unfinished item, and so which item a person gets next.

Looking at an item only steers other people to other items while there are any. Starting to label
it holds it, until the person saves, skips or leaves, or has been away for `HOLD_SECONDS`.
"""

import time
from typing import Literal, NamedTuple

from qanom_seq2seq.web.annotation.project import Database

Stage = Literal["generate", "consolidate"]
LOOK_SECONDS = 10 * 60
HOLD_SECONDS = 2 * 60 * 60

# Nobody labels an item twice, and a consolidator has had no part in it, apart from skipping it.
# A "+" makes SQLite search the item's few tasks, rather than the person's many.
_IS_ELIGIBLE = """NOT EXISTS (
    SELECT 1 FROM tasks AS mine
    WHERE mine.item = tasks.item AND +mine.person = :person
    AND (mine.stage = :stage OR mine.status != 'skipped'))"""
_IS_UNCLAIMED = """(
    SELECT count(*) FROM claims WHERE (item, stage) = (tasks.item, :stage)
) < (
    SELECT count(*) FROM tasks AS twin
    WHERE twin.item = tasks.item AND twin.stage = :stage AND +twin.status = 'open')"""


class Place(NamedTuple):
    """One person at one stage of one item."""

    item: int
    stage: Stage
    person: str


def next_item(db: Database, stage: Stage, person: str) -> int | None:
    """The item that a person is on, or else an unclaimed one, or else one that nobody holds."""
    stale = db.execute(
        """SELECT item, stage, person FROM claims
        WHERE NOT is_started AND (since < ? OR (person = ? AND stage != ?))""",
        (time.time() - LOOK_SECONDS, person, stage),
    ).fetchall()
    for row in stale:
        release(db, Place(*row))
    query = "SELECT item, person FROM claims WHERE stage = ? ORDER BY is_started DESC, since DESC"
    claimed = db.execute(query, (stage,)).fetchall()
    for own in (Place(item, stage, person) for item, name in claimed if name == person):
        if _is_free(db, own):
            return claim(db, own)
        if is_eligible(db, own):
            release(db, own)
    if unclaimed := _find_unclaimed(db, stage, person):
        return claim(db, Place(unclaimed, stage, person))
    others = (Place(item, stage, person) for item, _ in reversed(claimed))
    return next((claim(db, place) for place in others if _is_free(db, place)), None)


def claim(db: Database, place: Place, is_started: bool = False) -> int:
    db.execute(
        """INSERT INTO claims VALUES (?, ?, ?, ?, ?) ON CONFLICT (item, stage, person)
        DO UPDATE SET is_started = is_started OR excluded.is_started, since = excluded.since""",
        (*place, is_started, time.time()),
    )
    return place.item


def fulfil(db: Database, place: Place) -> None:
    """End a claim whose task is saved, and everyone's if that finished the item."""
    query = "DELETE FROM claims WHERE (item, stage) = (?, ?) AND (person = ? OR ?)"
    db.execute(query, (*place, not open_tasks(db, place)))


def release(db: Database, place: Place) -> None:
    """Give up a claim, so that the item comes next for those who passed over it."""
    db.execute("DELETE FROM claims WHERE (item, stage, person) = (?, ?, ?)", place)
    for task in open_tasks(db, place):
        db.execute(
            """UPDATE bookmarks SET priority = tasks.priority, task = id FROM tasks
            WHERE id = ? AND bookmarks.stage = tasks.stage
            AND (bookmarks.priority, task) > (tasks.priority, id)""",
            (task,),
        )


def release_all(db: Database, person: str) -> int:
    """Returns how many items the person had started."""
    rows = db.execute("SELECT * FROM claims WHERE person = ?", (person,)).fetchall()
    for row in rows:
        release(db, Place(row["item"], row["stage"], person))
    return sum(row["is_started"] for row in rows)


def holds(db: Database, stage: Stage) -> list[Place]:
    query = """SELECT item, stage, person FROM claims
        WHERE stage = ? AND is_started AND since > ? ORDER BY person"""
    return [Place(*row) for row in db.execute(query, (stage, time.time() - HOLD_SECONDS))]


def held_by(db: Database, place: Place) -> list[str]:
    """The others who hold the item, if they leave no room for this person."""
    names = [h.person for h in holds(db, place.stage) if h.item == place.item and h != place]
    return names if len(names) >= len(open_tasks(db, place)) else []


def open_tasks(db: Database, place: Place) -> list[int]:
    query = "SELECT id FROM tasks WHERE (item, stage, +status) = (?, ?, 'open') ORDER BY id"
    return [id for (id,) in db.execute(query, (place.item, place.stage))]


def is_eligible(db: Database, place: Place) -> bool:
    """Whether the item has reached the stage, and the person could be new to it there."""
    query = f"SELECT 1 FROM tasks WHERE (item, stage) = (:item, :stage) AND {_IS_ELIGIBLE}"
    return bool(db.execute(query, place._asdict()).fetchone())


def _is_free(db: Database, place: Place) -> bool:
    return is_eligible(db, place) and not held_by(db, place)


def _find_unclaimed(db: Database, stage: Stage, person: str) -> int | None:
    query = "SELECT priority, task FROM bookmarks WHERE (stage, person) = (?, ?)"
    priority, task = db.execute(query, (stage, person)).fetchone() or (float("-inf"), 0)
    values = {"stage": stage, "person": person, "priority": priority, "task": task}
    select = "SELECT priority, id, item FROM tasks WHERE status = 'open' AND stage = :stage"
    is_wanted = f"{_IS_ELIGIBLE} AND {_IS_UNCLAIMED}"
    # SQLite would scan the ties if the two ranges were one comparison of (priority, id).
    for onward in ("priority = :priority AND id >= :task", "priority > :priority"):
        query = f"{select} AND {onward} AND {is_wanted} ORDER BY priority, id LIMIT 1"
        if found := db.execute(query, values).fetchone():
            break
    passed = found or db.execute(f"{select} ORDER BY priority DESC, id DESC", values).fetchone()
    if passed:
        db.execute("REPLACE INTO bookmarks VALUES (?, ?, ?, ?)", (stage, person, *passed[:2]))
    return found["item"] if found else None
