"""The public corpora, a split at a time, with their tokens and irregularities as published."""

import io
import zipfile
from pathlib import Path

from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.corpora.splits import check_split
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.formats.bank import read_bank
from qanom_seq2seq.formats.qanom_csv import parse_qanom_csv
from qanom_seq2seq.scheme import Sentence


def load_qanom(split: str) -> list[Sentence]:
    """QANom (Klein et al., 2020): nominalizations, with the candidates that are not verbal."""
    name = f"annot.{_checked(split, 'train', 'dev', 'test')}.csv"
    with zipfile.ZipFile(data_file("qanom/qanom_dataset.zip")) as archive:
        lines = io.TextIOWrapper(archive.open(name), encoding="utf-8", newline="")
        return parse_qanom_csv(lines, name)


def load_gold_standard(split: str) -> list[Sentence]:
    """The QA-SRL Gold Standard (Roit et al., 2020): verbs, mostly in QANom's own sentences."""
    return list(read_bank(data_file(f"qasrl-gs/{_checked(split, 'dev', 'test')}.jsonl.gz")))


def load_bank(split: str) -> list[Sentence]:
    """QA-SRL Bank 2.1 (FitzGerald et al., 2018): verbs, with the questions that were judged valid.

    It holds nearly every dev and test sentence of QANom, and its "TQA:" sentences are CC BY-NC.
    """
    name = _checked(split, "dev", "expanded-dev", "test")
    return list(read_bank(data_file(f"qasrl-bank/{name}.jsonl.gz")))


CORPORA = {"qanom": load_qanom, "qasrl-gs": load_gold_standard, "qasrl-bank": load_bank}
SPLITS = ("train", "dev", "validation", "test")


def read_file_or_split(
    name: str, loose_ranges: bool = False, encoding: str = "utf-8"
) -> list[Sentence]:
    """A file or, if there is none of that name, a split such as "dev" or "qasrl-gs:test"."""
    corpus, _, split = name.rpartition(":")
    if not Path(name).is_file() and (corpus in CORPORA or (not corpus and split in SPLITS)):
        return CORPORA[corpus or "qanom"](split)
    return read_annotations(name, loose_ranges, encoding, context=True)


def domain(sentence_id: str) -> str:
    """Where a sentence of these corpora comes from: wikinews, wikipedia or tqa; else ""."""
    match sentence_id.split(":"):
        case ["Wiki1k", name, *_]:
            return name
        case ["TQA", *_]:
            return "tqa"
    return ""


def _checked(split: str, *splits: str) -> str:
    name = "dev" if split == "validation" else split
    check_split(name, *splits)
    return name
