"""A model folder's contents, held in memory, so that later changes to the folder do not matter."""

import hashlib
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qanom_seq2seq.errors import ModelError
from qanom_seq2seq.model import hub
from qanom_seq2seq.model.config import (
    BASES,
    PARTS,
    RESULTS_FILE,
    ParserConfig,
    PartConfig,
    weights_file,
)


@dataclass(frozen=True)
class StoredModel:
    config: ParserConfig
    weights: Mapping[str, bytes]
    """Each part's trained tensors, as safetensors. A part without any is untrained."""
    bases: Mapping[str, Path]
    """The folder of each part's base model."""
    results: bytes | None = None

    @classmethod
    def read(cls, folder: Path, config: ParserConfig, **hub_options: Any) -> "StoredModel":
        """Fetches the base models, unless the folder has its own."""
        weights, bases = {}, {}
        for part in PARTS:
            if not (path := weights_file(folder, part)).is_file():
                raise ModelError(f"the model folder {folder} lacks {path.name}")
            weights[part] = path.read_bytes()
        for part in PARTS:
            own = _own_base(folder, settings := getattr(config, part))
            bases[part] = own.resolve() if own.is_dir() else hub.fetch_base(settings, **hub_options)
        results = folder / RESULTS_FILE
        return cls(config, weights, bases, results.read_bytes() if results.exists() else None)

    def write(self, folder: Path, self_contained: bool = False) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for part in PARTS:
            own = _own_base(folder, getattr(self.config, part))
            if self_contained and not own.is_dir():
                _copy_base(self.base(part), own)
            _replace(weights_file(folder, part), self.weights[part])
        self.config.write(folder)
        if self.results is None:
            (folder / RESULTS_FILE).unlink(missing_ok=True)
        else:
            _replace(folder / RESULTS_FILE, self.results)

    def base(self, part: str) -> Path:
        """Where it was found before, unless this is another machine or the folder has gone."""
        known = self.bases.get(part)
        return known if known and known.is_dir() else hub.fetch_base(getattr(self.config, part))


def _own_base(folder: Path, config: PartConfig) -> Path:
    """Named for the revision too, so that another model saved here never reads the wrong one."""
    version = config.revision or hashlib.sha256(config.base.encode()).hexdigest()
    name = config.base.replace("\\", "/").rpartition("/")[2]
    return folder / BASES / f"{name}-{version[:12]}"


def _copy_base(source: Path, folder: Path) -> None:
    """A copy that is cut short never has the final name."""
    draft = folder.with_name(f"{folder.name}.partial")
    draft.mkdir(parents=True, exist_ok=True)
    for path in hub.base_files(source):
        shutil.copyfile(path, draft / path.name)
    draft.rename(folder)


def _replace(path: Path, content: bytes) -> None:
    """A full disk leaves the old file whole."""
    draft = path.with_name(f"{path.name}.partial")
    draft.write_bytes(content)
    draft.replace(path)
