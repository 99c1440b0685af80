import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.web.annotation import results, tasks
from qanom_seq2seq.web.annotation.desk import Desk
from qanom_seq2seq.web.annotation.labels import Draft

WHO = {"Who approved something?": [(0, 2)]}


def desks(project, names="ada ben cy"):
    return [Desk(project, name) for name in names.split()]


def item(desk, stage="generate"):
    task = desk.open(stage)["task"]
    return task and task["item"]


def test_people_get_different_items_and_keep_them(make_project):
    ada, ben, cy = desks(make_project())
    assert [item(desk) for desk in (ada, ben, cy, ada, ben)] == [1, 2, None, 1, 2]


def test_an_evaluation_item_goes_to_two_people_and_then_a_third(make_project, label):
    ada, ben, cy = desks(make_project(annotators=2))
    label(ada, WHO)
    assert ben.open("generate")["task"]["draft"] == {
        "verb": "approve",
        "is_verbal": None,
        "qas": [],
    }
    assert item(cy, "consolidate") is None
    label(ben, {"What was approved?": [(5, 8)]})
    assert [item(desk, "consolidate") for desk in (ada, ben, cy)] == [None, None, 1]
    merged = cy.open("consolidate")["task"]["draft"]["qas"]
    assert [qa["question"] for qa in merged] == ["Who approved something?", "What was approved?"]


def test_an_edit_replaces_the_label_and_keeps_the_old_one_on_file(make_project, label):
    (ada,) = desks(project := make_project(), "ada")
    label(ada, WHO)
    assert label(ada, None, turn=1)["task"]["turn"] == 2
    (saved,) = results.saved_labels(project)
    assert not saved.label.is_verbal
    with project.reading() as db:
        assert "Who approved" in db.execute("SELECT label FROM revisions").fetchone()[0]


def test_a_stale_window_does_not_overwrite_but_a_repeated_save_is_fine(make_project, label):
    (ada,) = desks(project := make_project(), "ada")
    label(ada)
    assert "conflict" not in ada.save("generate", 1, 0, Draft("approve", False, []))
    assert ada.save("generate", 1, 0, Draft("approve", True, []))["conflict"]
    assert not results.saved_labels(project)[0].label.is_verbal


def test_a_consolidator_learns_of_an_edit_and_then_the_labels_are_final(make_project, label):
    ada, ben, cy = desks(make_project(annotators=2))
    label(ada), label(ben)
    stale = cy.open("consolidate")["task"]
    label(ada, WHO, turn=1)
    assert cy.save("consolidate", 1, stale["version"], stale["draft"])["conflict"]
    label(cy, WHO, "consolidate")
    with pytest.raises(InputError, match="final"):
        label(ben, WHO, turn=1)


def test_a_skipped_item_goes_to_others_unless_one_comes_back_first(make_project, label):
    ada, ben, _ = desks(make_project())
    assert item(ada) == 1
    assert ada.skip("generate", 1)["task"]["item"] == 2
    view = ada.skip("generate", 2)
    assert (view["task"], view["skipped"], view["first_skipped"], view["left"]) == (None, 2, 1, 2)
    label(ada, turn=1)
    assert item(ben) == 2


def test_whoever_skips_an_item_can_consolidate_it(make_project, label):
    ada, ben, cy = desks(make_project(annotators=2))
    item(ada), ada.skip("generate", 1), label(ben)
    assert item(cy) == 1
    label(ada, turn=1)
    assert item(cy, "consolidate") is None
    cy.skip("generate", 1)
    assert item(cy, "consolidate") == 1


def test_an_abandoned_item_is_taken_over_and_no_label_is_lost(make_project, label, monkeypatch):
    ada, ben, _ = desks(project := make_project())
    assert item(ada) == 1
    assert label(ben)["task"] is None
    monkeypatch.setattr(tasks, "ABANDONED_SECONDS", -1)
    assert item(ben) == 1
    label(ben)
    label(ada, WHO, turn=1)
    saved = results.saved_labels(project)
    assert [(one.item, one.person) for one in saved] == [(1, "ada"), (1, "ben"), (2, "ben")]
    (sentence,) = results.final(saved, "training")
    assert [p.annotator for p in sentence.predicates] == ["ben", "ben"]


@pytest.mark.parametrize(
    ("qas", "cause"),
    [
        ({"Who banana?": [(0, 1)]}, "not a QA-SRL question"),
        ({"Who inspected something?": [(0, 1)]}, "about the verb 'approve'"),
        ({"Who approved something?": []}, "no answer"),
        ({"Who approved something?": [(3, 99)]}, "run of the sentence's words"),
        ({"Who approved something?": [(-1, 2)]}, "run of the sentence's words"),
        ({**WHO, "What was approved?": [(1, 3)]}, "overlap at 'council'"),
    ],
)
def test_an_invalid_label_is_refused(make_project, label, qas, cause):
    project = make_project()
    with pytest.raises(InputError, match=cause):
        label(Desk(project, "ada"), qas)
    assert results.saved_labels(project) == []


def test_people_working_at_once_label_each_item_exactly_twice(make_project, label):
    project = make_project(sentences=8, annotators=2)

    def work(desk):
        while item(desk):
            label(desk)

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, desks(project, "ada ben cy di")))
    assert [one.item for one in results.saved_labels(project)] == sorted([*range(1, 17)] * 2)


MOVES = st.tuples(st.sampled_from("abcd"), st.sampled_from(["save", "skip", "back", "settle"]))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(moves=st.lists(MOVES, min_size=8, max_size=30))
def test_whatever_people_do_the_work_can_be_finished(make_project, moves):
    project = make_project(sentences=2, annotators=2)
    no = Draft("approve", False, [])

    def move(db, person, kind):
        stage = "consolidate" if kind == "settle" else "generate"
        if kind == "back":
            turn = tasks.first_skipped(db, stage, person)
            task = turn and tasks.get_task(db, stage, person, turn)
        else:
            task = tasks.next_task(db, stage, person)
        if task and kind == "skip":
            tasks.skip(db, task)
        elif task and not tasks.why_locked(db, task):
            tasks.save(db, task, no, task.version)

    with project.writing() as db:
        ending = [(person, kind) for kind in ("save", "settle") for person in "abcdxyz" * 4]
        for person, kind in [*moves, *ending, *[("newcomer", "settle")] * 4]:
            move(db, person, kind)
        saved = db.execute(
            "SELECT item, person, stage FROM tasks WHERE status = 'saved'"
        ).fetchall()
        generated, settled = (tasks.progress(db, stage) for stage in ("generate", "consolidate"))
    project.path.unlink()
    assert sorted(item for item, _, stage in saved if stage == "consolidate") == [1, 2, 3, 4]
    assert len({(item, person) for item, person, _ in saved}) == len(saved) >= 12
    assert (generated.left, settled.left) == (0, 0)
    assert sum(generated.saved.values()) == len(saved) - 4


def test_50000_candidates_take_no_more_steps_than_200(make_project, label, monkeypatch):
    """Counts SQLite's instructions, with one annotator half the project ahead of the other."""
    steps = [0]
    connect = sqlite3.connect

    def count():
        steps[0] += 1

    def counting(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_progress_handler(count, 1)
        return db

    def cost(sentences):
        project = make_project(sentences, annotators=2, name=f"{sentences}.db")
        with project.writing() as db:
            db.execute(
                "UPDATE tasks SET status = 'saved', person = 'ada', turn = item "
                "WHERE id % 2 AND item <= ?",
                (sentences,),
            )
        ada, ben, _ = desks(project)
        item(ada)  # This sets the bookmark that her own saves would have left.
        with monkeypatch.context() as patch:
            patch.setattr(sqlite3, "connect", counting)
            steps[0] = 0
            type(project)(project.path)
            label(ada), label(ben), item(ada, "consolidate"), ada.open("generate", 7)
            ada.skip("generate", sentences + 2)
        return steps[0]

    assert 0 < cost(25_000) <= 1.1 * cost(100)
