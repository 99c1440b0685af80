"""Write the shipped variants' measured results into docs/results.md, and draw its plot.

    python benchmarks/report.py

Each table goes between the comments `<!-- table: NAME -->` and `<!-- end -->`.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from qanom_seq2seq.model.config import RESULTS_FILE, VARIANTS, shipped

PAGE = Path(__file__).parents[1] / "docs/results.md"
ARGUMENTS = {"ua_f1": "UA", "la_f1": "LA", "role_f1": "Role"}
DETECTION = ("detection_precision", "detection_recall", "detection_f1", "detection_accuracy")
BY_TREES = {
    "negations_kept": 'Verbs with "not" or "never" that are negated',
    "others_negated": "Other verbs that are negated",
    "uncued_negated": "... of those with no other cue",
    "particles_kept": "Particles that are in `verb_form`",
    "common_nouns": "Nominal predicates that are common nouns",
}
SHARES = {
    "newspaper": BY_TREES,
    "treebank": BY_TREES,
    "plain": {
        "events_found": "Events that are found",
        "spurious_events": "Found events that are none",
        "verb": "The right verb, with its particle",
        "polarity": "The right polarity",
        "negations_kept": "... of negated predicates",
        "modality": "The right modality",
        "modals_kept": "... of those that are not actual",
        "answers_found": "Answers that are found",
        "spurious_answers": "Given answers that are spurious",
        "roles": "Found answers with the right role",
        "wholly_right": "Events that are right in all of these",
    },
    "passages": {
        "right": "Earlier answers that overlap one of the same role",
        "found": "The corpus's earlier answers that are found so",
    },
    "context": {
        "linked": "Earlier answers that overlap a linked mention",
        "found": "*Of* and *by* complements that are found",
    },
}

Results = dict[str, dict[str, Any]]


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    header = list(header)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def figure(result: dict[str, Any], setting: str, key: str) -> str:
    if key not in result["scores"][setting]:
        return ""
    low, high = result["intervals"][setting][key]
    return f"{100 * result['scores'][setting][key]:.1f} ({100 * low:.1f}–{100 * high:.1f})"


def arguments(results: Results, corpus: str) -> str:
    rows = [
        [setting.partition(", ")[2], variant, *(figure(result, setting, key) for key in ARGUMENTS)]
        for setting in results["default"]["scores"]
        for variant, result in results.items()
        if setting.startswith(corpus)
    ]
    return table(["Setting", "Model", *ARGUMENTS.values()], rows)


def detection(results: Results) -> str:
    settings = {
        "Nouns": "QANom test, end to end",
        "Nouns, candidates given": "QANom's test candidates, given",
        "Verbs": "Gold Standard test, end to end",
    }
    rows = [
        [kind, variant, *(figure(result, setting, key) for key in DETECTION)]
        for kind, setting in settings.items()
        for variant, result in results.items()
        if setting in result["scores"]
    ]
    return table(["Predicates", "Model", "Precision", "Recall", "F1", "Accuracy"], rows)


def peer(results: Results) -> str:
    published = results["default"]["peer"]
    rows = [["the published T5", *(f"{100 * published[key]['score']:.1f}" for key in ARGUMENTS)]]
    for variant, result in results.items():
        ours = result["scores"]["Held-out QANom dev, gold predicates"]
        cells = [
            f"{100 * ours[key]:.1f}; {100 * gain['value']:+.1f} "
            f"({100 * gain['low']:+.1f} to {100 * gain['high']:+.1f})"
            for key, gain in ((key, result["peer"][key]) for key in ARGUMENTS)
        ]
        rows.append([variant, *cells])
    return table(["Model", *ARGUMENTS.values()], rows)


def shares(results: Results, corpus: str) -> str:
    """A row for each measure, and a column for each variant."""
    own = {name: result[corpus] for name, result in results.items() if corpus in result}
    rows = [
        [text, *(f"{r[key][0] / r[key][1]:.1%} of {r[key][1]:,}" for r in own.values())]
        for key, text in SHARES[corpus].items()
    ]
    return table(["", *own], rows)


def calibration(results: Results) -> str:
    rows = []
    for variant, result in results.items():
        bins = result["calibration"]
        answers = sum(each["answers"] for each in bins)
        error = sum(each["answers"] * abs(each["score"] - each["matched"]) for each in bins)
        rows.append(
            [variant, f"{answers:,}", f"{error / answers:.3f}", f"{result['answer_threshold']}"]
        )
    return table(["Model", "Answers", "Expected calibration error", "`answer_threshold`"], rows)


def load() -> Results:
    return {name: json.loads((shipped(name) / RESULTS_FILE).read_bytes()) for name in VARIANTS}


def with_tables(page: str, results: Results) -> str:
    tables = {
        "nouns": arguments(results, "QANom test"),
        "verbs": arguments(results, "Gold Standard test"),
        **{make.__name__: make(results) for make in (detection, peer, calibration)},
        **{corpus: shares(results, corpus) for corpus in SHARES},
    }
    return re.sub(
        r"(<!-- table: (\w+) -->).*?(<!-- end -->)",
        lambda match: f"{match[1]}\n\n{tables[match[2]]}\n\n{match[3]}",
        page,
        flags=re.DOTALL,
    )


def plot(results: Results, path: Path) -> None:
    from matplotlib.figure import Figure

    canvas = Figure(figsize=(9, 3.8), layout="constrained")
    curve, reliability = canvas.subplots(1, 2)
    reliability.plot([0, 1], [0, 1], color="0.8")
    for variant, result in results.items():
        points, bins = [p for p in result["curve"] if p["recall"]], result["calibration"]
        curve.plot(
            [p["recall"] for p in points], [p["precision"] for p in points], ".-", label=variant
        )
        reliability.plot([b["score"] for b in bins], [b["matched"] for b in bins], ".-")
    for point in results["default"]["curve"][1:-1:2]:
        place = point["recall"], point["precision"]
        curve.annotate(point["threshold"], place, (4, 4), textcoords="offset points", size=8)
    curve.set(xlabel="UA recall", ylabel="UA precision", title="By answer_threshold")
    curve.legend()
    reliability.set(xlabel="Score", ylabel="Share that match a gold answer", title="Calibration")
    canvas.savefig(path, dpi=90)


if __name__ == "__main__":
    PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8"), load()), encoding="utf-8")
    plot(load(), PAGE.with_name("answer-scores.png"))
