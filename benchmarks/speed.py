"""Time the variants beside the last release and the published recipe, and rewrite docs/speed.md.

    python benchmarks/speed.py                  # five to ten minutes on two idle cores
    python benchmarks/speed.py --device cuda    # the variants alone, in under a minute

The text is the prose under $QANOM_DATA_DIR. On a CPU each system runs in a process of its own, so
that its start-up time and memory are its own.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import torch
from speed_systems import Job, Measured, measure, product_rates

from qanom_seq2seq.model.config import VARIANTS
from qanom_seq2seq.model.products import largest_weight, processor
from qanom_seq2seq.text.segment import segment

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "4d1afdd"
PASSAGE_SENTENCES = 5
WARM_UP_PASSAGES = 4
GPU_BATCH = 256


def passages(files: list[Path], count: int) -> list[list[str]]:
    """Runs of consecutive sentences, so that `context` has something to read."""
    sentences = [
        line[sentence.offsets[0].start : sentence.offsets[-1].end]
        for path in files
        for line in path.read_text(encoding="utf-8").splitlines()
        for sentence in segment(line).sentences
    ]
    starts = range(0, len(sentences) - PASSAGE_SENTENCES + 1, PASSAGE_SENTENCES)
    chosen = random.Random(0).sample(starts, count)
    return [sentences[start : start + PASSAGE_SENTENCES] for start in chosen]


def systems(device: str) -> dict[str, dict[str, Any]]:
    """Each row's arguments for `pipeline`."""
    rows: dict[str, dict[str, Any]] = {variant: {"variant": variant} for variant in VARIANTS}
    rows["default, `context=2`"] = {"context": 2}
    if device == "cpu":
        return rows | {'default, `dtype="float32"`': {"dtype": "float32"}}
    rows = {name: options | {"batch_size": GPU_BATCH} for name, options in rows.items()}
    return rows | {"default, `batch_size=32`": {}}


def in_own_process(job: Job, checkout: Path, threads: int) -> Measured:
    print(f"Timing {job.options or 'the recipe'} from {checkout}", file=sys.stderr)
    env = os.environ | {"PYTHONPATH": str(checkout), "OMP_NUM_THREADS": str(threads)}
    command = [sys.executable, str(ROOT / "benchmarks/speed_systems.py")]
    request = json.dumps(job._replace(launched=time.time()))
    return Measured(
        *json.loads(subprocess.check_output(command, input=request, text=True, env=env))
    )


def on_cpu(job: Job, threads: int) -> dict[str, Measured]:
    results = {}
    with tempfile.TemporaryDirectory() as release:
        files = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "qanom_seq2seq"])
        subprocess.run(["tar", "-x", "-C", release], input=files, check=True)
        for name, options in systems("cpu").items():
            results[name] = in_own_process(job._replace(options=options), ROOT, threads)
            if name in ("default", "fast"):
                old = in_own_process(job._replace(options=options), Path(release), threads)
                results[f"{name} of {RELEASE}"] = old
    recipe = job._replace(options=None, predicates=results["default"].predicates)
    return results | {"published recipe": in_own_process(recipe, ROOT, threads)}


def table(results: dict[str, Measured], best_rate: float) -> str:
    recipe = results.get("published recipe")
    rows = []
    for name, result in results.items():
        old = results.get(f"{name} of {RELEASE}")
        rows.append(
            {
                "System": name,
                "Products": result.dtype,
                "Sentences a second": f"{result.rate:,.1f}",
                f"Times {RELEASE}": old and f"{result.rate / old.rate:.1f}",
                "Times the recipe": recipe and f"{result.rate / recipe.rate:.1f}",
                "Hours a million": f"{1e6 / result.rate / 3600:.1f}",
                "Latency": f"{1000 * result.latency:,.0f} ms",
                "Start-up": result.start_up and f"{result.start_up:.1f} s",
                "Peak memory": f"{result.memory / 1e9:.2f} GB",
                "Share of best rate": result.operations and f"{result.operations / best_rate:.1%}",
            }
        )
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    lines = [columns, ["---"] * len(columns), *([row[c] or "" for c in columns] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def section(job: Job, results: dict[str, Measured], threads: int) -> str:
    if job.device == "cpu":
        name = torch.cpu.get_capabilities()["cpu_name"]
        machine = f"{name}, with {threads} thread{'s' * (threads > 1)}"
    else:
        machine = f"{torch.cuda.get_device_name()}, with `batch_size={GPU_BATCH}`"
    rates = product_rates(job.device)
    each = ", ".join(f"{rate / 1e9:,.0f} in {dtype}" for dtype, rate in rates.items())
    return (
        f"{machine} and torch {torch.__version__}, on {sum(map(len, job.passages))} sentences in "
        f"which the default finds {len(results['default'].predicates)} nominal predicates.\n"
        f"One large product runs at these billions of operations a second: {each}.\n\n"
        f"{table(results, max(rates.values()))}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--prose", type=Path, nargs="+", help="plain text files to use instead")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--passages", type=int, help="default: 30, or 120 on a GPU")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--page", type=Path, default=ROOT / "docs/speed.md")
    args = parser.parse_args()
    files = args.prose or sorted(Path(os.getenv("QANOM_DATA_DIR", ""), "prose").glob("[!L]*.txt"))
    if not files:
        parser.error("give --prose, or set QANOM_DATA_DIR")

    torch.set_num_threads(args.threads)
    is_cpu = args.device == "cpu"
    texts = passages(files, WARM_UP_PASSAGES + (args.passages or (30 if is_cpu else 120)))
    job = Job(texts[:WARM_UP_PASSAGES], texts[WARM_UP_PASSAGES:], args.device, 6 if is_cpu else 1)
    if is_cpu:
        results = on_cpu(job, args.threads)
    else:
        results = {name: measure(job._replace(options=o)) for name, o in systems("cuda").items()}
    figures = section(job, results, args.threads)
    print(figures)
    is_narrow = is_cpu and processor().get("avx2") and largest_weight(processor()) < 127
    place = "avx2" if is_narrow else args.device
    marked = re.compile(rf"(?<=<!-- {place} -->\n).*?(?=\n+<!-- end -->)", re.DOTALL)
    page = marked.sub(lambda _: figures, args.page.read_text(encoding="utf-8"))
    args.page.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
