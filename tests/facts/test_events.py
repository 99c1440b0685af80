import csv
import io

import pytest

from qanom_seq2seq import events, tuples
from qanom_seq2seq.cli.main import main
from qanom_seq2seq.errors import InputError, InputTypeError
from qanom_seq2seq.scheme.output import predicate_dicts

SALE = (
    "Ada owns mills. + Her sale of them and the farm to Norland in May for cash is off.",
    "sale n sell not future | Who won't sell something? Her ; ^Ada"
    " | What won't be sold? them ; the farm | Who won't something be sold to? Norland"
    " | When won't something be sold? in May | Why won't something be sold? for cash",
)


def given(document):
    return document.text, predicate_dicts(document)


def test_an_event_names_who_a_pronoun_stands_for(labelled):
    [event] = events(*given(labelled(*SALE)))
    assert event[2:-1] == (
        *("sale", "sell", True, "future", "Ada", "them; the farm", "to Norland"),
        *("", "in May", "for cash", ""),
        "Ada will not sell them and the farm to Norland in May for cash.",
    )


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        (
            "The unions may not call off the strike.",
            "call v call+off not possible | Who might not call off something? The unions"
            " | What might someone not call off? the strike",
            (True, "possible", "The unions", "may not call off", "the strike", ()),
        ),
        (
            "The fire was not caused by lightning.",
            "caused v cause not | What wasn't caused? The fire"
            " | What wasn't something caused by? lightning",
            (True, "actual", "lightning", "not cause", "The fire", ()),
        ),
        (
            "Their reliance on coal in winter grew.",
            "reliance n rely | Who relied on something? Their | What did someone rely on? coal"
            " | When did someone rely on something? in winter",
            (False, "actual", "they", "rely on", "coal", ("in winter",)),
        ),
        (
            "Neither bank replied.",
            "replied v reply not | Who didn't reply? Neither bank",
            (True, "actual", "Neither bank", "reply", "", ()),
        ),
    ],
)
def test_a_tuple_says_what_its_sentence_says(labelled, text, line, expected):
    [found] = tuples(*given(labelled(text, line)))
    assert found[3:] == expected


def test_a_thing_is_no_event(labelled):
    text, [predicate] = given(labelled("Investors left.", "Investors n invest"))
    assert len(events(text, [predicate])) == 1
    assert events(text, [predicate | {"is_event": False}]) == []


def test_a_parse_of_something_else_is_refused(labelled):
    text, predicates = given(labelled(*SALE))
    with pytest.raises(InputError, match="not at characters"):
        events("Another text.", predicates)
    with pytest.raises(InputTypeError, match="one input"):
        tuples([text], [predicates])


def test_the_pipeline_and_the_table_agree(fast_pipe, capsysbinary):
    text = "Norland bought the mill in May."
    [predicate] = fast_pipe(text, verbs=True, statements=True, contextualize=True)
    assert predicate["statement"] == text
    asked = {qa["contextual_question"]: qa["answers"][0]["statement"] for qa in predicate["qas"]}
    assert asked["When did Norland buy the mill?"] == "Someone bought something in May."
    assert "statement" not in fast_pipe(text, verbs=True)[0]

    assert main(["parse", "--text", text, "--verbs", "--variant=fast", "--format=events"]) == 0
    [row] = csv.DictReader(io.StringIO(capsysbinary.readouterr().out.decode("utf-8-sig")))
    cells = [row[name] for name in ("id", "verb", "subject", "object", "when", "statement")]
    assert cells == ["1", "buy", "Norland", "the mill", "in May", text]
