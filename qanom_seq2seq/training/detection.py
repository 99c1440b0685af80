"""The detector's task: each word's tag and traits, from labels and from teachers."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from qanom_seq2seq.model.detector import Detector, DetectorBatch, Tag, windows
from qanom_seq2seq.model.traits import Traits, classes
from qanom_seq2seq.training.data import DENSE_REPEATS, Data
from qanom_seq2seq.training.leanings import Leanings
from qanom_seq2seq.training.word_labels import (
    LabelledWords,
    WordLabel,
    from_annotation,
    from_plain,
    from_treebank,
)

_OTHER_WORD_WEIGHT = 0.3
_TRAIT_WEIGHT = 0.5
_MISTAGGED_CREDIT = 0.3
"""QANom's tagger took some verbs for nouns, so "verb" earns this share of a candidate's label."""
_LOWER_CASE_SHARE = 0.08
_TITLE_CASE_SHARE = 0.04
_UNKNOWN = -1


class DetectionBatch(NamedTuple):
    texts: list[DetectorBatch]
    """For the model, then for each teacher."""
    labels: Tensor
    """[rows, words, 3 + traits]: tags, is_candidate, annotator, traits; padded with -1."""


class DetectionTask(nn.Module):
    def __init__(self, model: Detector, teachers: Sequence[Detector]) -> None:
        super().__init__()
        self.model, self.teachers = model, nn.ModuleList(teachers)
        self.leanings = Leanings((), model.head.in_features)

    def stages(self, data: Data) -> tuple[list[LabelledWords], list[LabelledWords]]:
        """The examples of the main stage, and of the dense one."""
        sparse = from_annotation(data.train, is_dense=False)
        dense = from_annotation(data.dense, is_dense=True)
        dense += [from_plain(s) for passage in data.plain for s in passage] * DENSE_REPEATS
        others = list(map(from_treebank, data.treebank))
        if self.teachers:
            texts = (sentence.tokens for sentence in data.texts_to_teach())
            others += [LabelledWords(words, (WordLabel(),) * len(words)) for words in texts]
        annotators = (label.annotator for example in sparse for label in example.labels)
        self.leanings = Leanings(annotators, self.model.head.in_features)
        return list(_in_windows([*sparse, *dense, *others])), list(_in_windows(dense))

    def length(self, example: LabelledWords) -> int:
        return self.model.length(example.words)

    def collate(self, examples: list[LabelledWords]) -> DetectionBatch:
        texts = [_recased(example.words) for example in examples]
        rows = [torch.tensor(list(map(self._numbers, labels))) for _, labels in examples]
        return DetectionBatch(
            [reader.batch(texts) for reader in (self.model, *self.teachers)],
            pad_sequence(rows, batch_first=True, padding_value=_UNKNOWN),
        )

    def _numbers(self, label: WordLabel) -> list[int]:
        annotator = self.leanings.numbers[label.annotator]
        return [label.tags, label.is_candidate, annotator, *classes(label.traits, _UNKNOWN)]

    def forward(self, batch: DetectionBatch) -> Tensor:
        (text, *teacher_texts), labels = batch
        tags, is_candidate, annotators = labels[..., :3].clamp(min=0).unbind(-1)
        states = self.model.states(text)
        ours = {name: x.log_softmax(-1) for name, x in self.model.logits(states, text).items()}

        credit = (tags[..., None] >> torch.arange(len(Tag), device=tags.device) & 1).float()
        credit[..., Tag.VERB] += _MISTAGGED_CREDIT * is_candidate
        as_annotated = leaning_tags(ours["tag"], self.leanings(states, annotators, centred=True))
        weights = torch.where(
            (is_candidate > 0) | (tags == 1 << Tag.VERBAL_NOUN), 1, _OTHER_WORD_WEIGHT
        )
        losses = -weights * (as_annotated + credit.log().clamp(min=-1e4)).logsumexp(-1)
        for name, gold in zip(Traits._fields, labels[..., 3:].unbind(-1), strict=True):
            if name in ours:
                own = functional.nll_loss(
                    ours[name].mT, gold, ignore_index=_UNKNOWN, reduction="none"
                )
                losses = losses + _TRAIT_WEIGHT * own
        if self.teachers:
            losses = (losses + self._distil(ours, teacher_texts)) / 2
        return (losses * (tags > 0)).sum() / len(tags)

    def _distil(self, ours: Mapping[str, Tensor], texts: Sequence[DetectorBatch]) -> Tensor:
        """Each word's loss against the teachers' mean. Traits count where it is a predicate."""
        with torch.no_grad():
            opinions = [teacher(text) for teacher, text in zip(self.teachers, texts, strict=True)]
        taught = {
            name: torch.stack([opinion[name] for opinion in opinions]).softmax(-1).mean(0)
            for name in ours
            if all(name in opinion for opinion in opinions)
        }
        losses = {name: -(taught[name] * ours[name]).sum(-1) for name in taught}
        _, verb, noun, verbal_noun = taught["tag"].unbind(-1)
        tag_loss = losses.pop("tag") * (noun + verbal_noun).clamp(min=_OTHER_WORD_WEIGHT)
        return tag_loss + _TRAIT_WEIGHT * (verb + verbal_noun) * sum(losses.values())


def leaning_tags(tags: Tensor, leanings: Tensor) -> Tensor:
    """Log-probabilities of tags, with the log-odds that a noun is verbal raised by `leanings`."""
    others, nouns = tags.split(Tag.NOUN, -1)
    leaning = (nouns + functional.pad(leanings, (1, 0))).log_softmax(-1)
    return torch.cat([others, nouns.logsumexp(-1, keepdim=True) + leaning], -1)


def _in_windows(examples: Iterable[LabelledWords]) -> Iterator[LabelledWords]:
    for words, labels in examples:
        for (start, end), _ in windows(len(words)):
            own = (
                label._replace(traits=label.traits._replace(particle=None))
                if index + (label.traits.particle or 0) >= end
                else label
                for index, label in enumerate(labels[start:end], start)
            )
            yield LabelledWords(words[start:end], tuple(own))


def _recased(words: Sequence[str]) -> Sequence[str]:
    """Now and then, the text as a chat message or a headline would have it."""
    draw = random.random()
    if draw < _LOWER_CASE_SHARE:
        return [word if word.startswith("-") else word.lower() for word in words]
    if draw > 1 - _TITLE_CASE_SHARE:
        return [word[0].upper() + word[1:] if len(word) > 3 else word for word in words]
    return words
