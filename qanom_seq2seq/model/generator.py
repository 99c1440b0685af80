"""The generator: T5's encoder points at a predicate's answers, and its decoder asks for each."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from qanom_seq2seq.errors import ModelError
from qanom_seq2seq.model import hub
from qanom_seq2seq.model.batching import Batch, map_batches, padded
from qanom_seq2seq.model.config import PartConfig
from qanom_seq2seq.model.gelu import Gelu
from qanom_seq2seq.model.lora import add_adapters
from qanom_seq2seq.model.sequence import ROLES, WORD_PIECES, Source, SourceFormat, allowed_words
from qanom_seq2seq.model.spans import SpanScorer, choose_spans, span_count
from qanom_seq2seq.model.t5 import T5, DecoderCache
from qanom_seq2seq.model.words import Pieces
from qanom_seq2seq.scheme import INFLECTIONS, Answer, Question, Span, grammar
from qanom_seq2seq.scheme.grammar import WORDS

Argument = tuple[Question, Answer]

_LEAST_MASS = 0.02
_ANSWER_SIZE = 384


class Query(NamedTuple):
    source: Source
    score: Callable[[float], float]
    """From an answer's probability mass to its score."""
    threshold: float
    """The least score of an answer that is worth a question."""


class SourceBatch(NamedTuple):
    text: Batch
    predicates: Tensor
    """[rows]"""
    verbs: Tensor
    """[rows, pieces], padded with -1."""

    @classmethod
    def of(cls, sources: Sequence[Source], device: torch.device | None = None) -> "SourceBatch":
        text = Batch.of([source.encoded for source in sources])
        predicates = torch.tensor([source.predicate for source in sources], device=device)
        verbs = padded([source.verb for source in sources], -1).to(device)
        return cls(text.to(predicates.device), predicates, verbs)


class Reading(NamedTuple):
    """What the encoder made of a batch."""

    batch: SourceBatch
    pieces: Tensor
    """[rows, pieces, size]"""
    words: Tensor
    """[rows, words, size]"""
    span_logits: Tensor
    """[rows, spans]"""


class Generator(nn.Module):
    word_pieces: Tensor
    is_verb: Tensor

    def __init__(self, config: PartConfig, dropout: float = 0.0) -> None:
        super().__init__()
        architecture = hub.load_base_config(config)
        if architecture.model_type not in ("t5", "mt5"):
            raise ModelError(f"the generator needs a T5 model, and {config.base} is not one")
        if config.layers:
            architecture.num_decoder_layers = min(config.layers, architecture.num_decoder_layers)
        self.config = config
        self.format = SourceFormat(Pieces(hub.load_tokenizer(config), WORD_PIECES))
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

    def read(self, batch: SourceBatch) -> Reading:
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
        cache, opening, verbs = self._start_questions(reading, rows, answers, roles)
        inputs = torch.cat([opening, self._word_inputs(words[:, :-1], verbs)], 1)
        return self._next_words(inputs, cache)

    @torch.inference_mode()
    def generate(self, queries: Sequence[Query], batch_size: int) -> list[list[Argument]]:
        """Each predicate's answers, left to right."""
        return map_batches(
            self._generate_batch, queries, lambda q: len(q.source.encoded.pieces), batch_size
        )

    def _generate_batch(self, queries: list[Query]) -> list[list[Argument]]:
        sources = [query.source for query in queries]
        device = self.is_verb.device
        reading = self.read(SourceBatch.of(sources, device))
        probabilities = reading.span_logits.sigmoid().cpu().numpy()
        found = []
        for row, (source, score_of, threshold) in enumerate(queries):
            own = probabilities[row, : span_count(source.window.end - source.window.start)]
            scored = [(span, score_of(mass)) for span, mass in choose_spans(own, _LEAST_MASS)]
            found += [(row, span, score) for span, score in scored if score >= threshold]

        arguments: list[list[Argument]] = [[] for _ in sources]
        if found:
            answers = torch.tensor([(row, *span) for row, span, _ in found], device=device)
            for (row, span, score), question in zip(
                found, self._ask(reading, answers), strict=True
            ):
                shift = sources[row].window.start
                answer = Answer(Span(span.start + shift, span.end + shift), score)
                arguments[row].append((question, answer))
        return arguments

    def _ask(self, reading: Reading, answers: Tensor) -> list[Question]:
        """Pick each answer's likeliest role, then write a question of that role, word by word."""
        vectors = self.answer_vectors(reading, answers)
        role_ids = self.role_output(vectors).argmax(-1)
        cache, inputs, verbs = self._start_questions(reading, answers[:, 0], vectors, role_ids)
        roles = [ROLES[role] for role in role_ids.tolist()]
        states = [grammar.START] * len(roles)
        active = list(range(len(roles)))
        while True:
            allowed = torch.stack([allowed_words(states[i], roles[i]) for i in active])
            logits = self._next_words(inputs, cache)[:, 0]
            words = logits.masked_fill(~allowed.to(logits.device), -torch.inf).argmax(-1)
            for i, word in zip(active, words.tolist(), strict=True):
                states[i] = grammar.arcs(states[i])[WORDS[word]]
            going = [row for row, i in enumerate(active) if states[i].phase != "done"]
            if not going:
                return [state.question for state in states]
            if len(going) < len(active):
                rows = torch.tensor(going, device=logits.device)
                cache, words, verbs = cache.select(rows), words[rows], verbs[rows]
                active = [active[row] for row in going]
            inputs = self._word_inputs(words[:, None], verbs)

    def _start_questions(
        self, reading: Reading, rows: Tensor, answers: Tensor, roles: Tensor
    ) -> tuple[DecoderCache, Tensor, Tensor]:
        """The decoder's cache, its first input, and each question's verb as an input."""
        cache = self.backbone.start_decoding(reading.pieces, reading.batch.text.mask, rows)
        verbs = self._embed(reading.batch.verbs[rows])
        opening = (self.answer_input(answers) + self.role_input(roles)) * _rms(verbs)
        return cache, opening[:, None], verbs

    def _word_inputs(self, words: Tensor, verbs: Tensor) -> Tensor:
        """T5's own embedding of each word, or of the verb, plus a learned correction."""
        spelled = self._embed(self.word_pieces[words])
        spelled = torch.where(self.is_verb[words, None], verbs[:, None], spelled)
        return spelled + self.word_input(words) * _rms(spelled)

    def _embed(self, pieces: Tensor) -> Tensor:
        """The mean embedding over the last axis, which is padded with -1."""
        real = (pieces >= 0)[..., None]
        return (self.backbone.embedding(pieces.clamp(min=0)).float() * real).sum(-2) / real.sum(-2)

    def _next_words(self, inputs: Tensor, cache: DecoderCache) -> Tensor:
        states = self.backbone.decode(inputs.to(self.backbone.embedding.weight.dtype), cache)
        return self.word_output(states.float()).float()


def _rms(embeddings: Tensor) -> Tensor:
    """T5's embeddings are large, and what is added to them has to match."""
    return embeddings.square().mean(-1, keepdim=True).sqrt()
