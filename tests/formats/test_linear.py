import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.corpora.plain import load_plain
from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.linear import linearize, read_target
from qanom_seq2seq.huggingface.dataset_rows import LAYOUTS
from qanom_seq2seq.scheme import QA, Answer, Predicate, Question, Span

ROME = ("The", "city", "'s", "destruction", "by", "Rome")
DESTRUCTION = Predicate(3, "destroy")
WHO = Question("who", obj="something")


def arguments(predicate):
    return sorted((a.span, repr(q)) for q, a in predicate.arguments() if not a.sentences_back)


def test_the_two_strings():
    target = "The city | What was destroyed? Rome | Who destroyed something?"
    predicate = read_target(target, ROME, DESTRUCTION)
    assert [(qa.question.role, qa.answers[0].span) for qa in predicate.qas] == [
        ("R1", (0, 2)),
        ("R0", (5, 6)),
    ]
    assert linearize(ROME, predicate) == ("destroy : The city 's [ destruction ] by Rome", target)
    assert read_target(" ", ROME, predicate).qas == ()


def test_bars_count_occurrences_from_the_predicate():
    tokens = ("it", "said", "it", "sold", "all", "of", "it")
    for bars, start in (("|", 2), ("| |", 0), ("|||", 6)):
        [qa] = read_target(f"it {bars} Who sold something?", tokens, Predicate(3, "sell")).qas
        assert qa.answers[0].span == (start, start + 1)


def test_spacing_is_free_because_tokenizers_tidy_it():
    [qa] = read_target("city's destruction|what was destroyed ?", ROME, DESTRUCTION).qas
    assert (qa.text, qa.answers[0].span) == ("What was destroyed?", (1, 4))


@pytest.mark.parametrize("split", ["train", "dev", "test", "plain"])
def test_every_predicate_of_the_corpus_comes_back(data_dir, split):
    plain = (sentence for passage in load_plain("dev") for sentence in passage)
    checked = 0
    for sentence in plain if split == "plain" else load_qanom(split):
        for predicate in (p for p in sentence.predicates if p.qas):
            _, target = linearize(sentence.tokens, predicate)
            read = read_target(target, sentence.tokens, predicate)
            assert arguments(read) == arguments(predicate), target
            checked += 1
    assert checked > 100


@given(st.lists(st.sampled_from([*"a|?[]ñ ", "", "aa", "a a", "</s>"]), min_size=1), st.data())
def test_any_words_come_back(tokens, data):
    index = st.integers(0, len(tokens) - 1)
    ends = data.draw(st.lists(st.tuples(index, index), min_size=1, max_size=4))
    answers = tuple(Answer(Span(min(pair), max(pair) + 1)) for pair in ends)
    predicate = Predicate(data.draw(index), "sell", qas=(QA(WHO, "", answers),))
    source, target = linearize(tokens, predicate)
    assert source.count("[") == source.count("]") == 1
    assert arguments(read_target(target, tokens, predicate)) == arguments(predicate)


@pytest.mark.parametrize(
    ("target", "cause", "role", "span"),
    [
        ("Carthage | Who destroyed something?", "not in the sentence", "R0", (6, 7)),
        ("Rome | Who burned something?", "not a QA-SRL question", "ungrammatical", (5, 6)),
        ("Rome | Who", "cut off", "ungrammatical", (5, 6)),
        ("Rome", "cut off", "ungrammatical", (5, 6)),
    ],
)
def test_a_fault_is_an_error_or_is_kept_for_the_scorer(target, cause, role, span):
    with pytest.raises(InputError, match=cause):
        read_target(target, ROME, DESTRUCTION)
    [qa] = read_target(target, ROME, DESTRUCTION, keep_faults=True).qas
    assert (qa.question.role, qa.answers[0].span) == (role, span)


def test_evaluate_scores_the_prediction_column(data_dir, tmp_path, capsys):
    rows = [row for s in load_qanom("test")[:40] for row in LAYOUTS["default"].rows(s)]
    rows, path = [row for row in rows if row["is_verbal"]], tmp_path / "system.jsonl"
    answers = sum(len(qa["answers"]) for row in rows for qa in row["qas"])

    def evaluate(records):
        path.write_text("\n".join(map(json.dumps, records)))
        page = ["--html", str(tmp_path / "errors.html"), "--overwrite"]
        return main(["evaluate", str(path), "test", "--json", *page])

    assert evaluate(row | {"prediction": row["target"] + " Xyz | Why?"} for row in rows) == 0
    counts = json.loads(capsys.readouterr().out)["counts"]["la"]
    assert (counts["tp"], counts["fp"]) == (answers, len(rows))

    assert evaluate(rows) == 1
    assert "line 1: the field 'prediction' is missing" in capsys.readouterr().err
