import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.scheme import grammar, is_grammatical
from qanom_seq2seq.text.inflection import verb_forms
from qanom_seq2seq.text.valency import mended


@pytest.mark.parametrize(
    ("verb", "words", "expected"),
    [
        ("exist", "what is V", "What exists?"),
        ("exist", "what wasn't V", "What didn't exist?"),
        ("exist", "what is something V by", "What exists?"),
        ("arrive", "when was someone V", "When did someone arrive?"),
        ("arrive", "who has been V", "Who has arrived?"),
        ("compete", "where is someone being V", "Where is someone competing?"),
        ("differ", "how might something not be V", "How might something not differ?"),
        ("differ", "what might have been V", "What might have differed?"),
        ("differ", "what is something V from", "What does something differ from?"),
        ("discuss", "why might someone be V something", "Why might someone be discussed?"),
        # These are right as they are.
        ("react", "what was V to", "What was reacted to?"),
        ("give", "who was V something", "Who was given something?"),
        ("term", "what is V something", "What is termed something?"),
        ("mourn", "who was V", "Who was mourned?"),
        ("budget", "what was V", "What was budgeted?"),
        ("frobnicate", "what was V something", "What was frobnicated something?"),
    ],
)
def test_a_passive_keeps_only_what_its_verb_allows(verb, words, expected):
    question = grammar.walk([*words.replace("V", "past_participle").split(), "?"]).question
    assert mended(question, verb).render(verb_forms(verb)) == expected


@given(st.randoms(), st.sampled_from(["exist", "discuss", "give"]))
def test_any_question_stays_grammatical_and_is_mended_once(rng, verb):
    state = grammar.START
    while arcs := grammar.arcs(state):
        state = rng.choice(list(arcs.values()))
    result = mended(state.question, verb)
    assert is_grammatical(result)
    assert (result.wh, result.is_negated) == (state.question.wh, state.question.is_negated)
    assert mended(result, verb) == result
