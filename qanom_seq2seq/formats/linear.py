"""A predicate as two strings, for sequence-to-sequence models.

    destroy : The city 's [ destruction ] by Rome shocked Greece .
    The city | What was destroyed? Rome | Who destroyed something?

The target has each answer, from left to right, with its question. Where an answer's words occur
several times, one bar means those nearest to the predicate, two bars the next nearest, and so on.
"""

from collections.abc import Sequence

from qanom_seq2seq.scheme import Predicate, Question, Span, VerbForms
from qanom_seq2seq.text.inflection import verb_forms
from qanom_seq2seq.text.plain_words import plain_word, without_shouting

BAR = "|"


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
