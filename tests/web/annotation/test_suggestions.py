import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.scheme import Predicate, grammar, parse_question
from qanom_seq2seq.text.inflection import verb_forms
from qanom_seq2seq.web.annotation.labels import DraftLabel, TypedQA
from qanom_seq2seq.web.annotation.suggestions import offer, suggest

FORMS = verb_forms("give")
TOKENS = ["gift", "of", "books", "to", "schools"]


def offered(typed, *asked):
    return offer(typed, FORMS, [parse_question(text, FORMS) for text in asked], TOKENS)


@st.composite
def questions(draw):
    state = grammar.START
    while state.phase != "done":
        state = grammar.arcs(state)[draw(st.sampled_from(sorted(grammar.arcs(state))))]
    return state.question


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("Who gave something?", ["What did someone give?", "What did someone give something to?"]),
        ("What does someone give?", ["Who gives something?", "Why does someone give something?"]),
        (
            "What will be given?",
            ["Who will something be given by?", "When will something be given?"],
        ),
        ("What didn't someone give?", ["Who didn't give something?"]),
        ("Who has given?", ["What has someone given?", "Where has someone given?"]),
    ],
)
def test_suggestions_keep_the_tense_and_voice(asked, expected):
    assert set(expected) <= set(offered("", asked).questions)


@given(st.lists(questions(), max_size=3))
def test_suggestions_are_valid_and_cover_the_roles_that_are_left(asked):
    suggested = suggest(asked, TOKENS)
    roles, taken = {q.role for q in suggested}, {q.role for q in asked}
    assert not roles & taken
    assert roles | taken >= {"R0", "R1", "where", "when", "why", "how", "how much", "how long"}
    for question in suggested:
        assert parse_question(question.render(FORMS), FORMS).role == question.role
        if asked:
            assert (question.is_passive, question.is_negated) == (
                asked[-1].is_passive,
                asked[-1].is_negated,
            )


@given(questions(), st.data())
def test_any_valid_question_can_be_typed_and_only_valid_ones_are_offered(question, data):
    text = question.render(FORMS)
    assert offered(text[:-1].lower()).questions[0] == offered(text).questions[0] == text
    part = offered(text[: data.draw(st.integers(0, len(text) - 1))])
    assert any(text.startswith(one) for one in [*part.questions, *part.continuations])
    assert all(parse_question(one, FORMS) for one in part.questions)


def test_typing_narrows_the_offer():
    assert offered("  WHEN ").questions == ["When did someone give something?"]
    assert offered("what was gi").continuations == ["What was giving", "What was given"]
    assert offered("what did someone give to").continuations[0] == "What did someone give to"
    nothing = offered("who banana")
    assert nothing.questions == nothing.continuations == []


def test_a_label_keeps_its_own_past():
    draft = DraftLabel("lie", True, [TypedQA("who lay somewhere", [(0, 1)])])
    assert draft.checked(Predicate(1, "lie"), ["She", "lay"]).qas[0].text == "Who lay somewhere?"
