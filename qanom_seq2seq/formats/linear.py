"""A predicate as two strings, for sequence-to-sequence models.

    destroy : The city 's [ destruction ] by Rome shocked Greece .
    The city | What was destroyed? Rome | Who destroyed something?

The target has each answer, from left to right, with its question. Where an answer's words occur
several times, one bar means those nearest to the predicate, two bars the next nearest, and so on.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import QA, Answer, Predicate, Question, Span, VerbForms, parse_question
from qanom_seq2seq.scheme.question import NO_ROLE
from qanom_seq2seq.text.inflection import verb_forms
from qanom_seq2seq.text.plain_words import plain_word, without_shouting

BAR = "|"
_ARGUMENT = re.compile(r"(?=.)([^|]*)([|\s]*)([^?|]*\??)", re.DOTALL)


def linearize(tokens: Sequence[str], predicate: Predicate) -> tuple[str, str]:
    """The source and the target."""
    words = spelled(tokens)
    return " ".join(source(words, predicate)), " ".join(target(words, predicate))


def read_target(
    text: str, tokens: Sequence[str], predicate: Predicate, keep_faults: bool = False
) -> Predicate:
    """The predicate with the questions and answers of a target.

    A fault is an error, unless it is kept for a scorer to charge: an answer that the sentence lacks
    then lies past its end, and a question outside the grammar has the role "ungrammatical".
    """
    words, forms = spelled(tokens), verb_forms(predicate.verb_form)
    answers: dict[tuple[Question, str], list[Answer]] = {}
    for past_end, (answer, bars, asked) in enumerate(_ARGUMENT.findall(text.strip()), len(words)):
        spans = occurrences(words, answer, predicate.index)
        if not keep_faults and not asked.endswith("?"):
            raise InputError(f"the target is cut off, or lacks a question, at {answer.strip()!r}")
        if not keep_faults and not spans:
            raise InputError(f"the answer {answer.strip()!r} is not in the sentence")
        *_, span = spans[: max(1, bars.count(BAR))] or [Span(past_end, past_end + 1)]
        answers.setdefault(_read_question(asked, forms, keep_faults), []).append(Answer(span))
    return replace(predicate, qas=tuple(QA(*key, tuple(own)) for key, own in answers.items()))


def _read_question(text: str, forms: VerbForms, keep_faults: bool) -> tuple[Question, str]:
    try:
        question = parse_question(text, forms)
    except InputError:
        if keep_faults:
            return Question(NO_ROLE), text
        raise
    return question, question.render(forms)


def spelled(tokens: Sequence[str]) -> list[str]:
    """The words as both strings have them. None holds a square bracket or a bar."""
    return [plain_word(word).replace(BAR, "/") for word in without_shouting(tokens)]


def source(words: Sequence[str], predicate: Predicate) -> list[str]:
    """The parts of the source, to be joined by spaces. `words` are `spelled`."""
    verb, at = plain_word(predicate.verb_form), predicate.index
    return [verb, ":", *words[:at], "[", words[at], "]", *words[at + 1 :]]


def target(words: Sequence[str], predicate: Predicate) -> list[str]:
    """The same for the target. Answers in earlier sentences have no place in it."""
    forms, parts = verb_forms(predicate.verb_form), []
    own = (argument for argument in predicate.arguments() if not argument[1].sentences_back)
    for question, answer in sorted(own, key=lambda argument: argument[1].span):
        bars = [BAR] * bar_count(words, answer.span, predicate.index)
        parts += [*words[slice(*answer.span)], *bars, *_question(question, forms).split()]
    return parts


def _question(question: Question, forms: VerbForms) -> str:
    text = " ".join(question.words(forms[question.inflection]))
    return f"{text[:1].upper()}{text[1:]}?"


def bar_count(words: Sequence[str], span: Span, predicate: int) -> int:
    return occurrences(words, " ".join(words[slice(*span)]), predicate).index(span) + 1


def occurrences(words: Sequence[str], text: str, predicate: int) -> list[Span]:
    """The runs of words that spell a text, whatever its spacing, nearest to the predicate first."""
    wanted, bare = "".join(text.split()), ["".join(word.split()) for word in words]
    spans = []
    for start in range(len(bare)):
        end, matched = start, 0
        while end < len(bare) and matched < len(wanted) and wanted.startswith(bare[end], matched):
            end, matched = end + 1, matched + len(bare[end])
        if wanted and matched == len(wanted):
            spans.append(Span(start, end))
    return sorted(spans, key=lambda span: max(span.start - predicate, predicate - span.end + 1, 0))
