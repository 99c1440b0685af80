"""The shipped models, on the kinds of text that break parsers."""

import json
from itertools import pairwise

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.scheme import Question, is_grammatical
from qanom_seq2seq.scoring import score
from qanom_seq2seq.training.data import document_id, held_out_documents

ROME = "The city's destruction by Rome shocked Greece."


@pytest.fixture(params=["pipe", "fast_pipe", "seq2seq_pipe"])
def each_pipe(request):
    return request.getfixturevalue(request.param)


def answers(predicate):
    return [answer for qa in predicate["qas"] for answer in qa["answers"]]


def mentions(predicate, words):
    return any(words in answer["text"] for answer in answers(predicate))


def assert_well_formed(text, predicates):
    for predicate in predicates:
        assert text[predicate["start"] : predicate["end"]] == predicate["predicate"]
        assert all(is_grammatical(Question(**qa["slots"])) for qa in predicate["qas"])
        spans = sorted(answers(predicate), key=lambda answer: answer["start"])
        assert all(text[a["start"] : a["end"]] == a["text"] and 0 < a["score"] < 1 for a in spans)
        assert all(left["end"] <= right["start"] for left, right in pairwise(spans))


def split_scores(parse):
    scores = [p.pop("score") for p in parse] + [a.pop("score") for p in parse for a in answers(p)]
    return parse, scores


def test_the_contracts_example(each_pipe):
    [predicate] = each_pipe(ROME)
    by_role = {qa["role"]: qa for qa in predicate.pop("qas")}
    assert 0.5 < predicate.pop("score") <= 1
    assert predicate == {
        **{"predicate": "destruction", "verb_form": "destroy", "pos": "noun", "is_verbal": True},
        **{"start": 11, "end": 22, "sentence_idx": 0, "predicate_idx": 3},
        **{"is_negated": False, "modality": "actual", "is_event": True},
    }
    assert by_role["R0"]["question"] == "Who destroyed something?"
    rome = by_role["R0"]["answers"][0]
    assert (rome["start"], rome["end"], rome["token_start"], rome["token_end"]) == (26, 30, 5, 6)
    assert "city" in by_role["R1"]["answers"][0]["text"]


def test_the_shared_cases(each_pipe, data_dir):
    lines = (data_dir.parent / "cases/text.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines
    for case in map(json.loads, lines):
        found = each_pipe(case["text"])
        assert_well_formed(case["text"], found)
        assert bool(found) == bool(case["expect"]), case["why"]
        for word, expected in case["expect"].items():
            assert any(p["predicate"] == word and mentions(p, expected) for p in found), case["why"]


def test_the_same_noun_twice_gets_its_own_answers(each_pipe):
    first, second = each_pipe("The removal of the fence preceded the removal of the gate.")
    assert mentions(first, "fence")
    assert mentions(second, "gate")


def test_one_huge_word(each_pipe):
    text = f"The removal of {'ab' * 1000} by the editor took a day."
    found = each_pipe(text)
    assert_well_formed(text, found)
    assert mentions(found[0], "editor")


def test_a_predicate_at_the_end_of_a_huge_sentence(each_pipe):
    text = "the cat and the dog and " * 170 + "then came the destruction of the city by Rome"
    found = each_pipe(text)
    assert_well_formed(text, found)
    assert (found[-1]["predicate"], found[-1]["predicate_idx"]) == ("destruction", 1023)
    assert mentions(found[-1], "city")


@settings(max_examples=25)
@given(
    st.lists(st.text(max_size=6) | st.sampled_from(["sale", "of", "the", "arrest"]), max_size=12)
)
def test_any_text_gives_a_well_formed_parse(fast_pipe, words):
    text = " ".join(words)
    options = {"verbs": True, "threshold": 0, "answer_threshold": 0}
    assert_well_formed(text, fast_pipe(text, **options))
    given = [{"predicate_idx": index, "verb_form": "sell"} for index in range(len(words))[:2]]
    assert_well_formed(text, fast_pipe({"tokens": words, "predicates": given}, **options))


def test_a_result_does_not_depend_on_its_batch(each_pipe):
    texts = [
        ROME,
        "Sale of eggs",
        "",
        "After a long investigation of the fire by the police, the owner's arrest in Lyon last May "
        "came as no surprise. His trial begins soon.",
    ]
    for text, together in zip(texts, each_pipe(texts, verbs=True), strict=True):
        parse, scores = split_scores(each_pipe(text, verbs=True, batch_size=1))
        assert split_scores(together) == (parse, pytest.approx(scores, abs=1e-4))


def test_verbs_only_on_request_and_never_the_copula(each_pipe):
    text = "The board has rejected the merger, and its chair is angry."
    assert {p["pos"] for p in each_pipe(text)} == {"noun"}
    [verb] = [p for p in each_pipe(text, verbs=True) if p["pos"] == "verb"]
    assert (verb["predicate"], verb["verb_form"]) == ("rejected", "reject")
    assert mentions(verb, "board")


@pytest.mark.parametrize(("name", "ua", "la"), [("pipe", 0.66, 0.48), ("fast_pipe", 0.62, 0.44)])
def test_accuracy_on_held_out_dev(request, data_dir, name, ua, la):
    documents = held_out_documents()
    gold = [s for s in load_qanom("dev") if document_id(s) in documents][::3]
    parser = request.getfixturevalue(name).parser
    scores = score(parser.generate(gold), gold)
    assert scores.ua.f1 > ua
    assert scores.la.f1 > la
    assert score(parser.detect(gold), gold).detection.f1 > 0.83


def test_a_repeated_word_answers_a_question_once(each_pipe):
    text = "Acme denied that Acme had planned the purchase of the mill, and Acme repeated it."
    for predicate in each_pipe(text, answer_threshold=0):
        for qa in predicate["qas"]:
            texts = [answer["text"] for answer in qa["answers"]]
            assert len(texts) == len(set(texts))


@pytest.mark.parametrize("text", ["His arrival was late.", "Their refusal surprised us."])
def test_a_possessive_pronoun_is_an_answer(pipe, text):
    assert mentions(pipe(text)[0], text.split()[0])


def test_no_activation_goes_to_onednn_which_keeps_a_kernel_for_each_shape(each_pipe, capfd):
    with torch.backends.mkldnn.verbose(torch.backends.mkldnn.VERBOSE_ON):
        torch.nn.functional.gelu(torch.ones(2, 3))
        assert "eltwise" in capfd.readouterr().out
        each_pipe(ROME)
    assert "eltwise" not in capfd.readouterr().out


@pytest.mark.parametrize(
    ("text", "word", "verb"),
    [
        ("The king hanged the spy .", "hanged", "hang"),
        ("The band cancelled the show .", "cancelled", "cancel"),
    ],
)
def test_questions_keep_the_sentences_own_past(fast_pipe, text, word, verb):
    tokens = text.split()
    given = {"tokens": tokens, "predicate_idx": tokens.index(word), "verb_form": verb}
    [predicate] = fast_pipe(given)
    assert f"Who {word} " in " ".join(qa["question"] for qa in predicate["qas"])
