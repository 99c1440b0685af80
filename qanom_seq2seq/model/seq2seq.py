"""The sequence-to-sequence generator: a whole T5, which reads and writes `formats.linear`."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from qanom_seq2seq.errors import ModelError
from qanom_seq2seq.model import hub
from qanom_seq2seq.model.config import GeneratorConfig
from qanom_seq2seq.model.lora import add_adapters
from qanom_seq2seq.model.t5 import T5, DecoderCache

PADDING = -100
_WORD_PIECES = 24


class Vocabulary:
    """The pieces that T5's own tokenizer gives, word by word. A huge word keeps only its first."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.question_mark, self.end = tokenizer.encode("something?").ids[-2:]
        blank = tokenizer.encode("_", add_special_tokens=False).ids

        @lru_cache(maxsize=100_000)
        def pieces(word: str) -> tuple[int, ...]:
            ids = tokenizer.encode(word, add_special_tokens=False).ids
            return tuple(ids[:_WORD_PIECES] or blank)

        self.pieces = pieces

    def sequence(self, words: Iterable[str]) -> list[int]:
        return [*(piece for word in words for piece in self.pieces(word)), self.end]


def load_t5(config: GeneratorConfig) -> Any:
    """The base model as transformers has it, with its output layer."""
    architecture = hub.load_base_config(config)
    if architecture.model_type not in ("t5", "mt5"):
        raise ModelError(f"the generator needs a T5 model, and {config.base} is not one")
    if config.layers:
        architecture.num_decoder_layers = min(config.layers, architecture.num_decoder_layers)
    return hub.load_base(config, architecture, transformers.AutoModelForSeq2SeqLM)


class Seq2Seq(nn.Module):
    def __init__(self, config: GeneratorConfig, dropout: float = 0.0, base: Any = None) -> None:
        """`base` is what `load_t5` gives. Its layers are shared, not copied."""
        super().__init__()
        pretrained = base or load_t5(config)
        self.config = config
        self.vocabulary = Vocabulary(hub.load_tokenizer(config))
        self.backbone = T5(pretrained, dropout)
        self.output = pretrained.lm_head.weight.requires_grad_(not config.rank)
        add_adapters(self.backbone, config.rank)
        self.opening = pretrained.config.pad_token_id
        is_scaled = getattr(pretrained.config, "scale_decoder_outputs", False)
        self.scale = self.backbone.size**-0.5 if is_scaled else 1.0

    def read(self, sources: Tensor) -> DecoderCache:
        """Encode [rows, pieces], which are filled up with `PADDING`."""
        mask = sources != PADDING
        encoded = self.backbone.encode(sources.clamp(min=0), mask)
        rows = torch.arange(len(sources), device=sources.device)
        return self.backbone.start_decoding(encoded, mask, rows)

    def forward(self, sources: Tensor, targets: Tensor) -> Tensor:
        """[rows, pieces, vocabulary]: the logits of each piece, given the true ones before it."""
        before = functional.pad(targets[:, :-1].clamp(min=0), (1, 0), value=self.opening)
        return functional.linear(self._decode(before, self.read(sources)), self.output)

    def next_pieces(self, last: Tensor, cache: DecoderCache, allowed: Tensor) -> Tensor:
        """The log probabilities of [rows, choices], among themselves, after the last pieces."""
        states = self._decode(last[:, None], cache).float()
        with torch.autocast(states.device.type, enabled=False):
            logits = (self.output[allowed.clamp(min=0)].float() @ states.mT).squeeze(-1)
        return logits.masked_fill(allowed == PADDING, -torch.inf).log_softmax(-1)

    def _decode(self, pieces: Tensor, cache: DecoderCache) -> Tensor:
        inputs = self.backbone.dropout(self.backbone.embedding(pieces))
        return self.backbone.decode(inputs, cache) * self.scale
