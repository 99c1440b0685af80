"""The demo: a Gradio app that shows a parse, and the `/parse` API."""

import json
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

import gradio as gr

from qanom_seq2seq.errors import InputTypeError, QanomError
from qanom_seq2seq.formats.escaping import valid_unicode
from qanom_seq2seq.parser.parser import Parser
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import Document
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.views.html import render_view
from qanom_seq2seq.web import serving
from qanom_seq2seq.web.demo_files import MAX_CHARACTERS, check_length, read_upload, write_downloads

MAX_UPLOAD = "10mb"
MAX_WAITING = 32
UPLOAD_TYPES = [".txt", ".md", ".csv", ".tsv", ".jsonl", ".conllu"]
_HOUR = 3600

EXAMPLES = {
    "History": "The city's destruction by Rome in 146 BC shocked Greece.",
    "News": "After the mayor's resignation on Monday, the council ordered an investigation "
    "into the sale of the harbour to foreign investors.",
    "Medicine": "Daily injection of insulin by the patient leads to a reduction in blood sugar.",
    "Business": "The board's rejection of the offer led to the closure of two plants in May.",
}

_HEADER = """<h1>QANom</h1>
<p>Nouns can tell of events. See who did what to whom, as plain questions and answers.</p>"""


def serve(parser: Parser, host: str | None = serving.LOOPBACK, port: int | None = None) -> None:
    """Run the demo until it is stopped."""
    app, url = start(parser, host, port)
    print(f"The demo is at {url} (Ctrl-C stops it)", flush=True)
    serving.run_until_stopped(app)


def start(
    parser: Parser, host: str | None = serving.LOOPBACK, port: int | None = None
) -> tuple[gr.Blocks, str]:
    """Run the demo in the background. Returns the app, to close, and its address."""
    app = _build(parser)
    css = files(__package__).joinpath("demo.css").read_text(encoding="utf-8")
    url = serving.start(app, host, port, css=css, max_file_size=MAX_UPLOAD, footer_links=["api"])
    return app, url


def _build(parser: Parser) -> gr.Blocks:
    def parse(text: str) -> list[Any]:
        """The nominalizations in a text, each with its questions and answers."""
        try:
            return predicate_dicts(_parse(parser, text))
        except QanomError as error:
            raise gr.Error(str(error), print_exception=False) from None

    def display(text: str, threshold: float) -> tuple[Any, ...]:
        if not text.strip():
            return _notice("Type some English text, upload a file or pick an example.")
        try:
            document = _parse(parser, text, threshold)
        except QanomError as error:
            return _notice(str(error), "alert")
        return _outputs(document, Path(app.app.uploaded_file_dir))

    def display_file(path: str, threshold: float) -> tuple[Any, ...]:
        try:
            text = read_upload(Path(path))
        except QanomError as error:
            return gr.skip(), *_notice(str(error), "alert")
        return text, *display(text, threshold)

    with gr.Blocks(title="QANom", analytics_enabled=False, delete_cache=(_HOUR, 12 * _HOUR)) as app:
        gr.HTML(_HEADER, elem_id="header")
        text = gr.Textbox(
            next(iter(EXAMPLES.values())),
            label=f"English text, up to {MAX_CHARACTERS:,} characters",
            lines=2,
            max_lines=10,
            elem_id="text",
        )
        with gr.Row(elem_id="examples"):
            examples = [gr.Button(name, size="sm", scale=0, min_width=0) for name in EXAMPLES]
        with gr.Row(elem_id="controls", equal_height=False):
            button = gr.Button("Parse", variant="primary", min_width=120)
            upload = gr.UploadButton("Upload a file", file_types=UPLOAD_TYPES, min_width=120)
            threshold = gr.Slider(
                0, 1, parser.config.threshold, step=0.01, label="Threshold", scale=2, min_width=260
            )
        view = gr.HTML(elem_id="view", apply_default_css=False, js_on_load=None, min_height=90)
        with gr.Row(elem_id="downloads"):
            downloads = [
                gr.DownloadButton(f"Download {kind}", size="sm", scale=0, interactive=False)
                for kind in ("JSON", "CSV")
            ]

        # All the work shares one queue, so the model serves one request at a time.
        queued: dict[str, Any] = {"concurrency_id": "model", "concurrency_limit": 1}
        page: dict[str, Any] = queued | {"api_visibility": "private", "show_progress_on": view}
        inputs, outputs = [text, threshold], [view, *downloads]
        triggers = [app.load, button.click, text.submit, threshold.change]
        gr.on(triggers, display, inputs, outputs, trigger_mode="always_last", **page)
        upload.upload(display_file, [upload, threshold], [text, *outputs], **page)
        for example, value in zip(examples, EXAMPLES.values(), strict=True):
            chosen = example.click(None, None, text, js=f"() => {json.dumps(value)}")
            chosen.then(display, inputs, outputs, **page)
        gr.api(parse, api_name="parse", **queued)
    return app.queue(max_size=MAX_WAITING, api_open=False)


def _parse(parser: Parser, text: str, threshold: float | None = None) -> Document:
    if not isinstance(text, str):
        raise InputTypeError(f"The text must be one string, not {type(text).__name__}.")
    check_length(text)
    [document] = parser.parse([valid_unicode(text)], Options(threshold=threshold))
    return document


def _notice(message: str, role: str = "status") -> tuple[Any, ...]:
    """A message in the place of the parse, with nothing to download."""
    nothing = [gr.update(value=None, interactive=False) for _ in ("json", "csv")]
    return f'<p class="notice" role="{role}">{escape(message)}</p>', *nothing


def _outputs(document: Document, cache: Path) -> tuple[Any, ...]:
    """The view and the downloads. Gradio serves the files in its cache, and later deletes them."""
    count = sum(len(sentence.predicates) for sentence in document.sentences)
    summary = {
        0: "No nominalization was found. A lower threshold finds more.",
        1: "One nominalization.",
    }.get(count, f"{count} nominalizations. Choose one to see its questions.")
    view = f'<p class="summary" role="status">{summary}</p>{render_view([document])}'
    downloads = write_downloads(document, cache)
    return view, *(gr.update(value=str(path), interactive=True) for path in downloads)
