import zipfile

import nltk
import pytest

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import Span
from qanom_seq2seq.studies.comparison import Prediction
from qanom_seq2seq.studies.experts import expert_tables, noun_frames
from qanom_seq2seq.studies.frames import ExpertFrame, Labelled, RoleFiller
from qanom_seq2seq.studies.nombank import load_nombank
from qanom_seq2seq.studies.syntax import Syntax

TREES = """
( (S (NP-SBJ (PRP It)) (VP (VBD rained)) (. .) ))
( (S
    (NP-SBJ
      (NP (DT The) (NN teacher) )
      (SBAR (WHNP-1 (WP who) )
        (S (NP-SBJ (-NONE- *T*-1) )
          (VP (VBD ordered)
            (NP (NP (DT the) (JJ very) (JJ quick) (NN destruction) )
              (PP (IN of) (NP (DT the) (NN shed) )))))))
    (VP (VBD left) )
    (. .) ))
"""
NOMBANK = """\
wsj/00/wsj_0001.mrg 1 1 teacher 01 1:0-rel 1:0-ARG0
wsj/00/wsj_0001.mrg 1 8 destruction 01 3:1*2:1*0:1-ARG0 4:0-Support 6:0,7:0-ARGM-MNR 8:0-rel 9:1-ARG1
wsj/00/wsj_0002.mrg 0 0 destruction 01 0:0-rel
"""  # noqa: E501
NOMLEX = """\
(NOM :ORTH "destruction"
     :NOM-TYPE ((VERB-NOM)))
(NOM :ORTH "teacher"
     :NOM-TYPE ((SUBJECT)))
"""


@pytest.fixture
def treebank(tmp_path, monkeypatch):
    """Laid out as NLTK's downloader does it: NomBank in its archive, the treebank unpacked."""
    trees = tmp_path / "corpora/treebank/combined"
    trees.mkdir(parents=True)
    (trees / "wsj_0001.mrg").write_text(TREES)
    with zipfile.ZipFile(tmp_path / "corpora/nombank.1.0.zip", "w") as archive:
        archive.writestr("nombank.1.0/nombank.1.0", NOMBANK)
        archive.writestr("nombank.1.0/NOMLEX-plus.1.0", NOMLEX)
    for path in tmp_path.rglob("*"):
        path.chmod(0o700)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    return trees


def labelled(*arguments):
    return tuple(RoleFiller(Span(start, end), label) for start, end, label in arguments)


def test_pointers_become_spans_of_spoken_words(treebank):
    rain, shed = load_nombank()
    assert rain == Labelled(("It", "rained", "."), ())
    assert " ".join(shed.tokens[:8]) == "The teacher who ordered the very quick destruction"
    expected = labelled((0, 2, "ARG0"), (5, 7, "ARGM-MNR"), (8, 11, "ARG1"))
    assert shed.frames == (ExpertFrame(7, "noun", expected),)


def test_trees_that_nombank_does_not_fit_are_refused(treebank):
    (treebank / "wsj_0001.mrg").write_text("( (S (NN a)) )\n( (S (NN b)) )")
    with pytest.raises(InputError, match="does not hold the trees"):
        load_nombank(treebank)


def test_a_worked_example_with_labelled_heads():
    """In "Ann made quick repairs to the roof", Ann is ARG0, quick ARGM-MNR and roof ARG1.

    The system's "Ann" and "to the roof" have those heads. Its "quick repairs" has the head
    "repairs", so it is wrong although it holds "quick". The light verb counts for nothing.
    """
    tokens = ("Ann", "made", "quick", "repairs", "to", "the", "roof")
    tree = Syntax((1, None, 3, 1, 6, 6, 3), ("X",) * 7)
    gold = labelled((0, 1, "ARG0"), (1, 2, "ARGM-LVB"), (2, 3, "ARGM-MNR"), (6, 7, "ARG1"))
    frames = ExpertFrame(1, "verb", gold[:1]), ExpertFrame(3, "noun", gold)
    ours = Prediction({3, 6}, {3: labelled((0, 1, "R0"), (2, 4, "how"), (4, 7, "R2_to"))})

    corpora = {"toy": noun_frames([Labelled(tokens, frames, tree)], "toy")}
    predicates, arguments, roles = expert_tables(corpora, {"toy": [ours]})
    assert predicates.rows["toy"] == pytest.approx([1, 2, 1 / 2, 1, 2 / 3])
    assert arguments.rows["toy"] == pytest.approx([3, 3, 2 / 3, 2 / 3, 2 / 3, 1])
    assert roles.columns == ["ARG0", "ARG1", "ARGM-MNR", "other", "unmatched"]
    assert roles.rows == {
        "R0": [1, 0, 0, 0, 0],
        "R2": [0, 1, 0, 0, 0],
        "how": [0, 0, 0, 0, 1],
        "unmatched": [0, 0, 1, 0, 0],
    }


def test_the_command_agrees_with_nombank_on_a_plain_case(treebank, shared_parser, study):
    plot = treebank / "roles.svg"
    tables = study("nombank", "--gold", "nombank", "--treebank", treebank, "--plot", plot)
    assert tables["Predicates"]["nombank"]["recall"] == 1
    assert tables["Our roles (rows) against the labels of nombank"]["R1"]["ARG1"] == 1
    assert "ARGM-MNR" in plot.read_text()


def test_missing_data_is_named(refusal, monkeypatch, tmp_path):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setenv("QANOM_DATA_DIR", str(tmp_path))
    assert "python -m nltk.downloader nombank.1.0 treebank" in refusal("nombank")
    assert "wsj_*.mrg" in refusal("nombank", "--treebank", tmp_path)
    assert "up-ewt/en_ewt-up-test.conllu" in refusal("nombank", "--gold", "up-ewt")
