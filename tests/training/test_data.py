import json
import re
from itertools import chain

import pytest

from qanom_seq2seq.corpora.qasrl import load_gold_standard, load_qanom
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.qanom_csv import write_qanom_csv
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.training.data import document_id, own_data, public_data


def letters(tokens):
    return re.sub("-[lr][rsc]b-|[^a-z0-9]", "", " ".join(tokens).lower())


@pytest.fixture(scope="module")
def test_sentences(data_dir):
    return [*load_qanom("test"), *load_gold_standard("test")]


@pytest.fixture(scope="module")
def data(data_dir, test_sentences, tmp_path_factory):
    planted = tmp_path_factory.mktemp("text") / "planted.jsonl"
    texts = [" ".join(test_sentences[0].tokens).upper(), "A new sentence."]
    planted.write_text("\n".join(json.dumps({"text": text}) for text in texts))
    return public_data([planted, *sorted(data_dir.glob("prose/[gp]u*.txt"))])


def test_no_test_sentence_reaches_training_or_selection(data, test_sentences):
    used = [*data.train, *data.dense, *data.dev, *data.texts_to_teach(), *chain(*data.plain)]
    used += [Sentence(annotated.tree.tokens) for annotated in data.treebank]
    assert data.unlabelled[0].tokens == ("A", "new", "sentence", ".")
    assert not {s.id for s in used} & {s.id for s in test_sentences}
    assert not {letters(s.tokens) for s in used} & {letters(s.tokens) for s in test_sentences}


def test_the_held_out_documents_are_never_trained_on(data):
    trained = [*data.train, *data.dense]
    assert not set(map(document_id, trained)) & set(map(document_id, data.dev))
    assert not {letters(s.tokens) for s in trained} & {letters(s.tokens) for s in data.dev}
    assert 0.15 < len(data.dev) / (len(data.dev) + len(data.dense)) < 0.25


def test_no_textbook_sentence_is_trained_on(data):
    assert {s.id.partition(":")[0] for s in (*data.train, *data.dense)} == {"Wiki1k"}


def test_the_shared_cases_are_not_trained_on(data, data_dir):
    files = (data_dir.parent / f"cases/{name}.jsonl" for name in ("text", "meaning"))
    lines = [line for path in files for line in path.read_text(encoding="utf-8").splitlines()]
    cases = {letters([json.loads(line)["text"]]) for line in lines} - {""}
    trained = [*data.train, *data.dense, *data.unlabelled, *chain(*data.plain)]
    assert not cases & {letters(s.tokens) for s in trained}


def sales(path, numbers):
    sale = (Predicate(0, "sell"),)
    with path.open("w", encoding="utf-8", newline="") as file:
        write_qanom_csv(
            [Sentence(("sale", str(n)), sale, f"{path.stem}{n}") for n in numbers], file
        )
    return path


def test_own_held_out_sentences_are_in_no_other_file(tmp_path):
    first, second = sales(tmp_path / "a.csv", range(20)), sales(tmp_path / "b.csv", range(25))
    data = own_data([first, second], [], [first], [])
    held_out = {s.tokens for s in data.dev}
    assert len(held_out) == 3
    assert len({s.tokens for s in data.train} - held_out) == 22
    assert not held_out & {s.tokens for s in (*data.train, *data.dense)}
    assert len(own_data([second], [first], [], []).train) == 5
    with pytest.raises(InputError, match="in --dev too"):
        own_data([first], [first], [], [])


def test_the_data_prints_alike_in_every_process(data):
    """A resumed run is recognised by that text, which must hold no set and no address."""
    sample = {name: values[:40] for name, values in vars(data).items()}
    assert not re.search(r"frozenset\(| at 0x", repr(sample))
