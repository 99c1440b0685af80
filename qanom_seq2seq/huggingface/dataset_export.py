"""The corpus as Parquet files and a card, which the stock `datasets.load_dataset` reads."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.huggingface.dataset_rows import LAYOUTS, NAME, SPLITS
from qanom_seq2seq.huggingface.staging import PROJECT, draft_of, filled
from qanom_seq2seq.scheme import Sentence


def export_dataset(folder: Path, name: str = NAME) -> None:
    """Write every configuration and split. `name` is what the card tells its reader to load."""
    with draft_of(folder) as draft:
        corpus = {split: load_qanom(split) for split in SPLITS}
        for config, layout in LAYOUTS.items():
            (draft / config).mkdir()
            for split, sentences in corpus.items():
                rows = [row for sentence in sentences for row in layout.rows(sentence)]
                table = pa.Table.from_pylist(rows, layout.features.arrow_schema)
                pq.write_table(table, draft / _parquet_file(config, split))
        card = filled("dataset/README.md", name=name, configs=_configs(), counts=_table(corpus))
        (draft / "README.md").write_text(card, encoding="utf-8")
        (draft / "LICENSE").write_text(_licence(), encoding="utf-8")


def _licence() -> str:
    """The annotation is under the MIT licence, as we are, with its author's copyright."""
    ours = (PROJECT / "LICENSE").read_text(encoding="utf-8")
    return re.sub(r"Copyright \(c\) .*", "Copyright (c) 2020 Ayal Klein (kleinay)", ours, count=1)


def _parquet_file(config: str, split: str) -> str:
    return f"{config}/{split}.parquet"


def _configs() -> str:
    configs = [
        {
            "config_name": config,
            "data_files": [{"split": s, "path": _parquet_file(config, s)} for s in SPLITS],
        }
        for config in LAYOUTS
    ]
    return yaml.safe_dump({"configs": configs}, sort_keys=False).rstrip()


def _table(corpus: Mapping[str, Sequence[Sentence]]) -> str:
    return "\n".join(
        f"| {split} | {' | '.join(f'{count:,}' for count in _counts(sentences))} |"
        for split, sentences in corpus.items()
    )


def _counts(sentences: Sequence[Sentence]) -> list[int]:
    candidates = [predicate for sentence in sentences for predicate in sentence.predicates]
    qas = [qa for predicate in candidates for qa in predicate.qas]
    verbal = sum(predicate.is_verbal for predicate in candidates)
    return [len(sentences), len(candidates), verbal, len(qas), sum(len(qa.answers) for qa in qas)]
