"""The shipped weights say what the sentence says."""

from itertools import chain

import pytest

from qanom_seq2seq.corpora.plain import load_plain
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import Question, Sentence
from qanom_seq2seq.scoring.meaning import against_complete, rates


@pytest.fixture(params=["pipe", "fast_pipe"])
def each_pipe(request):
    return request.getfixturevalue(request.param)


def one(predicates, word):
    [predicate] = [p for p in predicates if p["predicate"] == word]
    return predicate


def roles(predicate):
    return {qa["role"]: [answer["text"] for answer in qa["answers"]] for qa in predicate["qas"]}


@pytest.mark.parametrize(
    ("text", "word", "verb", "is_negated", "modality"),
    [
        ("The leak was not noticed by the crew.", "noticed", "notice", True, "actual"),
        ("Visitors must not feed the goats.", "feed", "feed", True, "required"),
        ("The storm may delay the ferry.", "delay", "delay", False, "possible"),
        ("The club won't put the match off.", "put", "put off", True, "future"),
        ("There was no inspection of the crane.", "inspection", "inspect", True, "actual"),
        ("Clerks not only sorted the mail but read it.", "sorted", "sort", False, "actual"),
        ("The theft of the bell upset the village.", "theft", "steal", False, "actual"),
    ],
)
def test_traits_and_the_questions_that_follow(each_pipe, text, word, verb, is_negated, modality):
    predicate = one(each_pipe(text, verbs=True), word)
    assert [predicate[key] for key in ("verb_form", "is_negated", "modality")] == [
        *(verb, is_negated, modality)
    ]
    questions = [Question(**qa["slots"]) for qa in predicate["qas"]]
    assert {(q.is_negated, q.modality) for q in questions} == {(is_negated, modality)}


def test_events_only_leaves_out_persons(each_pipe):
    text = "The investors opposed the closure of the plant."
    assert [p["predicate"] for p in each_pipe(text, events_only=True, threshold=0.1)] == ["closure"]


def test_the_copula_on_request(each_pipe):
    predicate = one(each_pipe("The pilot is a veteran.", verbs=True, copula=True), "is")
    assert roles(predicate) == {"R0": ["The pilot"], "R1": ["a veteran"]}
    assert predicate["qas"][0]["question"] == "Who is something?"


def test_the_users_own_nouns(each_pipe):
    text = "The army's putsch shocked the country."
    assert one(each_pipe(text, nouns={"putsch": "revolt"}), "putsch")["verb_form"] == "revolt"
    with pytest.raises(InputError, match="verb_form"):
        each_pipe({"tokens": ["The", "zeitgeist"], "predicate_idx": 1})


def test_context_adds_answers_and_changes_none(pipe):
    text = "Police arrested the captain on Wednesday. The arrest followed a tip."
    alone, joined = (one(pipe(text, context=n), "arrest") for n in (0, 2))
    answers = [answer for qa in joined["qas"] for answer in qa["answers"]]
    assert all(text[a["start"] : a["end"]] == a["text"] for a in answers)
    assert {a["text"] for a in answers if a["sentence_idx"] == 0} >= {"Police", "the captain"}
    local = [answer for qa in alone["qas"] for answer in qa["answers"]]
    assert [answer for answer in answers if answer["sentence_idx"] == 1] == local


def test_the_held_out_plain_sentences(each_pipe):
    gold = list(chain(*load_plain("dev")))[::14]
    found = each_pipe.parser.detect(
        [Sentence(s.tokens) for s in gold], Options(verbs=True, copula=True)
    )
    counts = rates(against_complete(each_pipe.parser.generate(found), gold))
    shares = {name: right / total for name, (right, total) in counts.items()}
    assert min(shares["polarity"], shares["verb"], shares["modality"]) > 0.9
    assert shares["spurious_answers"] < 0.15
