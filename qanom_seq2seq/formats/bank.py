"""The QA-SRL Bank's JSON Lines format: a sentence a line, with an entry for each predicate.

As in QANom's release, "nonPredicates" lists the candidates that are not verbal. We add a
predicate's other fields to its entry, and keep those that we do not know as its `extra`.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TextIO

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.bank_labels import FORM_NAMES, format_label, read_label
from qanom_seq2seq.formats.fields import (
    Json,
    check_local,
    checked_modality,
    checked_pos,
    checked_sentence,
    field,
    tokens_field,
)
from qanom_seq2seq.formats.files import parse_json_lines, read_lines
from qanom_seq2seq.formats.verbatim import unchanged_source
from qanom_seq2seq.scheme import QA, Pos, Predicate, Sentence
from qanom_seq2seq.text.own_forms import own_forms

MODEL = "model-qanom-seq2seq"
"""The source of a label that no annotator made."""
_SOURCE = "bank"
_ENTRY_FIELDS = (
    *("verbIndex", "verbInflectedForms", "questionLabels", "pos", "score"),
    *("is_negated", "modality", "is_event", "worker_id", "partial"),
)
_dumps = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


def read_bank(path: str | Path) -> Iterator[Sentence]:
    """Each sentence of a file, one at a time, but for records that `qanom parse` could not read."""
    sentences = parse_json_lines(read_lines(path), path, parse_record)
    return (sentence for sentence in sentences if sentence.tokens)


def parse_record(record: Json, loose_ranges: bool = False) -> Sentence:
    source = _dumps(record)
    tokens = tokens_field(record, "sentenceTokens")
    entries = field(record, "verbEntries", dict).values()
    others = field(record, "nonPredicates", dict, {})
    details = field(record, "nonPredicateEntries", dict, {})
    # The format does not say that QANom's predicates are nouns. Unlike the verbs of the other
    # releases they come with rejected candidates, from QANom's workers, or without questions.
    is_qanom = others or '"turk-qanom-' in source or '"questionString"' not in source
    pos: Pos = "noun" if is_qanom and "nonPredicates" in record else "verb"

    predicates = [_predicate(entry, pos) for entry in entries]
    for index in others:
        if not index.isdecimal():
            raise InputError(f"the keys of 'nonPredicates' are token indices, not {index!r}")
        plain = Predicate(int(index), field(others, index, str))
        other = _predicate(details[index], pos) if index in details else plain
        predicates.append(replace(other, is_verbal=False))
    predicates.sort(key=lambda predicate: predicate.index)
    id = str(record.get("sentenceId", ""))
    sentence = Sentence(tokens, tuple(predicates), id, extra={_SOURCE: source})
    return checked_sentence(sentence, loose_ranges)


def bank_record(sentence: Sentence) -> Json:
    """A sentence's line as an object: the one it was read from, unless it has changed."""
    source = unchanged_source(sentence, _SOURCE, lambda line: parse_record(json.loads(line), True))
    if source:
        return json.loads(source)
    check_local(sentence, "Bank JSONL")
    by_index = {str(predicate.index): predicate for predicate in sentence.predicates}
    if len(by_index) < len(sentence.predicates):
        raise InputError(
            f"sentence {sentence.id!r} annotates a word twice, which Bank JSONL cannot hold"
        )
    others = {key: predicate for key, predicate in by_index.items() if not predicate.is_verbal}
    record = {
        "sentenceId": sentence.id,
        "sentenceTokens": list(sentence.tokens),
        "verbEntries": {key: _entry(p) for key, p in by_index.items() if p.is_verbal},
        "nonPredicates": {key: predicate.verb_form for key, predicate in others.items()},
    }
    details = {
        key: _entry(p)
        for key, p in others.items()
        if p.extra
        or p.annotator
        or p.is_partial
        or p != Predicate(p.index, p.verb_form, is_verbal=False)
    }
    return record | {"nonPredicateEntries": details} if details else record


def write_bank(sentences: Iterable[Sentence], file: TextIO) -> None:
    for sentence in sentences:
        file.write(_dumps(bank_record(sentence)) + "\n")


def _predicate(entry: Json, pos: Pos) -> Predicate:
    written = field(entry, "verbInflectedForms", dict)
    forms = {name: field(written, theirs, str) for theirs, name in FORM_NAMES.items()}
    labels = field(entry, "questionLabels", dict).values()
    return Predicate(
        field(entry, "verbIndex", int),
        forms["stem"],
        checked_pos(field(entry, "pos", str, pos)),
        qas=tuple(qa for label in labels if (qa := read_label(label, forms))),
        score=field(entry, "score", float, None),
        extra={name: value for name, value in entry.items() if name not in _ENTRY_FIELDS},
        is_negated=field(entry, "is_negated", bool, None),
        modality=checked_modality(field(entry, "modality", str, None)),
        is_event=field(entry, "is_event", bool, None),
        annotator=str(entry.get("worker_id") or "").strip(),
        is_partial=str(entry.get("partial")).lower() == "true",
    )


def _entry(predicate: Predicate) -> Json:
    written = " ".join(qa.text for qa in predicate.qas)
    forms = {**own_forms(predicate.verb_form, written), "stem": predicate.verb_form}
    by_text: dict[str, QA] = {}
    for qa in predicate.qas:
        # The format has room for a question once, so a repeated one gathers its answers.
        earlier = by_text.get(qa.text)
        by_text[qa.text] = replace(qa, answers=earlier.answers + qa.answers) if earlier else qa
    source = predicate.annotator or MODEL
    entry = {
        "verbIndex": predicate.index,
        "verbInflectedForms": {theirs: forms[name] for theirs, name in FORM_NAMES.items()},
        "questionLabels": {text: format_label(qa, source) for text, qa in by_text.items()},
        "pos": predicate.pos,
    }
    for name in ("score", "is_negated", "modality", "is_event"):
        if (value := getattr(predicate, name)) is not None:
            entry[name] = value
    if predicate.annotator or predicate.is_partial:
        entry |= {"worker_id": predicate.annotator, "partial": predicate.is_partial}
    return entry | {name: v for name, v in predicate.extra.items() if name not in _ENTRY_FIELDS}
