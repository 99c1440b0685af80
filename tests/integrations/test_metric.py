from pathlib import Path

import evaluate
import pytest

from qanom_seq2seq import load_metric
from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.scheme import Document
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.scoring import score


@pytest.fixture
def metric(tmp_path):
    return load_metric(cache_dir=str(tmp_path / "metric"))


def predicted(index, *qas, **fields):
    """A predicate as another system might give it: token indices, and questions without slots."""
    qas = [
        {"question": question, "answers": [{"token_start": start, "token_end": end}]}
        for question, start, end in qas
    ]
    return {"predicate_idx": index, "verb_form": "sell", "qas": qas, **fields}


SALE = predicted(1, ("Who sold something?", 6, 7), ("Where did someone sell something?", 3, 5))


def test_the_folder_in_hub_scores_a_worked_example(load_own, tmp_path):
    metric = evaluate.load(str(Path(__file__).parents[2] / "hub/qanom_metric"), cache_dir=tmp_path)
    outputs = [[SALE], [predicted(9)], [predicted(2)]]
    scores = metric.compute(predictions=outputs, references=load_own())
    assert (scores["ua_precision"], scores["ua_recall"]) == (2 / 2, 2 / 4)
    assert (scores["la_precision"], scores["la_recall"]) == (1 / 2, 1 / 4)
    assert scores["detection_accuracy"] == 2 / 3


def test_every_way_to_pass_rows_gives_one_result(metric, load_own):
    rows, whole = load_own(), [[SALE, predicted(7), predicted(9)], []]
    by_candidate = [whole[0], whole[0], whole[1]]
    expected = metric.compute(predictions=whole, references=load_own("sentences"))
    assert expected["detection_accuracy"] == 1 / 3
    for references in (rows, rows[:], rows.to_list(), load_own(streaming=True)):
        assert metric.compute(predictions=iter(by_candidate), references=references) == expected
    for output, row in zip(by_candidate, rows, strict=True):
        metric.add(prediction=output, reference=row)
    assert metric.compute() == expected


def test_end_to_end_charges_for_the_arguments_of_a_false_predicate(metric, load_own):
    outputs = [[SALE, predicted(9, ("Who sold something?", 6, 7))], []]
    rows = {"predictions": outputs, "references": load_own("sentences")}
    assert metric.compute(**rows)["ua_precision"] == 1
    assert metric.compute(**rows, end_to_end=True)["ua_precision"] == 2 / 3


def test_a_parse_with_other_tokens_is_placed_by_its_characters(metric, load_own):
    row = load_own()[2]
    assert row["sentence"] == "Bo's well-known refusal, in Oslo, stood."
    output = predicted(5, ("Where did someone sell something?", 7, 9), start=16, end=23)
    output["qas"][0]["answers"][0] |= {"text": "in Oslo", "start": 25, "end": 32}
    assert metric.compute(predictions=[[output]], references=[row])["la_f1"] == 1


@pytest.mark.parametrize("protocol", ["paper", "authors"])
def test_it_agrees_with_the_scorer_on_a_published_system(metric, corpus, data_dir, protocol):
    peer = read_annotations(data_dir / "peer/t5-joint-dev.csv", loose_ranges=True)
    system = {
        s.id: s
        for s in peer[:300]
        if all(a.span.end <= len(s.tokens) for p in s.predicates for _, a in p.arguments())
    }
    rows = [row for row in corpus["validation"].to_list() if row["sent_id"] in system]
    parses = [system[row["sent_id"]] for row in rows]
    outputs = [predicate_dicts(Document.from_tokens(s.tokens, s.predicates)) for s in parses]
    gold = [sentence for sentence in load_qanom("dev") if sentence.id in system]
    expected = score(list(system.values()), gold, protocol).as_dict()
    assert 0.5 < expected["ua_f1"] < 0.8
    assert metric.compute(predictions=outputs, references=rows, protocol=protocol) == expected


def test_load_predict_score(metric, corpus, fast_pipe):
    rows = corpus["validation"].select(range(30))
    given = metric.compute(predictions=fast_pipe(rows), references=rows)
    found = metric.compute(predictions=fast_pipe(rows["sentence"][:]), references=rows)
    assert given["ua_f1"] > 0.3
    assert given["detection_recall"] == 1
    assert found["detection_accuracy"] > 0.6


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([[SALE]], "1 predictions for 3 references"),
        ([[SALE], "Who sold?", []], "row 1: expected a list of predicates"),
        ([[{"predicate_idx": 1}], [], []], "row 0: the field 'qas' is missing"),
        ([[predicted(1, ("Who sold something?", 6, 70))], [], []], "runs past the end"),
        ([[], [], [predicted(1, predicate="sale", start=4, end=8)]], "row 2: .* the same order"),
    ],
)
def test_bad_predictions_are_explained(metric, load_own, predictions, message):
    with pytest.raises(InputError, match=message):
        metric.compute(predictions=predictions, references=load_own())


def test_references_of_another_kind_are_explained(metric, load_own):
    with pytest.raises(InputError, match='"default" or "sentences"'):
        metric.compute(predictions=[[]] * 4, references=load_own("qas"))
    with pytest.raises(InputError, match="one split"):
        metric.compute(predictions=[[]], references={"train": load_own()})
