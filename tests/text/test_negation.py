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
        ("No one was hurt and the driver did n't stop", "hurt", True),
        ("They did n't say why , but no price was set", "set", True),
        ("Nobody called , so the parcel remains unclaimed", "unclaimed", False),
        ("There was no fire , but the alarm was not tested", "tested", False),
        ("Neither company would comment", "comment", True),
        ("They neither confirmed nor denied it", "confirmed", False),
        ("They neither confirmed nor denied it", "denied", False),
    ],
)
def test_whose_negation_it_is(text, verb, expected):
    tokens = text.split()
    assert is_negation_in_subject(tokens, tokens.index(verb)) == expected
