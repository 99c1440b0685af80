"""Markdown's marks, blanked out so that the words stay where they are.

A form feed takes the place of a mark that also ends a sentence.
"""

import re

_QUOTE = re.compile(r"^(?:[ \t]{0,3}>(?! ?\.?\d))++", re.MULTILINE)
_LINE_OF_MARKS = re.compile(
    r"""^[ \t]*+ (?: ([-=*_]) (?:[ \t]?\1){2,}+                    # a rule, or an underline
                   | (?:```|~~~) [`~]*+ [\w+-]*+                   # a code fence
                   | \|? [ :]*+ -++ [ :]*+ \| [-|: ]*+             # under a table's header
                   | \[ [^]\n^]{1,200}+ \]: [ ]++ \S*[./\#]\S*+    # a link's definition
        ) [ \t]*+$""",
    re.MULTILINE | re.VERBOSE,
)
_HEADING = re.compile(r"^([ \t]{0,3}#{1,6}[ \t])(.*)(\n?)", re.MULTILINE)
_CLOSING = re.compile(r"(?<= )#++(?= *+$)")
_TABLE_ROW = re.compile(r"^[ \t]*+\|.*\|[ \t]*+$", re.MULTILINE)
_LINK = re.compile(
    r"""!? \[ (?P<words> [^][]{0,500}+ ) \]
        (?: \( (?: [^\s()]++ | \([^\s()]*+\) ){1,20}+ (?: [ ]"[^"\n]{0,200}+" )? \)
          | (?<!\d\]) \[ [^\W\d] [^][\n]{0,100}+ \] )""",
    re.VERBOSE,
)
_AUTOLINK = re.compile(r"<(?P<words>https?://[^\s<>]++)>")
_EMPHASIS = re.compile(
    r"""(?<![\w*`\\]) (?P<mark> \*{1,3} | _{1,3} | ~~ | ` )
        (?P<words> [^\s*_`~] .{0,500}? ) (?<![\s*`]) (?P=mark) (?![^\W_]|`)""",
    re.VERBOSE | re.DOTALL,
)


def without_marks(paragraph: str) -> str:
    """A text of the same length. A list's bullets stay, since only its lines can tell them."""
    text = _QUOTE.sub(_blank, paragraph)
    text = _LINE_OF_MARKS.sub(lambda match: "\f" * len(match[0]), text)
    text = _HEADING.sub(_heading, text)
    text = _TABLE_ROW.sub(lambda match: match[0].replace("|", "\f"), text)
    for pattern in (_LINK, _LINK, _AUTOLINK, _EMPHASIS, _EMPHASIS):  # One may lie within another.
        text = pattern.sub(_words_alone, text)
    return text


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _heading(match: re.Match[str]) -> str:
    return "\f" * len(match[1]) + _CLOSING.sub(_blank, match[2]) + "\f" * len(match[3])


def _words_alone(match: re.Match[str]) -> str:
    return match["words"].rjust(match.end("words") - match.start()).ljust(len(match[0]))
