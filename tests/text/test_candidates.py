import json

import pytest

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.scheme import Document
from qanom_seq2seq.text.candidates import CandidateFinder
from qanom_seq2seq.text.sources import catvar_source, suffix_source, wordnet_source


@pytest.fixture
def candidates(capsys):
    def run(text, *options):
        assert main(["candidates", "--text", text, *options]) == 0
        return json.loads(capsys.readouterr().out)["candidates"]

    return run


def test_a_candidate_says_where_it_is_and_who_knows_it(candidates):
    assert candidates("So. The Destruction.", "--all-words") == [
        {
            "predicate": "Destruction",
            "verb_form": "destroy",
            "verbs": ["destruct", "destroy"],
            "sources": ["wordnet", "suffix"],
            "start": 8,
            "end": 19,
            "sentence_idx": 1,
            "predicate_idx": 1,
        }
    ]


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ("wordnet", ["deaths"]),
        ("suffix", ["developance"]),
        ("catvar", ["deaths", "sale"]),
        ("table", ["deaths", "sale"]),
        ("Suffix, wordnet", ["deaths", "developance"]),
    ],
)
def test_each_source_is_selectable(candidates, data_dir, sources, expected):
    found = candidates("deaths developance sale", "--all-words", "--sources", sources)
    assert [candidate["predicate"] for candidate in found] == expected


@pytest.mark.parametrize(
    ("choice", "verbs"),
    [("natural", "destroy prove orient"), ("edit-distance", "destruct proof orientate")],
)
def test_the_choice_of_verb(candidates, choice, verbs):
    found = candidates("destruction proof orientation", "--all-words", "--verb", choice)
    assert [candidate["verb_form"] for candidate in found] == verbs.split()


def test_only_nouns_are_candidates(candidates):
    found = candidates("They often report to her about the attack.", "--variant", "fast")
    assert [candidate["predicate"] for candidate in found] == ["attack"]


def test_a_bad_record_keeps_its_place(tmp_path, capsys):
    path = tmp_path / "notes.jsonl"
    path.write_text('{"text": "a removal"}\n{broken\n{"tokens": ["an", "arrival"]}\n')
    assert main(["candidates", str(path), "--all-words"]) == 1
    output, errors = capsys.readouterr()
    records = [json.loads(line) for line in output.splitlines()]
    assert [[c["verb_form"] for c in r["candidates"]] for r in records] == [
        ["remove"],
        [],
        ["arrive"],
    ]
    assert "line 2" in records[1]["error"]
    assert "line 2" in errors


def test_the_view_prints_no_control_characters(capsys):
    main(["candidates", "--text", "\x1b[2J removal", "--all-words", "--format", "view"])
    output = capsys.readouterr().out
    assert output.split() == ["\\u001b[2J", "removal", "removal", "remove", "wordnet,", "suffix"]


def test_an_unknown_source_is_named(capsys):
    with pytest.raises(SystemExit):
        main(["candidates", "--text", "x", "--sources", "nomlex"])
    assert "wordnet, suffix, catvar, table, not 'nomlex'" in capsys.readouterr().err


def test_the_papers_settings_give_the_corpus_its_candidates_and_verbs(data_dir):
    catvar = catvar_source(data_dir / "catvar/catvar21.signed")
    sources = {"wordnet": wordnet_source(), "suffix": suffix_source(), "catvar": catvar}
    gold = [(s.tokens[p.index], p.verb_form) for s in load_qanom("dev") for p in s.predicates]
    words = Document.from_tokens([noun for noun, _ in gold])
    [found] = CandidateFinder(sources, by_edit_distance=True).find([words])
    assert len(found) / len(gold) > 0.99
    assert sum(c.verb_form == gold[c.predicate_idx][1] for c in found) / len(found) > 0.95
