import json
import os
import socket
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file

from qanom_seq2seq import pipeline
from qanom_seq2seq.cli.main import main
from qanom_seq2seq.model.config import digest, shipped
from qanom_seq2seq.scoring import score
from qanom_seq2seq.training import loop
from qanom_seq2seq.training.data import own_data

ROME = "The city's destruction by Rome shocked Greece."


def epochs(count):
    return ["--detector-epochs", str(count), "--generator-epochs", str(count)]


def test_full_training_learns_its_data(tiny_bases, annotated, tmp_path, capsys):
    full = [
        f"--{part}-{flag}"
        for part in ("detector", "generator")
        for flag in ("rank=0", "learning-rate=0.01", "dropout=0")
    ]
    data = ["--train", annotated]
    assert main(["train", str(tmp_path), *data, *tiny_bases, *full, *epochs(25)]) == 0
    assert "la_f1" in json.loads((tmp_path / "results.json").read_text())["scores"]["dev"]
    pipe, seen = pipeline("qanom", model=tmp_path), own_data([annotated], [], [], []).train
    scores = score(pipe.parser.generate(seen), seen)
    assert min(score(pipe.parser.detect(seen), seen).detection.f1, scores.ua.f1, scores.la.f1) > 0.7
    assert "generator, epoch 25: loss" in capsys.readouterr().err
    assert not (tmp_path / "checkpoints").exists()
    given = {"tokens": ROME.split(), "predicate_idx": 2}
    assert pipe(given, answer_threshold=0)[0]["verb_form"] == "destroy"


def test_a_killed_run_resumes_to_the_same_weights(tiny_bases, annotated, tmp_path, capsys):
    options = ["--train", annotated, "--dense", annotated, *tiny_bases, *epochs(3)]
    options += ["--checkpoint-seconds", "0"]
    broken, whole = tmp_path / "broken", tmp_path / "whole"
    with subprocess.Popen(
        [sys.executable, "-m", "qanom_seq2seq", "train", broken, *options]
    ) as run:
        while not (broken / "checkpoints/generator.pt").exists():
            assert run.poll() is None
            time.sleep(0.01)
        run.kill()
    assert not (broken / "config.json").exists()

    assert main(["train", str(broken), *options, "--seed", "1"]) == 1
    assert "other data or settings" in capsys.readouterr().err
    assert main(["train", str(broken), *options]) == 0
    assert "detector, epoch" not in capsys.readouterr().err
    assert main(["train", str(whole), *options]) == 0
    assert digest(broken) == digest(whole)


def test_a_full_disk_gives_one_line_and_keeps_the_checkpoint(
    tiny_bases, annotated, tmp_path, capsys, monkeypatch
):
    options = ["--train", annotated, *tiny_bases, *epochs(1), "--only", "detector"]
    command = ["train", str(tmp_path), *options, "--checkpoint-seconds", "0"]
    checkpoint, save = tmp_path / "checkpoints/detector.pt", loop.save_state

    def fill_the_disk_after_a_step(state, path):
        if state["step"] > 1:
            path.with_suffix(".partial").symlink_to("/dev/full")
        save(state, path)

    with monkeypatch.context() as patch:
        patch.setattr(loop, "save_state", fill_the_disk_after_a_step)
        assert main(command) == 1
    last = capsys.readouterr().err.splitlines()[-1]
    assert last.startswith(f"qanom: cannot write {checkpoint}: No space left on device; ")
    assert torch.load(checkpoint)["step"] == 1
    assert not list(tmp_path.rglob("*.partial"))

    for name in ("detector.safetensors", "results.json"):
        (tmp_path / name).unlink(missing_ok=True)
        (tmp_path / name).symlink_to("/dev/full")
        assert main(command) == 1
        assert "No space left on device; " in capsys.readouterr().err.splitlines()[-1]
        (tmp_path / name).unlink()
    assert main(command) == 0
    assert "detector, epoch" not in capsys.readouterr().err


def test_two_processes_under_accelerate_launch(tiny_bases, annotated, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # "--multi_gpu" is how Accelerate starts several processes without MPI, on CPUs too.
    launch = [
        sys.executable,
        "-m",
        "accelerate.commands.launch",
        "--multi_gpu",
        "--num_processes=2",
    ]
    launch += ["--main_process_ip=127.0.0.1", f"--main_process_port={port}", "-m", "qanom_seq2seq"]
    options = ["--train", annotated, *tiny_bases, *epochs(2), "--generator-dropout=0"]
    command = [*launch, "train", tmp_path / "two", *options]
    done = subprocess.run(
        command, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("generator, epoch 2") == done.stdout.count("dev ua_f1") == 1

    assert main(["train", str(tmp_path / "one"), *options]) == 0
    one, two = (load_file(tmp_path / name / "generator.safetensors") for name in ("one", "two"))
    # Training moves a weight by about 1e-3. In bf16, rounding by batch sends a few the other way.
    assert torch.cat([(one[key] - two[key]).flatten() for key in one]).abs().mean() < 3e-5


def test_continuing_one_part_with_a_teacher(annotated, tmp_path):
    text = tmp_path / "text.txt"
    text.write_text(ROME)
    options = [
        "--init",
        "fast",
        "--teacher",
        "fast",
        "--unlabelled",
        str(text),
        "--only",
        "generator",
    ]
    options += ["--max-steps", "1", "--generator-batch-size", "4"]
    assert main(["train", str(tmp_path / "out"), "--train", annotated, *options]) == 0

    def change(part):
        new, old = (
            load_file(f / f"{part}.safetensors") for f in (tmp_path / "out", shipped("fast"))
        )
        return max(torch.dist(new[key], old[key], p=torch.inf) for key in old)

    assert change("detector") == 0 < change("generator") < 0.01
    [predicate] = pipeline("qanom", model=tmp_path / "out")(ROME)
    assert "Who destroyed something?" in [qa["question"] for qa in predicate["qas"]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--train", "absent.csv"], "absent.csv"),
        (["--dev", "dev.csv"], "need --train"),
        (["--unlabelled", "text.txt"], "needs a --teacher"),
        (["--init", "fast", "--generator-rank", "4"], "--init fixes the architecture"),
        (["--detector-epochs", "0"], "epochs must be at least 1"),
        pytest.param(
            ["--device", "cuda"],
            "cannot train on cuda: torch finds no CUDA device",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU"),
        ),
    ],
)
def test_bad_arguments(tmp_path, capsys, arguments, cause):
    assert main(["train", str(tmp_path / "out"), *arguments]) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["config.json", "checkpoints/other.pt"])
def test_a_folder_with_other_files_is_left_alone(tmp_path, capsys, name):
    (tmp_path / "checkpoints").mkdir()
    (tmp_path / name).write_text("mine")
    assert main(["train", str(tmp_path)]) == 1
    assert "not empty" in capsys.readouterr().err
    assert (tmp_path / name).read_text() == "mine"


def test_a_share_of_the_first_weights_is_averaged_back_in(tiny_bases, annotated, tmp_path):
    def trained(name, *options):
        arguments = ["--train", annotated, "--only", "generator", "--max-steps", "2", *options]
        assert main(["train", str(tmp_path / name), *arguments]) == 0
        return load_file(tmp_path / name / "generator.safetensors")["answer.0.bias"].float()

    first = trained("first", *tiny_bases)
    options = ["--init", str(tmp_path / "first"), "--generator-learning-rate", "0.05"]
    last, mixed = trained("last", *options), trained("mix", *options, "--generator-init-share=0.25")
    assert torch.dist(first, last) > 0.1
    torch.testing.assert_close(mixed, 0.25 * first + 0.75 * last, atol=1e-3, rtol=0)
