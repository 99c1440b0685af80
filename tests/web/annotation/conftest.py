import pytest

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.web.annotation.items import Plan, add_items
from qanom_seq2seq.web.annotation.project import Project

TEXT = "The council 's approval of the new bridge in March followed an inspection by engineers"


@pytest.fixture
def make_project(tmp_path):
    """A project whose sentences have two items each: "approval" and "inspection"."""

    def make(sentences=1, annotators=1, name="project.db"):
        project = Project(tmp_path / name, create=True)
        candidates = (Predicate(3, "approve"), Predicate(12, "inspect"))
        texts = (f"{TEXT} {annotators}.{number}" for number in range(sentences))
        add_items(
            project, [Sentence(tuple(t.split()), candidates) for t in texts], Plan(annotators)
        )
        return project

    return make


@pytest.fixture
def label():
    """Saves a person's next item, or their nth: verbal with the given questions, or not verbal."""

    def save(person, qas=None, stage="generate", turn=None, **stated):
        task = person.open(stage, turn)["task"]
        typed = [{"question": text, "answers": spans} for text, spans in (qas or {}).items()]
        draft = {"verb": task["draft"]["verb"], "is_verbal": qas is not None, "qas": typed}
        return person.save(stage, task["item"], task["version"], draft | stated)

    return save


@pytest.fixture
def qanom(tmp_path, monkeypatch, capsys):
    """Runs a command in the test's folder. Returns what it printed, or its error."""
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        capsys.readouterr()
        returned = main(command.split())
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed.err if status else printed.out

    return run


@pytest.fixture
def serve():
    """Serves a project on loopback until the test ends, and returns its address."""
    pytest.importorskip("gradio")
    from qanom_seq2seq.web.annotation.app import start

    apps = []

    def run(project, **options):
        app, url = start(project, **options)
        apps.append(app)
        return url

    yield run
    for app in apps:
        app.close(verbose=False)
