"""Each staged folder is loaded the stock way. A wheel stages them, away from the checkout."""

import json
import os
import shutil
import socket
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import datasets
import evaluate
import pytest
import transformers
from huggingface_hub import DatasetCard, ModelCard, SpaceCard

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.huggingface import dataset_export
from qanom_seq2seq.model.config import ParserConfig, digest, shipped

TEXT = "The city's destruction by Rome shocked Greece."


@pytest.fixture(scope="module")
def staged(data_dir, tmp_path_factory):
    wheels = pytest.importorskip("hatchling.builders.wheel")
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = wheels.WheelBuilder(str(Path(__file__).parents[2])).build(
        directory=str(folder), versions=["standard"]
    )
    zipfile.ZipFile(wheel).extractall(folder / "site")
    # `-m` takes the package from the current folder.
    command = [sys.executable, "-m", "qanom_seq2seq", "publish", "lab", "--dry-run", "../staged"]
    subprocess.run(command, cwd=folder / "site", check=True)
    return folder / "staged"


@pytest.fixture
def own_model(tmp_path, own_csv, monkeypatch):
    monkeypatch.setattr(dataset_export, "load_qanom", lambda split: read_annotations(own_csv))
    return Path(shutil.copytree(shipped("fast"), tmp_path / "trained"))


def test_the_cards_are_valid_and_name_each_other(staged):
    model = ModelCard.load(staged / "qanom-seq2seq/README.md")
    assert (model.data.license, model.data["base_model_relation"]) == ("mit", "adapter")
    assert 'model="lab/qanom-seq2seq"' in model.text
    dataset = DatasetCard.load(staged / "qanom/README.md")
    assert 'load_dataset("lab/qanom")' in dataset.text
    for name, sdk in (("qanom_metric", "static"), ("qanom-demo", "gradio")):
        space = SpaceCard.load(staged / name / "README.md")
        assert space.data.sdk == sdk
        assert (staged / name / space.data.app_file).is_file()
        assert len(space.data["short_description"]) <= 60
    assert space.data.models == ["lab/qanom-seq2seq"]
    assert (
        f"gradio>={space.data.sdk_version}" in (staged / "qanom-demo/requirements.txt").read_text()
    )
    assert "pypdfium2" in (staged / "qanom-demo/requirements.txt").read_text()


def test_the_models_repository_installs_the_package(staged, tmp_path):
    flags = ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile", "--quiet"]
    pip = [sys.executable, "-m", "pip", "install", *flags, "--target", tmp_path]
    subprocess.run([*pip, staged / "qanom-seq2seq/package"], check=True)
    assert (tmp_path / "bin/qanom").is_file()
    assert digest(tmp_path / "qanom_seq2seq/pretrained/fast") == digest(shipped("fast"))


def test_the_dataset_and_the_metric_load(staged, tmp_path):
    rows = datasets.load_dataset(str(staged / "qanom"), split="validation", cache_dir=tmp_path)
    assert len(rows) == 4661
    metric = evaluate.load(str(staged / "qanom_metric"), cache_dir=tmp_path)
    assert metric.compute(predictions=rows[:20], references=rows[:20])["la_f1"] == 1


def test_the_space_runs_from_its_own_files(staged, pipe):
    gradio_client = pytest.importorskip("gradio_client")
    space = staged / "qanom-demo"
    assert "qanom" not in (space / "requirements.txt").read_text()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port)}
    with subprocess.Popen(
        [sys.executable, "app.py"], cwd=space, env=os.environ | settings, stdout=subprocess.PIPE
    ) as app:
        try:
            assert f"http://127.0.0.1:{port}" in app.stdout.readline().decode()
            client = gradio_client.Client(f"http://127.0.0.1:{port}", analytics_enabled=False)
            assert client.predict(TEXT, api_name="/parse") == pipe(TEXT)
        finally:
            app.terminate()
    assert app.returncode == 0


def test_the_shipped_model_is_staged_whole(staged):
    for file in shipped().glob("*.safetensors"):
        assert (staged / "qanom-seq2seq" / file.name).read_bytes() == file.read_bytes()
    assert ParserConfig.read(staged / "qanom-seq2seq") == ParserConfig.read(shipped())


def test_a_model_of_ones_own_goes_with_its_figures_and_nothing_else(own_model, tmp_path, fast_pipe):
    results = {"trained_on": "Our notes.", "scores": {"dev": {"ua_f1": 0.4321}}}
    (own_model / "results.json").write_text(json.dumps(results))
    (own_model / "notes.csv").write_text("private")
    staged = tmp_path / "staged"
    assert main(["publish", "lab", "--model", str(own_model), "--dry-run", str(staged)]) == 0
    assert "43.2" in ModelCard.load(staged / "qanom-seq2seq/README.md").text
    assert not list(staged.rglob("notes.csv"))
    assert ParserConfig.read(staged / "qanom-demo/model") == ParserConfig.read(own_model)
    loaded = transformers.pipeline("qanom", model=str(staged / "qanom-seq2seq"), device="cpu")
    assert loaded(TEXT) == fast_pipe(TEXT)


def test_what_cannot_be_published_leaves_nothing_behind(own_model, tmp_path, capsys):
    config = ParserConfig.read(own_model)
    local = replace(config.detector, base=str(tmp_path), revision=None)
    replace(config, detector=local).write(own_model)
    for arguments, message in [
        (["lab/qanom"], "not the name of a Hub user"),
        (["lab", "--model", str(tmp_path)], "not a QANom model folder"),
        (["lab", "--model", str(own_model)], "is a local folder"),
    ]:
        assert main(["publish", *arguments, "--dry-run", str(tmp_path / "staged")]) == 1
        assert message in capsys.readouterr().err
        assert not (tmp_path / "staged").exists()
