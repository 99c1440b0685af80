"""From the generator's scored answers to a predicate's questions and answers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from qanom_seq2seq.parser.query import Argument, Query
from qanom_seq2seq.scheme import QA, Answer, Question, Span
from qanom_seq2seq.scheme.grammar import PREPOSITIONS
from qanom_seq2seq.text.lexicon import modifier_length
from qanom_seq2seq.text.own_forms import own_forms
from qanom_seq2seq.text.valency import mended

_SWAPPED = frozenset(PREPOSITIONS) - {"by", "of", "than"}
"""The first would make an agent of the answer, and the others seldom belong to the verb."""
_REPLACED = _SWAPPED | {"of"}
_CLOSING = {"(": ")", "[": "]", "-LRB-": "-RRB-", "“": "”", "‘": "’", "``": "''", '"': '"'}


def tidy(arguments: Sequence[Argument], query: Query, opening: Mapping[int, int]) -> list[Argument]:
    """Every rule about the answers in a predicate's own sentence, whose `openings` are given."""
    verb = query.predicate.verb_form
    arguments = [(mended(with_own_preposition(q, a, query), verb), a) for q, a in arguments]
    arguments = with_modifier(with_closing_marks(arguments, opening), query)
    return without_repeats(arguments, query.tokens)


def with_own_preposition(question: Question, answer: Answer, query: Query) -> Question:
    """A verb's question takes the preposition that the text has: "left without" is not "left with".

    A noun's may rightly differ, as a conviction is for what someone is convicted of.
    """
    predicate = query.predicate
    between = [word.lower() for word in query.tokens[predicate.index + 1 : answer.span.start]]
    if predicate.pos != "verb" or not between or question.prep in between:
        return question
    is_particle = between[-1] in predicate.verb_form.split()
    is_swap = between[-1] in _SWAPPED and question.prep in _REPLACED and not is_particle
    is_its_object = question.asks_for_object and not question.obj2
    return replace(question, prep=between[-1]) if is_swap and is_its_object else question


def openings(tokens: Sequence[str]) -> dict[int, int]:
    """For each closing bracket or quotation mark, where its opening one is."""
    found: dict[int, int] = {}
    unclosed: list[int] = []
    for index, token in enumerate(tokens):
        if unclosed and token == _CLOSING[tokens[unclosed[-1]]]:
            found[index] = unclosed.pop()
        elif token in _CLOSING:
            unclosed.append(index)
    return found


def with_closing_marks(arguments: Sequence[Argument], opening: Mapping[int, int]) -> list[Argument]:
    """An answer takes the next marks if they close its own, and never starts with a closing one."""
    result = []
    for question, answer in arguments:
        start, end = answer.span
        while start in opening:
            start += 1
        while opening.get(end, -1) >= start:
            end += 1
        if start < end:
            result.append((question, replace(answer, span=Span(start, end))))
    return result


def with_modifier(arguments: Sequence[Argument], query: Query) -> list[Argument]:
    """As an answer of its own, "lithium-induced" means "lithium"."""
    index = query.predicate.index
    length = modifier_length(query.tokens[index], query.predicate.verb_form)
    return [
        (question, replace(answer, length=length) if answer.span == (index, index + 1) else answer)
        for question, answer in arguments
    ]


def without_repeats(arguments: Sequence[Argument], tokens: Sequence[str]) -> list[Argument]:
    """Of answers with the same words and role, such as "it" twice, only the surest."""
    surest = {}
    for question, answer in sorted(arguments, key=_score):
        words = " ".join(tokens[answer.span.start : answer.span.end])
        surest[question.role, words.lower()] = answer
    return [argument for argument in arguments if argument[1] in surest.values()]


def as_qas(arguments: Sequence[Argument], query: Query) -> tuple[QA, ...]:
    """Answers whose questions differ only in tense or voice share the surest one's wording."""
    groups: dict[tuple[str | bool, ...], list[Argument]] = {}
    for question, answer in arguments:
        key = (question.role, question.wh, question.prep, question.is_negated)
        groups.setdefault(key, []).append((question, answer))
    qas, forms = [], own_forms(query.predicate.verb_form, query.tokens[query.predicate.index])
    for group in groups.values():
        question, _ = max(group, key=_score)
        qas.append(QA(question, question.render(forms), tuple(a for _, a in group)))
    return tuple(qas)


def _score(argument: Argument) -> float:
    return argument[1].score or 0.0
