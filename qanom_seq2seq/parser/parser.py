"""The parser: segment, look up, detect, generate."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from qanom_seq2seq.model import hub
from qanom_seq2seq.model.arithmetic import Device, Dtype, choose_device, choose_dtype, for_inference
from qanom_seq2seq.model.card import model_card
from qanom_seq2seq.model.config import ParserConfig, copy_model, digest, weights_file
from qanom_seq2seq.model.detector import Detector
from qanom_seq2seq.model.generators import AnyGenerator, new_generator
from qanom_seq2seq.model.lora import load_trained
from qanom_seq2seq.parser.arguments import generate
from qanom_seq2seq.parser.context import with_context
from qanom_seq2seq.parser.predicates import describe, detect
from qanom_seq2seq.parser.query import Context
from qanom_seq2seq.parser.request import DEFAULTS, Options, Request, prepare
from qanom_seq2seq.scheme import Document, Sentence

Part = TypeVar("Part", bound=Detector | AnyGenerator)
Input = str | Mapping[str, Any] | Request

_BATCHES_READ_AHEAD = 8


class _Job(NamedTuple):
    sentence: Sentence
    detect: bool
    context: Context


class Parser:
    def __init__(self, folder: Path, device: Device = None, dtype: Dtype = None) -> None:
        self.folder = folder
        self.config = ParserConfig.read(folder)
        self.device = choose_device(device)
        self.dtype = choose_dtype(dtype, self.device)
        self.detector = self._ready(Detector(self.config.detector), "detector")
        self.generator = self._ready(new_generator(self.config.generator), "generator")
        self.digest = digest(folder)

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
        return cls(hub.locate(model, variant), device, dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a folder's name, not as a gigabyte of weights.

        `datasets` keys its cache by the pickle, so the digest makes a retrained model a new key.
        """
        return Parser, (self.folder, str(self.device), self.dtype), {"digest": self.digest}

    def _ready(self, part: Part, name: str) -> Part:
        load_trained(part, weights_file(self.folder, name))
        for_inference(part.backbone, self.device, self.dtype)
        part.requires_grad_(False).eval().to(self.device)
        for weights in part.parameters():  # Lets go of the base model's mapped file.
            weights.data = weights.data.clone()
        return part

    def parse(self, inputs: Iterable[Input], options: Options = DEFAULTS) -> Iterator[Document]:
        """Parse lazily and in order, reading ahead enough to fill batches of like lengths."""
        size = options.batch_size * _BATCHES_READ_AHEAD
        for requests in _groups((prepare(item, options) for item in inputs), size):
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

    def save(self, folder: Path) -> None:
        """Write a model folder, with its card."""
        folder.mkdir(parents=True, exist_ok=True)
        if not folder.samefile(self.folder):
            copy_model(self.folder, folder)
        (folder / "README.md").write_text(model_card(folder), encoding="utf-8")


def _jobs(request: Request, context: int) -> Iterator[_Job]:
    sentences = request.document.sentences
    for number, sentence in enumerate(sentences):
        earlier = sentences[max(0, number - context) : number]
        yield _Job(sentence, request.detect, tuple(s.tokens for s in earlier))


def _groups(requests: Iterable[Request], sentences: int) -> Iterator[list[Request]]:
    group: list[Request] = []
    count = 0
    for request in requests:
        group.append(request)
        count += max(1, len(request.document.sentences))
        if count >= sentences:
            yield group
            group, count = [], 0
    if group:
        yield group
