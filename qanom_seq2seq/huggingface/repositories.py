"""The Hub repositories, each staged as a folder that works when loaded the stock way."""

import re
import shutil
import tomllib
from pathlib import Path
from typing import NamedTuple

from qanom_seq2seq.errors import InputError, ModelError
from qanom_seq2seq.huggingface.dataset_export import export_dataset
from qanom_seq2seq.huggingface.staging import PACKAGE, PROJECT, draft_of, filled
from qanom_seq2seq.model.card import model_card
from qanom_seq2seq.model.config import RESULTS_FILE, ParserConfig, copy_model, shipped


class Repository(NamedTuple):
    name: str
    kind: str
    sdk: str | None = None
    replaces: tuple[str, ...] = ()
    """Patterns of files from an earlier upload that must not outlive this one."""


MODEL = Repository("qanom-seq2seq", "model", replaces=(RESULTS_FILE, "package/*"))
DATASET = Repository("qanom", "dataset")
METRIC = Repository("qanom_metric", "space", "static")
DEMO = Repository("qanom-demo", "space", "gradio", ("qanom_seq2seq/*", "hub/*", "model/*"))

_not_source = shutil.ignore_patterns("__pycache__", "_project", ".*")


def stage(
    namespace: str, folder: Path, model: Path | None = None, demo: bool = True
) -> dict[Repository, Path]:
    """Write each repository to a subfolder of its own name. `model` defaults to the shipped one."""
    if not re.fullmatch(r"\w[\w.-]{0,95}", namespace, re.ASCII):
        raise InputError(f"{namespace!r} is not the name of a Hub user or organisation")
    names = {
        "model": f"{namespace}/{MODEL.name}",
        "dataset": f"{namespace}/{DATASET.name}",
        "metric": f"{namespace}/{METRIC.name}",
        "demo": f"{namespace}/{DEMO.name}",
    }
    names["install"] = filled("install.md", **names)
    with draft_of(folder) as draft:
        _stage_model(model or shipped(), draft / MODEL.name, names)
        export_dataset(draft / DATASET.name, names["dataset"])
        _stage_metric(draft / METRIC.name, names)
        if demo:
            _stage_demo(draft / DEMO.name, names)
        if demo and model:
            shutil.copytree(draft / MODEL.name, draft / DEMO.name / "model")
    staged = [MODEL, DATASET, METRIC, *([DEMO] if demo else [])]
    return {repository: folder / repository.name for repository in staged}


def _stage_model(source: Path, folder: Path, names: dict[str, str]) -> None:
    config = ParserConfig.read(source)
    for part in (config.detector, config.generator):
        if part.revision is None:
            raise ModelError(f"others cannot load {source}: its base {part.base} is a local folder")
    folder.mkdir()
    copy_model(source, folder)
    card = model_card(folder).replace("<this folder or its Hub id>", names["model"])
    (folder / "README.md").write_text(f"{card}\n{names['install']}", encoding="utf-8")
    _copy_source(folder / "package")
    (folder / "package/README.md").write_text(names["install"], encoding="utf-8")


def _stage_metric(folder: Path, names: dict[str, str]) -> None:
    shutil.copytree(PROJECT / "hub" / METRIC.name, folder, ignore=_not_source)
    (folder / "README.md").write_text(filled(f"{METRIC.name}/README.md", **names), encoding="utf-8")


def _copy_source(folder: Path) -> None:
    """With a README.md, this is all that pip needs."""
    shutil.copytree(PACKAGE, folder / PACKAGE.name, ignore=_not_source)
    shutil.copytree(PROJECT / "hub", folder / "hub", ignore=_not_source)
    for name in ("app.py", "pyproject.toml", "LICENSE", "NOTICE.md"):
        shutil.copyfile(PROJECT / name, folder / name)


def _stage_demo(folder: Path, names: dict[str, str]) -> None:
    """A Space installs its requirements before it has its files, so the package goes as source."""
    _copy_source(folder)
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    requirements = "\n".join([*project["dependencies"], *extras["web"], *extras["documents"]])
    (folder / "requirements.txt").write_text(requirements + "\n", encoding="utf-8")
    [gradio] = re.findall(r"^gradio>=([\d.]+)", requirements, re.MULTILINE)
    card = filled("space/README.md", gradio=gradio, **names)
    (folder / "README.md").write_text(card, encoding="utf-8")
