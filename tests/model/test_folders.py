import math
import shutil
from pathlib import Path

import pytest

from qanom_seq2seq import pipeline
from qanom_seq2seq.model.config import ParserConfig, shipped

FORMAT_1 = Path(__file__).parents[1] / "samples/model-format-1.json"


def test_a_folder_of_format_1_parses_and_keeps_its_scores(tmp_path):
    folder = shutil.copytree(shipped("fast"), tmp_path / "old")
    shutil.copyfile(FORMAT_1, folder / "config.json")
    pipe = pipeline("qanom", model=folder)
    [predicate] = pipe("The city's destruction by Rome shocked Greece.")
    assert "Who destroyed something?" in [qa["question"] for qa in predicate["qas"]]

    config = pipe.parser.config
    expected = pytest.approx(1 / (1 + math.exp(-1.5663 * math.log(0.3) - 1.7722)))
    assert config.generator.score(0.3, "noun") == config.generator.score(0.3, "verb") == expected
    assert (config.threshold, config.answer_threshold) == (0.3, 0.48)

    pipe.save_pretrained(tmp_path / "saved")
    assert ParserConfig.read(tmp_path / "saved") == config
