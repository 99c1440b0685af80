import pytest

from qanom_seq2seq.scheme import Span
from qanom_seq2seq.studies.comparison import Prediction
from qanom_seq2seq.studies.events import baseline, event_tables, nominal_events
from qanom_seq2seq.studies.frames import ExpertFrame, Labelled, RoleFiller
from qanom_seq2seq.studies.syntax import Syntax

TOKENS = ("Rebels", "began", "a", "sudden", "attack", "on", "the", "village", "at", "noon")
TREE = Syntax(
    (1, None, 4, 4, 1, 4, 7, 5, 1, 8),
    ("NOUN", "VERB", "DET", "ADJ", "NOUN", "ADP", "DET", "NOUN", "ADP", "NOUN"),
)


def arguments(*spans):
    return tuple(RoleFiller(Span(*span), "") for span in spans)


def test_a_worked_example():
    """The attack has three arguments: "Rebels", "the village" and "at noon".

    The baseline's triggers are "Rebels" and "attack", and its arguments "sudden" (wrong) and "on
    the village" (IOU 2/3). The system has "Rebels" exactly, and "noon" (IOU 1/2).
    """
    frames = (
        ExpertFrame(1, "", arguments((0, 1))),
        ExpertFrame(4, "", arguments((0, 1), (6, 8), (8, 10))),
    )
    (sentence,) = nominal_events([Labelled(TOKENS, frames)], [TREE])
    assert sentence.frames == frames[1:]

    systems = {
        "baseline": [baseline(sentence, TREE)],
        "system": [Prediction({7}, {4: arguments((0, 1), (9, 10))})],
    }
    triggers, found = event_tables([sentence], systems)
    assert triggers.rows["baseline"] == pytest.approx([1, 2, 1 / 2, 1, 2 / 3])
    assert triggers.rows["system"] == [1, 1, 0, 0, 0]
    assert found.rows["baseline"] == pytest.approx([3, 2, 1 / 2, 1 / 3, 2 / 5, 0])
    assert found.rows["system"] == pytest.approx([3, 2, 1, 2 / 3, 4 / 5, 2 / 5])


def test_a_files_own_parts_of_speech_outrank_the_taggers():
    frames = ExpertFrame(1, "noun", ()), ExpertFrame(4, "verb", ())
    assert nominal_events([Labelled(TOKENS, frames)], [TREE])[0].frames == frames[:1]


def test_the_command_finds_a_plain_event(english, shared_parser, study, write_lines, tmp_path):
    tokens = ["The", "destruction", "of", "the", "city", "shocked", "everyone", "."]
    frame = {"index": 1, "arguments": [{"label": "Patient", "start": 3, "end": 5}]}
    gold = write_lines("events.jsonl", {"tokens": tokens, "frames": [frame]})
    tables = study("events", "--gold", gold, "--plot", tmp_path / "events.png")
    for table in tables.values():
        assert table["parser"]["recall"] == table["baseline"]["recall"] == 1
    assert (tmp_path / "events.png").read_bytes().startswith(b"\x89PNG")


def test_missing_data_is_named(refusal, monkeypatch, tmp_path):
    monkeypatch.setenv("QANOM_DATA_DIR", str(tmp_path))
    assert "geneva/val.jsonl" in refusal("events")
    assert "absent.jsonl: No such file" in refusal("events", "--gold", tmp_path / "absent.jsonl")
