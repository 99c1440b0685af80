from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.parser.answers import as_qas, openings, with_closing_marks, with_own_preposition
from qanom_seq2seq.parser.query import Query
from qanom_seq2seq.scheme import Answer, Predicate, Question, Span


def closed_spans(tokens, spans):
    arguments = [(Question("what"), Answer(Span(*span), 0.5)) for span in spans]
    return [answer.span for _, answer in with_closing_marks(arguments, openings(tokens))]


@pytest.mark.parametrize(
    ("text", "span", "expected"),
    [
        ("the fee ( a tax ) rose", (0, 5), ["the fee ( a tax )"]),
        ("the fee ( a tax ) rose", (3, 5), ["a tax"]),
        ("the fee ( a tax ) rose", (5, 7), ["rose"]),
        ("the fee ( a tax ) rose", (5, 6), []),
        ('a " big ( new ) " plan', (0, 5), ['a " big ( new ) "']),
        ('" yes " and " no "', (0, 4), ['" yes " and']),
    ],
)
def test_an_answer_closes_what_it_opens(text, span, expected):
    tokens = text.split()
    assert [" ".join(tokens[slice(*span)]) for span in closed_spans(tokens, [span])] == expected


@given(st.lists(st.sampled_from('a()"“”'), max_size=12), st.sets(st.integers(0, 12)))
def test_closed_answers_never_overlap(tokens, cuts):
    spans = closed_spans(tokens, pairwise(sorted(cut for cut in cuts if cut <= len(tokens))))
    assert all(0 <= start < end <= len(tokens) for start, end in spans)
    assert all(left.end <= right.start for left, right in pairwise(spans))


def test_a_question_has_the_predicates_own_past():
    query = Query(("She", "lay", "there"), Predicate(1, "lie", "verb"))
    [qa] = as_qas([(Question("who", obj2="somewhere"), Answer(Span(0, 1)))], query)
    assert qa.text == "Who lay somewhere?"


@pytest.mark.parametrize(
    ("text", "pos", "expected"),
    [
        ("left us without light", "verb", "without"),
        ("left us with trust in light", "verb", "with"),
        ("left us traces of light", "verb", "with"),
        ("left us light", "verb", "with"),
        ("departure without light", "noun", "with"),
    ],
)
def test_a_verbs_question_has_the_texts_preposition(text, pos, expected):
    tokens = text.split()
    question = Question("what", "did", "something", inflection="stem", obj="someone", prep="with")
    answer, query = (
        Answer(Span(len(tokens) - 1, len(tokens))),
        Query(tokens, Predicate(0, "leave", pos)),
    )
    assert with_own_preposition(question, answer, query).prep == expected
    assert with_own_preposition(replace(question, prep="by"), answer, query).prep == "by"
