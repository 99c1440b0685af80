import pytest

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.text.inflection import verb_forms, verb_lemma
from qanom_seq2seq.text.irregular_verbs import OTHER_PASTS
from qanom_seq2seq.text.own_forms import own_forms, read_question


@pytest.mark.parametrize(
    ("verb", "text", "pasts"),
    [
        ("lie", "lay", "lay, lain"),
        ("lie", "Lain", "lay, lain"),
        ("lie", "lied", "lied, lied"),
        ("lie", "lies", "lied, lied"),
        ("lie", "Who lied? He lay there", "lied, lied"),
        ("lie about", "lied", "lied about, lied about"),
        ("lie down", "lying", "lay down, lain down"),
        ("lay", "lay", "laid, laid"),
        ("hang", "hanged", "hanged, hanged"),
        ("hang", "hung", "hung, hung"),
        ("dive", "dived", "dived, dived"),
        ("dive", "dove", "dove, dived"),
        ("bear", "tick-borne", "bore, borne"),
        ("forget", "forgot", "forgot, forgotten"),
        ("misspell", "misspelt", "misspelt, misspelt"),
        ("cancel out", "CANCELLED", "cancelled out, cancelled out"),
        ("re-label", "re-labelling", "re-labelled, re-labelled"),
        ("travel", "traveled", "traveled, traveled"),
        ("cancel", "cancellation", "canceled, canceled"),
    ],
)
def test_a_text_chooses_between_pasts(verb, text, pasts):
    forms = own_forms(verb, text)
    assert f"{forms['past']}, {forms['past_participle']}" == pasts


def test_each_other_past_leads_to_its_verb_and_back():
    for stem, *pasts in OTHER_PASTS:
        for past in pasts:
            assert verb_lemma(past, is_past=True) == stem
            assert past in own_forms(stem, past).values()


def test_a_question_is_read_in_either_spelling_but_in_no_other():
    assert read_question("What was borne?", "bear") == read_question("What was born?", "bear")
    assert own_forms("sell", "selled") == verb_forms("sell")
    with pytest.raises(InputError):
        read_question("Who has lay somewhere?", "lie")
