import random
from itertools import product

import pytest

from qanom_seq2seq.model.sequence import ROLES
from qanom_seq2seq.scheme import MODALITIES, grammar, is_grammatical
from qanom_seq2seq.scheme.wording import Wording


@pytest.mark.parametrize("wording", [*product([False, True], MODALITIES, [False, True])], ids=str)
def test_any_question_that_can_be_written_has_the_predicates_wording(wording):
    wording, rng = Wording(*wording), random.Random(0)
    for role in [*ROLES[:3], *rng.sample(ROLES, 12)]:
        state = grammar.START
        while wording.admits(role) and state.phase != "done":
            words = wording.towards(state, role)
            state = grammar.arcs(state)[rng.choice(sorted(words))]
        if wording.admits(role):
            question = state.question
            assert is_grammatical(question)
            assert (question.is_negated, question.modality, question.role) == (*wording[:2], role)
            assert not (wording.is_copula and question.is_passive)


def test_a_particle_is_not_also_the_preposition():
    wording = Wording(particle="off")
    assert [wording.admits(role) for role in ("R1", "R2_off", "R2_for")] == [True, False, True]
