"""What the lexicon takes from WordNet 3.0. Only rebuilding it needs NLTK's copy of the database."""

import re
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from qanom_seq2seq.errors import DownloadError

_VERSION = "3.0"
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
_EVENTIVE = {"noun.act", "noun.event", "noun.process"}
_EVENTIVE_WEIGHT = 3
# WordNet's sentence frames, by number. A clause counts as an object.
_TWO_OBJECTS = {5, 14}
_ONE_OBJECT = {8, 9, 10, 11, *range(15, 22), 24, 25, 26, 29, 30, 31, 33, 34}


class WordNet(NamedTuple):
    nouns: frozenset[str]
    verbs: Counter[str]
    """How often each verb occurs in WordNet's tagged text."""
    links: dict[str, Counter[str]]
    """Each noun's derivationally related verbs, weighted by how common the linked senses are."""
    objects: dict[str, int]
    """The most objects that any sense of each verb takes: 0, 1 or 2."""
    classes: dict[str, str]
    """The classes of each word, the commonest first, in the letters of `text.word_classes`."""


def read_wordnet() -> WordNet:
    from nltk.corpus import wordnet

    try:
        version = wordnet.get_version()
    except LookupError:
        raise DownloadError(
            "NLTK cannot find WordNet: run `python -m nltk.downloader wordnet`, or set NLTK_DATA"
        ) from None
    if version != _VERSION:
        raise DownloadError(f"the lexicon is built from WordNet {_VERSION}; NLTK has {version}")

    counts = _sense_counts(wordnet)
    verbs: Counter[str] = Counter()
    links: dict[str, Counter[str]] = defaultdict(Counter)
    objects: dict[str, int] = defaultdict(int)
    for synset in wordnet.all_synsets("v"):
        for sense in synset.lemmas():
            if not _WORD.fullmatch(verb := sense.name().lower()):
                continue
            verbs[verb] += (count := counts[sense.key()])
            frames = set(sense.frame_ids())
            most = 2 if frames & _TWO_OBJECTS else 1 if frames & _ONE_OBJECT else 0
            objects[verb] = max(objects[verb], most)
            for related in sense.derivationally_related_forms():
                kind = related.synset().lexname()
                if kind.startswith("noun") and _WORD.fullmatch(noun := related.name().lower()):
                    weight = _EVENTIVE_WEIGHT if kind in _EVENTIVE else 1
                    links[noun][verb] += weight * (1 + count + counts[related.key()])
    nouns = frozenset(filter(_WORD.fullmatch, wordnet.all_lemma_names("n")))
    return WordNet(nouns, verbs, dict(links), dict(objects), _classes(wordnet, counts))


def _sense_counts(wordnet: Any) -> Counter[str]:
    """By sense key. NLTK's own `count` searches the file anew for each sense."""
    with wordnet.open("cntlist.rev") as lines:
        return Counter({key: int(count) for key, _, count in map(str.split, lines)})


def _classes(wordnet: Any, counts: Counter[str]) -> dict[str, str]:
    weights: dict[str, Counter[str]] = defaultdict(Counter)
    stuffs = map(wordnet.synset, ("drug.n.01", "medicine.n.02"))
    drugs = {kind for stuff in stuffs for kind in stuff.closure(lambda synset: synset.hyponyms())}
    for pos in "nar":
        for synset in wordnet.all_synsets(pos):
            common = "m" if synset.lexname() == "noun.substance" or synset in drugs else pos
            for sense in synset.lemmas():
                if (word := sense.name()).isalpha():
                    letter = "N" if pos == "n" and not word.islower() else common
                    weights[word.lower()][letter] += 1 + counts[sense.key()]
    with wordnet.open("noun.exc") as exceptions:
        irregular = (line.split()[0] for line in exceptions)
        plurals = {word: "p" for word in irregular if word.isalpha()}
    return plurals | {
        word: "".join(sorted(found, key=lambda letter: (-found[letter], "Nmanr".index(letter))))
        for word, found in weights.items()
    }
