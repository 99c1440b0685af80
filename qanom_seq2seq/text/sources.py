"""Sources of candidates, each from nouns to verbs: the paper's three (appendix 8.2) and ours."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import cache
from pathlib import Path

from qanom_seq2seq.text.lexicon.suffixes import plurals, possible_nouns
from qanom_seq2seq.text.tables import NOUNS_FILE, VERBS_FILE, WORDNET_FILE, read_table

RelatedVerbs = Mapping[str, Set[str]]
"""Each noun of a source, with its verbs."""


@cache
def wordnet_source() -> RelatedVerbs:
    """The verbs that WordNet 3.0 calls derivationally related, from the copy that ships."""
    return _source((noun, verbs.split()) for noun, verbs in read_table(WORDNET_FILE).items())


@cache
def suffix_source() -> RelatedVerbs:
    """What the suffix rules make of every known verb, words or not."""
    return _source(
        (noun, [verb]) for verb in read_table(VERBS_FILE) for noun in possible_nouns(verb)
    )


def catvar_source(path: Path) -> RelatedVerbs:
    """The verbs of each noun's cluster. A cluster is a line like `sale_N%7#sell_V%63`."""

    def words(line: str, tag: str) -> list[str]:
        entries = (entry.partition("%")[0] for entry in line.split("#"))
        return [entry.removesuffix(tag) for entry in entries if entry.endswith(tag)]

    clusters = [line for line in path.read_text("latin-1").splitlines() if "_V%" in line]
    return _source((noun, words(line, "_V")) for line in clusters for noun in words(line, "_N"))


def table_source() -> RelatedVerbs:
    """The parser's table of derived nouns, which has one verb for each."""
    return {noun: {verb} for noun, verb in read_table(NOUNS_FILE).items()}


def _source(entries: Iterable[tuple[str, list[str]]]) -> RelatedVerbs:
    found = defaultdict(set)
    for noun, verbs in entries:
        for form in (noun, *plurals(noun)):
            found[form].update(verbs)
    return dict(found)
