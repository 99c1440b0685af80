"""The parser: segment, look up, detect, generate."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from qanom_seq2seq.model.arithmetic import Device, Dtype, choose_device
from qanom_seq2seq.model.auto_model import QanomModel
from qanom_seq2seq.model.config import ParserConfig, digest
from qanom_seq2seq.model.detector import Detector
from qanom_seq2seq.model.generators import AnyGenerator
from qanom_seq2seq.parser.arguments import generate
from qanom_seq2seq.parser.context import with_context
from qanom_seq2seq.parser.predicates import describe, detect
from qanom_seq2seq.parser.query import Context
from qanom_seq2seq.parser.request import DEFAULTS, Options, Request, prepare_each
from qanom_seq2seq.scheme import Document, Sentence

Input = str | Mapping[str, Any] | Request

_BATCHES_READ_AHEAD = 8


class _Job(NamedTuple):
    sentence: Sentence
    detect: bool
    context: Context


class Parser:
    def __init__(self, model: QanomModel) -> None:
        self.model = model

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        *,
        variant: str | None = None,
        device: Device = None,
        dtype: Dtype = None,
    ) -> "Parser":
        """Load a folder, a Hub id or a shipped variant, on a GPU if there is one."""
        place = choose_device(device)
        return cls(
            QanomModel.from_pretrained(model, variant=variant, device_map=place, dtype=dtype)
        )

    @property
    def detector(self) -> Detector:
        return self.model.detector

    @property
    def generator(self) -> AnyGenerator:
        return self.model.generator

    @property
    def config(self) -> ParserConfig:
        return self.model.settings

    @property
    def folder(self) -> Path:
        """Where the model was loaded from."""
        return Path(self.model.name_or_path)

    @property
    def digest(self) -> str:
        """Of the files that are now in `folder`."""
        return digest(self.folder)

    def parse(self, inputs: Iterable[Input], options: Options = DEFAULTS) -> Iterator[Document]:
        """Parse lazily and in order, reading ahead enough to fill batches of like lengths."""
        size = options.batch_size * _BATCHES_READ_AHEAD
        for requests in _groups(prepare_each(inputs, options), size):
            work = (job for request in requests for job in _jobs(request, options.context))
            chunks = iter(lambda: list(islice(work, size)), [])  # noqa: B023
            parsed = chain.from_iterable(self._parse(chunk, options) for chunk in chunks)
            for request in requests:
                sentences = tuple(islice(parsed, len(request.document.sentences)))
                yield replace(request.document, sentences=sentences)

    def _parse(self, jobs: list[_Job], options: Options) -> list[Sentence]:
        found = iter(self.detect([job.sentence for job in jobs if job.detect], options))
        given = [job.sentence for job in jobs if not job.detect]
        described = iter(describe(self.detector, given, options))
        sentences = [next(found if job.detect else described) for job in jobs]
        if not options.generate_qas:
            return sentences
        sentences = generate(self.generator, sentences, options)
        return with_context(self.generator, sentences, [job.context for job in jobs], options)

    def detect(self, sentences: Sequence[Sentence], options: Options = DEFAULTS) -> list[Sentence]:
        """The sentences with the predicates that the detector finds."""
        return detect(self.detector, sentences, options)

    def generate(
        self, sentences: Sequence[Sentence], options: Options = DEFAULTS
    ) -> list[Sentence]:
        """The sentences with questions and answers for the verbal predicates that they carry."""
        return generate(self.generator, describe(self.detector, sentences, options), options)


def _jobs(request: Request, context: int) -> Iterator[_Job]:
    sentences = request.document.sentences
    for number, sentence in enumerate(sentences):
        earlier = sentences[max(0, number - context) : number]
        yield _Job(sentence, request.detect, tuple(s.tokens for s in earlier))


def _groups(requests: Iterable[Request], sentences: int) -> Iterator[list[Request]]:
    """If an input is bad, or cannot be read, those before it still come first."""
    group: list[Request] = []
    count = 0
    try:
        for request in requests:
            group.append(request)
            count += max(1, len(request.document.sentences))
            if count >= sentences:
                yield group
                group, count = [], 0
    except Exception:
        yield group
        raise
    yield group
