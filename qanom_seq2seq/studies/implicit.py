"""Implicit arguments (section 4.3): how many there are, who finds them, and QAMR's coverage."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from qanom_seq2seq.corpora.qasrl import load_gold_standard, load_qanom
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import Predicate, Sentence, Span
from qanom_seq2seq.scoring.matching import IOU_THRESHOLD, maximum_matching
from qanom_seq2seq.studies.comparison import ParserLoader, parse_each
from qanom_seq2seq.studies.findings import Average, Cell, Findings, share
from qanom_seq2seq.studies.frames import sample
from qanom_seq2seq.studies.qamr import QamrPair, QamrSentence, load_qamr
from qanom_seq2seq.studies.syntax import Syntax, parse_syntax
from qanom_seq2seq.text.inflection import verb_forms
from qanom_seq2seq.training.data import document_id, held_out_documents

if TYPE_CHECKING:
    from qanom_seq2seq.parser.parser import Parser

Trees = Mapping[tuple[str, ...], Syntax]
"""Each sentence's tree, by its tokens."""

_STEPS = 2


def study_implicit(
    load_parser: ParserLoader | None, gold: Path | None, limit: int | None
) -> list[Findings]:
    """On the dev splits, as in the paper. Without a loader, the parser's recall is left out."""
    name, nominal = (str(gold), read_annotations(gold)) if gold else ("QANom", load_qanom("dev"))
    corpora = {name: sample(nominal, limit), "QA-SRL": sample(load_gold_standard("dev"), limit)}
    qamr = load_qamr("dev")
    coverage = coverage_table(name, nominal, qamr + load_qamr("test"))
    qamr = sample(qamr, limit)

    tables = [share_table(corpora, qamr, _trees([*corpora[name], *corpora["QA-SRL"], *qamr]))]
    if load_parser:
        unseen = sample(nominal if gold else _held_out(nominal), limit)
        system = _answer_gold_predicates(load_parser(), unseen)
        tables.append(recall_table(system, unseen, _trees(unseen)))
    return [*tables, coverage]


def _held_out(dev: Iterable[Sentence]) -> list[Sentence]:
    """The part of QANom's dev split that the shipped models were not trained on."""
    documents = held_out_documents()
    return [sentence for sentence in dev if document_id(sentence) in documents]


def _trees(annotated: Iterable[Sentence | QamrSentence]) -> Trees:
    sentences = list(dict.fromkeys(sentence.tokens for sentence in annotated))
    return dict(zip(sentences, parse_syntax(sentences), strict=True))


def is_implicit(tree: Syntax, predicate: int, answer: Iterable[int]) -> bool:
    return tree.near(predicate, _STEPS).isdisjoint(answer)


def share_table(
    corpora: Mapping[str, Sequence[Sentence]], qamr: Sequence[QamrSentence], trees: Trees
) -> Findings:
    """QAMR has no predicates, so a question's target word stands in, which may be in its answer."""
    flags = {
        name: [
            is_implicit(trees[sentence.tokens], predicate.index, range(*span))
            for sentence in sentences
            for predicate in _verbal(sentence)
            for span in _spans(predicate)
        ]
        for name, sentences in corpora.items()
    }
    pairs = [
        (pair, is_implicit(trees[sentence.tokens], pair.target, pair.answer))
        for sentence in qamr
        for pair in sentence.pairs
    ]
    flags["QAMR"] = [flag for _, flag in pairs]
    flags["QAMR, target not in answer"] = [flag for p, flag in pairs if p.target not in p.answer]
    rows: dict[str, list[Cell]] = {
        name: [len(each), share(sum(each), len(each))] for name, each in flags.items()
    }
    return Findings("Implicit answers", ["answers", "implicit"], rows, "bars")


def _answer_gold_predicates(parser: "Parser", gold: Sequence[Sentence]) -> list[Sentence]:
    """The parser's answers for the verbal predicates of `gold`, in the same order."""
    inputs = [
        {
            "tokens": sentence.tokens,
            "predicates": [
                {"predicate_idx": p.index, "verb_form": p.verb_form, "pos": p.pos}
                for p in _verbal(sentence)
            ],
        }
        for sentence in gold
    ]
    return parse_each(parser, inputs, Options())


def recall_table(system: Sequence[Sentence], gold: Sequence[Sentence], trees: Trees) -> Findings:
    """All of a predicate's answers are matched first, and only then split into the two kinds."""
    total, found = Counter[str](), Counter[str]()
    for ours, sentence in zip(system, gold, strict=True):
        answers = {predicate.index: _spans(predicate) for predicate in ours.predicates}
        for predicate in _verbal(sentence):
            spans = _spans(predicate)
            matched = {j for _, j in maximum_matching(answers[predicate.index], spans)}
            for j, span in enumerate(spans):
                implicit = is_implicit(trees[sentence.tokens], predicate.index, range(*span))
                kind = "implicit" if implicit else "explicit"
                total[kind] += 1
                found[kind] += j in matched
    rows: dict[str, list[Cell]] = {
        kind: [total[kind], share(found[kind], total[kind])] for kind in ("explicit", "implicit")
    }
    return Findings("The parser's recall", ["answers", "recall"], rows, "bars")


def coverage_table(name: str, qanom: Sequence[Sentence], qamr: Sequence[QamrSentence]) -> Findings:
    """On shared sentences, what each corpus asks about QANom's verbal predicates."""
    pairs = {sentence.tokens: sentence.pairs for sentence in qamr}
    shared = [sentence for sentence in qanom if sentence.tokens in pairs]
    ours, theirs = [], []
    for sentence in shared:
        for predicate in _verbal(sentence):
            ours.append([[answer.span for answer in qa.answers] for qa in predicate.qas])
            about = _about(pairs[sentence.tokens], sentence.tokens[predicate.index], predicate)
            theirs.append([[pair.span] for pair in about])
    rows = {name: _coverage(ours, theirs), "QAMR": _coverage(theirs, ours)}
    columns = ["predicates", "asked about", "questions each", "answers each", "covers the other"]
    return Findings(f"Coverage on {len(shared):,} shared sentences", columns, rows)


Asked = Sequence[Sequence[Sequence[Span]]]
"""For each predicate, for each question, its answers."""


def _coverage(own: Asked, other: Asked) -> list[Cell]:
    answers, others = [_distinct(each) for each in own], [_distinct(each) for each in other]
    covered = sum(
        len(maximum_matching(list({*chain(*questions)}), spans))
        for questions, spans in zip(own, others, strict=True)
    )
    return [
        len(own),
        share(sum(map(bool, own)), len(own)),
        *(Average(sum(map(len, each)) / len(own)) if own else None for each in (own, answers)),
        share(covered, sum(map(len, others))),
    ]


def _distinct(questions: Sequence[Sequence[Span]]) -> list[Span]:
    """QAMR workers often repeat an answer, so a span that matches an earlier one is dropped."""
    kept: list[Span] = []
    for span in chain(*questions):
        if all(span.iou(earlier) < IOU_THRESHOLD for earlier in kept):
            kept.append(span)
    return kept


def _about(pairs: Iterable[QamrPair], noun: str, predicate: Predicate) -> Iterator[QamrPair]:
    """The pairs whose question uses the noun, or a form of its verb."""
    words = {noun.lower(), *verb_forms(predicate.verb_form).values()}
    return (pair for pair in pairs if words & {*re.findall(r"[\w-]+", pair.question.lower())})


def _verbal(sentence: Sentence) -> list[Predicate]:
    return [predicate for predicate in sentence.predicates if predicate.is_verbal]


def _spans(predicate: Predicate) -> list[Span]:
    return [answer.span for _, answer in predicate.arguments()]
