"""Further pre-training: answer questions from an encoding of the sentence that never saw them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from qanom_seq2seq.model.batching import Batch, Encoded, padded
from qanom_seq2seq.scheme import Span
from qanom_seq2seq.studies.quase.encoder import SentenceEncoder
from qanom_seq2seq.studies.quase.questions import QuestionedSentence, count_pairs
from qanom_seq2seq.training.loop import Schedule, fit, start_accelerator

METHOD = 2
"""Raised when pre-training changes, so that no checkpoint resumes under another method."""
SENTENCE_LAYERS = 2
_INTERACTION_LAYERS = 2
_HEAD_SIZE = 64
_PAIRS_PER_STEP = 48
_LEARNING_RATE = 1e-4
_CHECKPOINT_SECONDS = 600


class Example(NamedTuple):
    sentence: Encoded
    questions: list[Tensor]
    """Each [words, size]."""
    answers: list[tuple[Span, ...]]


class QaBatch(NamedTuple):
    sentences: Batch
    questions: Tensor
    """[questions, words, size]"""
    is_asked: Tensor
    """[questions, words], false for padding."""
    owners: Tensor
    """[questions], the row of each one's sentence."""
    answers: Tensor
    """[questions, words, words], true at the first and last word of each answer."""


class Reader(nn.Module):
    """The encoder, under the layers that bring in the question. Only the encoder is kept."""

    def __init__(self, encoder: SentenceEncoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.size = encoder.bert.config.hidden_size
        width = self.size // 2
        self.narrow = nn.Linear(self.size, width)
        self.fuse = nn.Sequential(nn.Linear(3 * self.size, width), nn.Tanh(), nn.LayerNorm(width))
        self.question_layer = _layer(width)
        self.interaction = nn.ModuleList(_layer(width) for _ in range(_INTERACTION_LAYERS))
        self.ends = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2))
        # On a CPU, both cost much of a step, and a few epochs need neither.
        encoder.bert.embeddings.requires_grad_(False)
        for module in encoder.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0

    def span_scores(self, batch: QaBatch) -> Tensor:
        """[questions, words, words], the score of each span by its first and last word."""
        layers = self.encoder(batch.sentences)
        context = batch.sentences.words(layers[self.encoder.base_layers])[batch.owners]
        sentence = self.narrow(batch.sentences.words(layers[-1]))[batch.owners]
        is_word = batch.sentences.pooling.any(-1)[batch.owners]

        question = batch.questions
        similarity = question @ context.mT / self.size**0.5
        attended = similarity.masked_fill(~is_word[:, None], -torch.inf).softmax(-1) @ context
        question = self.fuse(torch.cat([question, attended, question * attended], -1))
        question = self.question_layer(question, src_key_padding_mask=~batch.is_asked)

        states = torch.cat([question, sentence], 1)
        is_real = torch.cat([batch.is_asked, is_word], 1)
        for layer in self.interaction:
            states = layer(states, src_key_padding_mask=~is_real)
        first, last = self.ends(states[:, question.shape[1] :]).float().unbind(-1)
        is_span = (is_word[:, :, None] & is_word[:, None]).triu()
        return (first[:, :, None] + last[:, None]).masked_fill(~is_span, -torch.inf)

    def forward(self, batch: QaBatch) -> Tensor:
        """Minus the log-probability of giving any one of a question's answers."""
        scores = self.span_scores(batch)
        right = scores.masked_fill(~batch.answers, -torch.inf)
        return (scores.logsumexp((1, 2)) - right.logsumexp((1, 2))).mean()

    def examples(self, passages: Sequence[QuestionedSentence]) -> list[Example]:
        """Each distinct question is encoded here, once, by the encoder as it is before training."""
        texts = list(dict.fromkeys(pair.question for p in passages for pair in p.pairs))
        last_layers = (words[:, : self.size].clone() for words in self.encoder.features(texts))
        questions = dict(zip(texts, last_layers, strict=True))
        return [
            Example(
                self.encoder.encode(tokens),
                [questions[pair.question] for pair in pairs],
                [pair.answers for pair in pairs],
            )
            for tokens, pairs in passages
        ]

    @torch.no_grad()
    def exact_match(self, examples: Sequence[Example], batch_size: int) -> float:
        """The share of questions whose best span is one of their answers."""
        hits = []
        for start in range(0, len(examples), batch_size):
            batch = collate(examples[start : start + batch_size])
            batch = QaBatch._make(part.to(self.encoder.bert.device) for part in batch)
            best = self.span_scores(batch).flatten(1).argmax(1, keepdim=True)
            hits.append(batch.answers.flatten(1).gather(1, best))
        return torch.cat(hits).float().mean().item()


def _layer(width: int) -> nn.Module:
    heads = max(1, width // _HEAD_SIZE)
    return nn.TransformerEncoderLayer(
        width, heads, 2 * width, dropout=0.0, activation="gelu", batch_first=True, norm_first=True
    )


def collate(examples: Sequence[Example]) -> QaBatch:
    sentences = Batch.of([example.sentence for example in examples])
    questions = [question for example in examples for question in example.questions]
    is_asked = padded([[1] * len(question) for question in questions], 0).bool()
    owners = [row for row, example in enumerate(examples) for _ in example.questions]
    words = sentences.pooling.shape[1]
    answers = torch.zeros(len(owners), words, words, dtype=torch.bool)
    for row, spans in enumerate(spans for example in examples for spans in example.answers):
        for span in spans:
            answers[row, span.start, span.end - 1] = True
    padded_questions = nn.utils.rnn.pad_sequence(questions, batch_first=True)
    return QaBatch(sentences, padded_questions, is_asked, torch.tensor(owners), answers)


def pretrain(
    base: str,
    train: Sequence[QuestionedSentence],
    held_out: Sequence[QuestionedSentence],
    epochs: int,
    checkpoint: Path,
) -> tuple[SentenceEncoder, float | None]:
    """The trained encoder, and the reader's exact match on the held-out pairs, if there are any."""
    torch.manual_seed(0)
    reader = Reader(SentenceEncoder(base, SENTENCE_LAYERS)).to(start_accelerator().device)
    examples = reader.examples([*train, *held_out])
    # Corpora differ in questions a sentence; this gives each about the same number of steps.
    batch_size = max(1, round(_PAIRS_PER_STEP * len(train) / count_pairs(train)))
    fit(
        reader,
        examples[: len(train)],
        collate,
        Schedule(epochs, batch_size, _LEARNING_RATE, checkpoint_seconds=_CHECKPOINT_SECONDS),
        length=lambda example: len(example.sentence.pieces),
        checkpoint=checkpoint,
        name=f"pre-training {checkpoint.parent.name}",
    )
    checks = examples[len(train) :]
    return reader.encoder, reader.exact_match(checks, batch_size) if checks else None
