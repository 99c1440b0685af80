"""The Gradio app. The scripts in `static/` draw its tabs, and post what people do to one route."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Literal

import gradio as gr
from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from qanom_seq2seq.errors import InputError, QanomError
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.scheme import Sentence
from qanom_seq2seq.web import serving
from qanom_seq2seq.web.annotation.actions import Actions
from qanom_seq2seq.web.annotation.project import Project
from qanom_seq2seq.web.annotation.request_filter import RequestFilter, is_loopback
from qanom_seq2seq.web.annotation.sessions import IdentityError, Sessions

_COMMON = ("elements", "input_queue", "server", "identity")
_FORM = ("question_box", "question_row", "answer_picker", "comparison", "decision", "label_form")
_EDITOR = (*_COMMON, *_FORM, "drafts", "versions", "overview", "keys", "editor")
_TABS = {
    "Annotate": (_EDITOR, "new Editor(root, 'generate')"),
    "Consolidate": (_EDITOR, "new Editor(root, 'consolidate')"),
    "Agreement": ((*_COMMON, "agreement"), "showAgreement(root)"),
}


class Identity(BaseModel):
    project: str
    person: str
    is_login: bool = False


class Call(BaseModel):
    action: Literal["open", "start", "save", "skip", "leave", "complete", "reword", "agreement"]
    arguments: Json
    name: str | None = None
    """Who the person says they are. It counts only where there are no logins."""
    identity: Identity | None = None
    """Whose work the page is showing. Whatever changes a task must say so."""


def start(
    project: Project,
    host: str = serving.LOOPBACK,
    port: int | None = None,
    gold: Sequence[Sentence] | None = None,
) -> tuple[gr.Blocks, str]:
    """Serve a project in the background. Returns the app and its address."""
    sessions = Sessions(project)
    if not sessions.has_logins and not is_loopback(host):
        raise InputError(
            f"listening on {host} requires logins: run `qanom annotate {project.path} login NAME` "
            "for each person"
        )
    project.upgrade()

    async def call(request: Request) -> JSONResponse:
        body, login = await request.body(), await request.app.get_current_user(request)
        return JSONResponse(await run_in_threadpool(_answer, body, login, sessions, gold))

    app = _build()
    url = serving.start(
        app,
        host,
        port,
        auth=sessions.log_in if sessions.has_logins else None,
        css=_static("style.css"),
        app_kwargs={
            "middleware": [Middleware(RequestFilter, has_logins=sessions.has_logins)],
            "routes": [Route("/action", call, methods=["POST"])],
        },
    )
    sessions.tokens = app.app.tokens
    return app, url


def _answer(
    body: bytes, login: str | None, sessions: Sessions, gold: Sequence[Sentence] | None
) -> Json:
    try:
        sent = Call.model_validate_json(body)
        person = sessions.person(login, sent.name)
        identity = Identity(project=sessions.project.id(), person=person, is_login=bool(login))
        if sent.identity or sent.action in ("start", "save", "skip", "leave"):
            _check_identity(sent.identity, identity)
        act = getattr(Actions(sessions.project, identity.person, gold), sent.action)
        return {"result": {**act(**sent.arguments), "identity": identity.model_dump()}}
    except IdentityError as error:
        return {"error": str(error), "needs": error.needs}
    except QanomError as error:
        return {"error": str(error)}
    except ValidationError as error:
        problem = error.errors()[0]
        return {"error": f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"}


def _check_identity(shown: Identity | None, actual: Identity) -> None:
    if shown is None or shown.project != actual.project:
        raise IdentityError("this page was opened on another project", "change")
    if shown.person != actual.person:
        message = f"this page is {shown.person}'s, and the browser is now {actual.person}'s"
        raise IdentityError(message, "change")


def _build() -> gr.Blocks:
    with gr.Blocks(title="QANom annotation", analytics_enabled=False) as app:
        for label, (scripts, statement) in _TABS.items():
            sources = [_static(f"{script}.js") for script in scripts]
            root = "const root = element.querySelector('.qanom');"
            with gr.Tab(label):
                gr.HTML(
                    html_template=f'<div class="qanom" id="{label.lower()}"></div>',
                    js_on_load="\n".join([*sources, root, statement]),
                    apply_default_css=False,
                )
    return app


def _static(name: str) -> str:
    return files(__package__).joinpath("static", name).read_text(encoding="utf-8")
