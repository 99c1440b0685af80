"""Time one system for `speed.py`. As a script, it reads a `Job` and writes what it measured.

It uses nothing but `pipeline`, so that it can run an older release too.
"""

import json
import resource
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import torch

BATCH = 32
BEAMS = 4
OUTPUT_TOKENS = 40
LATENCY_SENTENCES = 9
BREAK = "\n\n"

Marked = tuple[str, int, str]
"""A sentence, where in it a predicate starts, and its verb."""


class Job(NamedTuple):
    warm_up: list[list[str]]
    passages: list[list[str]]
    device: str
    seconds: float
    """The passages are parsed again until this time is up."""
    options: dict[str, Any] | None = None
    """For `pipeline`. None asks for the published recipe, which is given its `predicates`."""
    predicates: Sequence[Marked] = ()
    launched: float | None = None


class Measured(NamedTuple):
    dtype: str
    rate: float
    latency: float
    start_up: float | None
    memory: int
    operations: float
    """A second, in linear layers."""
    predicates: Sequence[Marked]


def load_recipe(job: Job) -> Callable[[list[str]], Any]:
    """The published parser's steps on stock weights."""
    import transformers as hf

    hf.logging.set_verbosity_error()
    hf.logging.disable_progress_bar()
    bert_name, t5_name = "google-bert/bert-base-cased", "google-t5/t5-small"
    bert_pieces, t5_pieces = map(hf.AutoTokenizer.from_pretrained, (bert_name, t5_name))
    bert = hf.AutoModelForTokenClassification.from_pretrained(bert_name)
    t5: Any = hf.AutoModelForSeq2SeqLM.from_pretrained(t5_name)

    def batches(tokenizer: Any, texts: list[str]) -> Any:
        for start in range(0, len(texts), BATCH):
            yield tokenizer(texts[start : start + BATCH], padding=True, return_tensors="pt")

    @torch.inference_mode()
    def parse(texts: list[str]) -> None:
        sentences = [sentence for text in texts for sentence in text.split(BREAK)]
        for batch in batches(bert_pieces, sentences):
            bert(**batch).logits.tolist()
        marked = [
            f"{sentence[:start]}<extra_id_10> {sentence[start:]} {verb}"
            for sentence, start, verb in job.predicates
            if sentence in sentences
        ]
        lengths = {"min_new_tokens": OUTPUT_TOKENS, "max_new_tokens": OUTPUT_TOKENS}
        for batch in batches(t5_pieces, marked):
            t5_pieces.batch_decode(t5.generate(**batch, num_beams=BEAMS, **lengths))

    return parse


def measure(job: Job) -> Measured:
    if job.device == "cuda":
        torch.cuda.reset_peak_memory_stats()
    if job.options is None:
        parse = load_recipe(job)
    else:
        from qanom_seq2seq import pipeline

        parse = pipeline("qanom", device=job.device, **job.options)
    parse(job.warm_up[0][:1])
    start_up = job.launched and time.time() - job.launched
    parse(list(map(BREAK.join, job.warm_up)))

    operations = 0

    def count(layer: Any, inputs: Any, output: Any) -> None:
        nonlocal operations
        if hasattr(layer, "in_features"):
            operations += 2 * output.numel() * layer.in_features

    texts, times = list(map(BREAK.join, job.passages)), []
    with torch.nn.modules.module.register_module_forward_hook(count):
        while sum(times) < job.seconds:
            seconds, found = timed(parse, texts)
            times.append(seconds)
    seconds = statistics.median(times)
    predicates = job.predicates or list(chain.from_iterable(map(marked_in, texts, found)))
    singles = list(dict.fromkeys(sentence for sentence, _, _ in predicates))[:LATENCY_SENTENCES]
    dtype = getattr(getattr(parse, "model", None), "dtype", torch.float32)
    return Measured(
        str(dtype).removeprefix("torch."),
        sum(map(len, job.passages)) / seconds,
        statistics.median(timed(parse, [sentence])[0] for sentence in singles),
        start_up,
        peak_memory(job.device),
        operations / len(times) / seconds,
        predicates,
    )


def marked_in(text: str, predicates: list[dict[str, Any]]) -> list[Marked]:
    marked = []
    for predicate in predicates:
        before = text[: predicate["start"]].rpartition(BREAK)[2]
        rest = text[predicate["start"] :].partition(BREAK)[0]
        marked.append((before + rest, len(before), predicate["verb_form"]))
    return marked


def timed(run: Callable[..., Any], *inputs: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = run(*inputs)
    return time.perf_counter() - start, result


def peak_memory(device: str) -> int:
    if device == "cuda":
        return torch.cuda.max_memory_allocated()
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


@torch.inference_mode()
def product_rates(device: str) -> dict[str, float]:
    """The best rate of one large product, in each type that the device has units for."""
    from qanom_seq2seq.model.arithmetic import choose_dtype

    size = 2048 if device == "cpu" else 8192
    floats = torch.randn(size, size, device=device)
    halves, levels = floats.bfloat16(), (10 * floats).to(torch.int8)
    kernels = [("float32", lambda: floats @ floats)]
    if device == "cpu" and torch.backends.mkldnn.is_available():
        blocked = floats.to_mkldnn()
        kernels += [("float32", lambda: torch.nn.functional.linear(blocked, blocked).to_dense())]
    units = torch.cpu.get_capabilities()
    if device == "cuda" or any(units.get(unit) for unit in ("avx512_bf16", "amx_bf16", "bf16")):
        kernels += [("bfloat16", lambda: halves @ halves.T)]
    if device == "cuda":
        kernels += [("int8", lambda: torch._int_mm(levels, levels.T))]
    elif choose_dtype(None, floats.device) == torch.int8:
        packed = torch.ops.onednn.qlinear_prepack(levels, None)
        weights = packed, torch.ones(size), torch.zeros(size, dtype=torch.long), None
        inputs = levels.view(torch.uint8), 1.0, 0, *weights, 1.0, 0, torch.float32, "none", [], ""
        kernels += [("int8", lambda: torch.ops.onednn.qlinear_pointwise(*inputs))]
    rates: dict[str, float] = {}
    for dtype, kernel in kernels:
        seconds = min(timed(lambda run: run()[0, 0].item(), kernel)[0] for _ in range(10))
        rates[dtype] = max(rates.get(dtype, 0), 2 * size**3 / seconds)
    return rates


if __name__ == "__main__":
    json.dump(measure(Job(*json.load(sys.stdin))), sys.stdout)
