"""A model folder's card. Its figures come from the folder's `results.json`."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import yaml

from qanom_seq2seq.model.config import RESULTS_FILE, ParserConfig, PartConfig

CARD_FILE = "README.md"

_SEAL = "\n<!-- Written by qanom-seq2seq, which replaces it only while it is unchanged: "
_COLUMNS = {
    "ua_f1": "UA F1",
    "la_f1": "LA F1",
    "role_f1": "Role F1",
    "detection_f1": "Detection F1",
    "detection_accuracy": "Detection accuracy",
}

_BODY = """\
# QANom parser

Finds the nominalizations in English text, and gives their arguments as questions and answers
(QANom, Klein et al., 2020). It needs the `qanom-seq2seq` package.

```python
from qanom_seq2seq import pipeline

pipe = pipeline("qanom", model="<this folder or its Hub id>")
pipe("The city's destruction by Rome shocked Greece.")
```

| Part | Base model | Trained weights |
|---|---|---|
{parts}
{results}
## Limits

English only. A noun is found only if the package's lexicon relates it to a verb, or you give it.
"""


def write_card(folder: Path, tags: Sequence[str] = ()) -> None:
    """Leaves alone a README that someone else wrote or edited."""
    path = folder / CARD_FILE
    if path.exists():
        old = path.read_text(encoding="utf-8", errors="replace")
        if old != _sealed(old.partition(_SEAL)[0]):
            return
    path.write_text(_sealed(model_card(folder, tags)), encoding="utf-8")


def _sealed(card: str) -> str:
    return f"{card}{_SEAL}{hashlib.sha256(card.encode()).hexdigest()[:12]} -->\n"


def model_card(folder: Path, tags: Sequence[str] = ()) -> str:
    config = ParserConfig.read(folder)
    bases = [part.base for part in (config.detector, config.generator) if part.revision]
    # Left to itself, the Hub takes a model with two bases for a merge of them.
    relation = "adapter" if config.detector.rank and config.generator.rank else "finetune"
    metadata = {
        "language": "en",
        "license": "mit",
        "library_name": "transformers",
        "tags": ["qanom", "qa-srl", "semantic-role-labeling", *tags],
        **({"base_model": bases, "base_model_relation": relation} if bases else {}),
    }
    parts = f"{_part('Detector', config.detector)}\n{_part('Generator', config.generator)}"
    body = _BODY.format(parts=parts, results=_results(folder / RESULTS_FILE))
    return f"---\n{yaml.safe_dump(metadata, sort_keys=False)}---\n\n{body}"


def _part(name: str, config: PartConfig) -> str:
    base = config.base if config.revision else Path(config.base).name
    weights = f"LoRA adapters of rank {config.rank}" if config.rank else "all"
    return f"| {name} | `{base}` | {weights} |"


def _results(path: Path) -> str:
    if not path.exists():
        return ""
    results = json.loads(path.read_bytes())
    rows = [["Setting", *_COLUMNS.values()], ["---"] * (len(_COLUMNS) + 1)]
    for setting, scores in results["scores"].items():
        cells = [f"{100 * scores[key]:.1f}" if key in scores else "" for key in _COLUMNS]
        if any(cells):
            rows.append([setting, *cells])
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"\n## Training data\n\n{results['trained_on']}\n\n## Results\n\n{table}\n"
