"""The model as transformers' own classes and methods see it."""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
import transformers

from qanom_seq2seq import pipeline
from qanom_seq2seq.errors import InputTypeError, ModelError
from qanom_seq2seq.model.card import write_card
from qanom_seq2seq.model.config import shipped
from qanom_seq2seq.model.vocabulary import ROLES

ROME = "The city's destruction by Rome shocked Greece."


def answers(pipe):
    return {a["text"]: a["score"] for qa in pipe(ROME)[0]["qas"] for a in qa["answers"]}


def test_an_auto_model_makes_a_pipeline_and_changes_its_arithmetic(fast_pipe):
    model = transformers.AutoModel.from_pretrained(shipped("fast"), dtype=torch.bfloat16)
    assert isinstance(model, transformers.PreTrainedModel)
    assert model.config.generator["base"] == "google/flan-t5-small"
    pipe = transformers.pipeline("qanom", model=model, device="cpu")
    assert (pipe.model, pipe.dtype, pipe.device.type) == (model, torch.bfloat16, "cpu")
    rounded = answers(pipe)

    assert model.float() is model
    assert pipe.dtype == torch.float32
    assert rounded != answers(pipe) == pytest.approx(rounded, abs=0.05)
    assert answers(fast_pipe) == pytest.approx(answers(pipe), abs=0.05)
    generator = model.generator
    assert model.to("cpu").generator is generator


def test_saving_and_pickling_use_the_model_in_memory(tmp_path, monkeypatch):
    shutil.copytree(shipped("fast"), tmp_path / "mine")
    monkeypatch.chdir(tmp_path)
    pipe = pipeline("qanom", model="mine", device_map="auto", local_files_only=True)
    monkeypatch.chdir(tmp_path.parent)
    shutil.rmtree(tmp_path / "mine")
    generator = pipe.model.generator
    generator.config = replace(generator.config, threshold=0.125)
    generator.role_output.bias[ROLES.index("why")] = 1024
    expected = pipe(ROME)
    assert [qa["role"] for qa in expected[0]["qas"]] == ["why"]

    pickled = pickle.dumps(pipe)
    assert len(pickled) < 20e6
    assert pickle.loads(pickled)(ROME) == expected

    folder = tmp_path / "saved"
    pipe.save_pretrained(folder)
    assert not list(folder.glob("*.py"))
    assert json.loads((folder / "config.json").read_text())["roles"][:2] == ["R0", "R1"]
    loaded = transformers.pipeline("qanom", model=str(folder), local_files_only=True)
    assert loaded.parser.config.answer_threshold == 0.125
    assert loaded(ROME) == expected


def test_a_self_contained_folder_needs_no_cache(fast_pipe, tmp_path):
    fast_pipe.save_pretrained(tmp_path / "whole", self_contained=True)
    assert not any(path.is_symlink() for path in tmp_path.rglob("*"))
    offline = {"cache_dir": tmp_path / "empty", "local_files_only": True, "device": "cpu"}
    with pytest.raises(ModelError, match="is not cached"):
        pipeline("qanom", variant="fast", **offline)
    moved = (tmp_path / "whole").rename(tmp_path / "moved")
    assert pipeline("qanom", model=moved, **offline)(ROME) == fast_pipe(ROME)
    shutil.rmtree(moved)


def test_saving_replaces_only_a_card_that_is_still_ours(fast_pipe, tmp_path):
    card = tmp_path / "README.md"
    fast_pipe.save_pretrained(tmp_path)
    write_card(tmp_path, ["stale"])
    assert "- stale" in card.read_text()
    fast_pipe.save_pretrained(tmp_path)
    ours = card.read_text()
    assert "flan-t5-small" in ours
    assert "stale" not in ours
    for theirs in ("", "# Notes\n", ours + "More.\n", re.sub("English", "Dutch", ours)):
        card.write_text(theirs)
        fast_pipe.save_pretrained(tmp_path)
        assert card.read_text() == theirs


def test_what_cannot_be_honoured_is_refused():
    with pytest.raises(InputTypeError, match="the option 'load_in_4bit'"):
        transformers.AutoModel.from_pretrained(shipped("fast"), load_in_4bit=True)
    with pytest.raises(InputTypeError, match="not Linear"):
        pipeline("qanom", model=torch.nn.Linear(1, 1))


FORKING = f"""
import qanom_seq2seq, datasets, spacy, torch
from transformers import AutoModel

torch.set_num_threads(2)
pipe = qanom_seq2seq.pipeline(model=AutoModel.from_pretrained({str(shipped("fast"))!r}), device=-1)
texts = [{ROME!r}, "Sale of eggs"]
expected = [[p["predicate"] for p in found] for found in pipe(texts)]
assert expected == [["destruction"], ["Sale"]]

rows = datasets.Dataset.from_dict(dict(text=texts))
rows = rows.map(lambda row: dict(found=[p["predicate"] for p in pipe(row["text"])]), num_proc=2)
assert list(rows["found"]) == expected

type(pipe.parser).load = lambda *_, **__: pipe.parser
nlp = spacy.blank("en")
nlp.add_pipe("qanom")
docs = nlp.pipe(texts, n_process=2, batch_size=1)
assert [[p.token.text for p in doc._.qanom] for doc in docs] == expected
assert torch.get_num_threads() == 2
"""


def test_processes_forked_after_several_threads_ran_do_not_hang():
    env = os.environ | {"OMP_WAIT_POLICY": "PASSIVE"}  # Spinning would starve the other tests.
    subprocess.run([sys.executable, "-c", FORKING], env=env, check=True, timeout=300)
