"""The generator's task: which spans are answers, the role of each, and its question."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from qanom_seq2seq.model.batching import padded
from qanom_seq2seq.model.generator import Generator, PromptBatch, Reading
from qanom_seq2seq.model.sequence import ROLES, Target, target
from qanom_seq2seq.model.spans import all_spans, span_index
from qanom_seq2seq.scheme import Span
from qanom_seq2seq.training import span_labels
from qanom_seq2seq.training.data import DENSE_REPEATS, Data
from qanom_seq2seq.training.leanings import Leanings
from qanom_seq2seq.training.span_labels import LabelledPredicate

_QUESTION_WEIGHT = 0.5
_TEACHER_SHARE = 0.6
"""Of the target, where there is gold annotation too."""
_TAUGHT_SPANS = 8


class Roles(NamedTuple):
    answers: Tensor
    """[answers, 3]: row, start, end."""
    possible: Tensor
    """[answers, roles]"""


class Questions(NamedTuple):
    answers: Tensor
    """[questions, 3]: row, start, end."""
    roles: Tensor
    words: Tensor
    """[questions, words], padded with -100."""
    allowed: Tensor


class GenerationBatch(NamedTuple):
    prompts: list[PromptBatch]
    """As the model reads them, and then as each teacher does."""
    gold: Tensor
    """[rows, spans], true for an answer."""
    is_known: Tensor
    exists: Tensor
    """[rows, spans], false for spans that reach into padding."""
    annotators: Tensor
    """[rows]"""
    roles: Roles | None
    questions: Questions | None


class GenerationTask(nn.Module):
    def __init__(self, model: Generator, teachers: Sequence[Generator]) -> None:
        super().__init__()
        self.model, self.teachers = model, nn.ModuleList(teachers)
        self.leanings = Leanings((), model.backbone.size, 2)

    def stages(self, data: Data) -> tuple[list[LabelledPredicate], list[LabelledPredicate]]:
        """The examples of the main stage, and of the dense one."""
        plain = [example for passage in data.plain for example in span_labels.from_passage(passage)]
        dense = (span_labels.from_annotation(data.dense, is_dense=True) + plain) * DENSE_REPEATS
        dense += [example for linked in data.linked for example in span_labels.from_links(linked)]
        # Without dense data, there is nobody else to imitate.
        sparse = span_labels.from_annotation(data.train, is_dense=not dense)
        sparse += [example for tree in data.treebank for example in span_labels.from_treebank(tree)]
        self.leanings = Leanings((e.annotator for e in sparse), self.model.backbone.size, 2)
        return [*sparse, *dense, *_unlabelled(data)], dense

    def length(self, example: LabelledPredicate) -> int:
        prompt = self.model.format(example.tokens, example.predicate, example.context)
        return len(prompt.encoded.pieces)

    def collate(self, examples: list[LabelledPredicate]) -> GenerationBatch:
        prompts = [
            [reader.format(e.tokens, e.predicate, e.context) for e in examples]
            for reader in (self.model, *self.teachers)
        ]
        windows = [prompt.window for prompt in prompts[0]]
        lengths = torch.tensor([end - start for start, end in windows])
        first, last = (ends.numpy() for ends in all_spans(int(lengths.max())))
        exists = torch.from_numpy(last) < lengths[:, None]
        gold, is_known = torch.zeros_like(exists).numpy(), exists.numpy().copy()
        roles, asked = [], []
        for row, (example, window) in enumerate(zip(examples, windows, strict=True)):
            for start, end in example.unknown:
                is_known[row] &= (first < start - window.start) | (last >= end - window.start)
            for (start, end), patterns, question in example.answers:
                if window.start <= start < end <= window.end:
                    span = Span(start - window.start, end - window.start)
                    gold[row, span_index(span)] = is_known[row, span_index(span)] = True
                    if (possible := _possible_roles(patterns)) is not None:
                        roles.append(((row, *span), possible))
                    if question and (written := target(question)):
                        asked.append(((row, *span), written))
        return GenerationBatch(
            [PromptBatch.of(own) for own in prompts],
            torch.from_numpy(gold),
            torch.from_numpy(is_known),
            exists,
            torch.tensor([self.leanings.numbers[example.annotator] for example in examples]),
            _roles(roles),
            _questions(asked),
        )

    def forward(self, batch: GenerationBatch) -> Tensor:
        reading = self.model.read(batch.prompts[0])
        first, last = all_spans(reading.words.shape[1], reading.words.device)
        leanings = self.leanings(reading.words, batch.annotators[:, None])
        as_annotated = reading.span_logits + leanings[:, first, 0] + leanings[:, last, 1]
        loss = _span_loss(as_annotated, batch.gold.float(), batch.is_known.float())
        if batch.roles:
            roles = _role_logits(self.model, reading, batch.roles.answers).log_softmax(-1)
            loss = loss - roles.masked_fill(~batch.roles.possible, -torch.inf).logsumexp(-1).sum()
        if self.teachers:
            loss = (1 - _TEACHER_SHARE) * loss + self._distil(reading, batch)
        if batch.questions:
            answers, roles, words, allowed = batch.questions
            vectors = self.model.answer_vectors(reading, answers)
            # The softmax covers only what decoding will allow, so nothing is spent on the format.
            logits = self.model.question_logits(
                reading, answers[:, 0], vectors, roles, words.clamp(min=0)
            ).masked_fill(~allowed, -torch.inf)
            loss = loss + _QUESTION_WEIGHT * functional.cross_entropy(
                logits.flatten(0, 1), words.flatten(), reduction="sum"
            )
        return loss / len(batch.gold)

    def _distil(self, reading: Reading, batch: GenerationBatch) -> Tensor:
        """The loss on the teachers' span probabilities, and on the roles of their best spans."""
        teachers: list[Generator] = list(self.teachers)  # type: ignore[arg-type]
        with torch.no_grad():
            readings = list(map(Generator.read, teachers, batch.prompts[1:]))
            taught = torch.stack([r.span_logits for r in readings]).sigmoid().mean(0) * batch.exists
            shares = torch.where(batch.is_known, _TEACHER_SHARE, 1.0) * batch.exists
            weights, likeliest = (taught * shares).topk(min(_TAUGHT_SPANS, taught.shape[1]))
            first, last = all_spans(reading.words.shape[1], taught.device)
            rows = torch.arange(len(taught), device=taught.device)[:, None].expand_as(likeliest)
            answers = torch.stack([rows, first[likeliest], last[likeliest] + 1], -1).flatten(0, 1)
            roles = [_role_logits(t, r, answers) for t, r in zip(teachers, readings, strict=True)]
        losses = functional.cross_entropy(
            _role_logits(self.model, reading, answers),
            torch.stack(roles).softmax(-1).mean(0),
            reduction="none",
        )
        return _span_loss(reading.span_logits, taught, shares) + (losses * weights.flatten()).sum()


def _span_loss(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum")


def _role_logits(model: Generator, reading: Reading, answers: Tensor) -> Tensor:
    return model.role_output(model.answer_vectors(reading, answers)).float()


def _unlabelled(data: Data) -> Iterator[LabelledPredicate]:
    """The predicates that a teacher found. Those of whole documents come with context, too."""
    found = {sentence.tokens: sentence.predicates for sentence in data.unlabelled}
    for tokens, predicates in found.items():
        yield from (span_labels.unlabelled(tokens, predicate, ()) for predicate in predicates)
    for sentences in (linked.document.sentences for linked in data.linked):
        for number, sentence in enumerate(sentences[1:], 1):
            context = span_labels.context_of(sentences, number)
            for predicate in found.get(sentence.tokens, ()):
                yield span_labels.unlabelled(sentence.tokens, predicate, context)


@cache
def _possible_roles(patterns: tuple[str, ...]) -> Tensor | None:
    possible = [any(fnmatchcase(role, pattern) for pattern in patterns) for role in ROLES]
    return torch.tensor(possible) if any(possible) else None


def _roles(labelled: Sequence[tuple[tuple[int, ...], Tensor]]) -> Roles | None:
    if not labelled:
        return None
    answers, possible = zip(*labelled, strict=True)
    return Roles(torch.tensor(answers), torch.stack(possible))


def _questions(asked: Sequence[tuple[tuple[int, ...], Target]]) -> Questions | None:
    if not asked:
        return None
    targets = [written for _, written in asked]
    return Questions(
        torch.tensor([answer for answer, _ in asked]),
        torch.tensor([written.role for written in targets]),
        padded([written.words for written in targets], -100),
        pad_sequence([written.allowed for written in targets], batch_first=True, padding_value=1),
    )
