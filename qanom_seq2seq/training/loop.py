"""The one training loop: seeded, resumable to the bit, and the same under `accelerate launch`."""

import random
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, PartialState
from accelerate.state import is_initialized
from accelerate.utils import send_to_device
from torch import nn
from torch.utils.data import DataLoader
from tqdm import tqdm

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.training.saving import save_state

Example = TypeVar("Example")

_BATCHES_SORTED_TOGETHER = 50
_LOG_SECONDS = 30
_WORKERS = 2


@dataclass(frozen=True)
class Schedule:
    """AdamW with a linear warm-up and decay. `batch_size` is the total over all processes."""

    epochs: int
    batch_size: int
    learning_rate: float
    seed: int = 0
    max_steps: int | None = None
    warmup: float = 0.06
    weight_decay: float = 0.01
    checkpoint_seconds: float = 120

    def rate(self, step: int, total: int) -> float:
        rising = (step + 1) / max(1.0, self.warmup * total)
        return self.learning_rate * min(1.0, rising, (total - step) / (total * (1 - self.warmup)))


def start_accelerator(device: str | None = None) -> Accelerator:
    """The process's place in the run. Training is in bf16 where the hardware has it.

    The first call decides the device: "cpu", or by default "cuda" if there is one.
    """
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("cannot train on cuda: torch finds no CUDA device")
    if device is None and is_initialized():
        device = PartialState().device.type
    on_gpu = torch.cuda.is_available() and device != "cpu"
    if on_gpu:
        bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        bf16 = any(torch.cpu.get_capabilities().get(unit) for unit in ("avx512_bf16", "amx_bf16"))
    return Accelerator(
        # Unless it is told so, Accelerate lets several CPU processes train unaware of each other.
        cpu=not on_gpu,
        mixed_precision="bf16" if bf16 else "no",
        # A batch without answers leaves the question decoder idle.
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )


def fit(
    module: nn.Module,
    examples: Sequence[Example],
    collate: Callable[[list[Example]], Any],
    schedule: Schedule,
    *,
    length: Callable[[Example], int],
    evaluate: Callable[[], Mapping[str, float]] | None = None,
    checkpoint: Path | None = None,
    name: str = "training",
) -> None:
    """Train a module whose forward pass takes what `collate` returns and gives the loss.

    `evaluate` is called after each epoch, and its scores are printed. If `checkpoint` exists, the
    run goes on from it. Randomness is seeded anew at each step, so a checkpoint needs none of it.
    """
    accelerator = start_accelerator()
    module.to(accelerator.device)
    trained = {key: value for key, value in module.named_parameters() if value.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), weight_decay=schedule.weight_decay, fused=True)
    plan = _plan([length(example) for example in examples], schedule)
    saver = _Checkpoint(checkpoint, trained, optimizer, schedule, len(examples))
    first = saver.restore()
    parallel = accelerator.prepare(module)

    losses = []

    def prepared(step: int) -> tuple[int, int, float, Any]:
        """A step, its seed, its share of the batch, and its inputs."""
        _, batch = plan[step]
        share = batch[accelerator.process_index :: accelerator.num_processes]
        random.seed(f"{schedule.seed} {step} {accelerator.process_index}")
        seed = random.getrandbits(63)
        return (
            step,
            seed,
            len(share) / len(batch),
            collate([examples[i] for i in share or batch[:1]]),
        )

    # A GPU would wait for its batches, so forked workers make them ahead.
    workers = _WORKERS if accelerator.device.type == "cuda" and sys.platform == "linux" else 0
    steps: Any = range(first, len(plan))
    progress = tqdm(
        DataLoader(steps, None, collate_fn=prepared, num_workers=workers),  # type: ignore[arg-type]
        desc=name,
        total=len(plan),
        initial=first,
        unit="step",
        disable=not accelerator.is_main_process,
        mininterval=0.5 if sys.stderr.isatty() else _LOG_SECONDS,
        maxinterval=_LOG_SECONDS,
    )
    for step, seed, share, inputs in progress:
        epoch, _ = plan[step]
        torch.manual_seed(seed)
        parallel.train()
        with accelerator.autocast():  # `prepare` adds this only in a module's first stage.
            loss = parallel(send_to_device(inputs, accelerator.device))
        # Gradients are averaged over processes, so each loss counts by its share of the batch.
        accelerator.backward(loss * share * accelerator.num_processes)
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.param_groups[0]["lr"] = schedule.rate(step, len(plan))
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.detach())

        ends_epoch = step + 1 == len(plan) or plan[step + 1][0] != epoch
        if accelerator.is_main_process and (ends_epoch or saver.is_due()):
            saver.save(step + 1)
        if ends_epoch:
            module.eval()
            if accelerator.is_main_process:
                with accelerator.autocast():
                    scores = {"loss": torch.stack(losses).mean().item(), **(evaluate or dict)()}
                report = ", ".join(f"{key} {value:.3f}" for key, value in scores.items())
                progress.write(f"{name}, epoch {epoch + 1}: {report}", file=sys.stderr)
            losses.clear()
    accelerator.wait_for_everyone()
    accelerator.unwrap_model(parallel, keep_fp32_wrapper=False).eval()


def _plan(lengths: Sequence[int], schedule: Schedule) -> list[tuple[int, list[int]]]:
    """Every step's epoch and examples: shuffled, yet of like lengths within a batch."""
    rng = random.Random(schedule.seed)
    size, plan = schedule.batch_size, []
    pool = size * _BATCHES_SORTED_TOGETHER
    for epoch in range(schedule.epochs):
        order = rng.sample(range(len(lengths)), len(lengths))
        for start in range(0, len(order), pool):
            order[start : start + pool] = sorted(
                order[start : start + pool], key=lengths.__getitem__
            )
        batches = [order[start : start + size] for start in range(0, len(order), size)]
        plan += [(epoch, batch) for batch in rng.sample(batches, len(batches))]
    return plan[: schedule.max_steps]


class _Checkpoint:
    """The trained parameters, the optimizer and the step, in a file that is replaced atomically."""

    def __init__(
        self,
        path: Path | None,
        trained: Mapping[str, nn.Parameter],
        optimizer: torch.optim.Optimizer,
        schedule: Schedule,
        examples: int,
    ) -> None:
        self.path, self.trained, self.optimizer = path, trained, optimizer
        self.run = {**asdict(schedule), "examples": examples}
        self.interval = self.run.pop("checkpoint_seconds")
        self.saved_at = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() - self.saved_at >= self.interval

    def save(self, step: int) -> None:
        if self.path is None:
            return
        parameters = {key: value.detach() for key, value in self.trained.items()}
        state = {"run": self.run, "step": step, "parameters": parameters}
        save_state({**state, "optimizer": self.optimizer.state_dict()}, self.path)
        self.saved_at = time.monotonic()

    def restore(self) -> int:
        """Load the checkpoint if there is one, and give the next step."""
        if self.path is None or not self.path.exists():
            return 0
        state = torch.load(self.path, map_location="cpu", weights_only=True)
        if state["run"] != self.run or state["parameters"].keys() != self.trained.keys():
            raise InputError(f"{self.path} is a checkpoint of a run with other data or settings")
        for key, value in self.trained.items():
            value.data.copy_(state["parameters"][key])
        self.optimizer.load_state_dict(state["optimizer"])
        return state["step"]
