"""BERT's forward pass over the layers that transformers loads, without work on padding."""

from typing import Any

from torch import Tensor

from qanom_seq2seq.model.rows import rows_of

_SAME_LAYERS = ("bert", "roberta", "xlm-roberta")


def encode(bert: Any, pieces: Tensor, mask: Tensor) -> Tensor:
    """[rows, pieces] to [rows, pieces, size]. BERT's other relatives take their own pass."""
    if bert.config.model_type not in _SAME_LAYERS:
        return bert(input_ids=pieces, attention_mask=mask)[0]
    rows = rows_of(mask, bert.config.num_attention_heads)
    states = rows.pack(bert.embeddings(input_ids=pieces))
    for layer in bert.encoder.layer:
        own = layer.attention.self
        inputs = own.query(states), own.key(states), own.value(states)
        mixed = rows.attend(*inputs, None, dropout_p=own.dropout.p * own.training)
        states = layer.attention.output(mixed, states)
        states = layer.output(layer.intermediate(states), states)
    return rows.unpack(states)
