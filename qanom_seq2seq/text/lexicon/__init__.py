"""The verbs that nouns stand for. Look-up is here; `rebuild` and `wordnet` make its tables."""

from qanom_seq2seq.text.lexicon.lookup import (
    is_derived,
    is_known_verb,
    modifier_length,
    verb_for_noun,
    verbs_for_noun,
)

__all__ = ["is_derived", "is_known_verb", "modifier_length", "verb_for_noun", "verbs_for_noun"]
