import math
from dataclasses import replace

import pytest
import torch

from qanom_seq2seq.corpora.plain import parse_group
from qanom_seq2seq.model.config import ParserConfig, shipped
from qanom_seq2seq.model.detector import Detector, Tag
from qanom_seq2seq.model.traits import Traits
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.training.data import Data
from qanom_seq2seq.training.detection import DetectionTask, leaning_tags
from qanom_seq2seq.training.leanings import Leanings
from qanom_seq2seq.training.word_labels import ANY, OTHER, VERB, VERBAL_NOUN, from_plain

EVEN = torch.full((1, 3, len(Tag)), 0.25).log()


def leaning(leanings, names):
    annotators = torch.tensor([[leanings.numbers[name] for name in names]])
    return leaning_tags(EVEN, leanings(torch.ones(1, 3, 1), annotators, centred=True))


def test_a_leaning_moves_only_the_odds_of_a_noun_being_verbal():
    leanings = Leanings(["ann", "bo"], size=1)
    leanings.weight.data = torch.tensor([[[5 + math.log(3)]], [[5 - math.log(3)]]])
    expected = torch.tensor([[[2, 2, 1, 3], [2, 2, 3, 1], [2, 2, 2, 2]]]) / 8
    torch.testing.assert_close(leaning(leanings, ["ann", "bo", ""]).exp(), expected)


def test_a_lone_annotator_has_no_leaning():
    leanings = Leanings(["ann"], size=1)
    leanings.weight.data += 4
    torch.testing.assert_close(leaning(leanings, ["ann"] * 3), EVEN)


@pytest.fixture(scope="module")
def task():
    config = replace(ParserConfig.read(shipped("fast")).detector, has_traits=True)
    return DetectionTask(Detector(config), [])


def sale(annotator):
    return Sentence(("sale",), (Predicate(0, "sell", annotator=annotator),))


def test_dense_annotation_is_nobodys(task):
    main, dense = task.stages(Data([sale("ann")], [], dense=[sale("bo")]))
    assert [example.labels[0].annotator for example in (*main, *dense)] == ["ann", "", ""]


@pytest.mark.parametrize(("is_partial", "tags"), [(False, OTHER | VERB), (True, ANY)])
def test_an_unlabelled_candidate_is_no_noun_only_in_a_finished_sentence(task, is_partial, tags):
    sentence = Sentence(("sale", "arrest"), (Predicate(0, "sell", is_partial=is_partial),))
    [example], _ = task.stages(Data([sentence], []))
    assert example.labels[1].tags == tags


def test_a_candidate_may_be_a_mistagged_verb(task):
    """With all four tags at 1/4, the label earns its own quarter and 0.3 of the verb's."""
    torch.nn.init.zeros_(task.model.head.weight)
    torch.nn.init.zeros_(task.model.head.bias)
    sentence = Sentence(("sale",), (Predicate(0, "vend"),))
    loss = task(task.collate(task.stages(Data([sentence], []))[0]))
    assert loss.item() == pytest.approx(-math.log(1.3 / 4))
    loss.backward()
    assert task.model.head.weight.grad.isfinite().all()


def test_the_plain_corpus_gives_every_trait():
    [[sentence]] = parse_group(
        "Buyers must not put the sale off.\n  Buyers thing\n"
        "  put v put+off not required\n  sale n sell future",
        "test",
    )
    buyers, _, _, put, _, noun, *_ = from_plain(sentence).labels
    assert buyers.traits.is_event is False
    assert (put.tags, put.traits) == (VERB, Traits(True, "required", True, None, 3))
    assert (noun.tags, noun.traits) == (VERBAL_NOUN, Traits(False, "future", True, reading=0))
