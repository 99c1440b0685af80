"""Annotated sentences from a file in any of the formats that hold them."""

from itertools import chain
from pathlib import Path

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.bank import parse_record
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.file_types import type_by_name
from qanom_seq2seq.formats.files import parse_json_lines, read_lines
from qanom_seq2seq.formats.parses import document_from_record
from qanom_seq2seq.formats.predictions import predicted_sentence
from qanom_seq2seq.formats.qanom_csv import parse_qanom_csv
from qanom_seq2seq.scheme import Sentence


def read_annotations(
    path: str | Path, loose_ranges: bool = False, encoding: str = "utf-8", context: bool = False
) -> list[Sentence]:
    """Read QANom CSV, Bank JSONL, the JSONL of `qanom parse`, or rows with a linearised prediction.

    Records that `qanom parse` could not read are left out. `loose_ranges` admits answers that
    run past their sentence, as some systems' do. `context` keeps answers from earlier sentences.
    """
    if kind := type_by_name(path):
        raise InputError(f"{path} is {kind}; annotations are read from CSV and JSON Lines")
    lines, head = read_lines(path, encoding), []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    else:
        raise InputError(f"{path} is empty")
    if not (head[-1].lstrip().startswith(("{", "[")) or ".jsonl" in Path(path).suffixes):
        return parse_qanom_csv(chain(head, lines), path, loose_ranges)

    def sentences(record: Json) -> tuple[Sentence, ...]:
        if record.get("error") and not (record.get("predicates") or record.get("sentenceTokens")):
            return ()
        if "sentenceTokens" in record:
            return (parse_record(record, loose_ranges),)
        if "predicates" in record:
            parsed = document_from_record(record, loose_ranges).sentences
            return parsed if context else tuple(sentence.local() for sentence in parsed)
        if "prediction" in record or "target" in record:
            return (predicted_sentence(record, loose_ranges),)
        raise InputError(
            "the record has neither 'predicates', as `qanom parse` writes, "
            "nor 'sentenceTokens', as the QA-SRL Bank has"
        )

    return list(chain.from_iterable(parse_json_lines(chain(head, lines), path, sentences)))
