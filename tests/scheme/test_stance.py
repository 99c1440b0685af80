import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.scheme import MODALITIES, grammar, is_grammatical, parse_question
from qanom_seq2seq.scheme.stance import Stance
from qanom_seq2seq.text.inflection import verb_forms

FORMS = verb_forms("call off")


@pytest.mark.parametrize(
    ("text", "stance", "expected"),
    [
        ("Who called off something?", Stance(True), "Who didn't call off something?"),
        ("Who calls off something?", Stance(True), "Who doesn't call off something?"),
        ("Who doesn't call off something?", Stance(False), "Who calls off something?"),
        ("What can someone call off?", Stance(True), "What can't someone call off?"),
        ("What is being called off?", Stance(True, "possible"), "What might not be called off?"),
        ("What won't be called off?", Stance(None, "actual"), "What wasn't called off?"),
        ("Who has called off?", Stance(None, "required"), "Who should have called off?"),
    ],
)
def test_a_question_is_reworded(text, stance, expected):
    assert stance.reword(parse_question(text, FORMS)).render(FORMS) == expected


@given(st.data(), st.booleans(), st.sampled_from(MODALITIES))
def test_any_question_takes_any_stance_and_keeps_its_role(data, is_negated, modality):
    state = grammar.START
    while state.phase != "done":
        state = grammar.arcs(state)[data.draw(st.sampled_from(sorted(grammar.arcs(state))))]
    reworded = Stance(is_negated, modality).reword(state.question)
    assert is_grammatical(reworded)
    assert (reworded.is_negated, reworded.modality) == (is_negated, modality)
    assert (reworded.role, reworded.is_passive) == (state.question.role, state.question.is_passive)
