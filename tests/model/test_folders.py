import math
import shutil
from pathlib import Path

import pytest
from safetensors.torch import load_file, save_file

from qanom_seq2seq import pipeline
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.model.config import ParserConfig, shipped

SAMPLES = Path(__file__).parents[1] / "samples"


def old_pipeline(version, tmp_path):
    """That format's config, with the tensors that its folders have: none for traits."""
    folder = shutil.copytree(shipped("fast"), tmp_path / "old")
    shutil.copyfile(SAMPLES / f"model-format-{version}.json", folder / "config.json")
    weights = load_file(shipped("fast") / "detector.safetensors")
    kept = {name: value for name, value in weights.items() if not name.startswith("traits.")}
    save_file(kept, folder / "detector.safetensors")
    return pipeline("qanom", model=folder)


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_folder_parses_and_saves(version, tmp_path):
    pipe = old_pipeline(version, tmp_path)
    [predicate] = pipe("The city's destruction by Rome shocked Greece.", statements=True)
    assert "Who destroyed something?" in [qa["question"] for qa in predicate["qas"]]
    assert [predicate[key] for key in ("is_negated", "modality", "is_event")] == [None] * 3
    with pytest.raises(InputError, match="format 3"):
        pipe("A painting.", events_only=True)

    pipe.save_pretrained(tmp_path / "saved")
    assert ParserConfig.read(tmp_path / "saved") == pipe.parser.config


def test_a_folder_of_format_1_keeps_its_scores(tmp_path):
    shutil.copyfile(SAMPLES / "model-format-1.json", tmp_path / "config.json")
    config = ParserConfig.read(tmp_path)
    expected = pytest.approx(1 / (1 + math.exp(-1.5663 * math.log(0.3) - 1.7722)))
    assert config.generator.score(0.3, "noun") == config.generator.score(0.3, "verb") == expected
    assert (config.threshold, config.answer_threshold) == (0.3, 0.48)
