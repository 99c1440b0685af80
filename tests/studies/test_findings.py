import sys

from qanom_seq2seq.studies.findings import Average, Findings, Spread
from qanom_seq2seq.studies.plot import save_plot


def test_a_table_prints_as_markdown():
    rows = {
        "a|b": [1234, 0.5, Average(2.25)],
        "c\nd": [None, Spread(0.25, 0.011), Spread(1.0, None)],
    }
    assert str(Findings("Title", ["n", "share", "x"], rows)).splitlines() == [
        "Title",
        "",
        "|      |     n |      share |     x |",
        "| ---- | ----: | ---------: | ----: |",
        r"| a\|b | 1,234 |       50.0 |   2.2 |",
        "| c d  |       | 25.0 ± 1.1 | 100.0 |",
    ]


def test_labels_in_a_plot_stay_text(tmp_path):
    rows = {r"$\oops$": [Spread(0.5, 0.1), None], "b": [Spread(0.25, None), 0.125]}
    save_plot([Findings("Title", ["x", "y"], rows, "bars")], tmp_path / "plot.svg")
    drawn = (tmp_path / "plot.svg").read_text()
    assert all(text in drawn for text in (r"$\oops$", "50.0", "12.5"))


def test_a_plot_that_cannot_be_drawn_is_refused_first(refusal, tmp_path, monkeypatch):
    assert ".png, .svg, .pdf" in refusal("events", "--plot", "plot.txt")
    assert "does not exist" in refusal("events", "--plot", tmp_path / "absent/plot.png")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "[studies]" in refusal("events", "--plot", "plot.png")
