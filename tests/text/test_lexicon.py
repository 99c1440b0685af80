import os

import nltk
import pytest

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.text import tables
from qanom_seq2seq.text.lexicon import verb_for_noun

PAIRS = {
    "irregular": "destruction:destroy proof:prove sale:sell death:die loss:lose response:respond "
    "decision:decide choice:choose growth:grow flight:fly",
    "not the nearest": "orientation:orient administration:administer reference:refer "
    "revelation:reveal difference:differ application:apply",
    "verbs themselves": "attack:attack signal:signal value:value building:build",
    "spelling": "organisation:organise organization:organize criticism:criticize colouring:colour",
    "plurals": "sales:sell discoveries:discover analyses:analyze killings:kill losses:lose",
    "as typed": "CLOSURE:close Sale:sell con\u00adstruction:construct classiﬁcation:classify",
    "prefixes": "re-election:re-elect co\u2011operation:co-operate overexpression:overexpress",
    "new words": "tokenization:tokenize gamification:gamify phosphorylations:phosphorylate",
}


@pytest.mark.parametrize("kind", PAIRS)
def test_the_natural_verb(kind):
    expected = dict(pair.split(":") for pair in PAIRS[kind].split())
    assert {noun: verb_for_noun(noun) for noun in expected} == expected


@pytest.mark.parametrize(
    "word",
    ["", "the", "banana", "lotion", "passions", "decade", "ization", "\ud800", "x" * 2000],
    ids=lambda word: ascii(word[:9]),
)
def test_a_word_without_a_verb(word):
    assert verb_for_noun(word) is None


def test_the_table_covers_the_verbal_predicates_of_dev(data_dir):
    table = tables.read_table(tables.NOUNS_FILE)
    nouns = [s.tokens[p.index] for s in load_qanom("dev") for p in s.predicates if p.is_verbal]
    assert sum(noun.lower() in table for noun in nouns) / len(nouns) >= 0.99


def test_the_command_rebuilds_the_shipped_files(data_dir, tmp_path):
    if not ("CI" in os.environ or "NLTK_DATA" in os.environ):
        pytest.skip("NLTK_DATA does not name a folder with WordNet")
    assert main(["lexicon", str(tmp_path)]) == 0
    built = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert set(built) == {
        tables.NOUNS_FILE,
        tables.VALENCY_FILE,
        tables.VERBS_FILE,
        tables.WORDNET_FILE,
    }
    assert [name for name in built if built[name] != (tables.LEXICON_DIR / name).read_bytes()] == []


def test_rebuilding_without_wordnet_says_how_to_get_it(tmp_path, monkeypatch, capsys):
    unloaded = nltk.corpus.util.LazyCorpusLoader("wordnet", nltk.corpus.WordNetCorpusReader, None)
    monkeypatch.setattr(nltk.corpus, "wordnet", unloaded)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    assert main(["lexicon", str(tmp_path / "lexicon")]) == 1
    assert "nltk.downloader wordnet" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
