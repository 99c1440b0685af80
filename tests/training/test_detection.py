import math

import pytest
import torch

from qanom_seq2seq.model.config import ParserConfig, shipped
from qanom_seq2seq.model.detector import Detector, Tag
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.training.data import Data
from qanom_seq2seq.training.detection import ANY, OTHER, VERB, DetectionTask, Leanings

EVEN = torch.full((1, 3, len(Tag)), 0.25).log()


def test_a_leaning_moves_only_the_odds_of_a_noun_being_verbal():
    leanings = Leanings(["ann", "bo"], size=1)
    leanings.weight.data = torch.tensor([[5 + math.log(3)], [5 - math.log(3)]])
    annotators = torch.tensor([[leanings.numbers[name] for name in ("ann", "bo", "")]])
    expected = torch.tensor([[[2, 2, 1, 3], [2, 2, 3, 1], [2, 2, 2, 2]]]) / 8
    torch.testing.assert_close(leanings(EVEN, torch.ones(1, 3, 1), annotators).exp(), expected)


def test_a_lone_annotator_has_no_leaning():
    leanings = Leanings(["ann"], size=1)
    leanings.weight.data += 4
    found = leanings(EVEN, torch.ones(1, 3, 1), torch.ones(1, 3, dtype=torch.long))
    torch.testing.assert_close(found, EVEN)


@pytest.fixture
def task():
    return DetectionTask(Detector(ParserConfig.read(shipped("fast")).detector), [])


def sale(worker):
    return Sentence(("sale",), (Predicate(0, "sell", extra={"worker_id": worker}),))


def test_dense_annotation_is_nobodys(task):
    main, dense = task.stages(Data([sale("ann")], [], dense=[sale("bo")]))
    assert task.collate([*main, *dense]).annotators.tolist() == [[1], [0], [0]]


@pytest.mark.parametrize(("partial", "tags"), [("False", OTHER | VERB), ("TRUE", ANY)])
def test_an_unlabelled_candidate_is_no_noun_only_in_a_finished_sentence(task, partial, tags):
    sentence = Sentence(("sale", "arrest"), (Predicate(0, "sell", extra={"partial": partial}),))
    [example], _ = task.stages(Data([sentence], []))
    assert example.labels[1].tags == tags


def test_a_candidate_may_be_a_mistagged_verb(task):
    """With all four tags at 1/4, the label earns its own quarter and 0.3 of the verb's."""
    torch.nn.init.zeros_(task.model.head.weight)
    torch.nn.init.zeros_(task.model.head.bias)
    main, _ = task.stages(Data([sale(None)], []))
    loss = task(task.collate(main))
    assert loss.item() == pytest.approx(-math.log(1.3 / 4))
    loss.backward()
    assert task.model.head.weight.grad.isfinite().all()
