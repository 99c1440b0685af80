from dataclasses import replace

import pytest
import torch
import transformers
from safetensors.torch import load_file

from qanom_seq2seq import pipeline
from qanom_seq2seq.cli.main import main
from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.linear import linearize, read_target
from qanom_seq2seq.huggingface.stock_t5 import export_t5
from qanom_seq2seq.huggingface.valid_targets import ValidTargets
from qanom_seq2seq.model.config import digest, shipped
from qanom_seq2seq.model.seq2seq import PADDING
from qanom_seq2seq.parser.arguments import generate
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.scoring import score
from qanom_seq2seq.training import loop
from qanom_seq2seq.training.data import Data, own_data
from qanom_seq2seq.training.sequences import LATE_SHARE, WritingTask, taught

ROME = ("The", "city", "'s", "destruction", "by", "Rome", "shocked", "Greece", ".")


@pytest.fixture(scope="module")
def options(tiny_bases, annotated):
    return ["--generator", "seq2seq", "--only", "generator", "--train", annotated, *tiny_bases]


@pytest.fixture(scope="module")
def trained(options, tmp_path_factory):
    folder = tmp_path_factory.mktemp("seq2seq")
    full = ["--generator-rank=0", "--generator-learning-rate=0.015", "--generator-epochs=90"]
    assert main(["train", str(folder), *options, *full]) == 0
    return pipeline("qanom", model=folder, device="cpu", dtype="float32").parser


@pytest.mark.parametrize("beams", [1, 3])
def test_full_training_learns_its_data(trained, annotated, beams):
    seen = own_data([annotated], [], [], []).train
    assert score(generate(trained.generator, seen, Options(beams=beams)), seen).la.f1 > 0.6


def test_the_export_is_the_same_network(trained, tmp_path):
    assert main(["export", str(tmp_path), "--model", str(trained.folder)]) == 0
    stock = transformers.AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path)
    predicate = read_target("Rome | Who destroyed something?", ROME, Predicate(3, "destroy"))
    [pair], _ = WritingTask(trained.generator, ()).stages(Data([Sentence(ROME, (predicate,))], []))
    assert tokenizer(list(linearize(ROME, predicate))).input_ids == list(pair[:2])
    source, target = (torch.tensor([pieces]) for pieces in pair[:2])
    ours = trained.generator(source, target).float().softmax(-1)
    torch.testing.assert_close(
        stock(source, labels=target).logits.softmax(-1), ours, atol=1e-4, rtol=0
    )


@pytest.mark.parametrize("beams", [1, 3])
def test_the_logits_processor_makes_stock_generate_write_valid_targets(trained, tmp_path, beams):
    export_t5(tmp_path, trained.folder)
    stock = transformers.AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path)
    given = [Predicate(3, "destroy", is_negated=True), Predicate(6, "shock", is_negated=False)]
    inputs = tokenizer([linearize(ROME, p)[0] for p in given], padding=True, return_tensors="pt")
    masks = ValidTargets(tokenizer, [(ROME, predicate) for predicate in given])
    unwilling_to_end = {(tokenizer.eos_token_id,): -100.0}
    written = stock.generate(
        **inputs, logits_processor=[masks], num_beams=beams, sequence_bias=unwilling_to_end
    )
    targets = tokenizer.batch_decode(written, skip_special_tokens=True)
    found = map(read_target, targets, [ROME] * 2, given)
    assert [{qa.question.is_negated for qa in p.qas} for p in found] == [{True}, {False}]


def test_an_interrupted_run_resumes_to_the_same_adapters(options, tmp_path, monkeypatch):
    def train(name):
        schedule = ["--generator-epochs=1", "--checkpoint-seconds=0"]
        return main(["train", str(tmp_path / name), *options, *schedule])

    def save_and_stop(checkpoint, step, save=loop._Checkpoint.save):
        save(checkpoint, step)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop._Checkpoint, "save", save_and_stop)
        assert train("broken") == 130
    assert train("broken") == train("whole") == 0
    assert digest(tmp_path / "broken") == digest(tmp_path / "whole")


def test_a_teacher_adds_to_the_gold_answers(trained, fast_pipe):
    gold = read_target("by Rome | How was something destroyed?", ROME, Predicate(3, "destroy"))
    data = Data([Sentence(ROME, (gold,))], [])
    data = replace(data, unlabelled=[Sentence(ROME, (Predicate(6, "shock", "verb"),))])
    teacher = fast_pipe.parser.generator
    assert taught(teacher, data)[1].predicates[0].qas
    (noun, _), _ = WritingTask(trained.generator, [teacher]).stages(data)
    kept = trained.generator.vocabulary.sequence(linearize(ROME, gold)[1].split())
    assert kept[:-1] in (noun.target[i : i + len(kept) - 1] for i in range(len(noun.target)))
    assert len(noun.target) > len(kept)
    assert noun.target.count(kept[1]) == 1  # The teacher's "Rome" overlaps the gold answer.


def test_going_back_for_an_answer_is_taught_but_not_passing_it_over(trained):
    parts = "The city | What was destroyed?", "Rome | Who destroyed something?"
    gold = read_target(" ".join(parts), ROME, Predicate(3, "destroy"))
    task, sequence = WritingTask(trained.generator, ()), trained.generator.vocabulary.sequence
    in_order, late = (sequence(" ".join(each).split()) for each in (parts, parts[::-1]))
    examples, _ = task.stages(Data([Sentence(ROME, (gold,))] * 200, []))
    _, targets, labels = task.collate(examples)
    pairs = list(zip(targets.tolist(), labels.tolist(), strict=True))
    moved = pairs.count((late, [PADDING, *late[1:]]))
    assert moved / 200 == pytest.approx(LATE_SHARE, abs=0.1)
    assert pairs.count((in_order, in_order)) == 200 - moved


def test_options_of_the_other_generator_are_refused(trained, fast_pipe, tmp_path, capsys):
    with pytest.raises(InputError, match="context needs the pointing generator"):
        list(trained.parse(["The sale."], Options(context=1)))
    with pytest.raises(InputError, match="beams needs a model with the seq2seq generator"):
        fast_pipe("The sale.", beams=2)
    assert main(["export", str(tmp_path), "--model", str(shipped("fast"))]) == 1
    assert "has the pointing generator" in capsys.readouterr().err


def test_a_new_decoder_learns_on_the_frozen_encoder_of_another_kind(annotated, tmp_path):
    start = ["--init", "fast", "--generator", "seq2seq", "--generator-frozen-layers=7"]
    options = ["--only", "generator", "--train", annotated, "--max-steps=1"]
    assert main(["train", str(tmp_path), *start, *options]) == 0
    new, old = (load_file(f / "generator.safetensors") for f in (tmp_path, shipped("fast")))
    changed = {name for name in new.keys() & old.keys() if not torch.equal(new[name], old[name])}
    assert {name.split(".")[2] for name in changed if ".encoder." in name} == {"7"}
    assert any(name.startswith("backbone.decoder.7.") for name in new)
