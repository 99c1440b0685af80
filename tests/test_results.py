"""The published figures are those of the weights that ship."""

import runpy
from pathlib import Path

from qanom_seq2seq.model.config import ParserConfig, digest, shipped, weights_file

report = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/report.py"))


def test_the_results_were_measured_on_the_shipped_weights():
    for variant, results in report["load"]().items():
        assert results["model_digest"] == digest(shipped(variant))


def test_seq2seq_has_the_defaults_detector():
    folders = shipped("seq2seq"), shipped()
    assert len({weights_file(folder, "detector").read_bytes() for folder in folders}) == 1
    assert len({ParserConfig.read(folder).detector for folder in folders}) == 1


def test_the_results_page_is_up_to_date():
    page = report["PAGE"].read_text(encoding="utf-8")
    assert "<!-- table: nouns -->" in page
    assert report["with_tables"](page, report["load"]()) == page
