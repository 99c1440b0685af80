import pytest

from qanom_seq2seq.text.negation import is_negation_in_subject


@pytest.mark.parametrize(
    ("text", "verb", "expected"),
    [
        ("No payment has been made", "made", True),
        ("and nobody blinks", "blinks", True),
        ("It has no plans to sell", "sell", False),
        ("It no longer sells", "sells", False),
        ("No , they did n't pay", "pay", False),
        ("No smoking", "smoking", False),
        ("They failed and left no trace", "left", False),
    ],
)
def test_whose_negation_it_is(text, verb, expected):
    tokens = text.split()
    assert is_negation_in_subject(tokens, tokens.index(verb)) == expected
