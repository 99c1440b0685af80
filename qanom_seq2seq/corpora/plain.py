"""Our own model-labelled corpus of plain sentences. The README in its folder gives the format."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from qanom_seq2seq.corpora.splits import check_split
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import (
    MODALITIES,
    QA,
    Answer,
    Modality,
    Predicate,
    Sentence,
    Span,
    parse_question,
)
from qanom_seq2seq.scheme.question import NO_ROLE
from qanom_seq2seq.text.inflection import verb_forms
from qanom_seq2seq.text.tokens import token_spans

FOLDER = Path(__file__).with_name("plain_corpus")
_HELD_OUT_GROUPS = 5
"""One in this many."""
_MENTION = re.compile(r"(\^*)(.+?)(?:#(\d))?")

Passage = tuple[Sentence, ...]


def load_plain(split: str) -> list[Passage]:
    """The passages of "train" or "dev". Most have one sentence."""
    check_split(split, "train", "dev")
    return [
        passage
        for path in sorted(FOLDER.glob("*.txt"))
        for number, group in enumerate(path.read_text("utf-8").strip().split("\n\n"), 1)
        if (number % _HELD_OUT_GROUPS == 0) == (split == "dev")
        for passage in parse_group(group, f"plain:{path.stem}:{number}")
    ]


def parse_group(group: str, name: str) -> list[Passage]:
    passages: list[list[Sentence]] = []
    for number, line in enumerate(group.strip().splitlines()):
        if line.startswith(" "):
            sentences = passages[-1]
            try:
                predicates = [*sentences[-1].predicates, _predicate(line, sentences)]
            except InputError as error:
                raise InputError(f"{name}: {error}, in: {line.strip()}") from None
            predicates.sort(key=lambda predicate: predicate.index)
            sentences[-1] = replace(sentences[-1], predicates=tuple(predicates))
        else:
            if not line.startswith("+ "):
                passages.append([])
            passages[-1].append(Sentence(_tokens(line.removeprefix("+ ")), id=f"{name}:{number}"))
    return [tuple(sentences) for sentences in passages]


def _predicate(line: str, sentences: Sequence[Sentence]) -> Predicate:
    head, *asked = line.strip().split(" | ")
    tokens = sentences[-1].tokens
    match head.split():
        case [word, "thing"] if not asked:
            return Predicate(_place(word, tokens, 0).start, "", is_event=False)
        case [word, "n" | "v" as pos, verb, *flags] if set(flags) <= {"not", *MODALITIES}:
            modality: Modality = next((m for m in MODALITIES if m in flags), "actual")
            predicate = Predicate(
                _place(word, tokens, 0).start,
                re.sub("[+_]", " ", verb),
                "noun" if pos == "n" else "verb",
                is_negated="not" in flags,
                modality=modality,
                is_event=True,
            )
            return replace(predicate, qas=tuple(_qa(qa, predicate, sentences) for qa in asked))
    raise InputError("expected a word, n or v, a verb and flags")


def _qa(written: str, predicate: Predicate, sentences: Sequence[Sentence]) -> QA:
    text, _, answers = written.partition("? ")
    forms = verb_forms(predicate.verb_form)
    question = parse_question(text, forms)
    if question.role == NO_ROLE:
        raise InputError(f"{text!r} leaves no place for its answer")
    if (question.is_negated, question.modality) != (predicate.is_negated, predicate.modality):
        raise InputError(f"{text!r} disagrees with the flags")
    found = (_answer(answer.strip(), predicate, sentences) for answer in answers.split(" ; "))
    return QA(question, question.render(forms), tuple(found))


def _answer(written: str, predicate: Predicate, sentences: Sequence[Sentence]) -> Answer:
    back = len(written) - len(written.lstrip("^"))
    if back >= len(sentences):
        raise InputError(f"{written!r} lies before its passage")
    tokens, index = sentences[-1 - back].tokens, predicate.index
    if not back and tokens[index].startswith(f"{written}-"):
        return Answer(Span(index, index + 1), length=len(written))
    return Answer(_place(written, tokens, len(tokens) if back else index), sentences_back=back)


def _place(written: str, tokens: Sequence[str], near: int) -> Span:
    """The numbered occurrence of some words, or else the nearest."""
    mention = _MENTION.fullmatch(written)
    spans = list(_occurrences(_tokens(mention[2]), tokens)) if mention else []
    if not mention or len(spans) < int(mention[3] or 1):
        raise InputError(f"the sentence has no {written!r}")
    if mention[3]:
        return spans[int(mention[3]) - 1]
    return min(spans, key=lambda span: min(abs(span.start - near), abs(span.end - 1 - near)))


def _occurrences(words: tuple[str, ...], tokens: Sequence[str]) -> Iterator[Span]:
    spans = (Span(start, start + len(words)) for start in range(len(tokens)))
    return (span for span in spans if tuple(tokens[span.start : span.end]) == words)


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(text[start:end] for start, end in token_spans(text))
