"""The Gradio app. Its tabs are forms that the scripts in `static/` post to `routes`.

They use none of Gradio's events, whose replies can overtake each other, and which reload the page
after a lost connection.
"""

from importlib.resources import files
from typing import Any

import gradio as gr

from qanom_seq2seq.errors import QanomError
from qanom_seq2seq.formats.inputs import SUFFIXES
from qanom_seq2seq.parser.parser import Parser
from qanom_seq2seq.web import serving
from qanom_seq2seq.web.demo.examples import CHECK_EXAMPLE, EXAMPLES
from qanom_seq2seq.web.demo.replies import Replies
from qanom_seq2seq.web.demo.routes import MAX_REQUEST_MB, MAX_WAITING, Queue, routes
from qanom_seq2seq.web.demo.uploads import MAX_CHARACTERS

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
    replies, model = Replies(parser), Queue()
    app = _build(replies, model)
    url = serving.start(
        app,
        host,
        port,
        css=_static("style.css"),
        footer_links=["api"],
        max_file_size=0,  # Nothing uses Gradio's own upload route.
        app_kwargs={"routes": routes(replies, model)},
    )
    return app, url


def _build(replies: Replies, model: Queue) -> gr.Blocks:
    async def parse(text: str) -> list[Any]:
        """The nominalizations in a text, each with its questions and answers."""
        try:
            return await model.run(replies.predicates, text)
        except QanomError as error:
            raise gr.Error(str(error), print_exception=False) from None

    with gr.Blocks(title="QANom", analytics_enabled=False) as app:
        gr.HTML(_HEADER, elem_id="header", js_on_load=None)
        with gr.Tab("Parse"):
            config = replies.parser.config
            reads_context = config.generator.reads_context
            _form(
                "parse",
                text=EXAMPLES[0].text,
                examples=[each._asdict() for each in EXAMPLES if reads_context or not each.context],
                threshold=config.threshold,
                reads_context=reads_context,
            )
        with gr.Tab("Check"):
            _form("check", **CHECK_EXAMPLE._asdict())
        gr.api(parse, api_name="parse")
    return app.queue(max_size=MAX_WAITING, api_open=False)


def _form(name: str, **values: Any) -> None:
    gr.HTML(
        html_template=_static(f"{name}.html"),
        js_on_load="\n".join(_static(f"{script}.js") for script in ("server", "form", name)),
        apply_default_css=False,
        accept=",".join(suffix for suffixes in SUFFIXES.values() for suffix in suffixes),
        most={box: f"{characters:,}" for box, characters in MAX_CHARACTERS.items()},
        most_mb=MAX_REQUEST_MB,
        **values,
    )


def _static(name: str) -> str:
    return files(__package__).joinpath("static", name).read_text(encoding="utf-8")
