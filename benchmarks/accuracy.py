"""Score a shipped variant, and write the `results.json` that its card and the docs are made from.

    python benchmarks/accuracy.py default|fast|seq2seq

Needs QANOM_DATA_DIR, and `python -m nltk.downloader treebank`. `report.py` turns the results into
the tables and the plot of docs/results.md.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from newspaper_trees import load_newspaper

from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.corpora.plain import load_plain
from qanom_seq2seq.corpora.qasrl import load_gold_standard, load_qanom
from qanom_seq2seq.corpora.tne import load_tne
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.formats.conllu import read_conllu
from qanom_seq2seq.model.config import RESULTS_FILE, VARIANTS
from qanom_seq2seq.parser.context import with_context
from qanom_seq2seq.parser.parser import Parser
from qanom_seq2seq.parser.request import Options, Request
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.scoring import Scores, bootstrap, compare, score
from qanom_seq2seq.scoring.links import link_outcomes
from qanom_seq2seq.scoring.meaning import against_complete, against_trees, earlier_answers, rates
from qanom_seq2seq.training.calibration import answer_outcomes, with_pos
from qanom_seq2seq.training.data import document_id, held_out_documents
from qanom_seq2seq.training.span_labels import CONTEXT, context_of

TRAINED_ON = (
    "QANom's train split and four fifths of its dev documents (Klein et al., 2020); the same "
    "documents of the QA-SRL Gold Standard's dev split (Roit et al., 2020); the Wikipedia and "
    "Wikinews sentences of QA-SRL Bank 2.1's dev and test splits (FitzGerald et al., 2018) that "
    "are in neither of those corpora's dev or test splits; PropBank's roles and Universal "
    "Dependencies' trees for the English Web Treebank's train split; and 400 documents of TNE "
    "(Elazar et al., 2022). People labelled all of these. Besides, four fifths of the package's "
    "own model-labelled corpus. The detector was also distilled from other detectors, on "
    "model-labelled prose as well, and the fast and seq2seq generators from the default one: "
    "seq2seq also on news, academic and encyclopedia prose from GUM and UD English PUD."
)
ARGUMENTS = ("ua", "la", "role")
BINS = 10


class Results:
    def __init__(self) -> None:
        self.stored: dict[str, Any] = {"trained_on": TRAINED_ON, "scores": {}, "intervals": {}}

    def add(self, setting: str, scores: Scores, measures: Sequence[str]) -> None:
        print(f"{setting}: {scores}", file=sys.stderr, flush=True)
        for name, values in (("scores", scores.as_dict()), ("intervals", bootstrap(scores))):
            kept = {key: value for key, value in values.items() if key.startswith(tuple(measures))}
            self.stored[name][setting] = kept


def nouns(parser: Parser, results: Results) -> None:
    gold = load_qanom("test")
    everything = parser.generate(gold, Options(answer_threshold=0.0))
    given = above(everything, parser.config.answer_threshold)
    results.add("QANom test, gold predicates", score(given, gold), ARGUMENTS)
    results.add(
        "QANom test, gold predicates, the authors' scorer", score(given, gold, "authors"), ARGUMENTS
    )
    found = answered(parser, parser.detect(gold), given)
    results.add(
        "QANom test, end to end", score(found, gold, end_to_end=True), (*ARGUMENTS, "detection")
    )

    results.stored["calibration"] = calibration(answer_outcomes(everything, gold))
    results.stored["curve"] = curve = []
    for threshold in np.arange(0.05, 0.91, 0.05).round(2).tolist():
        ua = score(above(everything, threshold), gold).ua
        curve.append({"threshold": threshold, "precision": ua.precision, "recall": ua.recall})
    results.stored["answer_threshold"] = parser.config.answer_threshold


def given_candidates(parser: Parser, results: Results) -> None:
    """The paper's task: only to say whether each of the corpus's candidates is verbal."""
    gold, judged = load_qanom("test"), []
    words = parser.detector.score([sentence.tokens for sentence in gold], Options().batch_size)
    for sentence, scores in zip(gold, words, strict=True):
        predicates = (
            replace(p, is_verbal=scores[p.index].verbal >= parser.config.threshold, qas=())
            for p in sentence.predicates
        )
        judged.append(replace(sentence, predicates=tuple(predicates)))
    results.add("QANom's test candidates, given", score(judged, gold), ["detection"])


def verbs(parser: Parser, results: Results) -> None:
    gold = load_gold_standard("test")
    given = parser.generate(gold)
    results.add("Gold Standard test, gold verbs", score(given, gold), ARGUMENTS)
    results.add("Gold Standard test, gold verbs, IOU 0.5", score(given, gold, iou=0.5), ARGUMENTS)
    found = answered(parser, with_pos(parser.detect(gold, Options(verbs=True)), "verb"), given)
    scores = score(found, gold, end_to_end=True, complete_gold=True)
    detection = ("detection_precision", "detection_recall", "detection_f1")
    results.add("Gold Standard test, end to end", scores, (*ARGUMENTS, *detection))


def above(sentences: Sequence[Sentence], threshold: float) -> list[Sentence]:
    """The sentences with only the answers that score at least `threshold`."""

    def cut(predicate: Predicate) -> Predicate:
        qas = (
            replace(qa, answers=tuple(a for a in qa.answers if (a.score or 0) >= threshold))
            for qa in predicate.qas
        )
        return replace(predicate, qas=tuple(qa for qa in qas if qa.answers))

    return [replace(s, predicates=tuple(map(cut, s.predicates))) for s in sentences]


def answered(parser: Parser, found: list[Sentence], given: list[Sentence]) -> list[Sentence]:
    """Parse the detected predicates, except those already parsed with the same verb."""
    done = {(s.id, p.index, p.verb_form): p for s in given for p in s.predicates if p.is_verbal}
    rest = [
        replace(
            s, predicates=tuple(p for p in s.predicates if (s.id, p.index, p.verb_form) not in done)
        )
        for s in found
    ]
    done |= {(s.id, p.index, p.verb_form): p for s in parser.generate(rest) for p in s.predicates}
    return [
        replace(s, predicates=tuple(done[s.id, p.index, p.verb_form] for p in s.predicates))
        for s in found
    ]


def against_peer(parser: Parser, results: Results) -> None:
    """On the dev documents that our models never trained on."""
    documents = held_out_documents()
    gold = [s for s in load_qanom("dev") if document_id(s) in documents]
    published = read_annotations(data_file("peer/t5-joint-dev.csv"), loose_ranges=True)
    ours, theirs = score(parser.generate(gold), gold), score(published, gold)
    results.add("Held-out QANom dev, gold predicates", ours, ARGUMENTS)
    results.stored["peer"] = {
        key: {"score": theirs.as_dict()[key], **difference._asdict()}
        for key, difference in compare(ours, theirs).items()
        if key in ("ua_f1", "la_f1", "role_f1")
    }


def treebank(parser: Parser, results: Results) -> None:
    web = list(read_conllu(data_file("up-ewt/en_ewt-up-test.conllu")))
    for name, trees in (("treebank", web), ("newspaper", load_newspaper())):
        found = parser.detect([Sentence(tree.tokens) for tree in trees], Options(verbs=True))
        results.stored[name] = rates(against_trees(found, trees))


def plain(parser: Parser, results: Results) -> None:
    gold = [sentence for passage in load_plain("dev") for sentence in passage]
    found = parser.detect([Sentence(s.tokens) for s in gold], Options(verbs=True, copula=True))
    results.stored["plain"] = rates(against_complete(parser.generate(found), gold))


def context(parser: Parser, results: Results) -> None:
    gold = load_tne("dev")
    parsed = parser.parse((Request(document) for document, _ in gold), Options(context=CONTEXT))
    outcomes = link_outcomes([document.sentences for document in parsed], gold, CONTEXT)
    results.stored["context"] = {
        "linked": (sum(is_linked for _, is_linked in outcomes.answers), len(outcomes.answers)),
        "found": (sum(map(bool, outcomes.complements)), len(outcomes.complements)),
    }


def passages(parser: Parser, results: Results) -> None:
    """The plain corpus's answers from earlier sentences, for its own events."""
    gold, contexts = [], []
    for passage in load_plain("dev"):
        for number, sentence in enumerate(passage[1:], 1):
            events = tuple(p for p in sentence.predicates if p.is_event)
            gold.append(replace(sentence, predicates=events))
            contexts.append(context_of(passage, number))
    parsed = with_context(parser.generator, parser.generate(gold), contexts, Options())
    results.stored["passages"] = rates(earlier_answers(parsed, gold))


def calibration(outcomes: Sequence[tuple[float, bool]]) -> list[dict[str, float]]:
    """For each tenth of the scale: its answers, their mean score, and the share that match."""
    scores, matched = np.array(outcomes).T
    bins = np.minimum(scores * BINS, BINS - 1).astype(int)
    return [
        {"answers": int(own.sum()), "score": scores[own].mean(), "matched": matched[own].mean()}
        for own in (bins == number for number in np.unique(bins))
    ]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("variant", choices=VARIANTS)
    variant = arguments.parse_args().variant
    parser, results = Parser.load(variant=variant), Results()
    results.stored["model_digest"] = parser.digest
    steps = [nouns, verbs, against_peer, plain]
    if variant != "seq2seq":  # It has the default's detector, and reads no context.
        steps += [given_candidates, treebank, context, passages]
    for step in steps:
        step(parser, results)
    rounded = json.loads(json.dumps(results.stored), parse_float=lambda x: round(float(x), 5))
    (parser.folder / RESULTS_FILE).write_text(json.dumps(rounded, indent=1) + "\n")


if __name__ == "__main__":
    main()
