"""A result divided by role or by domain. The parts add up to the whole."""

from collections import defaultdict
from collections.abc import Callable

from qanom_seq2seq.corpora.qasrl import domain
from qanom_seq2seq.scoring.counts import Counts, Tally
from qanom_seq2seq.scoring.scorer import Scores


def by_role(scores: Scores) -> dict[str, Counts]:
    """LA for each role, the most frequent in gold first.

    An answer that is found under the wrong role is a false positive of that role, and a false
    negative of its own.
    """
    parts = defaultdict(list)
    for sentence in scores.sentences:
        for link in (link for judgement in sentence.judgements for link in judgement.links):
            if link.gold:
                parts[link.gold.role].append(Counts(tp=1) if link.is_right else Counts(fn=1))
            if link.system and not link.is_right:
                parts[link.system.role].append(Counts(fp=1))
    totals = {role: Counts.total(parts[role]) for role in sorted(parts)}
    return dict(sorted(totals.items(), key=lambda item: -(item[1].tp + item[1].fn)))


def by_domain(scores: Scores, name: Callable[[str], str] = domain) -> dict[str, Tally]:
    """Every measure for each domain, which `name` tells from a gold sentence's id."""
    parts = defaultdict(list)
    for sentence in scores.sentences:
        parts[name(sentence.gold.id) or "other"].append(sentence.tally)
    return {key: Tally.total(parts[key]) for key in sorted(parts)}
