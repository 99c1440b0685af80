import json
import re
import shutil
from collections.abc import Iterator
from itertools import count, islice

import datasets
import numpy as np
import pytest
from transformers.pipelines.pt_utils import KeyDataset

from qanom_seq2seq import pipeline
from qanom_seq2seq.cli.main import main
from qanom_seq2seq.errors import InputError, InputTypeError, ModelError
from qanom_seq2seq.model.config import shipped

ROME = "The city's destruction by Rome shocked Greece."
TOKENS = ["Ann", "read", "a", "book", "on", "the", "sale", "of", "Alaska"]


def words(predicates):
    return [predicate["predicate"] for predicate in predicates]


def test_the_shape_of_the_result_follows_the_input(fast_pipe):
    assert fast_pipe([]) == []
    assert list(map(words, fast_pipe([ROME, "", {"tokens": TOKENS}]))) == [
        ["destruction"],
        [],
        ["sale"],
    ]
    endless = fast_pipe((ROME for _ in count()), batch_size=1, generate_qas=False)
    assert isinstance(endless, Iterator)
    assert list(map(words, islice(endless, 2))) == [["destruction"]] * 2


def test_a_document_longer_than_the_read_ahead_keeps_its_order(fast_pipe):
    long, short = fast_pipe([f"{ROME} " * 20, "Sale of eggs"], batch_size=1, generate_qas=False)
    assert [(p["sentence_idx"], p["start"]) for p in long] == [(i, 11 + 47 * i) for i in range(20)]
    assert words(short) == ["Sale"]


def test_given_predicates_come_back_exactly(fast_pipe):
    given = [
        {"predicate_idx": 6},
        {"predicate_idx": 1, "pos": "verb"},
        {"predicate_idx": 3, "verb_form": "write"},
    ]
    found = fast_pipe({"tokens": TOKENS, "predicates": given})
    assert [(p["verb_form"], p["pos"]) for p in found] == [
        ("sell", "noun"),
        ("read", "verb"),
        ("write", "noun"),
    ]
    assert fast_pipe({"tokens": TOKENS, "predicates": []}) == []


def test_options(fast_pipe):
    def answers(**options):
        return sum(len(qa["answers"]) for qa in fast_pipe(ROME, **options)[0]["qas"])

    candidates = fast_pipe({"tokens": TOKENS}, return_all_candidates=True)
    assert [(p["predicate"], p["is_verbal"]) for p in candidates] == [
        ("book", False),
        ("sale", True),
    ]
    assert candidates[0]["qas"] == []
    assert words(fast_pipe({"tokens": TOKENS}, threshold=0)) == ["book", "sale"]
    assert answers(answer_threshold=0) >= answers() > answers(answer_threshold=1) == 0
    assert answers(generate_qas=False) == 0


@pytest.mark.parametrize(
    ("item", "options", "error", "cause"),
    [
        (None, {}, InputTypeError, "not None$"),
        (b"bytes", {}, InputTypeError, "not bytes"),
        ([ROME, 3], {}, InputTypeError, "at index 1: .* not int"),
        ([ROME, ROME, None], {}, InputTypeError, "at index 2: .* not None$"),
        ([np.nan, ROME], {}, InputTypeError, "at index 0: .* not NaN"),
        ([ROME, {"text": ROME}], {}, InputError, 'at index 1: .* needs "tokens"'),
        ([TOKENS], {}, InputTypeError, "not list"),
        ({"text": ROME}, {}, InputError, 'needs "tokens"'),
        ({"tokens": ROME}, {}, InputTypeError, "must be a list"),
        ({"tokens": ["a", 1]}, {}, InputTypeError, "token must be a string"),
        ({"tokens": TOKENS, "predicates": [3]}, {}, InputTypeError, "predicate must be like"),
        ({"tokens": TOKENS, "predicates": [{"predicate_idx": 9}]}, {}, InputError, "out of range"),
        ({"tokens": TOKENS, "predicates": [{"predicate_idx": -1}]}, {}, InputError, "out of range"),
        ({"tokens": TOKENS, "predicate_idx": 1, "pos": "adj"}, {}, InputError, "pos must be"),
        (ROME, {"treshold": 0.5}, InputTypeError, "unknown option 'treshold'"),
        (ROME, {"threshold": 50}, InputError, "between 0 and 1"),
        (ROME, {"batch_size": 0}, InputError, "at least 1"),
        (ROME, {"verbs": "no"}, InputTypeError, "True or False"),
    ],
)
def test_bad_input_names_its_cause(fast_pipe, item, options, error, cause):
    with pytest.raises(error, match=cause):
        fast_pipe(item, **options)


def test_a_generator_yields_the_good_items_before_a_bad_one(fast_pipe):
    results = fast_pipe(iter([ROME, "Sale of eggs", None, ROME]), generate_qas=False)
    assert list(map(words, islice(results, 2))) == [["destruction"], ["Sale"]]
    with pytest.raises(InputTypeError, match="at index 2"):
        next(results)


def test_options_may_be_numpys(fast_pipe):
    plain = {"verbs": True, "batch_size": 2, "answer_threshold": 0.25}
    numpys = {"verbs": np.True_, "batch_size": np.int64(2), "answer_threshold": np.float32(0.25)}
    assert fast_pipe(ROME, **numpys) == fast_pipe(ROME, **plain)


def test_a_key_dataset_streams(fast_pipe):
    texts = datasets.Dataset.from_dict({"text": [ROME, "", "Sale of eggs"]})
    results = fast_pipe(KeyDataset(texts, "text"), batch_size=8)
    assert isinstance(results, Iterator)
    assert list(map(words, results)) == [["destruction"], [], ["Sale"]]


def test_an_oversized_input_is_refused(fast_pipe):
    with pytest.raises(InputError, match="limit is 50,000,000"):
        fast_pipe("x" * 50_000_001)


def edit_config(folder, change):
    config = json.loads((folder / "config.json").read_text())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "does not exist"),
        (lambda f: (f / "config.json").unlink(), "no config.json"),
        (lambda f: (f / "config.json").write_text("{"), "damaged"),
        (lambda f: (f / "detector.safetensors").unlink(), "lacks detector.safetensors"),
        (lambda f: (f / "detector.safetensors").write_text("half"), "damaged"),
        (lambda f: edit_config(f, lambda c: c.pop("generator")), "lacks 'generator'"),
        (lambda f: edit_config(f, lambda c: c.update(format_version=99)), "upgrade"),
        (lambda f: edit_config(f, lambda c: c.update(roles=["R1", "R0"])), "roles in .*are not"),
        (lambda f: edit_config(f, lambda c: c.update(model_type="bert")), "holds a bert model"),
        (lambda f: edit_config(f, lambda c: c["detector"].update(rank=3)), "do not fit"),
        (lambda f: edit_config(f, lambda c: c["detector"].update(rank="3")), "rank cannot be"),
    ],
)
def test_a_broken_model_folder_gives_one_line(tmp_path, capsys, damage, cause):
    folder = shutil.copytree(shipped("fast"), tmp_path / "model")
    damage(folder)
    with pytest.raises(ModelError, match=cause):
        pipeline("qanom", model=folder)
    assert main(["parse", "--model", str(folder), "--text", ROME]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert re.search(cause, line)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"variant": "quick"}, "unknown variant"),
        ({"device": "gpu"}, "cannot use the device"),
        ({"dtype": "float16"}, "dtype must be auto, int8, bfloat16 or float32"),
        ({"device_map": {"a": "cpu", "b": "disk"}}, "must name one device"),
    ],
)
def test_bad_loading_options(options, cause):
    with pytest.raises(InputError, match=cause):
        pipeline("qanom", **options)


def test_dataset_map(fast_pipe):
    texts = datasets.Dataset.from_dict({"text": ["The sky is blue.", "", ROME]})
    parsed = texts.map(
        lambda batch: {"predicates": fast_pipe(batch["text"])},
        batched=True,
        batch_size=2,
        features=datasets.Features({**texts.features, "predicates": fast_pipe.feature}),
    )
    assert list(parsed["predicates"]) == [[], [], fast_pipe(ROME)]


def test_the_feature_has_what_the_pipelines_options_add(fast_pipe, monkeypatch):
    options = fast_pipe.options.updated(
        statements=True, contextualize=True, return_all_candidates=True, threshold=0.9
    )
    monkeypatch.setattr(fast_pipe, "options", options)
    text = "The destruction of the mill was swift."
    features = datasets.Features(predicates=fast_pipe.feature)
    [row] = datasets.Dataset.from_dict({"predicates": fast_pipe([text])}, features=features)
    assert row["predicates"] == fast_pipe(text)
    assert [bool(found["statement"]) for found in row["predicates"]] == [True, False]
