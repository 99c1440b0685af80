"""The detector: BERT says of each word whether it is a verb, a plain noun or a nominalization."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers.activations import GELUActivation

from qanom_seq2seq.errors import ModelError
from qanom_seq2seq.model import hub
from qanom_seq2seq.model.batching import Batch, Encoded, map_batches
from qanom_seq2seq.model.config import PartConfig
from qanom_seq2seq.model.gelu import Gelu
from qanom_seq2seq.model.lora import add_adapters, swap_layers
from qanom_seq2seq.model.words import Pieces, without_shouting
from qanom_seq2seq.scheme import Span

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


class Detector(nn.Module):
    def __init__(self, config: PartConfig, dropout: float = 0.0) -> None:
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

    def encode(self, words: Sequence[str]) -> Encoded:
        pieces, owners = [*self.pieces.opening], [-1] * len(self.pieces.opening)
        for index, word in enumerate(without_shouting(words)):
            pieces += self.pieces(word)
            owners += [index] * (len(pieces) - len(owners))
        return Encoded([*pieces, self.pieces.closing], [*owners, -1])

    def states(self, batch: Batch) -> Tensor:
        """[rows, words, size]"""
        return batch.words(self.backbone(input_ids=batch.pieces, attention_mask=batch.mask)[0])

    def forward(self, batch: Batch) -> Tensor:
        """Logits, [rows, words, tags]."""
        return self.head(self.states(batch)).float()

    @torch.inference_mode()
    def score(self, sentences: Sequence[Sequence[str]], batch_size: int) -> list[list[WordScores]]:
        """Scores for every word of sentences of any length."""
        parts = [
            (number, self.encode(words[seen.start : seen.end]), kept)
            for number, words in enumerate(sentences)
            for seen, kept in windows(len(words))
        ]
        rows = [encoded for _, encoded, _ in parts]
        results = map_batches(self._score_batch, rows, lambda row: len(row.pieces), batch_size)
        scores: list[list[WordScores]] = [[] for _ in sentences]
        for (number, _, kept), result in zip(parts, results, strict=True):
            scores[number] += map(WordScores._make, result[kept])
        return scores

    def _score_batch(self, rows: list[Encoded]) -> list[list[list[float]]]:
        logits = self(Batch.of(rows).to(self.head.weight.device))
        tags = logits.softmax(-1)
        noun = tags[..., Tag.NOUN] + tags[..., Tag.VERBAL_NOUN]
        verbal = (logits[..., Tag.VERBAL_NOUN] - logits[..., Tag.NOUN]).sigmoid()
        return torch.stack([tags[..., Tag.VERB], noun, verbal], -1).tolist()


def windows(length: int) -> Iterator[tuple[Span, slice]]:
    """Overlapping windows over a sentence, each with the part of it that the window decides."""
    done = 0
    while done < length:
        start = max(0, done - _CONTEXT_WORDS)
        end = min(length, start + WINDOW_WORDS)
        decided = end if end == length else end - _CONTEXT_WORDS
        yield Span(start, end), slice(done - start, decided - start)
        done = decided
