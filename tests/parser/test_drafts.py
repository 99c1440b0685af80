import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.formats import linear
from qanom_seq2seq.model import hub
from qanom_seq2seq.model.config import ParserConfig, shipped
from qanom_seq2seq.model.seq2seq import Vocabulary
from qanom_seq2seq.parser.drafts import Draft, Rules
from qanom_seq2seq.scheme import MODALITIES, Predicate, is_grammatical
from qanom_seq2seq.scheme.wording import Wording

WORDS = st.sampled_from(["it", "it", "Rome", "?", "|", "</s>", "語", "本", "", "Who", "x9" * 80])
VERBS = st.sampled_from(["sell", "be", "have", "do", "call off", "pass by", "put"])


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(hub.load_tokenizer(ParserConfig.read(shipped("fast")).generator))


def start(vocabulary, tokens, predicate):
    words = linear.spelled(tokens)
    marks = vocabulary.question_mark, vocabulary.end
    return Draft(Rules(words, predicate, vocabulary.pieces, *marks))


@given(
    st.lists(WORDS, min_size=1, max_size=8),
    VERBS,
    st.sampled_from([None, True, False]),
    st.sampled_from([None, *MODALITIES]),
    st.randoms(use_true_random=False),
)
def test_whatever_is_chosen_keeps_the_guarantees(vocabulary, tokens, verb, negated, modality, rng):
    predicate = Predicate(rng.randrange(len(tokens)), verb, is_negated=negated, modality=modality)
    draft = start(vocabulary, tokens, predicate)
    while draft.allowed:
        going_on = [piece for piece in draft.allowed if piece != vocabulary.end]
        draft = draft.after(rng.choice(going_on or draft.allowed), -0.1)
    used = sorted(i for _, answer in draft.arguments for i in range(*answer.span))
    assert used == list(range(len(tokens)))
    for question, answer in draft.arguments:
        assert is_grammatical(question) and Wording.of(predicate).admits(question.role)
        assert negated in (None, question.is_negated) and modality in (None, question.modality)
        assert 0 < answer.score < 1


def test_a_score_covers_the_answer_and_its_bar(vocabulary):
    draft = start(vocabulary, ["the", "city", "fell", "fast"], Predicate(2, "fall"))
    for piece in vocabulary.sequence(["the", "city", "|", "What", "fell?"]):
        draft = draft.after(piece, math.log(0.5))
    [(_, answer)] = draft.arguments
    assert answer.score == pytest.approx(0.5**3)


def test_the_corpus_can_be_written_in_the_stock_tokenizers_pieces(vocabulary, data_dir):
    tokenizer = hub.load_tokenizer(ParserConfig.read(shipped("fast")).generator)
    for sentence in load_qanom("dev")[:300]:
        for predicate in sentence.predicates:
            draft = start(vocabulary, sentence.tokens, predicate)
            _, target = linear.linearize(sentence.tokens, predicate)
            words = [i for _, answer in predicate.arguments() for i in range(*answer.span)]
            if len(words) > len(set(words)):
                continue  # Decoding writes no answers that overlap.
            for piece in tokenizer.encode(target).ids:
                assert piece in draft.allowed, target
                draft = draft.after(piece, 0)
            written = {(question, answer.span) for question, answer in draft.arguments}
            assert written == {(q, answer.span) for q, answer in predicate.arguments()}
