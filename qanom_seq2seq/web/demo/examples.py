"""The texts that the demo offers. The page opens with the first."""

from typing import NamedTuple

from qanom_seq2seq.facts.claims import Pair


class Example(NamedTuple):
    """`verbs` and `context` are the options that it needs, which choosing it turns on."""

    name: str
    text: str
    verbs: bool = False
    context: int = 0


EXAMPLES = [
    Example("History", "The city's destruction by Rome in 146 BC shocked Greece."),
    Example(
        "News",
        "After the mayor's resignation on Monday, the council ordered an investigation "
        "into the sale of the harbour to foreign investors.",
    ),
    Example(
        "Medicine", "Daily injection of insulin by the patient leads to a reduction in blood sugar."
    ),
    Example(
        "Business", "The board's rejection of the offer led to the closure of two plants in May."
    ),
    Example(
        "Negation",
        "The drivers did not call off the strike, despite the minister's promise of a review.",
        verbs=True,
    ),
    Example(
        "Context",
        "Norland bought the paper mill in May. The purchase angered the workers.",
        verbs=True,
        context=1,
    ),
]

CHECK_EXAMPLE = Pair(
    text="Norland bought the paper mill in May. The company promised to keep all the workers.",
    source="The paper mill at Ashby was sold to Norland in October, after a year of talks. "
    "The company promised that all 240 workers would keep their jobs.",
)
