"""Putting sentences and their candidates into a project, and updating the model's view of them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.web.annotation.labels import dump_label
from qanom_seq2seq.web.annotation.project import Database, Project

MAX_ANNOTATORS = 50
_IS_UNTOUCHED = """annotators = 1
    AND NOT EXISTS (SELECT 1 FROM tasks WHERE item = items.id AND status != 'open')
    AND NOT EXISTS (SELECT 1 FROM claims WHERE item = items.id)"""


@dataclass(frozen=True)
class Plan:
    """How new items are to be labelled."""

    annotators: int = 1
    prefill: bool = False
    uncertain_first: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.annotators <= MAX_ANNOTATORS:
            raise InputError(f"an item has 1 to {MAX_ANNOTATORS} annotators, not {self.annotators}")
        if self.annotators > 1 and self.prefill:
            raise InputError("items with several annotators are never pre-filled: each works alone")
        if self.annotators > 1 and self.uncertain_first:
            raise InputError(
                "items with several annotators keep their order: choosing evaluation data by the "
                "model's uncertainty would bias it"
            )


def uncertainty(predicate: Predicate) -> float:
    """From 0 to 1: how near a coin's toss the model's least certain decision about an item was."""
    scores = [predicate.score, *(answer.score for _, answer in predicate.arguments())]
    return max((1 - abs(2 * score - 1) for score in scores if score is not None), default=0.0)


def is_present(db: Database, sentence: Sentence) -> bool:
    """Each sentence is in a project once, so it is never both training and evaluation data."""
    query = "SELECT 1 FROM sentences WHERE tokens = ?"
    return bool(db.execute(query, (json.dumps(sentence.tokens),)).fetchone())


def add_items(project: Project, sentences: Sequence[Sentence], plan: Plan) -> list[Sentence]:
    """Make an item of each predicate, in one transaction. Returns the sentences that were new."""
    added = []
    with project.writing() as db:
        for sentence in sentences:
            if sentence.predicates and not is_present(db, sentence):
                _insert(db, sentence, plan)
                added.append(sentence)
        db.execute("DELETE FROM bookmarks")
    return added


def _insert(db: Database, sentence: Sentence, plan: Plan) -> None:
    row = db.execute(
        "INSERT INTO sentences (name, tokens) VALUES (?, ?)",
        (_free_name(db, sentence.id), json.dumps(sentence.tokens)),
    ).lastrowid
    priority = _priority(sentence, plan)
    for predicate in sentence.predicates:
        prefill = dump_label(predicate) if plan.prefill else None
        item = db.execute(
            """INSERT INTO items (sentence, token, verb, pos, annotators, prefill)
            VALUES (?, ?, ?, ?, ?, ?)""",
            (row, predicate.index, predicate.verb_form, predicate.pos, plan.annotators, prefill),
        ).lastrowid
        db.executemany(
            "INSERT INTO tasks (item, stage, priority) VALUES (?, 'generate', ?)",
            [(item, priority)] * plan.annotators,
        )


def _free_name(db: Database, wanted: str) -> str:
    """The id that a sentence came with, made unique if another text has it already."""
    (last,) = db.execute("SELECT coalesce(max(id), 0) FROM sentences").fetchone()
    numbers = count(last + 1)
    name = wanted or str(next(numbers))
    while db.execute("SELECT 1 FROM sentences WHERE name = ?", (name,)).fetchone():
        name = f"{wanted}~{next(numbers)}"
    return name


def _priority(sentence: Sentence, plan: Plan) -> float:
    # A sentence's items stay together: it is read once, and reaches training with all its labels.
    return -max(map(uncertainty, sentence.predicates)) if plan.uncertain_first else 0.0


def untouched_sentences(project: Project, batch_size: int) -> Iterator[list[Sentence]]:
    """The training items that nobody has seen, a few sentences at a time."""
    after = 0
    while True:
        with project.reading() as db:
            rows = db.execute(
                f"""SELECT sentence, name, tokens,
                    json_group_array(json_array(token, verb, pos)) AS candidates
                FROM items JOIN sentences ON sentences.id = sentence
                WHERE sentence > ? AND {_IS_UNTOUCHED}
                GROUP BY sentence ORDER BY sentence LIMIT ?""",
                (after, batch_size),
            ).fetchall()
        if not rows:
            return
        after = rows[-1]["sentence"]
        yield [
            Sentence(
                tuple(json.loads(row["tokens"])),
                tuple(Predicate(*candidate) for candidate in json.loads(row["candidates"])),
                row["name"],
            )
            for row in rows
        ]


def update_items(project: Project, sentences: Sequence[Sentence], plan: Plan) -> int:
    """Give items that are still untouched a newer model's labels or order. Returns how many."""
    updated = 0
    with project.writing() as db:
        for sentence in sentences:
            for predicate in sentence.predicates:
                row = db.execute(
                    f"""SELECT items.id FROM items JOIN sentences ON sentences.id = sentence
                    WHERE name = ? AND token = ? AND {_IS_UNTOUCHED}""",
                    (sentence.id, predicate.index),
                ).fetchone()
                if row and plan.prefill:
                    query = "UPDATE items SET prefill = ? WHERE id = ?"
                    db.execute(query, (dump_label(predicate), row["id"]))
                if row and plan.uncertain_first:
                    query = "UPDATE tasks SET priority = ? WHERE item = ?"
                    db.execute(query, (_priority(sentence, plan), row["id"]))
                updated += bool(row)
        db.execute("DELETE FROM bookmarks")
    return updated
