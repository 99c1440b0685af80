import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.model.sequence import ROLES
from qanom_seq2seq.scheme import (
    INFLECTIONS,
    complete_question,
    grammar,
    is_grammatical,
    parse_question,
)
from qanom_seq2seq.scheme.question import implied_inflection


def forms(spellings):
    return dict(zip(INFLECTIONS, spellings.split(), strict=True))


DESTROY = forms("destroy destroys destroying destroyed destroyed")
GIVE = forms("give gives giving gave given")
HAVE = forms("have has having had had")


@st.composite
def questions(draw, role=None):
    state = grammar.START
    while state.phase != "done":
        words = grammar.words_towards(state, role) if role else grammar.arcs(state)
        state = grammar.arcs(state)[draw(st.sampled_from(sorted(words)))]
    return state.question


def test_every_published_question_string_round_trips(data_dir):
    names = forms("stem presentsingular3rd presentparticiple past pastparticiple")
    texts = (data_dir / "questions/question-strings.txt").read_text().splitlines()
    assert len(texts) == 13_616
    assert [parse_question(text, names).render(names) for text in texts] == texts


def test_the_corpus_questions_are_accepted(data_dir):
    spelled_otherwise = Counter()
    for split in ("train", "dev", "test"):
        for qa in (qa for s in load_qanom(split) for p in s.predicates for qa in p.qas):
            assert grammar.walk(grammar.symbols(qa.question)).question == qa.question
            words, slots = qa.text.lower()[:-1].split(), qa.question.words("")
            if len(words) == len(slots):
                verb = dict.fromkeys(INFLECTIONS, words[slots.index("")])
                if (text := qa.question.render(verb)).lower() == qa.text.lower():
                    assert parse_question(qa.text, verb).render(verb) == text
                    continue
            odd = re.search(r"\b(not|it)\b", qa.text)
            spelled_otherwise[odd[0] if odd else "a slip"] += 1
    assert spelled_otherwise == {"not": 177, "it": 43, "a slip": 2}


@pytest.mark.parametrize(
    "text",
    [
        "Who did destroyed something?",
        "Who did destroy something?",
        "Who destroy something?",
        "When destroyed something?",
        "Why was destroyed?",
        "What has someone destroying?",
        "What did someone destroy something with something?",
        "What was someone been destroyed?",
        "Who built something?",
        "Who destroyed something? Who?",
        "",
    ],
)
def test_ungrammatical_questions_are_rejected(text):
    with pytest.raises(InputError, match="not a QA-SRL question"):
        parse_question(text, DESTROY)


@pytest.mark.parametrize(
    ("text", "role", "is_passive", "is_negated"),
    [
        ("Who gave something?", "R0", False, False),
        ("Who was something given by?", "R0", True, False),
        ("What hasn't someone given?", "R1", False, True),
        ("what might not have been  given", "R1", True, True),
        ("Who did someone give something to?", "R2_to", False, False),
        ("What isn’t someone being given?", "R2", True, True),
        ("Where was something given from?", "where_from", True, False),
        ("How much did someone give to someone?", "how much", False, False),
    ],
)
def test_role_voice_and_polarity(text, role, is_passive, is_negated):
    question = parse_question(text, GIVE)
    assert (question.role, question.is_passive, question.is_negated) == (
        role,
        is_passive,
        is_negated,
    )


def test_a_verb_may_be_spelled_like_an_auxiliary():
    assert parse_question("Who has something?", HAVE).aux == ""
    assert parse_question("Who has had something?", HAVE).aux == "has"


def test_completion():
    assert complete_question("Wh", DESTROY) == ["Who", "What", "Where", "When", "Why"]
    assert complete_question("who did ", DESTROY) == ["Who did someone", "Who did something"]
    assert complete_question("What was des", DESTROY) == [
        "What was destroying",
        "What was destroyed",
    ]
    assert "What was destroyed?" in complete_question("What was destroyed ", DESTROY)
    assert complete_question("Who did destroyed", DESTROY) == []


@given(questions())
def test_any_question_of_the_grammar_round_trips_and_can_be_typed(question):
    text = question.render(GIVE)
    assert is_grammatical(question)
    assert parse_question(text, GIVE) == question
    implied = implied_inflection(question.aux, question.verb_prefix, question.is_passive)
    assert implied == (question.inflection if question.aux else None)
    for end in range(len(text)):
        assert any(text.startswith(whole) for whole in complete_question(text[:end], GIVE))


@given(st.data(), st.sampled_from([*ROLES[:6], *ROLES[::37]]))
def test_following_a_role_ends_in_that_role(data, role):
    assert data.draw(questions(role)).role == role


@given(questions())
def test_following_a_role_excludes_no_question_of_it(question):
    if question.role in ROLES:
        state = grammar.START
        for word in grammar.symbols(question):
            assert word in grammar.words_towards(state, question.role)
            state = grammar.arcs(state)[word]
