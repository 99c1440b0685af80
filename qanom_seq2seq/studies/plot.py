"""A study's tables as one picture."""

from collections.abc import Sequence
from importlib.util import find_spec
from math import nan
from pathlib import Path
from typing import Any

from qanom_seq2seq.errors import InputError, QanomError
from qanom_seq2seq.studies.findings import Cell, Findings, Spread

_SUFFIXES = (".png", ".svg", ".pdf")
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999")
# Labels come from users' files, and a dollar sign in one must not start a formula.
_STYLE: Any = {"text.parse_math": False, "font.size": 9, "axes.titlesize": 10}


def check_plot(path: Path) -> None:
    """Refuse before a study what would otherwise fail after it."""
    if find_spec("matplotlib") is None:
        raise QanomError('plots need matplotlib: pip install ".[studies]"')
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"cannot draw to {path}: its name must end in {', '.join(_SUFFIXES)}")
    if not path.parent.is_dir():
        raise InputError(f"cannot draw to {path}: the folder {path.parent} does not exist")


def save_plot(tables: Sequence[Findings], path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    drawn = [table for table in tables if table.plot and table.rows]
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(7.5, 3.4 * len(drawn)), layout="constrained")
        for table, axes in zip(drawn, figure.subplots(len(drawn), squeeze=False).flat, strict=True):
            (_bars if table.plot == "bars" else _heatmap)(axes, table)
            axes.set_title(table.title, loc="left")
        figure.savefig(path, dpi=100)


def _bars(axes: Any, table: Findings) -> None:
    """A group of bars for each column of shares, and a colour for each row."""
    columns = [
        i
        for i in range(len(table.columns))
        if any(isinstance(cells[i], float | Spread) for cells in table.rows.values())
    ]
    width = 0.8 / len(table.rows)
    axes.set_prop_cycle(color=_COLOURS)
    for number, (name, cells) in enumerate(table.rows.items()):
        places = [group + (number + 0.5) * width - 0.4 for group in range(len(columns))]
        heights, errors = ([_percent(cells[i])[part] for i in columns] for part in (0, 1))
        bars = axes.bar(places, heights, 0.92 * width, yerr=errors, label=name)
        axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=8)
    axes.set_xticks(range(len(columns)), [table.columns[i] for i in columns])
    axes.set_ylabel("%")
    axes.margins(y=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def _percent(cell: Cell) -> tuple[float, float]:
    """A bar's height and error, with NaN for what is not to be drawn."""
    if isinstance(cell, Spread):
        return 100 * cell.mean, 100 * (cell.deviation or 0)
    return (100 * cell if isinstance(cell, float) else nan), 0


def _heatmap(axes: Any, table: Findings) -> None:
    """Each count, shaded by its share of its row."""
    counts = [[cell for cell in cells if isinstance(cell, int)] for cells in table.rows.values()]
    shares = [[count / max(1, sum(row)) for count in row] for row in counts]
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for y, row in enumerate(counts):
        for x, count in enumerate(row):
            colour = "white" if shares[y][x] > 0.55 else "black"
            axes.text(x, y, count or "", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(table.columns)), table.columns, rotation=30, ha="right")
    axes.set_yticks(range(len(table.rows)), list(table.rows))
