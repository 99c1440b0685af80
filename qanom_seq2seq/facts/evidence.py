"""Find the few sentences of a source that bear on a statement, by the words that they share."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

from qanom_seq2seq.facts.function_words import FUNCTION_WORDS
from qanom_seq2seq.scheme import Sentence, Span
from qanom_seq2seq.text.inflection import verb_lemma
from qanom_seq2seq.text.segment import segment
from qanom_seq2seq.text.tables import plain

MOST_TOKENS = 110
"""Of all the evidence for one statement."""
_LEAST_PASSAGES, _MOST_PASSAGES = 2, 4
_LONGEST_PASSAGE = 60
_CANDIDATES = 30
_OF_SENTENCE = 0.3
"""The weight of a word that is only near the statement, in its sentence."""
_ONCE_FOUND = 0.3
"""What is left of a word's weight when a chosen passage has it."""
_STEM = 5
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_DIGITS = {word: str(n) for words in (_NUMERALS, _ORDINALS) for n, word in enumerate(words)}
_REFERS_BACK = frozenset({"he", "she", "it", "they", "his", "her", "its", "their", "this", "these"})


class Passage(NamedTuple):
    """A sentence, or part of a very long one."""

    span: Span
    size: int
    terms: frozenset[str]
    refers_back: bool


def terms_of(text: str) -> list[str]:
    """Its content words and numbers, cut so that "approved" and "approval" are one."""
    return [term for word in _WORD.findall(text) if (term := _term(word))]


@lru_cache(maxsize=1 << 16)
def _term(written: str) -> str:
    word = plain(written)
    if word[:1].isdigit() or word in _DIGITS:
        return _DIGITS.get(word) or word.replace(",", "")
    if (
        (word in FUNCTION_WORDS and written != "May")
        or len(word) < 2
        or word in ("th", "nd", "rd", "st")
    ):
        return ""
    return verb_lemma(word[:30])[:_STEM].removesuffix("e")


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.passages = list(_passages(text))
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, passage in enumerate(self.passages):
            for term in passage.terms:
                self._holders[term].append(number)

    def __contains__(self, term: object) -> bool:
        return term in self._holders

    def evidence(self, terms: Sequence[str], around: Sequence[str] = ()) -> list[Passage]:
        """For a statement's terms, and those of its sentence. They are in the source's order.

        Each next passage is the best for what the others leave unsaid.
        """
        wanted = dict.fromkeys(around, _OF_SENTENCE) | dict.fromkeys(terms, 1.0)
        weights = {term: w * self._rarity(term) for term, w in wanted.items() if term in self}
        candidates, missing = self._candidates(weights), set(terms)
        chosen: list[int] = []
        while len(chosen) < _MOST_PASSAGES:
            room = MOST_TOKENS - sum(self.passages[number].size for number in chosen)
            useful = [
                number
                for number in candidates
                if number not in chosen
                and self.passages[number].size <= room
                and (len(chosen) < _LEAST_PASSAGES or missing & self.passages[number].terms)
            ]
            if not useful:
                break
            best = max(useful, key=lambda number: self._worth(number, weights))
            passage = self.passages[best]
            if not chosen and best and passage.refers_back:
                chosen += [best - 1] if self.passages[best - 1].size + passage.size <= room else []
            chosen.append(best)
            missing -= passage.terms
            weights = {t: w * _ONCE_FOUND if t in passage.terms else w for t, w in weights.items()}
        return [self.passages[number] for number in sorted(chosen or [0])]

    def quote(self, passages: Sequence[Passage]) -> str:
        return " ".join(" ".join(self.text[slice(*p.span)] for p in passages).split())

    def _candidates(self, weights: Mapping[str, float]) -> list[int]:
        totals: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for number in self._holders[term]:
                totals[number] += weight
        return nlargest(_CANDIDATES, sorted(totals), key=totals.__getitem__)

    def _rarity(self, term: str) -> float:
        return math.log(1 + len(self.passages) / len(self._holders[term]))

    def _worth(self, number: int, weights: Mapping[str, float]) -> float:
        passage = self.passages[number]
        found = sum(weight for term, weight in weights.items() if term in passage.terms)
        return found / (1 + passage.size / (4 * _LONGEST_PASSAGE))


def parts_of(sentence: Sentence, longest: int) -> list[Span]:
    """Its tokens in as few even runs as will do."""
    count = len(sentence.tokens)
    parts = math.ceil(count / longest)
    return [Span(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def _passages(text: str) -> Iterator[Passage]:
    for sentence in segment(text).sentences:
        for tokens in parts_of(sentence, _LONGEST_PASSAGE):
            span = sentence.characters(tokens)
            opening = map(plain, sentence.tokens[tokens.start : tokens.start + 6])
            refers_back = tokens.start > 0 or not _REFERS_BACK.isdisjoint(opening)
            terms = frozenset(terms_of(text[span.start : span.end]))
            yield Passage(span, tokens.end - tokens.start, terms, refers_back)
