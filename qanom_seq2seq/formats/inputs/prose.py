"""Plain text, a record a paragraph or a record a line."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from qanom_seq2seq.formats.inputs.input_file import MAX_RECORD_CHARACTERS, InputFile, Record


def prose_records(file: InputFile, lines: Iterable[str]) -> Iterator[Record]:
    numbered = enumerate((line.rstrip("\r\n") for line in lines), 1)
    if file.options.lines:
        for number, line in numbered:
            if line.strip():
                yield file.record(number, id=f"{file.id_prefix}{number}", text=line)
        return
    for is_filled, paragraph in groupby(numbered, key=lambda item: bool(item[1].strip())):
        if is_filled:
            yield _paragraph(file, paragraph)


def _paragraph(file: InputFile, numbered: Iterator[tuple[int, str]]) -> Record:
    start, first = next(numbered)
    lines, size = [first], len(first)
    for _, line in numbered:
        if size > MAX_RECORD_CHARACTERS:
            break  # It will be refused, so the rest need not be held.
        lines.append(line)
        size += len(line) + 1
    return file.record(start, text="\n".join(lines))
