import ipaddress
import json
import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from qanom_seq2seq.cli.commands import parse as command
from qanom_seq2seq.cli.main import main
from qanom_seq2seq.errors import InputError, QanomError
from qanom_seq2seq.integrations.ray_cluster import cluster
from qanom_seq2seq.integrations.ray_data import Pool, plan_pool

GIB = 1 << 30
SENTENCES = 100


@pytest.mark.parametrize(
    ("nodes", "workers", "device", "expected"),
    [
        ([{"CPU": 1, "memory": GIB}], None, None, Pool(1, 1, 0)),
        ([{"CPU": 2}], 2, None, Pool(2, 1, 0)),
        ([{"CPU": 16, "memory": 64 * GIB}], None, None, Pool(8, 2, 0)),
        ([{"CPU": 16, "memory": 7 * GIB}], None, None, Pool(2, 8, 0)),
        ([{"CPU": 8}, {"CPU": 8}, {}], 3, None, Pool(3, 4, 0)),
        ([{"CPU": 8, "GPU": 2}, {"CPU": 8, "GPU": 1}], None, None, Pool(3, 1, 1)),
        ([{"CPU": 8, "GPU": 2}], 2, "cpu", Pool(2, 4, 0)),
    ],
)
def test_every_planned_worker_fits_on_a_node(nodes, workers, device, expected):
    assert plan_pool(nodes, workers, device) == expected


@pytest.mark.parametrize(("workers", "device"), [(3, None), (None, "cuda")])
def test_workers_that_could_never_start_are_refused(workers, device):
    with pytest.raises(InputError, match="each worker needs"):
        plan_pool([{"CPU": 2}], workers, device)


@pytest.fixture
def ray(monkeypatch):
    """Ray, unable to start."""
    ray = pytest.importorskip("ray")
    monkeypatch.setattr(ray, "init", lambda **options: None)
    return ray


def test_the_patches_and_settings_last_as_long_as_the_cluster(ray, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "1")
    constants, node = ray._private.ray_constants, ray._private.node.Node
    monkeypatch.setattr(constants, "ENABLE_RAY_CLUSTER", True)
    before = dict(os.environ), node.start_api_server
    with cluster(None):
        assert os.environ["RAY_USAGE_STATS_ENABLED"] == "0"
        assert not constants.ENABLE_RAY_CLUSTER
        assert node.start_api_server is not before[1]
    assert (dict(os.environ), node.start_api_server) == before
    assert constants.ENABLE_RAY_CLUSTER


@pytest.mark.parametrize(
    ("name", "is_gone"),
    [
        ("ray_constants.ENABLE_RAY_CLUSTER", True),
        ("node.Node.start_api_server", True),
        ("node.Node.start_head_processes", True),
        ("node.Node.start_head_processes", False),
        ("services.get_node_ip_address", False),
    ],
)
def test_a_ray_that_the_patches_no_longer_fit_is_not_started(ray, monkeypatch, name, is_gone):
    if is_gone:
        monkeypatch.delattr(f"ray._private.{name}")
    else:
        monkeypatch.setattr(f"ray._private.{name}", lambda: None)
    with pytest.raises(QanomError, match="from reaching other hosts"), cluster(None):
        pass


def without_scores(output):
    return [json.loads(line, parse_float=lambda _: None) for line in output.splitlines()]


def commands(job):
    """The command line of each process that the job has started."""
    found = {}
    for process in job.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found[process] = " ".join(process.cmdline())
    return found


def sockets(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            found += [(process.name(), socket) for socket in process.net_connections()]
    return found


def is_loopback(socket):
    ends = [end.ip.removeprefix("::ffff:") for end in (socket.laddr, socket.raddr) if end]
    return all(ipaddress.ip_address(end).is_loopback for end in ends)


def test_two_workers_on_loopback_give_the_same_records_when_one_is_killed(
    tmp_path, capsys, monkeypatch, fast_pipe
):
    pytest.importorskip("ray")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # The model is cached, so every socket is Ray's.
    monkeypatch.setenv("RAY_OVERRIDE_RESOURCES", '{"GPU": 1}')  # as on Apple silicon
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "99")
    source = tmp_path / "in.jsonl"
    lines = [f'"Ada owned mill {n}. The sale ended."' for n in range(SENTENCES)]
    source.write_text("\n".join(["{oops", *lines]))
    arguments = ["parse", str(source), "--variant", "fast", "--batch-size", "2", "--context", "1"]
    start = [sys.executable, "-m", "qanom_seq2seq", *arguments, "--engine", "ray", "--workers", "2"]

    with psutil.Popen(start, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        try:
            workers, busy = [], []
            while len(workers) < 2 or not busy:
                assert job.poll() is None, job.stderr.read()
                time.sleep(0.2)
                running = commands(job)
                workers = [p for p, line in running.items() if line.startswith("ray::MapWorker")]
                busy = [worker for worker in workers if "submit" in running[worker]]
            used = sockets([job, *running])
            busy[0].kill()
            output, errors = job.communicate(timeout=600)
        finally:
            with suppress(psutil.NoSuchProcess):
                job.kill()

    assert used
    assert [(name, socket) for name, socket in used if not is_loopback(socket)] == []
    assert not any("dashboard.py" in line for line in running.values())
    assert job.returncode == 1
    assert "A worker died" in errors
    assert f"1 of {SENTENCES + 1} records" in errors
    monkeypatch.setattr(command, "load_parser", lambda args: fast_pipe.parser)
    assert main(arguments) == 1
    assert without_scores(output) == without_scores(capsys.readouterr().out)
    assert sum(bool(record["predicates"]) for record in without_scores(output)) > SENTENCES / 2
