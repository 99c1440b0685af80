"""From the generator's scored answers to a predicate's questions and answers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from qanom_seq2seq.model.generator import Argument
from qanom_seq2seq.scheme import QA, Predicate, Span
from qanom_seq2seq.text.inflection import verb_forms

LEAST_POSSESSOR_SCORE = 0.1
_POSSESSIVES = {"my", "your", "his", "her", "its", "our", "their"}
_CLOSING = {"(": ")", "[": "]", "-LRB-": "-RRB-", "“": "”", "‘": "’", "``": "''", '"': '"'}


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


def closed(arguments: Sequence[Argument], opening: Mapping[int, int]) -> list[Argument]:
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


def possessor(predicate: Predicate, tokens: Sequence[str]) -> Span | None:
    """The pronoun in "her departure"."""
    index = predicate.index
    if predicate.pos == "noun" and index and tokens[index - 1].lower() in _POSSESSIVES:
        return Span(index - 1, index)
    return None


def with_possessor(arguments: Sequence[Argument], pronoun: Span, floor: float) -> list[Argument]:
    """Raise the pronoun's score to `floor`, unless another answer that reaches it has its role.

    Annotators mostly answer with the name that such a pronoun stands for, so the model learnt to
    score the pronoun low, even where the sentence has no such name.
    """
    taken = {argument[0].role for argument in arguments if _score(argument) >= floor}
    raised = []
    for question, answer in arguments:
        is_needed = answer.span == pronoun and question.role not in taken
        if is_needed and _score((question, answer)) >= LEAST_POSSESSOR_SCORE:
            answer = replace(answer, score=floor)
        raised.append((question, answer))
    return raised


def without_repeats(arguments: Sequence[Argument], tokens: Sequence[str]) -> list[Argument]:
    """Of answers with the same words and role, such as "it" twice, only the surest."""
    surest = {}
    for question, answer in sorted(arguments, key=_score):
        words = " ".join(tokens[answer.span.start : answer.span.end])
        surest[question.role, words.lower()] = answer
    return [argument for argument in arguments if argument[1] in surest.values()]


def as_qas(arguments: Sequence[Argument], verb: str, threshold: float) -> tuple[QA, ...]:
    """Answers whose questions differ only in tense or voice share the surest one's wording."""
    groups: dict[tuple[str | bool, ...], list[Argument]] = {}
    for question, answer in arguments:
        if _score((question, answer)) >= threshold:
            key = (question.role, question.wh, question.prep, question.is_negated)
            groups.setdefault(key, []).append((question, answer))
    qas = []
    for group in groups.values():
        question, _ = max(group, key=_score)
        qas.append(QA(question, question.render(verb_forms(verb)), tuple(a for _, a in group)))
    return tuple(qas)


def _score(argument: Argument) -> float:
    return argument[1].score or 0.0
