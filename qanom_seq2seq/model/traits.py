"""What the detector says of a predicate besides that it is one: polarity, particle and so on."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from qanom_seq2seq.model.batching import padded
from qanom_seq2seq.model.gelu import Gelu
from qanom_seq2seq.model.words import Pieces
from qanom_seq2seq.scheme import MODALITIES, Modality
from qanom_seq2seq.text.lexicon import verbs_for_noun

FARTHEST_PARTICLE = 12
MOST_READINGS = 4
RULED_OUT = -1e4
"""The logit of a class that a word cannot have."""

_CLASSES = {"is_negated": 2, "modality": len(MODALITIES), "is_event": 2, "is_past": 2}
_HIDDEN = 256
_POINTER_SIZE = 64
_FIRST_READING_LEAD = 1.0


class Traits(NamedTuple):
    """Of one word, were it a predicate. None is not known."""

    is_negated: bool | None = None
    modality: Modality | None = None
    is_event: bool | None = None
    is_past: bool | None = None
    """Whether a verb is a past tense or participle, which tells the two verbs "found" apart."""
    particle: int | None = None
    """How many words on a verb's particle lies, or 0 if it has none."""
    reading: int | None = None
    """Which of `verbs_for_noun` fits a noun."""


class Readings(NamedTuple):
    """The nouns of a batch that can stand for several verbs."""

    places: Tensor
    """[nouns, 2]: a row and a word."""
    verbs: Tensor
    """[nouns, MOST_READINGS, pieces], padded with -1."""

    @classmethod
    def of(cls, texts: Sequence[Sequence[str]], pieces: Pieces) -> "Readings":
        nouns = {
            (row, index): verbs
            for row, words in enumerate(texts)
            for index, word in enumerate(words)
            if len(verbs := verbs_for_noun(word)) > 1
        }
        spelled = [
            pieces(verbs[number]) if number < len(verbs) else []
            for verbs in nouns.values()
            for number in range(MOST_READINGS)
        ]
        places = torch.tensor(list(nouns), dtype=torch.long).view(-1, 2)
        width = max(map(len, spelled), default=0)
        return cls(places, padded(spelled, -1).view(len(nouns), MOST_READINGS, width))

    def to(self, device: torch.device, non_blocking: bool = False) -> "Readings":
        return Readings(*(tensor.to(device, non_blocking=non_blocking) for tensor in self))


class TraitHeads(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(size, _HIDDEN), Gelu())
        self.classes = nn.Linear(_HIDDEN, sum(_CLASSES.values()) + 1)
        self.pointer = nn.Linear(size, 2 * _POINTER_SIZE)
        self.distance = nn.Parameter(torch.zeros(FARTHEST_PARTICLE))
        self.verb = nn.Linear(size, _HIDDEN)

    def forward(
        self, states: Tensor, readings: Readings, embed: Callable[[Tensor], Tensor]
    ) -> dict[str, Tensor]:
        """Logits, [rows, words, classes], for each field of `Traits`."""
        hidden = self.hidden(states)
        *logits, no_particle = self.classes(hidden).float().split([*_CLASSES.values(), 1], -1)
        return dict(zip(_CLASSES, logits, strict=True)) | {
            "particle": torch.cat([no_particle, self._particles(states)], -1),
            "reading": self._readings(hidden, readings, embed),
        }

    def _particles(self, states: Tensor) -> Tensor:
        """A verb points at one of the words after it."""
        queries, keys = self.pointer(states).float().chunk(2, -1)

        def following(values: Tensor) -> Tensor:
            longer = nn.functional.pad(values[:, 1:], (0, 0, 0, FARTHEST_PARTICLE))
            return longer.unfold(1, FARTHEST_PARTICLE, 1)

        logits = (queries[..., None] * following(keys)).sum(-2) / _POINTER_SIZE**0.5
        is_word = following(states.any(-1, keepdim=True).float())[:, :, 0] > 0
        return (logits + self.distance).masked_fill(~is_word, RULED_OUT)

    def _readings(
        self, hidden: Tensor, readings: Readings, embed: Callable[[Tensor], Tensor]
    ) -> Tensor:
        """A noun is compared with the base model's own embedding of each of its verbs."""
        is_piece = readings.verbs >= 0
        verbs = (embed(readings.verbs.clamp(min=0)).float() * is_piece[..., None]).sum(-2)
        verbs = self.verb(nn.functional.rms_norm(verbs, verbs.shape[-1:], eps=1e-6))
        rows, words = readings.places.unbind(1)
        fits = (hidden[rows, words, None] * verbs).float().sum(-1) / _HIDDEN**0.5
        logits = fits.new_full((*hidden.shape[:2], MOST_READINGS), RULED_OUT)
        logits[rows, words] = fits.masked_fill(~is_piece.any(-1), RULED_OUT)
        logits[..., 0] += _FIRST_READING_LEAD
        return logits


def likeliest_traits(logits: Mapping[str, Tensor]) -> list[list[Traits]]:
    """For each word of each row."""
    chosen = torch.stack([logits[name].argmax(-1) for name in Traits._fields], -1).tolist()
    return [
        [
            Traits(bool(negated), MODALITIES[modality], bool(event), bool(past), particle, reading)
            for negated, modality, event, past, particle, reading in row
        ]
        for row in chosen
    ]


def classes(traits: Traits, unknown: int) -> list[int]:
    """The inverse of `likeliest_traits`, for one word."""
    values = traits._replace(modality=None)._asdict()
    values["modality"] = traits.modality and MODALITIES.index(traits.modality)
    return [unknown if value is None else int(value) for value in values.values()]
