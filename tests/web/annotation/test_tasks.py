import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.web.annotation import claims, people, results, tasks
from qanom_seq2seq.web.annotation.actions import Actions
from qanom_seq2seq.web.annotation.labels import DraftLabel, check_verb
from qanom_seq2seq.web.annotation.progress import progress, skipped_items

WHO = {"Who approved something?": [(0, 2)]}


def team(project, names="ada ben cy"):
    return [Actions(project, name) for name in names.split()]


def item(person, stage="generate"):
    task = person.open(stage)["task"]
    return task and task["item"]


def test_people_get_different_items_and_keep_them(make_project):
    ada, ben, cy = team(make_project())
    assert [item(person) for person in (ada, ben, ada, ben)] == [1, 2, 1, 2]
    ada.start("generate", 1), ben.start("generate", 2)
    view = cy.open("generate")
    assert (view["task"], view["held"]) == (None, [["ada", 1], ["ben", 1]])


def test_looking_at_an_item_denies_it_to_nobody(make_project, label):
    ada, _, cy = team(project := make_project())
    assert item(cy) == 1
    assert label(ada)["task"]["item"] == 1
    ada.start("generate", 1)
    assert cy.start("generate", 1)["locked"] == "ada started on this item first"
    assert cy.save("generate", 1, 0, DraftLabel("approve", False, []))["is_refused"]
    label(ada)
    assert [one.person for one in results.saved_labels(project)] == ["ada", "ada"]


@pytest.mark.parametrize("way", ["logout", "revoke", "release", "absence"])
def test_a_started_item_comes_free(make_project, label, qanom, monkeypatch, way):
    ada, ben, _ = team(project := make_project())
    people.grant_login(project, "ada")
    ada.start("generate", item(ada))
    assert label(ben)["task"] is None
    assert "ada: 0 done, 0 skipped, 1 started" in qanom("annotate project.db status")
    {
        "logout": ada.leave,
        "revoke": lambda: qanom("annotate project.db login Ada --revoke"),
        "release": lambda: qanom("annotate project.db release Ada"),
        "absence": lambda: monkeypatch.setattr(claims, "HOLD_SECONDS", -1),
    }[way]()
    assert item(ben) == 1


def test_an_evaluation_item_goes_to_two_people_and_then_a_third(make_project, label):
    ada, ben, cy = team(make_project(annotators=2))
    label(ada, WHO)
    assert ben.open("generate")["task"]["draft"] == {
        "verb": "approve",
        "is_verbal": None,
        "qas": [],
        "is_negated": False,
        "modality": "actual",
        "is_event": True,
    }
    assert item(cy, "consolidate") is None
    label(ben, {"What was approved?": [(5, 8)]})
    assert [item(person, "consolidate") for person in (ada, ben, cy)] == [None, None, 1]
    merged = cy.open("consolidate")["task"]["draft"]["qas"]
    assert [qa["question"] for qa in merged] == ["Who approved something?", "What was approved?"]


def test_an_edit_replaces_the_label_and_keeps_the_old_one_on_file(make_project, label):
    (ada,) = team(project := make_project(sentences=2), "ada")
    label(ada, WHO), label(ada), label(ada)
    assert label(ada, None, turn=1)["task"]["turn"] == 2
    assert not results.saved_labels(project)[0].label.is_verbal
    latest, earlier = (one["draft"] for one in ada.open("generate", 1)["task"]["revisions"])
    assert (latest["qas"], earlier["qas"][0]["question"]) == ([], "Who approved something?")


def test_a_stale_window_does_not_overwrite_but_a_repeated_save_is_fine(make_project, label):
    (ada,) = team(project := make_project(), "ada")
    label(ada)
    assert "is_refused" not in ada.save("generate", 1, 0, DraftLabel("approve", False, []))
    assert ada.save("generate", 1, 0, DraftLabel("approve", True, []))["is_refused"]
    assert not results.saved_labels(project)[0].label.is_verbal


def test_a_consolidator_learns_of_an_edit_and_then_the_labels_are_final(make_project, label):
    ada, ben, cy = team(make_project(annotators=2))
    label(ada), label(ben)
    stale = cy.open("consolidate")["task"]
    label(ada, WHO, turn=1)
    assert cy.save("consolidate", 1, stale["version"], stale["draft"])["is_refused"]
    label(cy, WHO, "consolidate")
    refused = label(ben, WHO, turn=1)
    assert refused["is_refused"] and "final" in refused["task"]["locked"]


def test_a_skipped_item_goes_to_others_unless_one_comes_back_first(make_project, label):
    ada, ben, _ = team(make_project())
    assert item(ada) == 1
    assert ada.skip("generate", 1)["task"]["item"] == 2
    view = ada.skip("generate", 2)
    assert (view["task"], view["left"]) == (None, 2)
    assert [one["word"] for one in view["skipped"]] == ["approval", "inspection"]
    label(ada, turn=1)
    assert item(ben) == 2
    label(ben)
    view = label(ada, turn=2)
    assert (view["is_refused"], view["task"]["locked"]) == (True, "ben finished this item")
    assert (view["skipped"], view["saved"], view["left"]) == ([], 2, 0)


def test_whoever_skips_an_item_can_consolidate_it(make_project, label):
    ada, ben, cy = team(make_project(annotators=2))
    ada.skip("generate", 1), label(ben), label(ben)
    label(cy), label(cy)
    assert [item(person, "consolidate") for person in (ben, cy, ada)] == [None, None, 1]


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
        label(Actions(project, "ada"), qas)
    assert results.saved_labels(project) == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("paid", "pay"), ("selling", "sell"), ("approval", "approve"), ("called off", "call off")],
)
def test_a_verb_must_be_a_base_form(make_project, label, typed, meant):
    with pytest.raises(InputError, match=f"did you mean “{meant}”"):
        label(Actions(make_project(), "ada"), {}, verb=typed)
    assert check_verb(f" To {meant.upper()}") == meant


def test_a_new_verb_or_one_that_is_also_a_past_tense_is_accepted():
    assert [check_verb(verb) for verb in ("blorp", "found", "lay")] == ["blorp", "found", "lay"]


def test_questions_follow_the_verb_the_negation_and_the_modality(make_project, label):
    ada = Actions(make_project(), "ada")
    reworded = ada.reword(["Who called something off?"], "call", "call off", (True, "future"))
    assert reworded["questions"] == ["Who won't call off something?"]
    with pytest.raises(InputError, match="negation or modality"):
        label(ada, WHO, is_negated=True)


def test_a_trainee_sees_only_their_own_graded_labels_which_are_then_final(make_project, label):
    gold_project = make_project(annotators=2, name="gold.db")
    label(expert := Actions(gold_project, "expert"), WHO), label(expert)
    gold = results.by_annotator(results.saved_labels(gold_project))["expert"]
    project = make_project(annotators=2)
    ada, ben = (Actions(project, name, gold) for name in ("ada", "ben"))
    label(ada), label(ben), ben.agreement(grade=True)
    unseen = ada.agreement("ben")
    assert (unseen["ungraded"], unseen["annotators"], unseen["feedback"]) == (1, [], [])
    assert "is_refused" not in label(ada, {}, turn=1)
    seen = ada.agreement("ben", grade=True)
    assert "ben" not in str(seen)
    assert seen["feedback"][0]["differences"] == ["Missed: Who approved something? “The council”"]
    assert label(ada, WHO, turn=1)["is_refused"]


def test_people_working_at_once_label_each_item_exactly_twice(make_project):
    project = make_project(sentences=8, annotators=2)

    def work(person):
        while task := person.open("generate")["task"]:
            draft = {"verb": task["draft"]["verb"], "is_verbal": False, "qas": []}
            person.save("generate", task["item"], task["version"], draft)

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, team(project, "ada ben cy di")))
    assert [one.item for one in results.saved_labels(project)] == sorted([*range(1, 17)] * 2)


KINDS = ["look", "start", "leave", "save", "skip", "back", "settle"]
MOVES = st.tuples(st.sampled_from("abcd"), st.sampled_from(KINDS))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(moves=st.lists(MOVES, min_size=8, max_size=30))
def test_whatever_people_do_the_work_can_be_finished(make_project, moves):
    project = make_project(sentences=2, annotators=2)
    no = DraftLabel("approve", False, [])

    def move(db, person, kind):
        stage = "consolidate" if kind == "settle" else "generate"
        if kind == "back":
            found = next((one.item for one in skipped_items(db, stage, person)), None)
        else:
            found = claims.next_item(db, stage, person)
        task = found and tasks.get_task(db, claims.Place(found, stage, person))
        if kind == "leave":
            claims.release_all(db, person)
        elif task and kind in ("look", "start"):
            claims.claim(db, task.place, is_started=kind == "start")
        elif task and kind == "skip":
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
        generated, settled = (progress(db, stage) for stage in ("generate", "consolidate"))
    project.path.unlink()
    assert sorted(item for item, _, stage in saved if stage == "consolidate") == [1, 2, 3, 4]
    assert len({(item, person) for item, person, _ in saved}) == len(saved) == 12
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
        ada, ben, _ = team(project)
        item(ada)  # This sets the bookmark that her own saves would have left.
        with monkeypatch.context() as patch:
            patch.setattr(sqlite3, "connect", counting)
            steps[0] = 0
            type(project)(project.path)
            label(ada), label(ben), item(ada, "consolidate"), ada.open("generate", 7)
            ada.start("generate", item(ada)), ada.skip("generate", item(ada))
        return steps[0]

    assert 0 < cost(25_000) <= 1.1 * cost(100)
