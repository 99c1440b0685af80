"""From users' words to a model's pieces, one word at a time, so that the two always align."""

import re

from tokenizers import Tokenizer

from qanom_seq2seq.text.plain_words import plain_word

_CODE = re.compile(r"[\d()/]")
_NAME = re.compile("[A-Za-z]{4,}")
_CACHED_WORDS = 100_000


class Pieces:
    """A tokenizer for single words, which gives each at least one piece and at most `most`."""

    def __init__(self, tokenizer: Tokenizer, most: int) -> None:
        self._tokenizer, self._most = tokenizer, most
        self._cache: dict[str, list[int]] = {}
        *self.opening, self.closing = tokenizer.encode("").ids

    def __call__(self, word: str) -> list[int]:
        if (pieces := self._cache.get(word)) is None:
            pieces = self._split(plain_word(word))
            if len(self._cache) >= _CACHED_WORDS:
                self._cache.clear()
            self._cache[word] = pieces
        return pieces

    def _split(self, word: str) -> list[int]:
        pieces = self.verbatim(word) or self.verbatim("_")
        if len(pieces) > self._most and _CODE.search(word) and (names := _NAME.findall(word)):
            # A formula or an address reads as noise, so the last name in it stands for it.
            pieces = self.verbatim(names[-1])
        return pieces if len(pieces) <= self._most else pieces[: self._most - 2] + pieces[-2:]

    def verbatim(self, text: str) -> list[int]:
        return self._tokenizer.encode(f" {text}", add_special_tokens=False).ids
