"""BERT's forward pass over the layers that transformers loads, without work on padding."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from torch import Tensor, nn

from qanom_seq2seq.model.packing import in_groups, rows_of
from qanom_seq2seq.model.siblings import outputs

_SAME_LAYERS = ("bert", "roberta", "xlm-roberta")
_QKV = ("query", "key", "value")


def siblings(bert: Any) -> list[tuple[nn.Module, Sequence[str]]]:
    """The layers that can be joined."""
    layers = bert.encoder.layer if bert.config.model_type in _SAME_LAYERS else ()
    return [(layer.attention.self, _QKV) for layer in layers]


def encode(bert: Any, pieces: Tensor, mask: Tensor) -> Tensor:
    """[rows, pieces] to [rows, pieces, size]. BERT's other relatives take their own pass."""
    if bert.config.model_type not in _SAME_LAYERS:
        return bert(input_ids=pieces, attention_mask=mask)[0]
    return in_groups(partial(_encode, bert), pieces, mask)


def _encode(bert: Any, pieces: Tensor, mask: Tensor) -> Tensor:
    rows = rows_of(mask, bert.config.num_attention_heads)
    states = rows.pack(bert.embeddings(input_ids=pieces))
    for layer in bert.encoder.layer:
        own = layer.attention.self
        queries, keys, values = outputs(own, _QKV, states)
        mixed = rows.attend(
            queries, keys, values, bias=None, dropout_p=own.dropout.p * own.training
        )
        states = layer.attention.output(mixed, states)
        states = layer.output(layer.intermediate(states), states)
    return rows.unpack(states)
