import json
import random
from math import log

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import Span
from qanom_seq2seq.studies.frames import ExpertFrame, Labelled, RoleFiller
from qanom_seq2seq.studies.quase import pretraining
from qanom_seq2seq.studies.quase.encoder import SentenceEncoder
from qanom_seq2seq.studies.quase.pretraining import Reader, collate, pretrain
from qanom_seq2seq.studies.quase.probe import (
    bio_arguments,
    bio_tags,
    instances_of,
    labelled_f1,
    probe,
)
from qanom_seq2seq.studies.quase.questions import (
    QAPair,
    QuestionedSentence,
    count_pairs,
    draw_passages,
)

SALE = QuestionedSentence(
    ("Ann", "'s", "sale", "of", "unicycles"),
    (QAPair(("Who", "sold", "?"), (Span(0, 1),)), QAPair(("What", "?"), (Span(4, 5), Span(3, 5)))),
)
VISIT = QuestionedSentence(
    ("Bo", "visits"), (QAPair(("Who", "is", "visiting", "here", "?"), (Span(0, 1),)),)
)


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    """A tiny untrained BERT with the real tokenizer."""
    folder = tmp_path_factory.mktemp("bert")
    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-cased")
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(tokenizer), num_hidden_layers=1, **sizes)
    BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def reader(bert):
    return Reader(SentenceEncoder(bert, new_layers=2)).eval()


def test_the_loss_of_a_reader_that_knows_nothing(reader):
    """Five words have 15 spans, and two have 3. The questions have one, two and one answers."""
    torch.nn.init.zeros_(reader.ends[1].weight)
    loss = reader(collate(reader.examples([SALE, VISIT])))
    assert loss.item() == pytest.approx((log(15) + log(15 / 2) + log(3)) / 3, rel=1e-5)


def test_the_encoder_never_sees_a_sentence_with_a_question(reader):
    seen, batch = [], collate(reader.examples([SALE]))
    reader.encoder.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].pieces))
    reader(batch)
    assert [pieces.tolist() for pieces in seen] == [[reader.encoder.encode(SALE.tokens).pieces]]


def test_padding_changes_no_score(reader):
    alone = reader.span_scores(collate(reader.examples([VISIT])))[0]
    both = reader.span_scores(collate(reader.examples([VISIT, SALE])))
    torch.testing.assert_close(both[0, :2, :2], alone)
    torch.testing.assert_close(both[1:], reader.span_scores(collate(reader.examples([SALE]))))


def test_pre_training_learns_and_saves_a_plain_bert(bert, tmp_path, monkeypatch):
    monkeypatch.setattr(pretraining, "_LEARNING_RATE", 1e-2)
    monkeypatch.setattr(pretraining, "_PAIRS_PER_STEP", 6)
    encoder, exact_match = pretrain(bert, [SALE, VISIT] * 100, [SALE, VISIT], 1, tmp_path / "c.pt")
    assert exact_match == 1

    folder = tmp_path / "encoder"
    encoder.save(folder)
    words = ["Bo", "visits"]
    inputs = AutoTokenizer.from_pretrained(folder)(
        words, is_split_into_words=True, return_tensors="pt"
    )
    states = AutoModel.from_pretrained(folder)(**inputs).last_hidden_state
    features, _ = SentenceEncoder(folder).features([words, SALE.tokens])
    torch.testing.assert_close(features, encoder.features([words])[0])
    torch.testing.assert_close(features[:, :16], states[0, 1:-1])


def test_a_sentence_past_the_encoders_positions_is_refused(reader):
    with pytest.raises(InputError, match="602 word pieces"):
        reader.encoder.features([["a"] * 600])


def test_arms_are_of_equal_size_and_hold_out_other_sentences(data_dir):
    train, held_out = draw_passages("qanom+qamr", 1001)
    assert (count_pairs(train), count_pairs(held_out)) == (1001, 30)
    assert not {p.tokens for p in train} & {p.tokens for p in held_out}


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 3), st.sampled_from(["A0", "M-T"]))))
def test_tags_give_back_their_arguments(pieces):
    arguments, end = [], 0
    for gap, length, label in pieces:
        end += gap + length
        arguments.append(RoleFiller(Span(end - length, end), label))
    assert bio_arguments(bio_tags(arguments, end + 1)) == arguments


def test_f1_in_a_worked_example():
    """One of two arguments is right, of three in gold: precision 1/2, recall 1/3."""
    a, b = RoleFiller(Span(0, 1), "A0"), RoleFiller(Span(2, 4), "A1")
    assert labelled_f1([[a, b._replace(label="A2")], []], [[a, b], [a]]) == pytest.approx(2 / 5)


def test_the_probe_finds_roles_only_in_features_that_hold_them():
    rng = random.Random(0)
    agents = [rng.randrange(1, 3 + i % 3) for i in range(200)]
    sentences = [
        Labelled(
            ("w",) * (3 + i % 3), (ExpertFrame(0, "noun", (RoleFiller(Span(a, a + 1), "A0"),)),)
        )
        for i, a in enumerate(agents)
    ]
    instances = instances_of(sentences)
    telling = torch.zeros(instances[-1].words.stop, 2)
    telling[[words[agent] for (words, _), agent in zip(instances, agents, strict=True)], 0] = 5

    def score(features):
        return probe(features, instances[:150], instances[150:], portion=1, steps=30, seed=0)

    assert score(telling) == 1
    assert score(torch.zeros_like(telling)) < 0.6


@pytest.fixture
def options(bert, write_lines, tmp_path):
    """A whole study, on files of the user's."""
    frame = {"index": 1, "pos": "noun", "arguments": [{"label": "A0", "start": 0, "end": 1}]}
    frames = write_lines("frames.jsonl", {"tokens": ["Bo", "sale"], "frames": [frame]})
    header = "qasrl_id,sentence,target_idx,verb_form,is_verbal,question,answer_range\n"
    rows = (f"{i},Bo sale {i},1,sell,True,Who sold something?,0:1\n" for i in range(120))
    (tmp_path / "mine.csv").write_text(header + "".join(rows))
    data = ["--train", frames, "--test", frames, "--arms", "bert", tmp_path / "mine.csv"]
    scale = ["--pairs", 100, "--epochs", 2, "--probe-steps", 4, "--seeds", 1]
    return ["quase", "--base", bert, *data, *scale]


def test_an_interrupted_study_ends_as_an_unbroken_one(study, options, tmp_path, monkeypatch):
    whole = study(*options, "-o", tmp_path / "whole")

    steps = []

    def interrupt_once(examples):
        steps.append(len(examples))
        if len(steps) == 5:
            raise RuntimeError("power cut")
        return collate(examples)

    monkeypatch.setattr(pretraining, "collate", interrupt_once)
    with pytest.raises(RuntimeError, match="power cut"):
        study(*options, "-o", tmp_path / "broken")
    assert study(*options, "-o", tmp_path / "broken") == whole
    # An epoch has three steps: one epoch, one step, the cut, the second epoch, the held-out pairs.
    assert len(steps) == 3 + 1 + 1 + 3 + 1
    weights = "mine.csv/encoder/model.safetensors"
    assert (tmp_path / "broken" / weights).read_bytes() == (
        tmp_path / "whole" / weights
    ).read_bytes()


def test_a_folder_takes_more_seeds_but_no_other_settings(study, refusal, options, tmp_path):
    options += ["--arms", "bert", "-o", tmp_path / "run"]
    assert "absent" in refusal(*options, "--base", tmp_path / "absent")
    study(*options)
    study(*options, "--seeds", 2)
    scores = json.loads((tmp_path / "run/bert/results.json").read_text())["f1"]
    assert {task: len(f1) for task, f1 in scores.items()} == {"nouns 10%": 2, "nouns 100%": 2}
    assert "other settings (probe_steps)" in refusal(*options, "--probe-steps", 5)


def test_missing_data_is_named_before_any_training(refusal, options, tmp_path, monkeypatch):
    monkeypatch.setenv("QANOM_DATA_DIR", str(tmp_path))
    output = ["-o", tmp_path / "run"]
    assert "up-ewt/en_ewt-up-dev.conllu" in refusal("quase", *output)
    assert "qasrl-bank/dev.jsonl.gz" in refusal(*options, *output, "--arms", "bert", "qasrl")
    assert "neither a file nor one of" in refusal(*options, *output, "--arms", "squad")
    assert "has 120 QA pairs, not 500" in refusal(*options, *output, "--pairs", 500)
    assert not (tmp_path / "run").exists()
