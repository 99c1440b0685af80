"""Answers to who and what, worded as a subject or an object."""

from collections.abc import Sequence
from itertools import pairwise

from qanom_seq2seq.facts import function_words as closed
from qanom_seq2seq.facts.adjuncts import with_indefinite_article
from qanom_seq2seq.facts.mentions import Mention, between
from qanom_seq2seq.facts.number import Number, is_clause, is_count, is_participle, number_of
from qanom_seq2seq.scheme.question import COPULA, NOUN_WH
from qanom_seq2seq.text.word_classes import is_adjective, is_adverb, is_count_noun

_BEFORE_OF = frozenset({"out", "favour", "favor", "behalf", "front", "place", "instead", "because"})
_LISTS = (" and {}", " or {}")
_LISTING = closed.CONJUNCTIONS | {"with", "well", "plus", ";"}
_PLAIN_PREPOSITIONS = closed.PREPOSITIONS - {"about", "around", "over", "under", "up", "between"}
"""The rest may begin an amount."""


def noun_phrase(mentions: Sequence[Mention], is_subject: bool) -> str:
    """One phrase for all the answers of a slot."""
    text = _phrase(mentions[0], is_subject)
    for joint, mention in zip(_joints(mentions, is_subject), mentions[1:], strict=True):
        text += joint.format(_phrase(mention, is_subject))
    return text.replace(") (", ", ") if len(mentions) > 2 else text


def number_of_all(mentions: Sequence[Mention]) -> Number:
    if " and {}" in (joints := _joints(mentions, True)):
        return "plural"
    head = mentions[-1] if set(joints) <= {" or {}", ", {}", " {}", "'s {}"} else mentions[0]
    return "singular" if _is_adjectival(head) else number_of(head.tokens)


def with_preposition(mentions: Sequence[Mention]) -> str:
    """After "Who was something sold to?", the answer "Norland" becomes "to Norland"."""
    return f"{preposition_for(mentions[0])} {noun_phrase(mentions, is_subject=False)}".strip()


def preposition_for(mention: Mention) -> str:
    """Its question's or, after a verb, the text's own. Nothing if it has one or takes none."""
    words, before = mention.slot.words.split(), mention.before
    opening, *rest = mention.words[mention.words[0] == "not" :] or [""]
    if not words or opening == words[0] or (rest and opening in _PLAIN_PREPOSITIONS):
        return ""
    if mention.slot.kind == "do":
        if before == "to" or (mention.predicate.pos == "verb" and opening.endswith("ing")):
            return before if before in closed.PREPOSITIONS else ""
        return " ".join(words[:-1])
    if before not in closed.PREPOSITIONS:
        is_that_clause = opening not in closed.COMPLEMENTIZERS - {"that"} and _is_statement(mention)
        return "" if is_that_clause else mention.slot.words
    is_after_verb = mention.predicate.pos == "verb" and mention.is_local and not mention.precedes
    is_whole = mention.word_at(mention.span.start - 2) not in _BEFORE_OF
    if is_after_verb and is_whole and before not in (*words, *mention.predicate.verb_form.split()):
        words[-1] = before
    return " ".join(words)


def is_clausal(mention: Mention) -> bool:
    """Whether it reads best at the end, and cannot be the subject of a passive."""
    opens = mention.words[0] in closed.COMPLEMENTIZERS - {"that"} and len(mention.words) > 1
    return opens or _is_statement(mention)


def _is_statement(mention: Mention) -> bool:
    return is_clause(mention.tokens) or (
        mention.words[0] == "that" and is_clause(mention.tokens[1:])
    )


def _joints(mentions: Sequence[Mention], is_subject: bool) -> list[str]:
    """How each mention after the first is attached. Unless listed, it is another name for it."""
    joints = [_joint(first, second, is_subject) for first, second in pairwise(mentions)]
    last = max((at for at, joint in enumerate(joints) if joint in _LISTS), default=0)
    return [
        ", {}" if at < last and joint in (*_LISTS, " ({})") else joint
        for at, joint in enumerate(joints)
    ]


def _joint(first: Mention, second: Mention, is_subject: bool) -> str:
    gap = between(first, second)
    if gap == []:
        return " {}"
    if gap is None or not first.is_local:
        return " and {}"
    if gap == ["'s"]:
        return "'s {}"
    if len(gap) == 1 and gap[0] in closed.PREPOSITIONS - {"with", "between"}:
        return f" {gap[0]} {{}}"
    if "or" in gap[-3:] or ("nor" in gap[-3:] and not is_subject):
        return " or {}"
    if gap[-1] in ("including", "like", "especially") or gap[-2:] == ["such", "as"]:
        return f" ({'such as' if gap[-1] == 'as' else gap[-1]} {{}})"
    if not any(map(str.isalnum, gap)) and is_clausal(first) and is_clausal(second):
        return ", {}"
    if first.before in closed.PREPOSITIONS and gap[-1] == first.before:
        return " and {}"
    if second.words[0] == "that" and not (is_clausal(first) or _LISTING.intersection(gap)):
        return " {}"
    is_listed = _LISTING.intersection(gap[-4:]) or is_clausal(second) or second.is_quoted
    return " and {}" if is_listed or (gap == [","] and _is_next_item(first, second)) else " ({})"


def _is_next_item(first: Mention, second: Mention) -> bool:
    """An apposition would have a name or a determiner."""
    is_bare = second.words[0] not in closed.DETERMINERS and f"{first.text} {second.text}".islower()
    is_described = first.text[0].isupper() and second.words[0] in closed.ARTICLES
    are_names = first.before == "," and first.text.istitle() and second.text.istitle()
    return is_bare or are_names or (second.after in ("and", "or") and not is_described)


def _phrase(mention: Mention, is_subject: bool) -> str:
    stand_in = "someone" if mention.question.wh == "who" else "something"
    if mention.words in (["anybody"], ["anyone"], ["anything"]) and is_subject:
        return stand_in
    if mention.is_pronoun:
        word = mention.words[0]
        if word in closed.AS_SUBJECT:
            word = closed.AS_SUBJECT[word]
            return word if is_subject else closed.AS_OBJECT.get(word, word)
        return stand_in if word in closed.RELATIVES - {"that"} | {"what"} else word
    if _is_adjectival(mention):
        return f"{stand_in} {mention.text}"
    return _with_determiner(mention)


def _is_adjectival(mention: Mention) -> bool:
    """As in "hepatic failure", where something hepatic failed."""
    *first, last = mention.tokens
    is_trait = is_adjective(last) and not is_count(last) and all(map(str.islower, first))
    is_bare = mention.words[0] not in closed.DETERMINERS and mention.after not in ("'s", "'")
    return mention.is_modifier and is_bare and is_trait


def _with_determiner(mention: Mention) -> str:
    """The chimney of "the damaged chimney" and the tax of "a tax cut" need one of their own."""
    text = mention.text
    if mention.words[0] in closed.FUNCTION_WORDS or not text[0].islower() or not mention.is_local:
        return text
    is_owner = mention.after in ("'s", "'") and mention.before in closed.DETERMINERS
    if mention.is_modifier or is_owner:
        return f"the {text}" if is_count_noun(mention.tokens[-1]) else text
    determiner = _before_participle(mention)
    if determiner in ("a", "an"):
        return with_indefinite_article(text)
    if determiner in closed.POSSESSIVES | {"the", "this", "these", "those", "each", "every"}:
        return f"{determiner} {text}"
    return f"the {text}" if determiner in ("'s", "'") else text


def _before_participle(mention: Mention) -> str:
    """The word before the phrase in which the predicate modifies this answer, if it does."""
    predicate, word_at = mention.predicate, mention.word_at
    if predicate.pos != "verb" or predicate.verb_form == COPULA or mention.precedes:
        return ""
    if not all(_modifies(word_at(at)) for at in range(predicate.index, mention.span.start)):
        return ""
    at = predicate.index - 1
    while _modifies(word_at(at)) or (word_at(at) == "and" and is_adverb(word_at(at - 1))):
        at -= 1
    others = (answer.span for question, answer in predicate.arguments() if question.wh in NOUN_WH)
    return "" if any(span.start <= at < span.end for span in others) else word_at(at)


def _modifies(word: str) -> bool:
    if not word or word in closed.FUNCTION_WORDS - {"more", "most"}:
        return False
    return is_adjective(word) or is_adverb(word) or is_participle(word) or "-" in word[1:]
