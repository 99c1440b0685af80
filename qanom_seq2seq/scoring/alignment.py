"""Find each gold sentence in a system's output, whatever its ids, order and tokenisation."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, takewhile
from typing import NamedTuple

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.fields import checked_sentence
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.scoring.stream import Stream, characters

Predicates = dict[int, Predicate]
"""A sentence's candidates, by their index."""

_PREFIX = 8


class Alignment(NamedTuple):
    found: dict[int, Predicates]
    """For the number of each gold sentence that the system has, its candidates on gold's tokens."""
    unused: list[Sentence]
    """The system's sentences that gold lacks."""


def align(system: Sequence[Sentence], gold: Sequence[Sentence]) -> Alignment:
    """Pair sentences by id and text, then by text, then across other sentence boundaries.

    Text always has to agree, so an id alone never pairs two sentences.
    """
    for side, sentences in (("system", system), ("gold", gold)):
        for sentence in sentences:
            _check_single(sentence, side)
    pairing = _Pairing(gold)
    rest = pairing.whole(pairing.whole(system, by_id=True), by_id=False)
    rest = pairing.in_stream(pairing.repeats(rest))
    _check_unused(rest, gold, pairing.found)
    return Alignment(pairing.found, rest)


class _Pairing:
    """Each method pairs what it can, and returns the system's sentences that are left."""

    def __init__(self, gold: Sequence[Sentence]) -> None:
        self.gold = gold
        self.texts = [characters(sentence) for sentence in gold]
        self.found: dict[int, Predicates] = {}

    def whole(self, system: Iterable[Sentence], by_id: bool) -> list[Sentence]:
        waiting: dict[tuple[str, str], deque[int]] = defaultdict(deque)
        for number, sentence in enumerate(self.gold):
            if number not in self.found:
                waiting[sentence.id if by_id else "", self.texts[number]].append(number)
        rest = []
        for sentence in system:
            if numbers := waiting.get((sentence.id if by_id else "", characters(sentence))):
                number = numbers.popleft()
                self.found[number] = on_tokens_of(self.gold[number], sentence)
            else:
                rest.append(sentence)
        return rest

    def repeats(self, system: Iterable[Sentence]) -> list[Sentence]:
        """Gather the predicates of a sentence that comes several times, such as once for each."""
        by_text = {self.texts[number]: number for number in self.found}
        by_id = {(self.gold[number].id, self.texts[number]): number for number in self.found}
        rest = []
        for sentence in system:
            text = characters(sentence)
            if text not in by_text:
                rest.append(sentence)
                continue
            number = by_id.get((sentence.id, text), by_text[text])
            gold = self.gold[number]
            for index, predicate in on_tokens_of(gold, sentence).items():
                earlier = self.found[number].setdefault(index, predicate)
                if earlier != predicate and sentence.id == gold.id:
                    raise _repeated("system", sentence, gold.tokens[index])
        return rest

    def in_stream(self, system: list[Sentence]) -> list[Sentence]:
        """Find the gold sentences that the system split, or ran together with their neighbours."""
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for number, text in enumerate(self.texts):
            if text and number not in self.found:
                waiting[text].append(number)
        if not (system and waiting):
            return system
        stream = Stream(system)
        used = bytearray(len(stream.text))
        for start, text in _occurrences(stream, waiting):
            number = waiting[text].popleft()
            self.found[number] = _by_index(stream.predicates(start, self.gold[number]))
            used[start : start + len(text)] = b"\1" * len(text)
        starts = list(accumulate((len(characters(sentence)) for sentence in system), initial=0))
        return [s for n, s in enumerate(system) if not any(used[starts[n] : starts[n + 1]])]


def _occurrences(stream: Stream, waiting: Mapping[str, deque[int]]) -> Iterator[tuple[int, str]]:
    """Left to right, the longest awaited text that starts and ends where tokens do."""
    lengths = defaultdict(set)
    for text in waiting:
        lengths[text[:_PREFIX]].add(len(text))
    widths = {len(prefix) for prefix in lengths}
    ends, done = {token.end for token in stream.offsets}, 0
    for start, _ in stream.offsets:
        if start < done:
            continue
        prefixes = (stream.text[start : start + width] for width in widths)
        stops = (start + length for prefix in prefixes for length in lengths.get(prefix, ()))
        fitting = [end for end in stops if end in ends and waiting.get(stream.text[start:end])]
        if fitting:
            done = max(fitting)
            yield start, stream.text[start:done]


def on_tokens_of(gold: Sentence, system: Sentence) -> Predicates:
    if system.tokens == gold.tokens:
        return _by_index(system.predicates)
    return _by_index(Stream([system]).predicates(0, gold))


def _by_index(predicates: Iterable[Predicate]) -> Predicates:
    """Predicates within one gold token, such as "cost-cutting", become one."""
    merged: Predicates = {}
    for predicate in predicates:
        earlier = merged.get(predicate.index)
        if earlier is None or not earlier.is_verbal:
            merged[predicate.index] = predicate
        elif predicate.is_verbal:
            merged[predicate.index] = replace(earlier, qas=earlier.qas + predicate.qas)
    return merged


def _check_single(sentence: Sentence, side: str) -> None:
    seen = set()
    for predicate in checked_sentence(sentence, loose_ranges=True).predicates:
        if predicate.index in seen:
            raise _repeated(side, sentence, sentence.tokens[predicate.index])
        seen.add(predicate.index)


def _repeated(side: str, sentence: Sentence, word: str) -> InputError:
    return InputError(
        f"the {side} data annotates {word!r} twice in sentence {sentence.id!r}; "
        "keep one annotation of each word (`qanom consolidate` merges several annotators' work)"
    )


def _check_unused(
    unused: Sequence[Sentence], gold: Sequence[Sentence], found: Mapping[int, Predicates]
) -> None:
    absent = {sentence.id: sentence for number, sentence in enumerate(gold) if number not in found}
    for sentence in unused:
        if sentence.id and sentence.id in absent:
            ours, theirs = _difference(sentence, absent[sentence.id])
            raise InputError(
                f"sentence {sentence.id!r} differs between the two sides: "
                f"the system has {ours!r} where the gold data has {theirs!r}"
            )
    if unused and not found:
        raise InputError(
            "no sentence of the system's is in the gold data; "
            f"the first begins {' '.join(unused[0].tokens[:8])!r}"
        )


def _difference(ours: Sentence, theirs: Sentence) -> list[str]:
    """A few words of each sentence, from the first token at which they differ."""
    same = sum(takewhile(bool, map(str.__eq__, ours.tokens, theirs.tokens)))
    return [" ".join(sentence.tokens[same : same + 6]) for sentence in (ours, theirs)]
