"""Which line breaks end a sentence: those around headings, list items and headlines."""

import re
from collections.abc import Sequence

_ITEM = re.compile(
    r"[ \t]*+(?:(?P<dash>[-+–])|[*•◦▪‣●]|(?P<number>\d{1,3})[.)])[ \t]++(?:\[[ xX]\] )?(?=\S)"
)
_FINISHED = re.compile(r"""[.?!:…]['"’”)\]]{0,3}$""")
_SHORT = 0.7
"""A wrapped line and the next word would fill more of the width, even in a proportional font."""
_MANY_LINES = 6
_NEVER_LAST = frozenset(
    """a an the my our your his its their and or but nor as than that which who whose whom when if
    because while of to by with from for at in on into onto about against between among under via
    including is are was were be been has have had will would said says mr. mrs. ms. dr.
    """.split()  # noqa: SIM905
)
_ONLY_FIRST = frozenset(
    """The A An This That These Those It Its He She We They You His Her Our Their There Here In On
    At After Before When If But However Although As For Some Most Many All
    """.split()  # noqa: SIM905
)
"""Words that have a capital only because they start something."""


def with_line_ends(paragraph: str) -> str:
    """A text of the same length, with a form feed for each line break that ends a sentence, and
    for each list item's bullet or number."""
    lines = paragraph.split("\n")
    items = _items(lines)
    words = [line[length:].strip() for line, length in zip(lines, items, strict=True)]
    width = max(len(line.rstrip()) for line in lines)
    are_headlines = _are_headlines(words)
    parts, starts_sentence = [], True
    for line, length, own, following in zip(lines, items, words, [*words[1:], ""], strict=True):
        is_whole = (starts_sentence or length > 0) and _can_part(own, following)
        ends = is_whole and (are_headlines or _is_heading(line, following, width))
        parts += ["\f" * length, line[length:], "\f" if ends else "\n"]
        starts_sentence = ends or not own or _is_finished(own)
    return "".join(parts[:-1])


def _items(lines: Sequence[str]) -> list[int]:
    """The length of each line's bullet or number. Wrapped prose may start a line with either."""
    matches = list(map(_ITEM.match, lines))
    dashes = sum(1 for match in matches if match and match["dash"])
    lengths, expected = [], {1}
    for before, match in zip(["", *lines], matches, strict=False):
        is_item = match is not None
        if match and before.strip() and not _is_finished(before):
            if match["number"]:
                is_item = int(match["number"]) in expected
            elif match["dash"]:
                is_item = dashes > 1 or match.string[match.end()].isupper()
        if match and is_item and match["number"]:
            expected.add(int(match["number"]) + 1)
        lengths.append(match.end() if match and is_item else 0)
    return lengths


def _are_headlines(lines: Sequence[str]) -> bool:
    """Wrapped prose starts most lines in lower case, and ends in a full stop."""
    lines = [line for line in lines if line]
    small = sum(line.split(maxsplit=1)[0].islower() for line in lines)
    if not lines or 5 * small > len(lines) - 1:
        return False
    if all(map(str.isupper, lines)) or len(lines) < _MANY_LINES:
        return not any(line.rstrip("'\"’”)").endswith(".") for line in lines)
    return True


def _can_part(line: str, following: str) -> bool:
    if not line or not following or line[-1] in ",;-–—/&(" or line[0].islower():
        return False
    first = following.lstrip("\"'“‘")[:1]
    last = line.rsplit(maxsplit=1)[-1]
    return (first.isupper() or first.isdigit()) and (last == "A" or last.lower() not in _NEVER_LAST)


def _is_heading(line: str, following: str, width: int) -> bool:
    word = following.split(maxsplit=1)[0]
    return word in _ONLY_FIRST or len(line.rstrip()) + 1 + len(word) < _SHORT * width


def _is_finished(line: str) -> bool:
    return _FINISHED.search(line.rstrip()[-4:]) is not None
