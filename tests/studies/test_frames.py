import pytest

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import Span
from qanom_seq2seq.studies.frames import ExpertFrame, RoleFiller, read_frames, sample

PROPOSITIONS = """\
# sent_id = 1
1 Ann Ann PROPN _ _ 2 nsubj _ _ _ ARG0 ARG0
2 made make VERB _ _ 0 root _ _ make.LV V ARGM-LVB
3 repairs repair NOUN _ _ 2 obj _ _ repair.01 ARGM-PRR V

# propbank = no-up
1 Thanks thanks NOUN _ _ 0 root _ _ _ _
"""


def conllu(tmp_path, text):
    path = tmp_path / "roles.conllu"
    lines = (line if line[0] == "#" else line.replace(" ", "\t") for line in text.splitlines(True))
    path.write_text("".join(lines))
    return path


def test_propbank_columns_become_frames_and_unlabelled_sentences_are_left_out(tmp_path):
    (sentence,) = read_frames(conllu(tmp_path, PROPOSITIONS))
    ann = RoleFiller(Span(0, 1), "ARG0")
    assert sentence.syntax.heads == (1, None, 1)
    assert sentence.frames == (
        ExpertFrame(1, "verb", (ann, RoleFiller(Span(2, 3), "ARGM-PRR"))),
        ExpertFrame(2, "noun", (ann, RoleFiller(Span(1, 2), "ARGM-LVB"))),
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (" ARGM-LVB", "", "needs a column"),
        ("0 root _ _ make", "3 root _ _ make", "do not form a tree"),
        ("2 nsubj", "9 nsubj", "do not form a tree"),
    ],
)
def test_broken_propositions_are_refused(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        read_frames(conllu(tmp_path, PROPOSITIONS.replace(old, new)))


def test_the_plain_format_and_genevas_give_the_same_frames(write_lines):
    tokens = ["The", "army", "'s", "pull", "back"]
    plain = {"frames": [{"index": 4, "arguments": [{"label": "Agent", "start": 0, "end": 2}]}]}
    geneva = {
        "entity_mentions": [{"id": "a", "start": 0, "end": 2}],
        "event_mentions": [
            {"trigger": {"start": 3, "end": 5}, "arguments": [{"entity_id": "a", "role": "Agent"}]}
        ],
    }
    path = write_lines("x.jsonl", {"tokens": tokens, **plain}, {"tokens": tokens, **geneva})
    first, second = read_frames(path)
    assert (
        first.frames == second.frames == (ExpertFrame(4, "", (RoleFiller(Span(0, 2), "Agent"),)),)
    )


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"tokens": ["a"]}, "'frames' is missing"),
        ({"tokens": "a b", "frames": []}, "must be a list"),
        ({"tokens": ["a"] * 1001, "frames": []}, "not 1,001"),
        ({"tokens": ["a"], "frames": [{"index": 1, "arguments": []}]}, "outside its 1 tokens"),
        ({"tokens": ["a"], "frames": []}, "no labelled predicate"),
        (["a"], "expected an object"),
    ],
)
def test_broken_records_are_refused(write_lines, record, cause):
    with pytest.raises(InputError, match=cause):
        read_frames(write_lines("x.jsonl", record))


def test_a_sample_is_repeatable_in_order_and_from_all_over():
    chosen = sample(range(1000), 10)
    assert chosen == sample(range(1000), 10) == sorted(set(chosen))
    assert len(chosen) == 10
    assert chosen[-1] > 500


def test_the_public_files_have_their_known_sizes(data_dir):
    """The counts are those of awk over the CoNLL-U columns, and of the JSON's event mentions."""
    ewt = read_frames(data_dir / "up-ewt/en_ewt-up-dev.conllu")
    assert sum(frame.pos == "noun" for s in ewt for frame in s.frames) == 856
    assert sum(len(s.frames) for s in read_frames(data_dir / "geneva/val.jsonl")) == 938
