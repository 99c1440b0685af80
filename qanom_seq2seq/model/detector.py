"""The detector: BERT says of each word whether it is a verb, a plain noun or a nominalization."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers.activations import GELUActivation

from qanom_seq2seq.errors import ModelError
from qanom_seq2seq.model import bert, hub
from qanom_seq2seq.model.batching import Batch, Encoded, map_batches
from qanom_seq2seq.model.config import DetectorConfig
from qanom_seq2seq.model.gelu import Gelu
from qanom_seq2seq.model.lora import add_adapters, swap_layers
from qanom_seq2seq.model.traits import Readings, TraitHeads, Traits, likeliest_traits
from qanom_seq2seq.model.words import Pieces
from qanom_seq2seq.scheme import Span
from qanom_seq2seq.text.plain_words import without_shouting

# A window of words always fits BERT's 512 positions.
WINDOW_WORDS = 100
WORD_PIECES = 5
_CONTEXT_WORDS = 15


class Tag(IntEnum):
    OTHER = 0
    VERB = 1
    NOUN = 2
    VERBAL_NOUN = 3


class WordScores(NamedTuple):
    verb: float
    noun: float
    verbal: float
    """The probability that the word is a nominalization, given that it is a noun."""
    traits: Traits = Traits()


class DetectorBatch(NamedTuple):
    text: Batch
    readings: Readings


class Detector(nn.Module):
    def __init__(self, config: DetectorConfig, dropout: float = 0.0) -> None:
        super().__init__()
        architecture = hub.load_base_config(config)
        if not hasattr(architecture, "attention_probs_dropout_prob"):
            raise ModelError(f"the detector needs a BERT model, and {config.base} is not one")
        architecture.hidden_dropout_prob = architecture.attention_probs_dropout_prob = dropout
        if config.layers:
            architecture.num_hidden_layers = min(config.layers, architecture.num_hidden_layers)
        self.config = config
        self.pieces = Pieces(hub.load_tokenizer(config), WORD_PIECES)
        self.backbone = hub.load_base(config, architecture)
        self.backbone.pooler = None
        swap_layers(self.backbone, GELUActivation, lambda _: Gelu())
        add_adapters(self.backbone, config.rank)
        self.head = nn.Linear(architecture.hidden_size, len(Tag))
        self.traits = TraitHeads(architecture.hidden_size) if config.has_traits else None

    def encode(self, words: Sequence[str]) -> Encoded:
        pieces, owners = [*self.pieces.opening], [-1] * len(self.pieces.opening)
        for index, word in enumerate(without_shouting(words)):
            pieces += self.pieces(word)
            owners += [index] * (len(pieces) - len(owners))
        return Encoded([*pieces, self.pieces.closing], [*owners, -1])

    def batch(self, texts: Sequence[Sequence[str]]) -> DetectorBatch:
        text = Batch.of([self.encode(words) for words in texts])
        return DetectorBatch(text, Readings.of(texts, self.pieces))

    def states(self, batch: DetectorBatch) -> Tensor:
        """[rows, words, size]"""
        text = batch.text
        return text.words(bert.encode(self.backbone, text.pieces, text.mask))

    def logits(self, states: Tensor, batch: DetectorBatch) -> dict[str, Tensor]:
        """For "tag" and for each field of `Traits`, [rows, words, classes]."""
        logits = {"tag": self.head(states).float()}
        if self.traits is not None:
            logits |= self.traits(states, batch.readings, self.backbone.get_input_embeddings())
        return logits

    def forward(self, batch: DetectorBatch) -> dict[str, Tensor]:
        return self.logits(self.states(batch), batch)

    @torch.inference_mode()
    def score(self, sentences: Sequence[Sequence[str]], batch_size: int) -> list[list[WordScores]]:
        """Scores for every word of sentences of any length."""
        parts = [
            (number, words[seen.start : seen.end], kept)
            for number, words in enumerate(sentences)
            for seen, kept in windows(len(words))
        ]
        texts = [words for _, words, _ in parts]
        results = map_batches(self._score_batch, texts, self.length, batch_size)
        scores: list[list[WordScores]] = [[] for _ in sentences]
        for (number, _, kept), result in zip(parts, results, strict=True):
            scores[number] += result[kept]
        return scores

    def length(self, words: Sequence[str]) -> int:
        return len(self.encode(words).pieces)

    def _score_batch(self, texts: list[Sequence[str]]) -> list[list[WordScores]]:
        device, (text, readings) = self.head.weight.device, self.batch(texts)
        logits = self(DetectorBatch(text.to(device), readings.to(device)))
        tags = logits.pop("tag")
        verbal = (tags[..., Tag.VERBAL_NOUN] - tags[..., Tag.NOUN]).sigmoid()
        tags = tags.softmax(-1)
        noun = tags[..., Tag.NOUN] + tags[..., Tag.VERBAL_NOUN]
        rows = torch.stack([tags[..., Tag.VERB], noun, verbal], -1).tolist()
        if not logits:
            return [[WordScores(*word) for word in row] for row in rows]
        return [
            [WordScores._make((*word, traits)) for word, traits in zip(row, own, strict=True)]
            for row, own in zip(rows, likeliest_traits(logits), strict=True)
        ]


def windows(length: int) -> Iterator[tuple[Span, slice]]:
    """Overlapping windows over a sentence, each with the part of it that the window decides."""
    done = 0
    while done < length:
        start = max(0, done - _CONTEXT_WORDS)
        end = min(length, start + WINDOW_WORDS)
        decided = end if end == length else end - _CONTEXT_WORDS
        yield Span(start, end), slice(done - start, decided - start)
        done = decided
