import os

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.text import tables
from qanom_seq2seq.text.lexicon import (
    is_derived,
    is_known_verb,
    modifier_length,
    verb_for_noun,
    verbs_for_noun,
)
from qanom_seq2seq.text.lexicon.listed import listed_nouns

PAIRS = {
    "irregular": "destruction:destroy proof:prove sale:sell death:die loss:lose response:respond "
    "decision:decide choice:choose growth:grow flight:fly",
    "not the nearest": "orientation:orient administration:administer reference:refer "
    "revelation:reveal difference:differ application:apply burglary:burgle",
    "verbs themselves": "attack:attack signal:signal value:value building:build",
    "spelling": "organisation:organise organization:organize criticism:criticize colouring:colour",
    "plurals": "sales:sell discoveries:discover analyses:analyze killings:kill losses:lose",
    "as typed": "CLOSURE:close Sale:sell con\u00adstruction:construct classiﬁcation:classify",
    "prefixes": "re-election:re-elect co\u2011operation:co-operate overexpression:overexpress "
    "re-tokenization:re-tokenize",
    "new words": "tokenization:tokenize gamification:gamify phosphorylations:phosphorylate",
    "another word": "theft:steal Surgeries:operate therapy:treat victories:win funeral:bury",
    "procedures": "appendectomy:remove colonoscopies:examine immunotherapy:treat colostomy:operate",
    "particles": "takeover:take_over layoffs:lay_off lay-offs:lay_off build-up:build_up "
    "outbreak:break_out intake:take_in winding-up:wind_up power-down:power_down",
    "compounds": "price-fixing:fix tax-evasion:evade tax-cuts:cut identity-theft:steal "
    "vasodilation:dilate immunosuppression:suppress fund-raising:raise "
    "data-normalization:normalize self-identification:identify O-glycosylation:glycosylate",
    "negated": "non-payment:pay nonpayment:pay noncompliance:comply non-renewal:renew "
    "non-ratification:ratify nonratification:ratify non-tokenization:tokenize",
}
WITHOUT_A_VERB = """the banana lotion passions decade ization vice-president in-laws well-being
    nonsense non-fiction non-profit anti-corruption anti-globalization
    runner-up high-rise photon""".split()  # noqa: SIM905


@pytest.mark.parametrize("kind", PAIRS)
def test_the_natural_verb(kind):
    expected = dict(pair.replace("_", " ").split(":") for pair in PAIRS[kind].split())
    assert {noun: verb_for_noun(noun) for noun in expected} == expected


@pytest.mark.parametrize(
    "word",
    ["", *WITHOUT_A_VERB, "\ud800", "x" * 2000],
    ids=lambda word: ascii(word[:9]),
)
def test_a_word_without_a_verb(word):
    assert verb_for_noun(word) is None


def test_readings_come_commonest_first():
    assert verbs_for_noun("Convictions") == ("convict", "believe")
    assert verbs_for_noun("execution") == ("execute",)
    assert verbs_for_noun("banana") == ()


def test_only_a_noun_that_shares_its_verbs_root_is_derived():
    derived = ["Sales", "conviction", "re-election", "tokenization"]
    others = ["theft", "takeover", "price-fixing", "non-payment", "banana"]
    assert list(filter(is_derived, derived + others)) == derived


@pytest.mark.parametrize(
    ("word", "verb", "length"),
    [
        ("lithium-induced", "induce", 7),
        ("Price\u2011fixing", "fix", 5),
        ("anti-TNF-treated", "treat", 8),
        ("ﬁre-damaged", "damage", 3),
        ("identity-theft", "steal", 8),
        ("lithium-induced", "treat", None),
        ("re-election", "elect", None),
        ("co-written", "co-write", None),
        ("non-payment", "pay", None),
        ("take-over", "take over", None),
        ("fine-tuned", "fine-tune", None),
        ("-induced", "induce", None),
        ("induced", "induce", None),
    ],
)
def test_modifier_length(word, verb, length):
    assert modifier_length(word, verb) == length


def test_known_verbs():
    known = ["steal", "Take place", "re-elect", "overexpress", "tokenize", "fast-track"]
    assert list(filter(is_known_verb, [*known, "theft", "stole", "banana split", ""])) == known


def test_every_listed_noun_has_known_verbs():
    for noun, verbs in listed_nouns().items():
        assert verbs_for_noun(noun) == verbs
        assert all(map(is_known_verb, verbs))


def test_no_noun_is_listed_twice():
    files = (tables.EVENTS_FILE, tables.PARTICLES_FILE, tables.READINGS_FILE)
    lines = [line for f in files for line in (tables.LEXICON_DIR / f).read_text().splitlines()]
    assert len({line.split("\t")[0] for line in lines}) == len(lines)


_PARTS = st.sampled_from(["non", "re", "-", "\u2011", "up", "s", "tax", "theft", "fixing", "cut"])


@given(st.text() | st.lists(_PARTS, max_size=5).map("".join))
def test_any_word_is_looked_up(word):
    verbs = verbs_for_noun(word)
    assert verbs or not is_derived(word)
    for verb in verbs:
        length = modifier_length(word, verb)
        assert length is None or word[length] in tables.HYPHENS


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
        tables.CLASSES_FILE,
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
