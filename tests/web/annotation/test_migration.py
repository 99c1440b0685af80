import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.web.annotation import people
from qanom_seq2seq.web.annotation.actions import Actions
from qanom_seq2seq.web.annotation.project import Project, sqlite_uri


@pytest.fixture
def old_project(tmp_path):
    def make(script):
        with closing(sqlite3.connect(tmp_path / "old.db")) as db:
            db.executescript((Path(__file__).parent / script).read_text(encoding="utf-8"))
        return Project(tmp_path / "old.db")

    return make


def rows(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


def test_a_version_1_project_is_read_without_being_changed(qanom, old_project):
    project = old_project("version_1.sql")
    before = project.path.read_bytes()
    qanom("annotate old.db export out.csv")
    assert project.path.read_bytes() == before
    (sentence,) = read_annotations("out.csv")
    (qa,) = sentence.predicates[0].qas
    assert (qa.text, qa.question.role, qa.answers[0].span) == ("Who sold something?", "R0", (0, 1))
    assert Actions(project, "ben").open("generate")["task"]["draft"]["verb"] == "refund"


def test_a_team_goes_on_from_version_1_with_all_its_work(qanom, old_project, make_project, label):
    project = old_project("version_1_team.sql")
    tables = ("sentences", "items", "revisions", "logins")
    before = [rows(project.path, f"SELECT * FROM {table}") for table in tables]
    project.upgrade()
    assert [rows(project.path, f"SELECT * FROM {table}") for table in tables] == before
    names = "SELECT type, name FROM sqlite_master ORDER BY name"
    assert rows(project.path, names) == rows(make_project().path, names)
    assert rows(project.path, "PRAGMA foreign_key_check") == []
    assert people.logins(project)["ben"] is None

    def exported(options):
        qanom(f"annotate old.db export out.csv --overwrite {options}")
        labels = ((s.id, p) for s in read_annotations("out.csv") for p in s.predicates)
        return {id: (p.annotator, [qa.text for qa in p.qas]) for id, p in labels}

    assert exported("--only evaluation") == {"settled": ("cy", ["What was sold?"])}
    assert exported("--only training") == {
        "twice": ("ben", []),
        "edited": ("ada", ["Who paided something?"]),
    }
    assert list(exported("--annotator ada")) == ["settled", "unsettled", "twice", "edited"]

    ada, ben, cy = (Actions(project, name) for name in ("ada", "ben", "cy"))
    view = ada.open("generate", 4)
    assert (len(view["task"]["revisions"]), view["saved"], view["left"]) == (2, 6, 2)
    assert [one["item"] for one in view["skipped"]] == [5]
    mixed = ada.open("generate", 2)["task"]["draft"]
    assert (mixed["is_negated"], mixed["modality"], len(mixed["qas"])) == (None, None, 2)
    label(ada), label(ben)
    merged = cy.open("consolidate")["task"]
    cy.save("consolidate", merged["item"], merged["version"], merged["draft"])
    assert exported("--only evaluation")["unsettled"][1] == [qa["question"] for qa in mixed["qas"]]
    assert "Annotation: 8 done, 0 left" in qanom("annotate old.db status")


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\host\share\a b.db"), "file:////host/share/a%20b.db"),
        (PureWindowsPath(r"C:\work\a.db"), "file:///C:/work/a.db"),
        (PurePosixPath("/work/a?b.db"), "file:///work/a%3Fb.db"),
    ],
)
def test_a_path_becomes_a_uri_without_a_host(path, uri):
    assert sqlite_uri(path) == uri


def test_sqlite_opens_the_uri_of_a_share(make_project):
    """On POSIX a path that starts with two slashes is local, so the share's form can be tried."""
    path = make_project().path
    share = PureWindowsPath(f"/{path}")
    if not Path(share.as_posix()).exists():
        pytest.skip("not a POSIX system")
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(share.as_uri(), uri=True)
    with closing(sqlite3.connect(sqlite_uri(share), uri=True)) as db:
        assert db.execute("SELECT count(*) FROM items").fetchone() == (2,)
