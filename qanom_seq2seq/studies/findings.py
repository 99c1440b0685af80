"""What a study finds, as tables that print as Markdown or JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from qanom_seq2seq.formats.escaping import one_line


class Spread(NamedTuple):
    """A share's mean over several runs, and its sample standard deviation if there is one."""

    mean: float
    deviation: float | None


class Average(float):
    """A number that is no share."""


Cell = int | float | Spread | str | None
"""An int is a count, and a float is a share, which prints as a percentage. None is undefined."""


@dataclass(frozen=True)
class Findings:
    title: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[Cell]]
    """The cells of each row, by its name."""
    plot: Literal["bars", "heatmap"] | None = None
    """How to draw it: bars for its columns of shares, or a heatmap of its counts."""

    def as_dict(self) -> dict[str, dict[str, Any]]:
        return {
            name: {
                column: cell._asdict() if isinstance(cell, Spread) else cell
                for column, cell in zip(self.columns, cells, strict=True)
            }
            for name, cells in self.rows.items()
        }

    def __str__(self) -> str:
        lines = [["", *self.columns]]
        lines += [[name, *map(_spell, cells)] for name, cells in self.rows.items()]
        lines = [[one_line(cell).replace("|", r"\|") for cell in line] for line in lines]
        first, *widths = (max(3, *map(len, column)) for column in zip(*lines, strict=True))
        lines.insert(1, ["-" * first, *(":".rjust(width, "-") for width in widths)])
        padded = ([name.ljust(first), *map(str.rjust, cells, widths)] for name, *cells in lines)
        return "\n".join([self.title, "", *(f"| {' | '.join(line)} |" for line in padded)])


def share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _spell(cell: Cell) -> str:
    match cell:
        case Spread(mean, deviation):
            return _spell(mean) + ("" if deviation is None else f" ± {_spell(deviation)}")
        case Average():
            return f"{cell:.1f}"
        case float():
            return f"{100 * cell:.1f}"
        case int():
            return f"{cell:,}"
    return "" if cell is None else cell
