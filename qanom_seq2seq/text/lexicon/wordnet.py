"""What the lexicon takes from WordNet 3.0. Only rebuilding it needs NLTK's copy of the database."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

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

    verbs: Counter[str] = Counter()
    links: dict[str, Counter[str]] = defaultdict(Counter)
    objects: dict[str, int] = defaultdict(int)
    for synset in wordnet.all_synsets("v"):
        for sense in synset.lemmas():
            if not _WORD.fullmatch(verb := sense.name().lower()):
                continue
            verbs[verb] += (count := sense.count())
            frames = set(sense.frame_ids())
            most = 2 if frames & _TWO_OBJECTS else 1 if frames & _ONE_OBJECT else 0
            objects[verb] = max(objects[verb], most)
            for related in sense.derivationally_related_forms():
                kind = related.synset().lexname()
                if kind.startswith("noun") and _WORD.fullmatch(noun := related.name().lower()):
                    weight = _EVENTIVE_WEIGHT if kind in _EVENTIVE else 1
                    links[noun][verb] += weight * (1 + count + related.count())
    nouns = frozenset(filter(_WORD.fullmatch, wordnet.all_lemma_names("n")))
    return WordNet(nouns, verbs, dict(links), dict(objects))
