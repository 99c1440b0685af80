"""Cut a stream of records into units of work, and parse one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from qanom_seq2seq.errors import InputError, InputTypeError
from qanom_seq2seq.facts.parsing import parse_with_statements
from qanom_seq2seq.formats.inputs import Record
from qanom_seq2seq.formats.outputs import OutputFormat, Result
from qanom_seq2seq.parser.request import Options, Request, prepare, prepare_given
from qanom_seq2seq.scheme import Predicate

if TYPE_CHECKING:
    from qanom_seq2seq.parser.parser import Parser

Chunk = list[Record]

_UNMARKED = "it marks no predicates; --gold-predicates needs QANom CSV or Bank JSONL"

_FIRST_CHUNK_CHARACTERS = 500
_CHARACTERS_A_BATCH_ROW = 1000
"""About eight sentences, so that the parser can sort a chunk into batches of like lengths."""
_LEAST_CHARACTERS = 50
"""What a shorter record counts as, so that a chunk's number of records is bounded too."""


@dataclass(frozen=True)
class ParseTask:
    """What to do with each record."""

    options: Options = field(default_factory=Options)
    gold_predicates: bool = False
    """Whether to parse the predicates that an annotated input marks, rather than detect them."""

    def check(self, record: Record) -> None:
        """Refuse a record of a kind that the task cannot be done on."""
        is_unmarked = record.marked is None and record.requested is None
        if self.gold_predicates and is_unmarked and record.error is None:
            raise InputError(f"{record.place}: {_UNMARKED}")

    def check_format(self, format: OutputFormat) -> None:
        """Refuse a format that would lose what an option asks for."""
        for name, value in asdict(self.options).items():
            if value and name in format.refuses:
                raise InputError(
                    f"the format {format.name} cannot hold what --{name} adds; "
                    "jsonl, parquet, csv and tsv can"
                )

    def _request(self, record: Record) -> Request:
        if self.gold_predicates and record.requested is None:
            if record.marked is None or record.tokens is None:
                raise InputError(_UNMARKED)
            once_each = {marked.index: marked for marked in record.marked if marked.is_verbal}
            bare = [Predicate(p.index, p.verb_form, p.pos) for p in once_each.values()]
            return prepare_given(record.tokens, bare, self.options)
        if record.tokens is None:
            return prepare(record.text)
        return prepare({"tokens": record.tokens, "predicates": record.requested}, self.options)

    def parse(self, parser: "Parser", chunk: Sequence[Record]) -> list[Result]:
        """A result for each record, in order. A bad record does not affect the others."""
        requests = [self._request_or_error(record) for record in chunk]
        documents = parse_with_statements(
            parser, (r for r in requests if isinstance(r, Request)), self.options
        )
        return [
            Result(record, next(documents))
            if isinstance(request, Request)
            else Result.failed(record, request)
            for record, request in zip(chunk, requests, strict=True)
        ]

    def _request_or_error(self, record: Record) -> Request | str:
        try:
            return record.error or self._request(record)
        except (InputError, InputTypeError) as error:
            return f"{record.place}: {error}"


def chunks(records: Iterable[Record], batch_size: int) -> Iterator[Chunk]:
    """Chunks start small, so that results show at once, and double until they fill the batches.

    The cuts depend on the records alone. A resumed or distributed run therefore makes the same
    batches as an unbroken one, and gets the same scores to the last digit.
    """
    most = _CHARACTERS_A_BATCH_ROW * batch_size
    wanted, size = _FIRST_CHUNK_CHARACTERS, 0
    chunk: Chunk = []
    for record in records:
        chunk.append(record)
        size += max(len(record.text), _LEAST_CHARACTERS)
        if size >= wanted:
            yield chunk
            chunk, size, wanted = [], 0, min(2 * wanted, most)
    if chunk:
        yield chunk
