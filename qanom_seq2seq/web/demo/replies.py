"""What the demo answers. A reply holds a view and its downloads, so that they cannot differ."""

import io
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from qanom_seq2seq.errors import InputTypeError
from qanom_seq2seq.facts.checker import Checker
from qanom_seq2seq.facts.claims import CheckOptions, as_pair
from qanom_seq2seq.formats.escaping import valid_unicode
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.inputs import Record
from qanom_seq2seq.formats.outputs import OutputFormat, Result
from qanom_seq2seq.formats.outputs.flat import CSV
from qanom_seq2seq.formats.outputs.jsonl import JSONL, to_json
from qanom_seq2seq.jobs.chunks import ParseTask
from qanom_seq2seq.parser.parser import Parser
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.views.check import render_check
from qanom_seq2seq.views.html import render_results, render_view
from qanom_seq2seq.web.demo.uploads import check_length, held_records


class ParseForm(BaseModel):
    text: str
    records: str | None = None
    """Those of an uploaded file, while the box holds its text."""
    threshold: float | None = None
    verbs: bool = False
    statements: bool = False
    contextualize: bool = False
    context: int = 0


class CheckForm(BaseModel):
    text: str
    source: str


class Replies:
    def __init__(self, parser: Parser) -> None:
        self.parser = parser

    @cached_property
    def checker(self) -> Checker:
        """Made on first use, since it downloads and loads the NLI model."""
        return Checker(self.parser)

    def predicates(self, text: str) -> list[Any]:
        """What the pipeline returns."""
        if not isinstance(text, str):
            raise InputTypeError(f"The text must be one string, not {type(text).__name__}.")
        check_length(len(text), "parse")
        [document] = self.parser.parse([valid_unicode(text)])
        return predicate_dicts(document)

    def parse(self, body: bytes) -> Json:
        form = ParseForm.model_validate_json(body)
        if not form.text.strip():
            return {"summary": "Type some English text, upload a file or pick an example."}
        check_length(len(form.text), "parse")
        records = held_records(form.records) if form.records else [Record("1", form.text)]
        options = Options(**form.model_dump(exclude={"text", "records"}))
        results = ParseTask(options).parse(self.parser, records)
        is_plain = [(result.record.id, result.error) for result in results] == [("1", None)]
        return {
            "summary": _summary(results, "predicate" if form.verbs else "nominalization"),
            "view": render_view([results[0].document]) if is_plain else render_results(results),
            "downloads": {
                "qanom.json" if len(results) == 1 else "qanom.jsonl": _written(JSONL, results),
                "qanom.csv": _written(CSV, results),
            },
        }

    def check(self, body: bytes) -> Json:
        pair = as_pair(CheckForm.model_validate_json(body).model_dump())
        check_length(len(pair.text), "check")
        check_length(len(pair.source), "source")
        [check] = self.checker.check([pair], CheckOptions())
        return {
            "view": render_check(pair.text, check),
            "downloads": {"qanom-check.json": to_json(pair._asdict() | check)},
        }


def _summary(results: Sequence[Result], kind: str) -> str:
    count = sum(len(s.predicates) for result in results for s in result.document.sentences)
    few = {0: f"No {kind} was found. A lower threshold finds more.", 1: f"One {kind}."}
    return few.get(count, f"{count} {kind}s. Choose one to see its questions.")


def _written(format: OutputFormat, results: Sequence[Result]) -> str:
    piece = format.encode(results)
    return (b"".join(format.assemble(io.BytesIO(piece))) if format.assemble else piece).decode()
