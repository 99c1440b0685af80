"""NomBank's deverbal nouns (Meyers et al., 2004), as frames over the Penn Treebank's words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from qanom_seq2seq.errors import DownloadError, InputError, QanomError
from qanom_seq2seq.formats.files import read_lines
from qanom_seq2seq.scheme import Span
from qanom_seq2seq.studies.frames import ExpertFrame, Labelled, RoleFiller

_BRACKETING = re.compile(r"\(([^\s()]+)\s+([^\s()]+)\s*\)|\(([^\s()]*)|\)")
_NOMLEX_ENTRY = re.compile(r"^\(", re.MULTILINE)
_ARGUMENT = re.compile(r"([\d:,*]+)-(ARG\d|ARGM-[A-Z]{3})")


class Node(NamedTuple):
    label: str
    span: Span
    """Over the words that are spoken, so that an empty element's span is empty."""


class Bracketing(NamedTuple):
    tokens: list[str]
    ancestors: list[list[Node]]
    """For each leaf, empty elements included: its own node, then its parent, and so on."""


def load_nombank(treebank: Path | None = None) -> list[Labelled]:
    """Every sentence in a folder of wsj_*.mrg files, by default NLTK's sample, with its frames.

    As in the paper, a noun is deverbal if NOMLEX gives it the type VERB-NOM.
    """
    paths = _treebank_files(treebank or Path(str(_find_in_nltk("treebank/combined"))))
    deverbal = _deverbal_nouns(_nombank_text("NOMLEX-plus.1.0"))
    instances = defaultdict[tuple[str, int], dict[int, list[str]]](dict)
    for line in _nombank_text("nombank.1.0").splitlines():
        file, place, leaf, noun, _, *pieces = line.split()
        if noun in deverbal:
            instances[file.rpartition("/")[2], int(place)].setdefault(int(leaf), pieces)
    sentences = []
    for path in paths:
        name, text = path.name.lower(), "".join(read_lines(path, "latin-1"))
        try:
            for number, tree in enumerate(_bracketings(text)):
                frames = (_frame(tree, *item) for item in sorted(instances[name, number].items()))
                sentences.append(Labelled(tuple(tree.tokens), tuple(frames)))
        except IndexError:
            raise InputError(f"{path} does not hold the trees that NomBank points into") from None
    return sentences


def _deverbal_nouns(nomlex: str) -> set[str]:
    entries = (entry for entry in _NOMLEX_ENTRY.split(nomlex) if "(VERB-NOM" in entry)
    return {entry.split('"')[1] for entry in entries}


def _frame(tree: Bracketing, leaf: int, pieces: list[str]) -> ExpertFrame:
    """The arguments leave out support verbs, and what lies within the predicate's own token."""
    predicate = tree.ancestors[leaf][0].span
    arguments = (
        RoleFiller(span, match[2])
        for match in filter(None, map(_ARGUMENT.match, pieces))
        for span in _spans(tree, match[1])
        if span != predicate
    )
    return ExpertFrame(predicate.start, "noun", tuple(arguments))


def _spans(tree: Bracketing, pointer: str) -> list[Span]:
    """Commas join the parts of an argument, and stars a chain, of which one link is enough."""
    links = []
    for link in pointer.split("*"):
        places = (map(int, part.split(":")) for part in link.split(","))
        nodes = [tree.ancestors[leaf][height] for leaf, height in places]
        if spoken := [node for node in nodes if node.span.start < node.span.end]:
            links.append(spoken)
    best = min(links, key=lambda link: link[0].label.startswith("WH"), default=[])
    return _joined(node.span for node in best)


def _joined(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1].end:
            start, end = joined[-1].start, max(joined.pop().end, end)
        joined.append(Span(start, end))
    return joined


def _bracketings(text: str) -> Iterator[Bracketing]:
    tree, opened = Bracketing([], []), list[tuple[str, int, int]]()
    for match in _BRACKETING.finditer(text):
        tag, word, label = match.groups()
        start = len(tree.tokens)
        if word:
            if tag != "-NONE-":
                tree.tokens.append(word.replace("\\", ""))
            tree.ancestors.append([Node(tag, Span(start, len(tree.tokens)))])
        elif label is not None:
            opened.append((label, start, len(tree.ancestors)))
        else:
            label, start, first_leaf = opened.pop()
            for ancestors in tree.ancestors[first_leaf:]:
                ancestors.append(Node(label, Span(start, len(tree.tokens))))
            if not opened:
                yield tree
                tree = Bracketing([], [])


def _treebank_files(folder: Path) -> list[Path]:
    paths = sorted(folder.rglob("[Ww][Ss][Jj]_*.[Mm][Rr][Gg]"))
    if not paths:
        raise InputError(f"{folder} is not a folder that holds wsj_*.mrg files")
    return paths


def _nombank_text(name: str) -> str:
    with _find_in_nltk(f"nombank.1.0/{name}").open() as file:
        return file.read().decode("latin-1")


def _find_in_nltk(resource: str) -> Any:
    """NLTK's pointer to a corpus's file or folder, which may lie in a zip archive."""
    try:
        import nltk
    except ImportError:
        raise QanomError('NomBank is found through NLTK: pip install ".[studies]"') from None
    try:
        return nltk.data.find(f"corpora/{resource}")
    except LookupError:
        raise DownloadError(
            f"NLTK finds no usable corpora/{resource}: "
            "python -m nltk.downloader nombank.1.0 treebank"
        ) from None
