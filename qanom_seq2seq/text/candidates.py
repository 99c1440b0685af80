"""The paper's candidate extraction: common nouns that a lexical source relates to a verb."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qanom_seq2seq.scheme import Document
from qanom_seq2seq.text.lexicon import verb_for_noun
from qanom_seq2seq.text.sources import RelatedVerbs
from qanom_seq2seq.text.tables import plain

NounTagger = Callable[[Sequence[Sequence[str]]], Sequence[Sequence[bool]]]
"""Says of each token of each sentence whether it is a common noun."""


class Candidate(NamedTuple):
    """Named as in the parser's output."""

    predicate: str
    verb_form: str
    verbs: list[str]
    """Every verb that the sources give, the nearest by edit distance first."""
    sources: list[str]
    start: int
    end: int
    sentence_idx: int
    predicate_idx: int


@dataclass(frozen=True)
class CandidateFinder:
    sources: Mapping[str, RelatedVerbs]
    tagger: NounTagger | None = None
    """Without one, any word that a source knows is a candidate, whatever its part of speech."""
    by_edit_distance: bool = False
    """Whether to choose the verb as the paper does, rather than the natural one."""

    def find(self, documents: Sequence[Document]) -> list[list[Candidate]]:
        """The candidates of each document."""
        sentences = [sentence.tokens for document in documents for sentence in document.sentences]
        tags = self.tagger(sentences) if self.tagger else [[True] * len(s) for s in sentences]
        remaining = iter(tags)
        return [list(self._candidates(document, remaining)) for document in documents]

    def _candidates(
        self, document: Document, tags: Iterator[Sequence[bool]]
    ) -> Iterator[Candidate]:
        for number, sentence in enumerate(document.sentences):
            for index, is_noun in enumerate(next(tags)):
                noun = plain(sentence.tokens[index])
                names = [name for name, source in self.sources.items() if noun in source]
                if is_noun and names:
                    verbs = self._verbs(noun)
                    natural = None if self.by_edit_distance else verb_for_noun(noun)
                    start, end = sentence.offsets[index]
                    word, place = document.text[start:end], (start, end, number, index)
                    yield Candidate(word, natural or verbs[0], verbs, names, *place)

    def _verbs(self, noun: str) -> list[str]:
        verbs = {verb for source in self.sources.values() for verb in source.get(noun, ())}
        return sorted(verbs, key=lambda verb: _distance(noun, verb))


def _distance(noun: str, verb: str) -> tuple[int, int, str]:
    """Edit distance. The paper leaves ties open; here the longer shared beginning wins them."""
    from nltk import edit_distance  # NLTK takes a second to import

    shared = max(length for length in range(len(verb) + 1) if noun.startswith(verb[:length]))
    return edit_distance(noun, verb), -shared, verb
