"""What a reader should verify in each sentence of a check. Both views show the same."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from qanom_seq2seq.facts.verdicts import Check, FactVerdict, Quote, SentenceVerdict


class Doubts(NamedTuple):
    sentence: SentenceVerdict
    pieces: list[tuple[str, bool]]
    """The sentence's text, in runs that are marked or not."""
    claims: list[tuple[str, float]]
    """The unsupported statements with their scores, the least likely first."""
    evidence: list[Quote]


def doubts_in(text: str, check: Check) -> Iterator[Doubts]:
    by_sentence = defaultdict(list)
    for fact in check["facts"]:
        by_sentence[fact["sentence_idx"]].append(fact)
    for number, sentence in enumerate(check["sentences"]):
        facts = by_sentence[number]
        doubted = sorted((f for f in facts if not f["is_supported"]), key=lambda f: f["score"])
        claims: dict[str, float] = {}
        for fact in doubted:
            claims.setdefault(fact["statement"], fact["score"])
        if not doubted and not sentence["is_supported"]:
            claims["The sentence as a whole"] = sentence["score"]
        cited = [quote for fact in doubted for quote in fact["evidence"]] or sentence["evidence"]
        quotes = {quote["start"]: quote for quote in cited}
        evidence = [quotes[start] for start in sorted(quotes)]
        yield Doubts(sentence, _pieces(text, sentence, doubted), list(claims.items()), evidence)


def summary_of(check: Check) -> str:
    counts = (
        f"{sum(item['is_supported'] for item in items)} of {len(items)} {name}"
        for name, items in (("facts", check["facts"]), ("sentences", check["sentences"]))
    )
    return f"Supported: {', '.join(counts)}"


def _pieces(
    text: str, sentence: SentenceVerdict, doubted: list[FactVerdict]
) -> list[tuple[str, bool]]:
    """An unsupported answer is marked, unless a shorter one inside it explains the doubt."""
    start, end = sentence["start"], sentence["end"]
    spans = {(fact["answer"]["start"], fact["answer"]["end"]) for fact in doubted}
    marked = [not doubted and not sentence["is_supported"]] * (end - start)
    for first, last in spans:
        if not any(first <= a and b <= last for a, b in spans - {(first, last)}):
            marked[first - start : last - start] = [True] * (last - first)
    runs = groupby(zip(text[start:end], marked, strict=True), key=lambda pair: pair[1])
    return [("".join(character for character, _ in run), is_marked) for is_marked, run in runs]
