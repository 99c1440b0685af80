"""T5's forward pass over the layers that transformers loads, without its per-call overhead.

The decoder reads vectors, many questions attend to one encoded sentence, and there is no output
layer over the vocabulary.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from qanom_seq2seq.model.gelu import TanhGelu
from qanom_seq2seq.model.packing import PaddedRows, attention, in_groups, rows_of
from qanom_seq2seq.model.siblings import outputs

_QKV, _KV, _GATED = ("q", "k", "v"), ("k", "v"), ("wi_0", "wi_1")


@dataclass
class DecoderCache:
    """What each layer attends to, as keys and values: the sentences, and each question so far."""

    rows: PaddedRows
    sentences: list[tuple[Any, ...]]
    owners: Tensor
    """[questions]: the sentence of each."""
    questions: list[tuple[Tensor, Tensor]]
    """Each [questions, heads, positions, head size]."""

    def select(self, chosen: Tensor) -> "DecoderCache":
        questions = [(keys[chosen], values[chosen]) for keys, values in self.questions]
        return DecoderCache(self.rows, self.sentences, self.owners[chosen], questions)


class T5(nn.Module):
    def __init__(self, pretrained: Any, dropout: float) -> None:
        super().__init__()
        config = pretrained.config
        self.size, self.heads = config.d_model, config.num_heads
        self.epsilon, self.gated = config.layer_norm_epsilon, config.is_gated_act
        self.activation = TanhGelu() if "gelu" in config.dense_act_fn else nn.ReLU()
        self.dropout = nn.Dropout(dropout)
        self.embedding = pretrained.shared
        self.encoder: Any = pretrained.encoder.block
        self.encoder_norm = pretrained.encoder.final_layer_norm
        self.decoder: Any = pretrained.decoder.block
        self.decoder_norm = pretrained.decoder.final_layer_norm

    def siblings(self) -> Iterator[tuple[nn.Module, Sequence[str]]]:
        """The layers that can be joined."""
        for block in (*self.encoder, *self.decoder):
            yield block.layer[0].SelfAttention, _QKV
            if self.gated:
                yield block.layer[-1].DenseReluDense, _GATED
        yield from ((block.layer[1].EncDecAttention, _KV) for block in self.decoder)

    def encode(self, pieces: Tensor, mask: Tensor) -> Tensor:
        """[rows, pieces] to [rows, pieces, size]."""
        return in_groups(self._encode, pieces, mask)

    def _encode(self, pieces: Tensor, mask: Tensor) -> Tensor:
        rows = rows_of(mask, self.heads)
        states = self.dropout(self.embedding(rows.pack(pieces)))
        bias = self._position_bias(self.encoder, pieces.shape[1])
        for block in self.encoder:
            first, feed_forward = block.layer
            own, inputs = first.SelfAttention, self._norm(first.layer_norm, states)
            queries, keys, values = outputs(own, _QKV, inputs)
            mixed = rows.attend(queries, keys, values, bias=bias, scale=1.0)
            states = states + self.dropout(own.o(mixed))
            states = states + self._feed_forward(feed_forward, states)
        return rows.unpack(self._norm(self.encoder_norm, states))

    def start_decoding(self, encoded: Tensor, mask: Tensor, owners: Tensor) -> DecoderCache:
        """A cache for one question for each of `owners`, which index the encoded sentences."""
        rows = rows_of(mask, self.heads)
        packed = rows.pack(encoded)
        layers = (block.layer[1].EncDecAttention for block in self.decoder)
        memory = [tuple(map(rows.memory, outputs(layer, _KV, packed))) for layer in layers]
        return DecoderCache(rows, memory, owners, [])

    def decode(self, states: Tensor, cache: DecoderCache) -> Tensor:
        """Read more positions, [questions, positions, size], and add them to the cache."""
        rows, past, cache.questions = cache.rows, cache.questions, []
        seen = past[0][0].shape[2] if past else 0
        bias = self._position_bias(self.decoder, seen + states.shape[1])
        bias = (bias + torch.full_like(bias[0, 0], -torch.inf).triu(1))[:, :, seen:].contiguous()
        for depth, block in enumerate(self.decoder):
            first, second, feed_forward = block.layer
            own, inputs = first.SelfAttention, self._norm(first.layer_norm, states)
            queries, keys, values = map(rows.by_head, outputs(own, _QKV, inputs))
            if past:
                keys = torch.cat([past[depth][0], keys], 2)
                values = torch.cat([past[depth][1], values], 2)
            cache.questions.append((keys, values))
            mixed = attention(queries, keys, values, bias, scale=1.0)
            states = states + self.dropout(own.o(mixed))
            cross, inputs = second.EncDecAttention, self._norm(second.layer_norm, states)
            mixed = rows.consult(cross.q(inputs), cache.owners, *cache.sentences[depth], scale=1.0)
            states = states + self.dropout(cross.o(mixed))
            states = states + self._feed_forward(feed_forward, states)
        return self._norm(self.decoder_norm, states)

    def _position_bias(self, blocks: Any, length: int) -> Tensor:
        return blocks[0].layer[0].SelfAttention.compute_bias(length, length).contiguous()

    def _norm(self, norm: Any, states: Tensor) -> Tensor:
        return functional.rms_norm(states, [self.size], norm.weight, self.epsilon)

    def _feed_forward(self, layer: Any, states: Tensor) -> Tensor:
        dense, inputs = layer.DenseReluDense, self._norm(layer.layer_norm, states)
        if self.gated:
            gate, values = outputs(dense, _GATED, inputs)
            hidden = self.activation(gate) * values
        else:
            hidden = self.activation(dense.wi(inputs))
        return self.dropout(dense.wo(self.dropout(hidden)))
