"""Parse a job's chunks on Ray Data, with one parser for each worker.

Input and output stay with the calling process, so the nodes need no shared file system, and
checkpoints work as they do without Ray. Ray redoes the chunks of a worker that dies.
"""

import logging
import pickle
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from qanom_seq2seq.errors import InputError, QanomError
from qanom_seq2seq.integrations.ray_cluster import cluster
from qanom_seq2seq.jobs.chunks import Chunk, ParseTask
from qanom_seq2seq.jobs.runner import Parses

if TYPE_CHECKING:
    from qanom_seq2seq.parser.parser import Parser

_CHUNKS_A_ROUND = 2048
"""Ray Data takes its input whole. Handing it over in rounds keeps memory bounded."""
_CPUS_A_WORKER = 2
_BYTES_A_WORKER = 3 << 30


class Pool(NamedTuple):
    workers: int
    cpus: int
    gpus: int
    """Like `cpus`, for each worker."""


@dataclass(frozen=True)
class RayEngine:
    task: ParseTask
    model: str | None = None
    variant: str | None = None
    device: str | None = None
    workers: int | None = None
    address: str | None = None
    dtype: str | None = None

    def __post_init__(self) -> None:
        if find_spec("ray") is None:
            raise QanomError('--engine ray needs Ray; in the checkout, pip install ".[ray]"')
        if self.workers is not None and self.workers < 1:
            raise InputError(f"--workers must be at least 1, not {self.workers}")
        if self.device not in (None, "cpu", "cuda"):
            raise InputError("Ray shares out the GPUs, so --device must be cpu or cuda")

    def __call__(self, chunks: Iterator[Chunk]) -> Parses:
        with cluster(self.address):
            import ray

            _configure()
            try:
                pool = self._pool()
                while rows := [{"chunk": pickle.dumps(c)} for c in islice(chunks, _CHUNKS_A_ROUND)]:
                    yield from self._round(rows, pool)
            except ray.exceptions.RayError as error:
                cause = str(getattr(error, "cause", error)).strip().partition("\n")[0]
                raise QanomError(f"Ray could not finish the job: {cause}") from error

    def _pool(self) -> Pool:
        """Ray also counts GPUs that torch cannot use: Apple's, or any with a CPU build of torch.

        A worker is asked, since this process may be on a node that has none.
        """
        import ray

        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        if self.device != "cpu" and any(node.get("GPU", 0) >= 1 for node in nodes):
            has_cuda = ray.get(ray.remote(num_cpus=0, num_gpus=1)(_has_cuda).remote())
            nodes = nodes if has_cuda else [node | {"GPU": 0} for node in nodes]
        return plan_pool(nodes, self.workers, self.device)

    def _round(self, rows: list[dict[str, bytes]], pool: Pool) -> Parses:
        import ray.data

        parsed = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
            _Worker,
            fn_constructor_args=(self, pool),
            compute=ray.data.ActorPoolStrategy(size=min(pool.workers, len(rows))),
            num_cpus=pool.cpus,
            num_gpus=pool.gpus,
        )
        for row in parsed.iter_rows():
            outcome = pickle.loads(row["outcome"])
            if isinstance(outcome, QanomError):
                raise outcome
            yield outcome


def plan_pool(nodes: list[Mapping[str, float]], workers: int | None, device: str | None) -> Pool:
    """A worker for each GPU, or else as many as the cores and memory allow, sharing the cores."""
    gpus = 0 if device == "cpu" else int(sum(node.get("GPU", 0) for node in nodes))
    if gpus or device == "cuda":
        if (workers or 1) > gpus:
            raise InputError(f"each worker needs a CUDA GPU, and the cluster has {gpus}")
        return Pool(workers or gpus, 1, 1)
    cpus = [int(node.get("CPU", 0)) for node in nodes]
    room = (
        min(cores // _CPUS_A_WORKER, int(node.get("memory", 0)) // _BYTES_A_WORKER)
        for cores, node in zip(cpus, nodes, strict=True)
    )
    workers = workers or sum(room) or 1
    if workers > sum(cpus):
        raise InputError(f"each worker needs a CPU, and the cluster has {sum(cpus)}")
    fitting = (n for n in range(1, max(cpus) + 1) if sum(cores // n for cores in cpus) >= workers)
    return Pool(workers, max(fitting), 0)


def _has_cuda() -> bool:
    import torch

    return torch.cuda.is_available()


def _configure() -> None:
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False


class _Worker:
    def __init__(self, engine: RayEngine, pool: Pool) -> None:
        self.engine = engine
        self.pool = pool

    @cached_property
    def parser(self) -> "Parser":
        """Loaded on first use, since Ray buries an error that is raised by `__init__`."""
        import torch

        from qanom_seq2seq.parser.parser import Parser

        torch.set_num_threads(self.pool.cpus)
        device = "cuda" if self.pool.gpus else "cpu"
        return Parser.load(
            self.engine.model, variant=self.engine.variant, device=device, dtype=self.engine.dtype
        )

    def __call__(self, row: dict[str, Any]) -> dict[str, bytes]:
        try:
            outcome: object = self.engine.task.parse(self.parser, pickle.loads(row["chunk"]))
        except QanomError as error:
            outcome = error
        return {"outcome": pickle.dumps(outcome)}
