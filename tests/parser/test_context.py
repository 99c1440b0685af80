from dataclasses import replace

import pytest

from qanom_seq2seq.corpora.plain import parse_group
from qanom_seq2seq.parser.context import completed, is_open
from qanom_seq2seq.parser.query import Query

BEFORE = "Ada sold the mill to Ben.\n+ Her sale of the barn followed the sale of the mill.\n"


def predicate(qas):
    [[first, second]] = parse_group(f"{BEFORE}  sale n sell | {qas}", "test")
    return Query(second.tokens, second.predicates[0], context=(first.tokens,))


@pytest.mark.parametrize(
    ("local", "found", "expected"),
    [
        # A name joins its pronoun, and an open role is filled.
        ("Who sold something? Her", "Who sold something? ^Ada", "Who sold something? Her ; ^Ada"),
        (
            "What was sold? the barn",
            "Who was something sold to? ^Ben",
            "What was sold? the barn | Who was something sold to? ^Ben",
        ),
        # A local answer is neither displaced nor repeated, and a role takes one answer.
        ("What was sold? the barn", "What was sold? ^the mill", "What was sold? the barn"),
        ("What was sold? the mill", "Who sold something? ^the mill", "What was sold? the mill"),
        (
            "What was sold? the barn",
            "Who sold something? ^Ada ; ^Ben",
            "What was sold? the barn | Who sold something? ^Ada",
        ),
    ],
)
def test_what_an_earlier_sentence_may_add(local, found, expected):
    arguments = list(predicate(found).predicate.arguments())
    assert completed(predicate(local), arguments) == predicate(expected).predicate


def test_only_a_predicate_that_lacks_something_is_read_again():
    tokens, named, *_ = predicate("Who sold something? the mill | What was sold? the barn")
    unnamed = predicate("Who sold something? Her | What was sold? the barn").predicate
    assert not is_open(named, tokens)
    assert is_open(unnamed, tokens)
    assert is_open(replace(named, qas=named.qas[:1]), tokens)
