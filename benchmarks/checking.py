"""Measure the checker against people's verdicts, fit its weights, or time it.

python benchmarks/checking.py accuracy           # the held-out half of QASemConsistency's dev file
python benchmarks/checking.py accuracy --tune    # first fit pretrained/checker.json to the other
python benchmarks/checking.py accuracy --file test.jsonl
python benchmarks/checking.py speed
"""

import argparse
import json
import time
from dataclasses import asdict
from pathlib import Path
from statistics import median

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import mannwhitneyu
from tqdm import tqdm

from qanom_seq2seq.cli.model_arguments import add_model_arguments, load_parser
from qanom_seq2seq.corpora.consistency import halves, load_consistency
from qanom_seq2seq.facts.checker import Checker
from qanom_seq2seq.facts.claims import CheckOptions, Pair
from qanom_seq2seq.facts.weights import BIAS, WEIGHTS_FILE, Weights
from qanom_seq2seq.text.segment import segment

PENALTY = 10.0
RESAMPLES = 1000
SOURCE_WORDS = (1000, 10_000, 100_000)
TIMED_TEXTS = 5


def located(text, examined):
    """Each judged QA's verdict, our sentence for it, and the number of our fact there or None."""
    for qa in text.qas:
        sentence = max(examined, key=lambda sentence: sentence.span.overlap(qa.predicate))
        overlaps = {
            number: claim.answer.iou(qa.answer)
            for number, (claim, _) in enumerate(sentence.facts)
            if claim.predicate.overlap(qa.predicate) and claim.answer.overlap(qa.answer)
        }
        yield qa.is_supported, sentence, max(overlaps, key=overlaps.get, default=None)


def scored(qas, weights, is_whole):
    """Rows of the verdict, the score, and whether that is a fact's own."""
    fallback = weights.whole_score if is_whole else weights.sentence_score
    return np.array(
        [
            (verdict, fallback(sentence), False)
            if fact is None or is_whole
            else (verdict, weights.fact_scores(sentence)[fact], True)
            for verdict, sentence, fact in qas
        ]
    )


def fit(signals, verdicts):
    """A logistic regression on standardised signals, in their own units."""
    names = list(signals[0])
    values = np.array([[row[name] for name in names] for row in signals])
    mean, spread, wanted = values.mean(0), values.std(0), np.array(verdicts, float)
    inputs = np.c_[np.ones(len(values)), (values - mean) / spread]
    penalty = np.r_[0, np.full(len(names), PENALTY)]

    def loss(weights):
        logits = inputs @ weights
        total = (np.logaddexp(0, logits) - wanted * logits).sum() + penalty @ weights**2 / 2
        return total, inputs.T @ (expit(logits) - wanted) + penalty * weights

    bias, *weights = minimize(loss, np.zeros(len(penalty)), jac=True).x
    own = {
        BIAS: bias - weights @ (mean / spread),
        **dict(zip(names, weights / spread, strict=True)),
    }
    return {name: round(float(weight), 3) for name, weight in own.items()}


def tuned(qas):
    """With true chances, balanced accuracy is highest at the share that is supported."""
    verdicts = [verdict for verdict, _, _ in qas]
    facts = [(s.facts[fact][1].signals, verdict) for verdict, s, fact in qas if fact is not None]
    return Weights(
        fit(*zip(*facts, strict=True)),
        fit([sentence.parts[0].signals for _, sentence, _ in qas], verdicts),
        round(float(np.mean(verdicts)), 2),
    )


def measures(rows, threshold):
    is_true, scores = rows[:, 0].astype(bool), rows[:, 1]
    passed, failed = scores[is_true], scores[~is_true]
    caught, alarms = np.mean(failed < threshold), np.mean(passed < threshold)
    return {
        "AUC": mannwhitneyu(passed, failed).statistic / (len(passed) * len(failed)),
        "balanced accuracy": (caught + 1 - alarms) / 2,
        "unsupported that are flagged": caught,
        "supported that are flagged": alarms,
        "flags that are right": np.mean(~is_true[scores < threshold]),
        "QAs with a fact of ours": rows[:, 2].mean(),
    }


def report(name, by_text, weights, is_whole=False):
    """The intervals are of 95%, from resampling the texts."""
    rows = [scored(qas, weights, is_whole) for qas in by_text if qas]
    draws = np.random.default_rng(0).integers(len(rows), size=(RESAMPLES, len(rows)))
    others = [measures(np.vstack([rows[i] for i in draw]), weights.threshold) for draw in draws]
    print(f"{name}: {len(rows)} texts, {sum(map(len, rows))} QAs")
    for measure, value in measures(np.vstack(rows), weights.threshold).items():
        low, high = np.nanpercentile([other[measure] for other in others], [2.5, 97.5])
        print(f"  {measure:30} {100 * value:5.1f}  ({100 * low:.0f} to {100 * high:.0f})")


def accuracy(checker, args):
    def judged(texts):
        pairs = tqdm([Pair(text.text, text.source) for text in texts], disable=None, leave=False)
        examined = (checker.examine(pair, CheckOptions()) for pair in pairs)
        return [list(located(*both)) for both in zip(texts, examined, strict=True)]

    texts, weights = load_consistency(args.file), checker.weights
    if args.file is None:
        tuning, texts = halves(texts)
        if args.tune:
            by_text = judged(tuning)
            weights = tuned([qa for qas in by_text for qa in qas])
            WEIGHTS_FILE.write_text(json.dumps(asdict(weights), indent=2) + "\n")
            report("the tuning half", by_text, weights)
    by_text = judged(texts)
    report(args.file or "the held-out half", by_text, weights)
    report("judging whole sentences only", by_text, weights, is_whole=True)
    for dataset in sorted({text.dataset for text in texts}):
        own = [qas for text, qas in zip(texts, by_text, strict=True) if text.dataset == dataset]
        report(dataset, own, weights)


def speed(checker):
    """The first five sentences of generated biographies. Other sources lengthen their own."""
    texts = load_consistency()
    padding = [word for text in texts for word in text.source.split(" ")]
    fives = {}
    for text in texts:
        if len(sentences := segment(text.text).sentences) >= 5:
            fives.setdefault(
                text.topic, text._replace(text=text.text[: sentences[4].offsets[-1].end])
            )
    chosen = list(fives.values())[:TIMED_TEXTS]
    list(checker.check([Pair("The mill was sold.", "A mill was sold.")], CheckOptions()))
    print(f"{torch.get_num_threads()} threads, {checker.parser.model.dtype}")
    for size in SOURCE_WORDS:
        times, began = [], time.process_time()
        for text in chosen:
            words = [*text.source.split(" "), *padding, *padding]
            ends = [at for at, word in enumerate(words) if word[:1].isalnum()]
            pair = Pair(text.text, " ".join(words[: ends[size]]))
            start = time.perf_counter()
            list(checker.check([pair], CheckOptions()))
            times.append(time.perf_counter() - start)
        used = (time.process_time() - began) / len(chosen)
        print(
            f"{size:7,} words: median {median(times):.1f} s, slowest {max(times):.1f} s, "
            f"mean processor time {used:.1f} s"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=("accuracy", "speed"))
    data = parser.add_mutually_exclusive_group()
    data.add_argument("--tune", action="store_true", help="fit and save the weights first")
    data.add_argument("--file", type=Path, help="score the whole of this file instead")
    add_model_arguments(parser)
    arguments = parser.parse_args()
    loaded = Checker(load_parser(arguments))
    accuracy(loaded, arguments) if arguments.what == "accuracy" else speed(loaded)
