"""One row of QANom CSV, read and written."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.fields import checked_length, checked_modality, checked_pos, checked_span
from qanom_seq2seq.formats.qanom_questions import question_from_slots
from qanom_seq2seq.scheme import QA, Answer, Predicate, Sentence, Span
from qanom_seq2seq.text.own_forms import read_question

Cells = dict[str, str]

SEPARATOR = "~!~"
SLOTS = ("wh", "aux", "subj", "verb_prefix", "obj", "prep", "obj2")
COLUMNS = (
    *("qasrl_id", "sentence", "target_idx", "key", "noun", "worker_id", "is_verbal", "verb_form"),
    *("question", "answer_range", "answer", *SLOTS, "is_passive", "is_negated"),
    *("verb_slot_inflection", "pos", "score", "predicate_is_negated", "modality", "is_event"),
    *("span_scores", "span_lengths", "partial"),
)
"""The corpus's columns and then ours, of which none may have "answer" in its name: the authors'
evaluator splits every such column as a string."""

ESCAPED = "escaped"
_KNOWN = frozenset((*COLUMNS, ESCAPED))
_FLAGS = ("is_passive", "is_negated")
_QUESTION_CELLS = (*SLOTS, *_FLAGS)
_BOOLEANS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
# A spreadsheet takes "3:5" for a time and saves "03:05:00"; pandas saves the index 3 as "3.0".
_RANGE = re.compile(r"\s*(\d{1,9}):(\d{1,9})(?::00)?\s*")
_INDEX = re.compile(r"\s*(\d{1,9})(?:[.,]0+)?\s*")


def read_target(cells: Mapping[str, str], tokens: Sequence[str]) -> int:
    match = _INDEX.fullmatch(cells["target_idx"])
    if not match:
        raise InputError(f"target_idx must be a token's index, not {cells['target_idx']!r}")
    index, noun = int(match[1]), cells.get("noun", "").strip().lower()
    is_there = index < len(tokens) and tokens[index].strip().lower() == noun
    if noun and not is_there and noun in (words := [token.lower() for token in tokens]):
        raise InputError(
            f"{noun!r} is token {words.index(noun)}, not {index}; "
            "tokens are counted from 0 and separated by single spaces"
        )
    return index


def read_predicate(cells: Mapping[str, str], index: int) -> Predicate:
    """The row's candidate, with the row's question if it has one."""
    has_question = cells["question"].strip() or cells["answer_range"].strip()
    return Predicate(
        index,
        cells["verb_form"].strip(),
        checked_pos(cells.get("pos", "").strip().lower() or "noun"),
        _boolean("is_verbal", cells["is_verbal"]),
        (_qa(cells),) if has_question else (),
        _number("score", cells.get("score", "")),
        {name: cell for name, cell in cells.items() if cell and name not in _KNOWN},
        is_negated=_flag(cells, "predicate_is_negated"),
        modality=checked_modality(cells.get("modality", "").strip().lower() or None),
        is_event=_flag(cells, "is_event"),
        annotator=cells.get("worker_id", "").strip(),
        is_partial=bool(_flag(cells, "partial")),
    )


def predicate_cells(sentence: Sentence, predicate: Predicate) -> Iterator[Cells]:
    """A candidate's rows."""
    # The format separates tokens by spaces, and the corpus has no-break spaces within them.
    tokens = [(token or " ").replace(" ", "\N{NO-BREAK SPACE}") for token in sentence.tokens]
    shared = dict.fromkeys(COLUMNS, "") | {
        "qasrl_id": sentence.id,
        "sentence": " ".join(tokens),
        "target_idx": str(predicate.index),
        "key": f"{sentence.id}_{predicate.index}",
        "noun": tokens[predicate.index].lower(),
        "worker_id": predicate.annotator,
        "is_verbal": str(predicate.is_verbal),
        "verb_form": predicate.verb_form,
        "is_passive": "False",
        "is_negated": "False",
        "pos": predicate.pos,
        "score": _cell(predicate.score),
        "predicate_is_negated": _cell(predicate.is_negated),
        "modality": _cell(predicate.modality),
        "is_event": _cell(predicate.is_event),
        "partial": _cell(predicate.is_partial),
    }
    shared |= {name: str(value) for name, value in predicate.extra.items() if name not in _KNOWN}
    for qa in predicate.qas:
        yield shared | _qa_cells(qa, tokens)
    if not predicate.qas:
        yield shared


def _qa(cells: Mapping[str, str]) -> QA:
    text = " ".join(cells["question"].split())
    if not text:
        raise InputError("the row has an answer_range but no question")
    ranges = cells["answer_range"].strip()
    spans = [_span(part) for part in ranges.split(SEPARATOR)] if ranges else []
    scores, lengths = (
        _numbers(cells, name, len(spans)) for name in ("span_scores", "span_lengths")
    )
    answers = tuple(
        Answer(span, score, length=checked_length(length))
        for span, score, length in zip(spans, scores, lengths, strict=True)
    )
    verb = cells["verb_form"]
    if all(name in cells for name in _QUESTION_CELLS) and cells["wh"].strip():
        slots = tuple(cells[name].replace(SEPARATOR, " ") for name in SLOTS)
        flags = (bool(_flag(cells, name)) for name in _FLAGS)
        return QA(question_from_slots(text, verb, slots, *flags), text, answers)
    return QA(read_question(text, verb), text, answers)


def _qa_cells(qa: QA, tokens: Sequence[str]) -> Cells:
    answers = qa.answers
    return {name: str(getattr(qa.question, name)) for name in _QUESTION_CELLS} | {
        "question": qa.text,
        "answer_range": _joined(f"{a.span.start}:{a.span.end}" for a in answers),
        "answer": _joined(" ".join(tokens[slice(*a.span)])[: a.length] for a in answers),
        "span_scores": _joined(answer.score for answer in answers),
        "span_lengths": _joined(answer.length for answer in answers),
        "verb_prefix": qa.question.verb_prefix.replace(" ", SEPARATOR),
        "verb_slot_inflection": "".join(map(str.capitalize, qa.question.inflection.split("_"))),
    }


def _joined(values: Iterable[object]) -> str:
    parts = list(map(_cell, values))
    return SEPARATOR.join(parts) if any(parts) else ""


def _numbers(cells: Mapping[str, str], name: str, count: int) -> list[float | None]:
    """One for each of a row's answers."""
    cell = cells.get(name, "").strip()
    parts = cell.split(SEPARATOR) if cell else [""] * count
    if len(parts) != count:
        raise InputError(f"the row has {count} answers but {len(parts)} {name}")
    return [_number(name, part) for part in parts]


def _span(text: str) -> Span:
    match = _RANGE.fullmatch(text)
    if not match:
        raise InputError(f"answer_range must look like 3:5 or 3:5{SEPARATOR}8:9, not {text!r}")
    return checked_span(int(match[1]), int(match[2]))


def _flag(cells: Mapping[str, str], name: str) -> bool | None:
    return _boolean(name, cells[name]) if cells.get(name, "").strip() else None


def _boolean(name: str, cell: str) -> bool:
    value = _BOOLEANS.get(cell.strip().lower())
    if value is None:
        raise InputError(f"{name} must be True or False, not {cell!r}")
    return value


def _number(name: str, cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".")) if cell.strip() else None
    except ValueError:
        raise InputError(f"{name} must be a number, not {cell!r}") from None


def _cell(value: object) -> str:
    return "" if value is None else str(value)
