"""The sentences that the README and the demo show, with every event's answers by role."""

from pathlib import Path

import pytest

from qanom_seq2seq.web.demo.examples import EXAMPLES, Example

README = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
SHOWN = [
    *EXAMPLES,
    Example("Rome", "The city's destruction by Rome shocked Greece."),
    Example("Unions", "The unions did not call off the strike.", verbs=True),
]
STATED = {
    "History": {"destroy": {"R1": "The city", "R0": "Rome", "when": "in 146 BC"}},
    "News": {
        "resign": {"R0": "the mayor", "when": "on Monday"},
        "investigate": {"R1": "the sale of the harbour to foreign investors"},
        "sell": {"R1": "the harbour", "R2_to": "foreign investors"},
    },
    "Medicine": {
        "inject": {"when": "Daily", "R1": "insulin", "R0": "the patient"},
        "reduce": {"R1": "blood sugar"},
    },
    "Business": {
        "reject": {"R0": "The board", "R1": "the offer"},
        "offer": {},
        "close": {"R1": "two plants", "when": "in May"},
    },
    "Negation": {
        "not call off": {"R0": "The drivers", "R1": "the strike"},
        "strike": {},
        "promise": {"R0": "the minister", "R1": "a review"},
        "review": {},
    },
    "Context": {
        "buy": {"R0": "Norland", "R1": "the paper mill", "when": "in May"},
        "purchase": {"R0": "Norland", "R1": "the paper mill", "when": "in May"},
        "anger": {"R0": "The purchase", "R1": "the workers"},
    },
    "Rome": {"destroy": {"R1": "The city", "R0": "Rome"}},
    "Unions": {"not call off": {"R0": "The unions", "R1": "the strike"}, "strike": {}},
}
IMPLIED = {
    ("investigate", "R0", "the council"),
    ("investigate", "when", "After the mayor's resignation on Monday"),
    ("reduce", "R0", "Daily injection of insulin by the patient"),
    ("strike", "R0", "The drivers"),
    ("strike", "R0", "The unions"),
    ("review", "R0", "the minister"),
}
"""Implicit arguments, which QANom asks for too. A parse may have them or not."""


@pytest.mark.parametrize("example", SHOWN, ids=lambda example: example.name)
def test_it_parses_truly(pipe, example):
    assert example in EXAMPLES or example.text in README
    found = pipe(example.text, verbs=example.verbs, context=example.context, events_only=True)
    parses = {}
    for predicate in found:
        verb = "not " * predicate["is_negated"] + predicate["verb_form"]
        answers = [(qa["role"], a["text"]) for qa in predicate["qas"] for a in qa["answers"]]
        parses[verb] = {answer for answer in answers if (verb, *answer) not in IMPLIED}
    assert parses == {verb: set(roles.items()) for verb, roles in STATED[example.name].items()}
