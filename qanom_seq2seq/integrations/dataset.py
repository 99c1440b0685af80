"""QANom, or annotations of your own, as a Hugging Face dataset."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import datasets
from datasets.exceptions import DatasetGenerationError

from qanom_seq2seq import __version__
from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.errors import InputError, QanomError
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.huggingface.dataset_rows import LAYOUTS, NAME, SPLITS


class QanomBuilder(datasets.GeneratorBasedBuilder):
    """Builds the published corpus, or with `data_files` any files that `qanom evaluate` reads."""

    BUILDER_CONFIGS = tuple(
        datasets.BuilderConfig(name=name, description=layout.description)
        for name, layout in LAYOUTS.items()
    )
    DEFAULT_CONFIG_NAME = "default"

    def __init__(self, **options: Any) -> None:
        # The hash names the cache's folder, so each release builds its own rows.
        super().__init__(**{"dataset_name": NAME, "hash": __version__} | options)

    def _info(self) -> datasets.DatasetInfo:
        features = LAYOUTS[self.config.name].features.copy()
        if self.config.data_files:
            return datasets.DatasetInfo(features=features)
        return datasets.DatasetInfo(
            description="Nominalizations, labelled by crowd workers with questions and answers.",
            features=features,
            homepage="https://aclanthology.org/2020.coling-main.274/",
            license="MIT; the sentences are CC BY-SA 3.0 (Wikipedia) and CC BY 2.5 (Wikinews)",
        )

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        splits: Mapping[str, Sequence[str]] = self.config.data_files or dict.fromkeys(SPLITS, ())
        return [
            datasets.SplitGenerator(split, gen_kwargs={"split": split, "paths": tuple(paths)})
            for split, paths in splits.items()
        ]

    def _generate_examples(self, split: str, paths: Sequence[str]) -> Iterator[tuple[int, Json]]:
        sentences = chain(*map(read_annotations, paths)) if paths else load_qanom(split)
        yield from enumerate(chain.from_iterable(map(LAYOUTS[self.config.name].rows, sentences)))


def load_dataset(path: str = NAME, name: str | None = None, **options: Any) -> Any:
    """Like `datasets.load_dataset`, to which it passes any path but "qanom".

    The options for "qanom" are `split`, `streaming`, `data_files`, `cache_dir`, `download_mode`
    and `keep_in_memory`.
    """
    if path != NAME:
        return datasets.load_dataset(path, name, **options)
    if name not in (None, *LAYOUTS):
        raise InputError(f"there is no configuration {name!r}; choose from {', '.join(LAYOUTS)}")
    return _load_qanom_dataset(name, **options)


def _load_qanom_dataset(
    name: str | None,
    split: Any = None,
    streaming: bool = False,
    data_files: Any = None,
    cache_dir: Any = None,
    download_mode: Any = None,
    keep_in_memory: bool = False,
) -> Any:
    if data_files is not None and not data_files:
        raise InputError("data_files is empty; leave it out to load the published corpus")
    builder = QanomBuilder(config_name=name, data_files=data_files, cache_dir=cache_dir)
    if streaming:
        return builder.as_streaming_dataset(split)
    try:
        builder.download_and_prepare(download_mode=download_mode)
    except DatasetGenerationError as error:
        if isinstance(error.__cause__, QanomError):
            raise error.__cause__ from None
        raise
    return builder.as_dataset(split, in_memory=keep_in_memory)
