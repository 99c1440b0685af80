"""One row of QANom CSV, read and written."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.fields import checked_pos, checked_span
from qanom_seq2seq.scheme import QA, Answer, Predicate, Question, Sentence, Span, parse_question
from qanom_seq2seq.scheme.question import implied_inflection
from qanom_seq2seq.text.inflection import verb_forms

Cells = dict[str, str]

SEPARATOR = "~!~"
SLOTS = ("wh", "aux", "subj", "verb_prefix", "obj", "prep", "obj2")
COLUMNS = (
    *("qasrl_id", "sentence", "target_idx", "key", "noun", "is_verbal", "verb_form"),
    *("question", "answer_range", "answer", *SLOTS, "is_passive", "is_negated"),
    *("verb_slot_inflection", "pos", "score", "answer_score"),
)
"""The corpus's columns, less those about its workers, and three for what else a parse holds."""

_KNOWN = frozenset(COLUMNS)
_QUESTION_CELLS = (*SLOTS, "is_passive", "is_negated")
_CORPUS_SLIP = "When did someone aim to do?"  # in the train split, where its slots say "what"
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
        annotator=cells.get("worker_id", "").strip(),
        is_partial=cells.get("partial", "").strip().lower() == "true",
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
        "is_verbal": str(predicate.is_verbal),
        "verb_form": predicate.verb_form,
        "is_passive": "False",
        "is_negated": "False",
        "pos": predicate.pos,
        "score": _cell(predicate.score),
    }
    shared |= {name: str(value) for name, value in predicate.extra.items() if name not in _KNOWN}
    for qa in predicate.qas:
        yield shared | _qa_cells(qa, tokens)
    if not predicate.qas:
        yield shared


def _qa(cells: Mapping[str, str]) -> QA:
    text = cells["question"].strip()
    if not text:
        raise InputError("the row has an answer_range but no question")
    ranges = cells["answer_range"].strip()
    spans = [_span(part) for part in ranges.split(SEPARATOR)] if ranges else []
    scores = cells.get("answer_score", "").strip()
    numbers = scores.split(SEPARATOR) if scores else [""] * len(spans)
    if len(numbers) != len(spans):
        raise InputError(f"the row has {len(spans)} answers but {len(numbers)} answer scores")
    answers = tuple(
        Answer(span, _number("answer_score", number))
        for span, number in zip(spans, numbers, strict=True)
    )
    if all(name in cells for name in _QUESTION_CELLS) and cells["wh"].strip():
        slots = _question(text, *(cells[name] for name in _QUESTION_CELLS))
        return QA(_as_written(text, cells["verb_form"], slots), text, answers)
    return QA(parse_question(text, verb_forms(cells["verb_form"])), text, answers)


@lru_cache(maxsize=16384)
def _question(text: str, *cells: str) -> Question:
    *slots, passive, negated = cells
    wh, aux, subj, prefix, obj, prep, obj2 = (
        " ".join(slot.lower().replace(SEPARATOR, " ").replace("_", " ").split()) for slot in slots
    )
    is_passive = _boolean("is_passive", passive.strip() or "false")
    is_negated = _boolean("is_negated", negated.strip() or "false")
    # The corpus's own `verb_slot_inflection` calls most participles past tenses.
    inflection = implied_inflection(aux, prefix, is_passive)
    if inflection is None:
        verb = "".join(text.lower().rstrip("?").split()[len(f"{wh} {subj}".split()) :][:1])
        inflection = "present_singular_3rd" if verb.endswith("s") and verb != "was" else "past"
    return Question(wh, aux, subj, prefix, inflection, obj, prep, obj2, is_passive, is_negated)


@lru_cache(maxsize=16384)
def _as_written(text: str, verb: str, slots: Question) -> Question:
    """The slots of a question that may have been edited while its slot columns were left alone."""
    forms = verb_forms(verb)
    if slots.render(forms).lower() == text.lower() or text == _CORPUS_SLIP:
        return slots
    try:
        return parse_question(text, forms)
    except InputError as error:
        written, filled = _loose_words(text), _loose_words(" ".join(slots.words("")))
        if filled - written or (written - filled).total() > max(1, len(verb.split())):
            raise InputError(f"{error}, and its slots say {slots.render(forms)!r}") from error
        return slots


def _loose_words(text: str) -> Counter[str]:
    """The same for the grammar's questions and the corpus's "When did it not rain?"."""
    text = text.lower().replace("’", "'").replace("won't", "will not").replace("can't", "can not")
    words = text.replace("n't", " not").replace("cannot", "can not").rstrip("? ").split()
    return Counter("something" if w == "it" else w for w in words if w not in ("does", "did"))


def _qa_cells(qa: QA, tokens: Sequence[str]) -> Cells:
    spans = [answer.span for answer in qa.answers]
    scores = [_cell(answer.score) for answer in qa.answers]
    return {name: str(getattr(qa.question, name)) for name in _QUESTION_CELLS} | {
        "question": qa.text,
        "answer_range": SEPARATOR.join(f"{start}:{end}" for start, end in spans),
        "answer": SEPARATOR.join(" ".join(tokens[start:end]) for start, end in spans),
        "answer_score": SEPARATOR.join(scores) if any(scores) else "",
        "verb_prefix": qa.question.verb_prefix.replace(" ", SEPARATOR),
        "verb_slot_inflection": "".join(map(str.capitalize, qa.question.inflection.split("_"))),
    }


def _span(text: str) -> Span:
    match = _RANGE.fullmatch(text)
    if not match:
        raise InputError(f"answer_range must look like 3:5 or 3:5{SEPARATOR}8:9, not {text!r}")
    return checked_span(int(match[1]), int(match[2]))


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


def _cell(number: float | None) -> str:
    return "" if number is None else str(number)
