"""The generator: T5's encoder points at a predicate's answers, and its decoder asks for each."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from qanom_seq2seq.errors import ModelError
from qanom_seq2seq.model import hub
from qanom_seq2seq.model.batching import Batch, padded
from qanom_seq2seq.model.config import GeneratorConfig
from qanom_seq2seq.model.gelu import Gelu
from qanom_seq2seq.model.lora import add_adapters
from qanom_seq2seq.model.sequence import ROLES, WORD_PIECES, Prompt, PromptFormat
from qanom_seq2seq.model.spans import SpanScorer
from qanom_seq2seq.model.t5 import T5, DecoderCache
from qanom_seq2seq.model.words import Pieces
from qanom_seq2seq.scheme import INFLECTIONS
from qanom_seq2seq.scheme.grammar import WORDS

_ANSWER_SIZE = 384


class PromptBatch(NamedTuple):
    text: Batch
    predicates: Tensor
    """[rows]"""
    verbs: Tensor
    """[rows, pieces], padded with -1."""

    @classmethod
    def of(cls, prompts: Sequence[Prompt], device: torch.device | None = None) -> "PromptBatch":
        text = Batch.of([prompt.encoded for prompt in prompts])
        predicates = torch.tensor([prompt.predicate for prompt in prompts], device=device)
        verbs = padded([prompt.verb for prompt in prompts], -1).to(device)
        return cls(text.to(predicates.device), predicates, verbs)


class Reading(NamedTuple):
    """What the encoder made of a batch."""

    batch: PromptBatch
    pieces: Tensor
    """[rows, pieces, size]"""
    words: Tensor
    """[rows, words, size]"""
    span_logits: Tensor
    """[rows, spans]"""


class Generator(nn.Module):
    word_pieces: Tensor
    is_verb: Tensor

    def __init__(self, config: GeneratorConfig, dropout: float = 0.0) -> None:
        super().__init__()
        architecture = hub.load_base_config(config)
        if architecture.model_type not in ("t5", "mt5"):
            raise ModelError(f"the generator needs a T5 model, and {config.base} is not one")
        if config.layers:
            architecture.num_decoder_layers = min(config.layers, architecture.num_decoder_layers)
        self.config = config
        self.format = PromptFormat(Pieces(hub.load_tokenizer(config), WORD_PIECES))
        self.backbone = T5(hub.load_base(config, architecture), dropout)
        add_adapters(self.backbone, config.rank)

        size = self.backbone.size
        self.word_norm = nn.Sequential(nn.LayerNorm(size), nn.Dropout(dropout))
        self.span_scorer = SpanScorer(size)
        self.answer = nn.Sequential(nn.Linear(4 * size, _ANSWER_SIZE), Gelu(), nn.Dropout(dropout))
        self.role_output = nn.Linear(_ANSWER_SIZE, len(ROLES))
        self.answer_input = nn.Linear(_ANSWER_SIZE, size)
        self.role_input = nn.Embedding(len(ROLES), size)
        self.word_input = nn.Embedding(len(WORDS), size)
        self.word_output = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, len(WORDS)))
        nn.init.zeros_(self.role_input.weight)
        nn.init.zeros_(self.word_input.weight)

        pieces = padded([self.format.pieces(word) for word in WORDS], -1)
        self.register_buffer("word_pieces", pieces, persistent=False)
        is_verb = torch.tensor([word in INFLECTIONS for word in WORDS])
        self.register_buffer("is_verb", is_verb, persistent=False)

    def read(self, batch: PromptBatch) -> Reading:
        pieces = self.backbone.encode(batch.text.pieces, batch.text.mask)
        words = self.word_norm(batch.text.words(pieces))
        return Reading(batch, pieces, words, self.span_scorer(words, batch.predicates))

    def answer_vectors(self, reading: Reading, answers: Tensor) -> Tensor:
        """[answers, 3], each a row, a start and an end, to [answers, size]."""
        rows, start, end = answers.unbind(1)
        words, totals = reading.words, reading.words.cumsum(1)
        first, last = words[rows, start], words[rows, end - 1]
        mean = (totals[rows, end - 1] - totals[rows, start] + first) / (end - start)[:, None]
        predicate = words[rows, reading.batch.predicates[rows]]
        return self.answer(torch.cat([first, last, mean, predicate], -1))

    def question_logits(
        self, reading: Reading, rows: Tensor, answers: Tensor, roles: Tensor, words: Tensor
    ) -> Tensor:
        """For training: [questions, words, len(WORDS)], each word given the true ones before it."""
        cache, opening, verbs = self.start_questions(reading, rows, answers, roles)
        inputs = torch.cat([opening, self.word_inputs(words[:, :-1], verbs)], 1)
        return self.next_words(inputs, cache)

    def start_questions(
        self, reading: Reading, rows: Tensor, answers: Tensor, roles: Tensor
    ) -> tuple[DecoderCache, Tensor, Tensor]:
        """The decoder's cache, its first input, and each question's verb as an input."""
        cache = self.backbone.start_decoding(reading.pieces, reading.batch.text.mask, rows)
        verbs = self._embed(reading.batch.verbs[rows])
        opening = (self.answer_input(answers) + self.role_input(roles)) * _rms(verbs)
        return cache, opening[:, None], verbs

    def word_inputs(self, words: Tensor, verbs: Tensor) -> Tensor:
        """T5's own embedding of each word, or of the verb, plus a learned correction."""
        spelled = self._embed(self.word_pieces[words])
        spelled = torch.where(self.is_verb[words, None], verbs[:, None], spelled)
        return spelled + self.word_input(words) * _rms(spelled)

    def _embed(self, pieces: Tensor) -> Tensor:
        """The mean embedding over the last axis, which is padded with -1."""
        real = (pieces >= 0)[..., None]
        return (self.backbone.embedding(pieces.clamp(min=0)).float() * real).sum(-2) / real.sum(-2)

    def next_words(self, inputs: Tensor, cache: DecoderCache) -> Tensor:
        states = self.backbone.decode(inputs.to(self.backbone.decoder_norm.weight.dtype), cache)
        return self.word_output(states.float()).float()


def _rms(embeddings: Tensor) -> Tensor:
    """T5's embeddings are large, and what is added to them has to match."""
    return embeddings.square().mean(-1, keepdim=True).sqrt()
