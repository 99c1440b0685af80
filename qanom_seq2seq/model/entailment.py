"""The NLI model that says whether some evidence entails a statement."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
import transformers
from torch import Tensor
from torch.nn import functional

from qanom_seq2seq.model import hub
from qanom_seq2seq.model.arithmetic import Device, Dtype, choose_device, choose_dtype, for_inference
from qanom_seq2seq.model.config import PartConfig
from qanom_seq2seq.model.gelu import Gelu

NLI = PartConfig(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    layers=None,
    rank=0,
)
MAX_PIECES = 384
_PIECES_AT_ONCE = 1024
_CONTROL = re.compile(r"\[(?=(?:CLS|SEP|PAD|UNK|MASK)\])")


class Entailment:
    """DeBERTa's forward pass, without padding, and with its position tables computed once."""

    def __init__(self, device: Device = None, dtype: Dtype = None, **hub_options: Any) -> None:
        self.device = choose_device(device)
        self._arguments = (str(self.device), dtype)
        base = replace(NLI, base=str(hub.fetch_base(NLI, **hub_options)))
        self.tokenizer = hub.load_tokenizer(base)
        self.tokenizer.enable_truncation(MAX_PIECES)
        kind = transformers.AutoModelForSequenceClassification
        self.network = hub.load_base(base, hub.load_base_config(base), kind).requires_grad_(False)
        encoder = self.network.eval().deberta.encoder
        tables = [_position_tables(encoder, layer) for layer in encoder.layer]
        for layer in encoder.layer:
            layer.intermediate.intermediate_act_fn = Gelu()
        for_inference(self.network.deberta, self.device, choose_dtype(dtype, self.device))
        self.network.to(self.device)
        self._tables = [table.to(self.device, self.network.deberta.dtype) for table in tables]

    def __reduce__(self) -> tuple[Any, ...]:
        """Packed weights cannot be pickled, so it is loaded again."""
        return Entailment, self._arguments

    def pieces(self, premise: str, hypothesis: str) -> list[int]:
        """A text's own "[SEP]" is only text."""
        premise, hypothesis = _CONTROL.sub("[ ", premise), _CONTROL.sub("[ ", hypothesis)
        return self.tokenizer.encode(premise, hypothesis).ids

    @torch.inference_mode()
    def logits(self, pairs: Sequence[tuple[str, str]]) -> list[list[float]]:
        """Of entailment, neither and contradiction, for each premise and hypothesis."""
        results: list[list[float]] = []
        batch: list[list[int]] = []
        for number, pair in enumerate(pairs, 1):
            batch.append(self.pieces(*pair))
            if number == len(pairs) or sum(map(len, batch)) >= _PIECES_AT_ONCE:
                results += self._classify(batch).tolist()
                batch = []
        return results

    def _classify(self, rows: list[list[int]]) -> Tensor:
        deberta, lengths = self.network.deberta, [len(row) for row in rows]
        pieces = torch.tensor([piece for row in rows for piece in row], device=self.device)
        states = deberta.embeddings.LayerNorm(deberta.embeddings.word_embeddings(pieces))
        for layer, tables in zip(deberta.encoder.layer, self._tables, strict=True):
            own = layer.attention.self
            parts = (
                f(states).split(lengths) for f in (own.query_proj, own.key_proj, own.value_proj)
            )
            mixed = torch.cat([_attend(q, k, v, tables) for q, k, v in zip(*parts, strict=True)])
            if layer is deberta.encoder.layer[-1]:  # Only each row's first piece is read.
                firsts = torch.tensor([0, *lengths[:-1]], device=self.device).cumsum(0)
                mixed, states = mixed[firsts], states[firsts]
            states = layer.attention.output(mixed, states)
            states = layer.output(layer.intermediate(states), states)
        pooled = (self.network.pooler(state[None, None]) for state in states.float())
        return torch.cat([self.network.classifier(state) for state in pooled])


def _position_tables(encoder: Any, layer: Any) -> Tensor:
    """[2, heads, head size, distances]: keys and queries for each distance, scaled."""
    own = layer.attention.self
    buckets = encoder.get_rel_pos(torch.empty(MAX_PIECES, 1))[0]
    rising = torch.cat([buckets[0].flip(0), buckets[1:, 0]]) + own.pos_ebd_size
    embeddings = encoder.get_rel_embedding()[rising]
    tables = torch.stack([own.key_proj(embeddings.flip(0)), own.query_proj(embeddings)])
    tables = tables.view(2, len(rising), own.num_attention_heads, -1).permute(0, 2, 3, 1)
    return (tables * _scale(own.attention_head_size)).contiguous()


def _scale(head_size: int) -> float:
    return (3 * head_size) ** -0.5


def _attend(queries: Tensor, keys: Tensor, values: Tensor, tables: Tensor) -> Tensor:
    """One row's [pieces, size]. A score adds what each of two pieces makes of their distance."""
    length, (_, heads, size, _) = len(queries), tables.shape
    queries, keys, values = (
        x.view(length, heads, size).transpose(0, 1) for x in (queries, keys, values)
    )
    near = tables[..., MAX_PIECES - length : MAX_PIECES + length - 1]
    bias = _by_piece(queries @ near[0]) + _by_piece(keys @ near[1]).transpose(1, 2)
    mixed = functional.scaled_dot_product_attention(
        queries[None], keys[None], values[None], bias[None], scale=_scale(size)
    )
    return mixed[0].transpose(0, 1).flatten(1)


def _by_piece(scores: Tensor) -> Tensor:
    """[heads, pieces, distances] to [heads, pieces, pieces], by shifting each row one further."""
    heads, length, width = scores.shape
    return scores.as_strided((heads, length, length), (length * width, width - 1, 1), length - 1)
