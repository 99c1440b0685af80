"""Experts' predicates and arguments, from CoNLL-U with PropBank columns or from JSON Lines."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.conllu import Tree, read_conllu
from qanom_seq2seq.formats.escaping import one_line
from qanom_seq2seq.formats.fields import Json, checked_span, field, tokens_field
from qanom_seq2seq.formats.files import read_lines
from qanom_seq2seq.scheme import Span
from qanom_seq2seq.studies.syntax import Syntax

Item = TypeVar("Item")

UP_EWT_DEV = "up-ewt/en_ewt-up-dev.conllu"
UP_EWT_TEST = "up-ewt/en_ewt-up-test.conllu"
MAX_TOKENS = 1000
_ROLESET_COLUMN = 10
_NO_ARGUMENT = ("_", "", "V", "C-V")


class RoleFiller(NamedTuple):
    span: Span
    label: str


@dataclass(frozen=True, slots=True)
class ExpertFrame:
    """A predicate or an event trigger. `pos` is "noun", "verb", another word, or "" if unknown."""

    index: int
    pos: str
    arguments: tuple[RoleFiller, ...]


@dataclass(frozen=True, slots=True)
class Labelled:
    tokens: tuple[str, ...]
    frames: tuple[ExpertFrame, ...]
    syntax: Syntax | None = None
    """The gold tree of a corpus that labels an argument's head word, and not its span."""

    def only(self, frames: Iterable[ExpertFrame]) -> "Labelled":
        return replace(self, frames=tuple(frames))


def read_frames(path: str | Path) -> list[Labelled]:
    """The sentences of a .conllu file, or of JSON Lines with `frames` or `event_mentions`."""
    is_conllu = ".conllu" in Path(path).name.lower()
    sentences = list(_read_propositions(path) if is_conllu else _read_json_lines(path))
    if not any(sentence.frames for sentence in sentences):
        raise InputError(f"{path} holds no labelled predicate")
    return sentences


def sample(items: Sequence[Item], limit: int | None) -> list[Item]:
    """At most `limit` items in their own order, the same ones on every run."""
    if limit is None or limit >= len(items):
        return list(items)
    return [items[i] for i in sorted(random.Random(0).sample(range(len(items)), limit))]


def _read_propositions(path: str | Path) -> Iterator[Labelled]:
    for tree in read_conllu(path):
        if tree.comments.get("propbank") == "no-up":  # The sentence was never labelled.
            continue
        try:
            syntax = Syntax(
                tuple(word.head for word in tree.words), tuple(word.upos for word in tree.words)
            )
            yield Labelled(_checked(tree.tokens), tuple(_propositions(tree)), syntax)
        except ValueError as error:
            raise InputError(f"{path}, sentence at line {tree.line}: {error}") from None


def _propositions(tree: Tree) -> Iterator[ExpertFrame]:
    """After the column of rolesets, each predicate has a column that labels its arguments."""
    rows = [[cell.strip() for cell in word.columns[_ROLESET_COLUMN:]] for word in tree.words]
    predicates = [index for index, row in enumerate(rows) if row and row[0] not in ("_", "")]
    if predicates and min(map(len, rows)) <= len(predicates):
        raise ValueError(f"each of its {len(predicates)} predicates needs a column of labels")
    for column, index in enumerate(predicates, 1):
        arguments = tuple(
            RoleFiller(Span(i, i + 1), row[column])
            for i, row in enumerate(rows)
            if row[column] not in _NO_ARGUMENT
        )
        yield ExpertFrame(index, tree.words[index].upos.lower(), arguments)


def _read_json_lines(path: str | Path) -> Iterator[Labelled]:
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            record = json.loads(line)
            tokens = _checked(tokens_field(record, "tokens"))
            is_events = "event_mentions" in record
            frames = _events(record) if is_events else field(record, "frames", list)
            yield Labelled(tokens, tuple(_frame(frame, len(tokens)) for frame in frames))
        except json.JSONDecodeError as error:
            raise InputError(f"{where}: expected a JSON object a line ({error.msg})") from None
        except ValueError as error:
            raise InputError(f"{where}: {error}") from None


def _events(record: Json) -> Iterator[Json]:
    """GENEVA's events as frames. A trigger of several words stands at its last one."""
    entities = {field(each, "id", str): each for each in field(record, "entity_mentions", list)}
    for event in field(record, "event_mentions", list):
        arguments = []
        for argument in field(event, "arguments", list):
            if (id := field(argument, "entity_id", str)) not in entities:
                raise InputError(f"no entity has the id {id!r}")
            arguments.append(entities[id] | {"label": field(argument, "role", str)})
        end = field(field(event, "trigger", dict), "end", int)
        yield {"index": end - 1, "arguments": arguments}


def _frame(frame: Json, length: int) -> ExpertFrame:
    if not 0 <= (index := field(frame, "index", int)) < length:
        raise InputError(f"the predicate {index} is outside its {length} tokens")
    arguments = tuple(_argument(each, length) for each in field(frame, "arguments", list))
    return ExpertFrame(index, field(frame, "pos", str, "").strip().lower(), arguments)


def _argument(argument: Json, length: int) -> RoleFiller:
    span = checked_span(field(argument, "start", int), field(argument, "end", int))
    if span.end > length:
        raise InputError(f"the argument {span.start}:{span.end} runs past its {length} tokens")
    return RoleFiller(span, one_line(field(argument, "label", str)))


def _checked(tokens: tuple[str, ...]) -> tuple[str, ...]:
    if not 0 < len(tokens) <= MAX_TOKENS:
        raise InputError(f"a sentence has 1 to {MAX_TOKENS:,} tokens, not {len(tokens):,}")
    if not all(map(str.strip, tokens)):
        raise InputError("a token is blank")
    return tokens
