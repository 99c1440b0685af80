"""The output formats of `qanom check`."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

from qanom_seq2seq.facts.verdicts import Check, CheckedRecord
from qanom_seq2seq.formats.escaping import one_line
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.outputs.jsonl import as_text, json_lines
from qanom_seq2seq.formats.outputs.result import OutputFormat, Result, free_names, utf8
from qanom_seq2seq.formats.outputs.sheet import sheet_format
from qanom_seq2seq.views.check import STYLE, check_element, check_lines
from qanom_seq2seq.views.html import PAGE_HEAD

CHECK_FORMATS = ("view", "jsonl", "csv", "tsv", "html")
_BODY = '<body style="max-width: 72rem; margin: 2rem auto; padding: 0 1rem">\n'
_KEYS = ("id", "text", *Check.__annotations__, "error")
_COLUMNS = ("text_score", "sentence_idx", "kind", "statement", "question", "answer", "start", "end",
            "score", "is_supported", "evidence")  # fmt: skip


def check_format(name: str, colour: bool = False) -> OutputFormat:
    if name in ("csv", "tsv"):
        sheet = sheet_format(name, _COLUMNS, _rows, "," if name == "csv" else "\t", BOM_UTF8)
        return replace(sheet, encode=lambda results: sheet.encode([*map(_no_source, results)]))
    if name == "html":
        return OutputFormat(name, _page, utf8(PAGE_HEAD + _BODY + STYLE))
    return OutputFormat(name, partial(_view, colour) if name == "view" else _jsonl)


def _check(result: Result) -> Check | None:
    return result.check if isinstance(result, CheckedRecord) else None


def _jsonl(results: Sequence[Result]) -> bytes:
    return json_lines(
        {
            "id": result.record.id,
            "text": result.record.text,
            **(
                _check(result)
                or {"score": None, "sentences": [], "facts": [], "error": result.error}
            ),
            **dict(zip(free_names(fields, _KEYS), fields.values(), strict=True)),
        }
        for result in results
        for fields in [result.record.fields]
    )


def _no_source(result: Result) -> Result:
    """Each row has its evidence, and would otherwise repeat the whole source."""
    fields = {name: value for name, value in result.record.fields.items() if name != "source"}
    return replace(result, record=replace(result.record, fields=fields))


def _rows(result: Result) -> Iterator[Json]:
    """One for each sentence, and then one for each fact."""
    if (check := _check(result)) is None:
        return

    def row(verdict: Any, kind: str, **cells: Any) -> Json:
        evidence = " ".join(quote["text"] for quote in verdict["evidence"])
        shared = {name: verdict[name] for name in _COLUMNS if name in verdict}
        return shared | cells | {"text_score": check["score"], "kind": kind, "evidence": evidence}

    for number, sentence in enumerate(check["sentences"]):
        whole = result.record.text[sentence["start"] : sentence["end"]]
        yield row(sentence, "sentence", sentence_idx=number, statement=whole)
    for fact in check["facts"]:
        answer = fact["answer"]
        yield row(fact, "fact", answer=answer["text"], start=answer["start"], end=answer["end"])


def _view(colour: bool, results: Sequence[Result]) -> bytes:
    lines = []
    for result in results:
        label = as_text(result.record.id) or ""
        if check := _check(result):
            lines += [*check_lines(result.record.text, check, label, colour), ""]
        else:
            lines += [one_line(f"[{label}] {result.error}"), ""]
    return utf8("".join(f"{line}\n" for line in lines))


def _page(results: Sequence[Result]) -> bytes:
    return utf8(
        "".join(
            check_element(result.record.text, check, as_text(result.record.id) or "")
            if (check := _check(result))
            else f'<p role="alert">{escape(result.error or "")}</p>\n'
            for result in results
        )
    )
