"""Answers to where, when, why and how, worded so that they can follow a verb."""

import calendar
import re

from qanom_seq2seq.facts import function_words as closed
from qanom_seq2seq.facts.mentions import Mention
from qanom_seq2seq.facts.number import is_clause, is_participle
from qanom_seq2seq.text.inflection import add_s, verb_forms, verb_lemma
from qanom_seq2seq.text.lexicon import is_known_verb
from qanom_seq2seq.text.word_classes import (
    adverb_for,
    classes,
    is_adjective,
    is_adverb,
    is_count_noun,
)

_LINKS = (
    closed.PREPOSITIONS
    | closed.SUBORDINATORS
    | closed.CONDITIONS
    | {
        "due",
        "prior",
        "thanks",
        "owing",
        "given",
        "according",
        "albeit",
        "depending",
        "based",
        "regardless",
    }
)
_DOUBLE_LINKS = ("because of", "due to", "thanks to", "owing to", "so that", "out of", "prior to")
_MONTHS = frozenset(month.lower() for month in calendar.month_name[1:])
_DAYS = frozenset(day.lower() for day in calendar.day_name)
_NEED_NO_LINK = frozenset(
    """last next this that every each yesterday today tomorrow tonight ago earlier later once twice
    times all here there home abroad somewhere everywhere nowhere""".split()  # noqa: SIM905
)
_MEDIA = frozenset({"internet", "web", "radio", "television", "phone", "telephone"})
_AT = frozenset({"night", "noon", "midnight", "dawn", "dusk"})
_LENGTH = re.compile(r"(.+?)[- ](second|minute|hour|day|week|month|year|decade)(?:-long)?")
_USUAL_LINK = {"where": "in", "when": "in", "how long": "for", "how": "by", "how much": "by"}


def adjunct_phrase(mention: Mention) -> str:
    is_trait = (
        mention.predicate.pos == "noun" and mention.slot.words == "how" and len(mention.words) == 1
    )
    if (mention.is_modifier or is_trait) and (
        len(mention.words) == 1 or mention.words[0] not in _LINKS
    ):
        return _from_modifier(mention)
    is_adverbial = (
        len(mention.words) == 1 and mention.words[0].endswith("ly") and mention.written.islower()
    )
    if (
        _has_link(mention)
        or is_adverbial
        or mention.is_pronoun
        or mention.words[0] in ("who", "which")
    ):
        return mention.text
    return f"{_link_in_text(mention) or _link_for(mention)} {mention.text}".strip()


def _has_link(mention: Mention) -> bool:
    """It may follow a measure: "just before noon", "two days after the vote"."""
    words = mention.words
    if mention.slot.words == "how long" and words[0] in ("about", "around", "up"):
        return False
    if words[0] in _LINKS or (is_adverb(words[0]) and _LINKS.intersection(words[1:2])):
        return True
    return mention.slot.words == "when" and bool({"before", "after"}.intersection(words[:5]))


def _link_in_text(mention: Mention) -> str:
    double = f"{mention.word_at(mention.span.start - 2)} {mention.before}"
    if double in _DOUBLE_LINKS:
        return double
    is_particle = mention.before in mention.predicate.verb_form.split()[1:]
    return mention.before if mention.before in _LINKS - {"of"} and not is_particle else ""


def _link_for(mention: Mention) -> str:
    wh, words, question = mention.slot.words, mention.words, mention.question
    if wh in ("why", "how") and _is_verb_phrase(mention):
        return "and"
    if wh == "how" and is_clause(mention.tokens) and not words[0].endswith("ing"):
        return "as"
    if wh == "why":
        if is_participle(words[0]) and words[0].endswith("ing") and not is_clause(mention.tokens):
            return ""
        return "because" if is_clause(mention.tokens) else "because of"
    is_beside_verb = (
        mention.predicate.pos == "verb"
        and mention.is_local
        and mention.before != "of"
        and not mention.is_modifier
    )
    if _NEED_NO_LINK.intersection(words) or is_adverb(words[-1]) or words[0].endswith("ing"):
        return ""
    if question.prep and not question.obj2 and mention.before == question.prep.split()[-1]:
        return question.prep
    if wh == "when" and is_clause(mention.tokens):
        return "when"
    if wh == "when" and (_DAYS.intersection(words) or _is_date(words)):
        return "on"
    if wh == "when" and (words[0] in _AT or re.fullmatch(r"\d{4}", " ".join(words))):
        return "at" if words[0] in _AT else "in"
    if is_beside_verb and not (mention.precedes and wh in ("where", "when", "how long")):
        return ""
    return "" if wh == "how much" and not {"%", "percent", "cent"} & set(words) else _USUAL_LINK[wh]


def _is_verb_phrase(mention: Mention) -> bool:
    """Such as "lost the vote", for why she resigned."""
    first, *rest = mention.words
    forms = verb_forms(stem := verb_lemma(first))
    if first in closed.FINITE_HELPERS or not (
        rest and is_known_verb(stem) and mention.tokens[0].islower()
    ):
        return first in closed.FINITE_HELPERS
    if first == forms["past"] != stem:
        return first != forms["past_participle"] or rest[0] in closed.DETERMINERS
    is_no_noun = not classes(stem) or rest[0] in closed.ARTICLES
    return first in (stem, forms["present_singular_3rd"]) and is_no_noun


def _is_date(words: list[str]) -> bool:
    has_day = any(re.fullmatch(r"\d\d?(?:st|nd|rd|th)?", word) for word in words)
    return has_day and not _MONTHS.isdisjoint(words)


def _from_modifier(mention: Mention) -> str:
    """A rapid fall comes "rapidly", and a three-day strike goes on "for three days"."""
    wh, text, last = mention.slot.words, mention.text, mention.tokens[-1]
    text = re.sub(r"^(?:an?|the) (?=.)", "", text)
    if wh == "how long" and (length := _LENGTH.fullmatch(text)):
        count, unit = length.groups()
        return f"for {count} {unit if count in ('one', '1') else add_s(unit)}"
    if _NEED_NO_LINK.intersection(mention.words) or (is_adverb(last) and not is_adjective(last)):
        return text
    if is_adjective(last) and mention.words[-1] not in _MONTHS:
        if text.endswith(last.lower()) and (adverb := adverb_for(last)):
            return text[: -len(last)] + adverb
        return _without_adverb(wh, text)
    if wh == "why":
        return f"because of {text}"
    if wh == "where" and text.lower() in _MEDIA:
        return f"on the {text}"
    article = (
        "the "
        if wh in ("where", "when") and text.islower() and is_count_noun(last) and text not in _AT
        else ""
    )
    link = _link_for(mention)
    return f"{link} {article if link else ''}{text}".strip()


def _without_adverb(wh: str, adjective: str) -> str:
    if wh == "where":
        return f"somewhere {adjective}"
    noun = {"why": "for {} reason", "when": "at {} time", "how long": "for {} time"}
    return noun.get(wh, "in {} way").format(with_indefinite_article(adjective))


def with_indefinite_article(text: str) -> str:
    is_vowel = re.match(r"(?!uni|us[eu]|eu|one\b)[aeiou]|hour|hon[eo]|heir|8|1[18]\b", text.lower())
    return f"{'an' if is_vowel else 'a'} {text}"
