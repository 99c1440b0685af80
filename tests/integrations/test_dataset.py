import runpy
import sys
from pathlib import Path

import datasets
import pytest
from huggingface_hub import DatasetCard

from qanom_seq2seq import load_dataset
from qanom_seq2seq.cli.main import main
from qanom_seq2seq.errors import DownloadError, InputError
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.formats.bank import write_bank
from qanom_seq2seq.huggingface import dataset_export
from qanom_seq2seq.huggingface.dataset_rows import LAYOUTS
from qanom_seq2seq.integrations import dataset

TABLE_2 = {
    "train": [7114, 23060, 9226, 15895, 18900],
    "validation": [1557, 4661, 2616, 5577, 6925],
    "test": [1517, 4461, 2401, 4886, 6064],
}


@pytest.fixture(scope="module")
def exported(data_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "qanom"
    assert main(["dataset", "export", str(folder)]) == 0
    return folder


@pytest.mark.parametrize("split", TABLE_2)
def test_the_default_configuration_gives_the_papers_table_2(corpus, split):
    rows = corpus[split].to_list()
    qas = [qa for row in rows for qa in row["qas"]]
    answers = [(row, a) for row in rows for qa in row["qas"] for a in qa["answers"]]
    sentences, verbal = {row["sent_id"] for row in rows}, sum(row["is_verbal"] for row in rows)
    assert [len(sentences), len(rows), verbal, len(qas), len(answers)] == TABLE_2[split]
    assert {row["domain"] for row in rows} == {"wikinews", "wikipedia"}
    for row, answer in answers:
        words = row["tokens"][answer["token_start"] : answer["token_end"]]
        assert answer["text"] == row["sentence"][answer["start"] : answer["end"]] == " ".join(words)


def test_streaming_gives_the_same_rows(corpus, tmp_path):
    stream = load_dataset("qanom", split="validation", streaming=True, cache_dir=tmp_path)
    assert list(stream.take(50)) == corpus["validation"].select(range(50)).to_list()


def test_the_stock_loader_reads_an_export(exported, corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(exported.parent)
    loaded = datasets.load_dataset("qanom", cache_dir=tmp_path)
    assert loaded["validation"].to_list() == corpus["validation"].to_list()
    for name, layout in LAYOUTS.items():
        splits = datasets.load_dataset("qanom", name, cache_dir=tmp_path)
        assert {split: rows.features for split, rows in splits.items()} == dict.fromkeys(
            TABLE_2, layout.features
        )
    for split, (sentences, _, _, qas, _) in TABLE_2.items():
        assert len(load_dataset(str(exported), "sentences", cache_dir=tmp_path)[split]) == sentences
        assert sum(map(bool, splits[split]["question"][:])) == qas


def test_the_card_counts_the_corpus(exported):
    card = DatasetCard.load(exported / "README.md")
    assert card.data.license == ["mit", "cc-by-sa-3.0", "cc-by-2.5"]
    assert "| validation | 1,557 | 4,661 | 2,616 | 5,577 | 6,925 |" in card.text


def test_an_export_repeats_but_never_replaces_a_file(own_csv, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(dataset_export, "load_qanom", lambda split: read_annotations(own_csv))
    assert [main(["dataset", "export", str(tmp_path / "new")]) for _ in range(2)] == [0, 0]
    (tmp_path / "README.md").write_text("My project")
    assert main(["dataset", "export", str(tmp_path)]) == 1
    assert "README.md would be overwritten" in capsys.readouterr().err
    assert (tmp_path / "README.md").read_text() == "My project"
    assert not (tmp_path / "default").exists()


def test_a_candidate_row(load_own):
    sale, row, _ = load_own()
    [who, what] = sale.pop("qas")
    assert sale == {
        "sent_id": "s1",
        "sentence": "The sale of the mill by Ada ended the row .",
        "tokens": ["The", "sale", "of", "the", "mill", "by", "Ada", "ended", "the", "row", "."],
        "domain": "",
        "predicate_idx": 1,
        "predicate": "sale",
        "verb_form": "sell",
        "is_verbal": True,
        "source": "sell : The [ sale ] of the mill by Ada ended the row .",
        "target": "the mill | What was being sold? mill | What was being sold? "
        "Ada | Who sold something?",
    }
    assert (who["question"], who["role"], what["role"]) == ("Who sold something?", "R0", "R1")
    assert what["slots"]["inflection"] == "past_participle"
    assert who["answers"] == [
        {
            "text": "Ada",
            "start": 24,
            "end": 27,
            "sentence_idx": 0,
            "token_start": 6,
            "token_end": 7,
            "score": None,
        }
    ]
    assert (row["is_verbal"], row["qas"]) == (False, [])


def test_a_sentence_row(load_own):
    first, _ = load_own("sentences")
    found = [
        (p["predicate"], p["start"], p["is_verbal"], len(p["qas"])) for p in first["predicates"]
    ]
    assert found == [("sale", 4, True, 2), ("row", 38, False, 0)]


def test_a_question_row_has_the_columns_of_the_authors_dataset(load_own):
    _, what, row, _ = load_own("qas")
    assert what == {
        "sentence": "The sale of the mill by Ada ended the row .",
        "sent_id": "s1",
        "predicate_idx": 1,
        "predicate": "sale",
        "is_verbal": True,
        "verb_form": "sell",
        "question": ["what", "was", "_", "being sold", "_", "_", "_", "?"],
        "answers": ["the mill", "mill"],
        "answer_ranges": [[3, 5], [4, 5]],
    }
    assert (row["question"], row["answers"], row["answer_ranges"]) == ([], [], [])


def test_the_verb_slot_keeps_the_spelling_of_the_question(load_own, own_csv):
    own_csv.write_text(own_csv.read_text().replace("sell,", "learn,").replace("sold", "learnt"))
    assert [row["question"][3] for row in load_own("qas").take(2)] == ["learnt", "being learnt"]


def test_jsonl_gives_the_rows_of_the_same_csv(load_own, own_csv, tmp_path):
    with (tmp_path / "own.jsonl").open("w", encoding="utf-8") as file:
        write_bank(read_annotations(own_csv), file)
    assert list(load_own(path=tmp_path / "own.jsonl", streaming=True)) == list(load_own())


def test_an_edited_file_is_read_again(load_own, own_csv):
    assert load_own()[0]["tokens"][6] == "Ada"
    own_csv.write_text(own_csv.read_text().replace("Ada", "Eve"))
    assert load_own()[0]["tokens"][6] == "Eve"


def test_a_bad_file_is_named_with_its_line(load_own, own_csv):
    own_csv.write_text(own_csv.read_text().replace("6:7", "six"))
    with pytest.raises(InputError, match=r"own\.csv, line 2"):
        load_own()


def test_a_damaged_corpus_is_never_cached(data_dir, tmp_path, monkeypatch):
    damaged = tmp_path / "data/qanom/qanom_dataset.zip"
    damaged.parent.mkdir(parents=True)
    damaged.write_bytes((data_dir / "qanom/qanom_dataset.zip").read_bytes()[:100_000])
    monkeypatch.setenv("QANOM_DATA_DIR", str(tmp_path / "data"))
    for _ in range(2):
        with pytest.raises(DownloadError, match="checksum"):
            load_dataset("qanom", cache_dir=tmp_path / "cache")
    assert not list((tmp_path / "cache").rglob("*.arrow"))


def test_an_unknown_configuration_lists_the_known_ones():
    with pytest.raises(InputError, match="default, sentences, qas"):
        load_dataset("qanom", "words")


def test_the_launcher_builds_a_configuration(own_csv, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(dataset, "load_qanom", lambda split: read_annotations(own_csv))
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(sys, "argv", ["qanom.py", "sentences"])
    runpy.run_path(str(Path(__file__).parents[2] / "dataset_script/qanom.py"), run_name="__main__")
    assert capsys.readouterr().out.count("num_rows: 2") == 3


def test_an_export_carries_the_corpus_licence(data_dir, tmp_path, monkeypatch):
    monkeypatch.setattr(dataset_export, "LAYOUTS", {})
    dataset_export.export_dataset(tmp_path / "out")
    assert (tmp_path / "out/LICENSE").read_text() == (data_dir / "qanom/LICENSE").read_text()
