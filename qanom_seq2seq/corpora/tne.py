"""TNE (Elazar et al., 2022): news in which each noun phrase is linked to its complements."""

import gzip
import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.corpora.splits import check_split
from qanom_seq2seq.formats.positions import covering
from qanom_seq2seq.scheme import Document, Span
from qanom_seq2seq.text.segment import segment

_HELD_OUT_DOCUMENTS = 5
"""One in this many."""


class NounPhrase(NamedTuple):
    sentence_idx: int
    span: Span
    """Token indices within that sentence."""


class Complement(NamedTuple):
    """Something that an anchor is linked to: "the arrest" is *of* the captain."""

    prepositions: tuple[str, ...]
    """Sorted. A set would print differently in each process, and a run could not resume."""
    mentions: tuple[NounPhrase, ...]

    @property
    def is_core(self) -> bool:
        return "of" in self.prepositions or "by" in self.prepositions


class LinkedDocument(NamedTuple):
    document: Document
    anchors: Mapping[tuple[int, int], tuple[Complement, ...]]
    """The complements of each noun phrase, by the sentence and the index of its last token."""


def load_tne(split: str) -> list[LinkedDocument]:
    """Our "train" and "dev" parts of TNE's dev split, in our own sentences and tokens."""
    check_split(split, "train", "dev")
    with gzip.open(data_file("tne/dev-v1.1.jsonl.gz")) as lines:
        return [
            _linked(json.loads(line))
            for number, line in enumerate(lines)
            if (number % _HELD_OUT_DOCUMENTS == 0) == (split == "dev")
        ]


def _linked(record: Mapping[str, Any]) -> LinkedDocument:
    document = segment(record["text"])
    mentions = {}
    for phrase in record["nps"]:
        for number, sentence in enumerate(document.sentences):
            span = covering(sentence.offsets, Span(phrase["first_char"], phrase["last_char"]))
            if span.start < span.end:
                mentions[phrase["id"]] = NounPhrase(number, span)
    clusters = {
        cluster["id"]: tuple(sorted(mentions[id] for id in cluster["members"] if id in mentions))
        for cluster in record["coref"]
    }
    links: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for link in record["np_relations"]:
        links[link["anchor"]][link["complement_coref_cluster_id"]].add(link["preposition"])
    anchors = {
        (mention.sentence_idx, mention.span.end - 1): tuple(
            Complement(tuple(sorted(prepositions)), clusters[cluster])
            for cluster, prepositions in links[id].items()
        )
        for id, mention in mentions.items()
    }
    return LinkedDocument(document, anchors)
