"""Keep users' text from acting as a command in a terminal, or as a formula in a spreadsheet."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_SURROGATES = re.compile("[\ud800-\udfff]")
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-+=@＝＋－＠])")
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]+)?")


def escape_controls(text: str) -> str:
    r"""Spell out control characters but tab and line feed, as JSON does: ESC becomes \u001b."""
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def one_line(text: str) -> str:
    """Text that is safe to print, with each run of white space made a single space."""
    return escape_controls(" ".join(valid_unicode(text).split()))


def valid_unicode(text: str) -> str:
    """Put the replacement character where a byte did not decode."""
    return _SURROGATES.sub("\ufffd", text)


def defuse_formula(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would evaluate.

    Text that only looks defused gets one too, so that `restore_formula` is never in doubt.
    """
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def restore_formula(cell: str) -> str:
    """The inverse of `defuse_formula`."""
    return cell[1:] if cell.startswith("'") and defuse_formula(cell[1:]) == cell else cell
