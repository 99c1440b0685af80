import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.scheme.question import INFLECTIONS
from qanom_seq2seq.text.inflection import verb_forms, verb_lemma
from qanom_seq2seq.text.tables import VERBS_FILE, read_table

PARADIGMS = """
be is being was been
have has having had had
do does doing did done
destroy destroys destroying destroyed destroyed
deny denies denying denied denied
die dies dying died died
agree agrees agreeing agreed agreed
singe singes singeing singed singed
sing sings singing sang sung
approach approaches approaching approached approached
veto vetoes vetoing vetoed vetoed
quiz quizzes quizzing quizzed quizzed
traffic traffics trafficking trafficked trafficked
plan plans planning planned planned
hope hopes hoping hoped hoped
fix fixes fixing fixed fixed
visit visits visiting visited visited
refer refers referring referred referred
offer offers offering offered offered
program programs programming programmed programmed
put puts putting put put
organise organises organising organised organised
colour colours colouring coloured coloured
undergo undergoes undergoing underwent undergone
misunderstand misunderstands misunderstanding misunderstood misunderstood
broadcast broadcasts broadcasting broadcast broadcast
readmit readmits readmitting readmitted readmitted
wiretap wiretaps wiretapping wiretapped wiretapped
re-run re-runs re-running re-ran re-run
co-write co-writes co-writing co-wrote co-written
relay relays relaying relayed relayed
delight delights delighting delighted delighted
behave behaves behaving behaved behaved
welcome welcomes welcoming welcomed welcomed
tokenize tokenizes tokenizing tokenized tokenized
vlog vlogs vlogging vlogged vlogged
"""


@pytest.mark.parametrize("paradigm", PARADIGMS.strip().splitlines())
def test_forms_and_back(paradigm):
    forms = paradigm.split()
    assert verb_forms(forms[0]) == dict(zip(INFLECTIONS, forms, strict=True))
    assert {verb_lemma(form) for form in forms} == {forms[0]}


@pytest.mark.parametrize(
    ("verb", "past", "participle"),
    [
        ("Take off", "took off", "taken off"),
        ("take place", "took place", "taken place"),
        ("get rid", "got rid", "gotten rid"),
        ("lie down", "lay down", "lain down"),
        ("lie", "lied", "lied"),
        ("bear", "bore", "born"),
        ("bear out", "bore out", "borne out"),
    ],
)
def test_the_first_word_inflects_as_the_whole_verb_needs(verb, past, participle):
    assert (verb_forms(verb)["past"], verb_forms(verb)["past_participle"]) == (past, participle)


@pytest.mark.parametrize(
    "stems",
    [
        "found find found find",
        "lay lie lay lay",
        "saw see saw see",
        "fell fall fell fall",
        "wound wind wound wind",
        "bore bear bore bear",
        "rose rise rise rise",
        "put put put put",
    ],
)
def test_tense_settles_a_homograph(stems):
    word, *expected = stems.split()
    assert [verb_lemma(word, is_past) for is_past in (True, False, None)] == expected


@pytest.mark.parametrize(
    ("word", "stem"),
    [
        ("WERE", "be"),
        ("’re", "be"),
        ("Destroyed", "destroy"),
        ("travelled", "travel"),
        ("learnt", "learn"),
        ("spelt", "spell"),
        ("found", "find"),
        ("founded", "found"),
        ("born", "bear"),
        ("rent", "rent"),
        ("need", "need"),
        ("'s", "be"),
        ("lithium-induced", "induce"),
        ("state-run", "run"),
        ("tick-borne", "bear"),
        ("Cancer\u2011causing", "cause"),
        ("re-elected", "re-elect"),
        ("cross-examined", "cross-examine"),
        ("fine-tuned", "fine-tune"),
        ("fast-tracked", "fast-track"),
    ],
)
def test_lemma(word, stem):
    assert verb_lemma(word) == stem


def test_the_lemma_of_every_known_form_gives_that_form_back():
    for verb in read_table(VERBS_FILE):
        for form in verb_forms(verb).values():
            assert form in verb_forms(verb_lemma(form)).values()


@given(st.text() | st.text("abeginsdy- ", max_size=8))
def test_any_string_is_accepted(word):
    assert tuple(verb_forms(word)) == INFLECTIONS
    assert verb_forms(word)["stem"] == word.strip().lower()
    assert verb_lemma(word) or not word.isalpha()
