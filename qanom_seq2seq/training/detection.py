"""The detector's task. Each corpus says something different about a word, so a label is a set."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from qanom_seq2seq.formats.conllu import Word
from qanom_seq2seq.model.batching import Batch, padded
from qanom_seq2seq.model.detector import Detector, Tag, windows
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.text.lexicon import verb_for_noun
from qanom_seq2seq.training.data import Data

# Sets of tags, as bits.
OTHER, VERB, NOUN, VERBAL_NOUN = (1 << tag for tag in Tag)
ANY = OTHER | VERB | NOUN | VERBAL_NOUN

_UNLABELLED_WEIGHT = 0.3
_MISTAGGED_CREDIT = 0.3
"""QANom's tagger took some verbs for nouns, so "verb" earns this share of a candidate's label."""
_LOWER_CASE_SHARE = 0.08
_TITLE_CASE_SHARE = 0.04


class Label(NamedTuple):
    tags: int
    annotator: str = ""
    """Who judged the candidate, if one person did."""


class Example(NamedTuple):
    words: tuple[str, ...]
    labels: tuple[Label, ...]


class DetectionBatch(NamedTuple):
    texts: list[Batch]
    """For the model, then for each teacher."""
    tags: Tensor
    """[rows, words], with 0 for padding."""
    annotators: Tensor
    """[rows, words], with 0 for nobody."""


class Leanings(nn.Module):
    """How far each annotator leans from their mean toward calling a noun verbal.

    QANom's two busiest annotators said so of 21% and 51% of their candidates. These weights take
    up that difference, so the detector learns what the annotators share. They are not kept.
    """

    def __init__(self, annotators: Iterable[str], size: int) -> None:
        super().__init__()
        self.numbers = {name: number for number, name in enumerate(sorted({"", *annotators}))}
        self.weight = nn.Parameter(torch.zeros(len(self.numbers) - 1, size))

    def forward(self, tags: Tensor, states: Tensor, annotators: Tensor) -> Tensor:
        """Log-probabilities of the tags as each word's annotator has them. P(noun) is unchanged."""
        leanings = nn.functional.linear(states, self.weight - self.weight.mean(0)).float()
        own = nn.functional.pad(leanings, (1, 0)).gather(-1, annotators[..., None])
        others, nouns = tags.split(Tag.NOUN, -1)
        leaning = (nouns + nn.functional.pad(own, (1, 0))).log_softmax(-1)
        return torch.cat([others, nouns.logsumexp(-1, keepdim=True) + leaning], -1)


class DetectionTask(nn.Module):
    def __init__(self, model: Detector, teachers: Sequence[Detector]) -> None:
        super().__init__()
        self.model, self.teachers = model, nn.ModuleList(teachers)
        self.leanings = Leanings((), model.head.in_features)

    def stages(self, data: Data) -> tuple[list[Example], list[Example]]:
        """The examples of the main stage, and of the dense one."""
        sparse = _examples(data.train, is_dense=False)
        dense = _examples(data.dense, is_dense=True)
        tagged = [
            Example(tree.tokens, tuple(Label(_tagged(word)) for word in tree.words))
            for tree in data.tagged
        ]
        unlabelled = [Example(s.tokens, (Label(ANY),) * len(s.tokens)) for s in data.unlabelled]
        annotators = (label.annotator for example in sparse for label in example.labels)
        self.leanings = Leanings(annotators, self.model.head.in_features)
        return _in_windows([*sparse, *dense, *tagged, *unlabelled]), _in_windows(dense)

    def length(self, example: Example) -> int:
        return len(self.model.encode(example.words).pieces)

    def collate(self, examples: list[Example]) -> DetectionBatch:
        texts = [_recased(example.words) for example in examples]
        readers = [self.model, *self.teachers]
        numbers = self.leanings.numbers
        return DetectionBatch(
            [Batch.of([reader.encode(words) for words in texts]) for reader in readers],
            padded([[label.tags for label in labels] for _, labels in examples], 0),
            padded([[numbers[label.annotator] for label in labels] for _, labels in examples], 0),
        )

    def forward(self, batch: DetectionBatch) -> Tensor:
        (text, *teacher_texts), tags, annotators = batch
        states = self.model.states(text)
        log_probabilities = self.model.head(states).float().log_softmax(-1)
        is_candidate = (tags == NOUN) | (tags == VERBAL_NOUN)
        credit = (tags[..., None] >> torch.arange(len(Tag), device=tags.device) & 1).float()
        credit[..., Tag.VERB] += _MISTAGGED_CREDIT * is_candidate
        as_annotated = self.leanings(log_probabilities, states, annotators)
        losses = -(as_annotated + credit.log().clamp(min=-1e4)).logsumexp(-1)
        if self.teachers:
            with torch.no_grad():
                opinions = map(Detector.__call__, self.teachers, teacher_texts)
                taught = torch.stack(list(opinions)).softmax(-1).mean(0)
            losses = (losses - (taught * log_probabilities).sum(-1)) / 2
        weights = torch.where(is_candidate, 1, _UNLABELLED_WEIGHT)
        return (losses * weights * (tags > 0)).sum() / len(tags)


def _examples(sentences: Iterable[Sentence], is_dense: bool) -> list[Example]:
    """One example a text, which joins what the nominal and the verbal corpora say about it.

    Dense annotation is a consolidated judgement, but may leave candidates out, as may a sentence
    that the annotation tool exported before it was finished.
    """
    texts: dict[tuple[str, ...], dict[int, Predicate]] = defaultdict(dict)
    for sentence in sentences:
        texts[sentence.tokens].update((p.index, p) for p in sentence.predicates)
    examples = []
    for words, labelled in texts.items():
        covered = {predicate.pos for predicate in labelled.values()}
        is_complete = not is_dense and not any(p.is_flagged("partial") for p in labelled.values())
        labels = []
        for index, word in enumerate(words):
            possible, annotator = ANY, ""
            if predicate := labelled.get(index):
                possible = _labelled(predicate)
                if predicate.pos == "noun" and not is_dense:
                    annotator = str(predicate.extra.get("worker_id") or "")
            else:
                if "verb" in covered:
                    possible &= ~VERB
                if "noun" in covered and is_complete:
                    possible &= ~(VERBAL_NOUN | NOUN if verb_for_noun(word) else VERBAL_NOUN)
            labels.append(Label(possible, annotator))
        examples.append(Example(words, tuple(labels)))
    return examples


def _labelled(predicate: Predicate) -> int:
    if predicate.pos == "verb":
        return VERB if predicate.is_verbal else OTHER
    return VERBAL_NOUN if predicate.is_verbal else NOUN


def _tagged(word: Word) -> int:
    if word.upos == "NOUN":
        return NOUN | VERBAL_NOUN if verb_for_noun(word.form) else ANY & ~VERB
    if word.upos == "VERB":
        return OTHER if word.lemma == "be" else VERB
    # A noun within a name is often a candidate in QANom, but it names no event there.
    return OTHER | NOUN if word.upos == "PROPN" else OTHER


def _in_windows(examples: Iterable[Example]) -> list[Example]:
    return [
        Example(words[seen.start : seen.end], labels[seen.start : seen.end])
        for words, labels in examples
        for seen, _ in windows(len(words))
    ]


def _recased(words: Sequence[str]) -> Sequence[str]:
    """Now and then, the text as a chat message or a headline would have it."""
    draw = random.random()
    if draw < _LOWER_CASE_SHARE:
        return [word if word.startswith("-") else word.lower() for word in words]
    if draw > 1 - _TITLE_CASE_SHARE:
        return [word[0].upper() + word[1:] if len(word) > 3 else word for word in words]
    return words
