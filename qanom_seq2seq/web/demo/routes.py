"""The routes that the page posts to. They keep nothing between requests."""

from collections.abc import Awaitable, Callable
from typing import Any

import anyio
from pydantic import ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from qanom_seq2seq.errors import InputError, QanomError
from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.web.demo.replies import Replies
from qanom_seq2seq.web.demo.uploads import MAX_CHARACTERS, read_upload

MAX_REQUEST_MB = 10
MAX_WAITING = 32

Reply = Callable[[Request, bytes], Json]


class Queue:
    """Runs one job at a time, in a thread."""

    def __init__(self) -> None:
        self._turn = anyio.CapacityLimiter(1)
        self._jobs = 0

    async def run(self, job: Callable[..., Any], *arguments: Any) -> Any:
        if self._jobs > MAX_WAITING:
            raise QanomError("The demo is busy. Please try again in a minute.")
        self._jobs += 1
        try:
            return await anyio.to_thread.run_sync(job, *arguments, limiter=self._turn)
        finally:
            self._jobs -= 1


def routes(replies: Replies, model: Queue) -> list[Route]:
    """Files have a queue of their own, so that an upload does not wait for a parse."""
    endpoints = {
        "read": _endpoint(_read, Queue()),
        "parse": _endpoint(lambda _, body: replies.parse(body), model),
        "check": _endpoint(lambda _, body: replies.check(body), model),
    }
    return [Route(f"/action/{name}", one, methods=["POST"]) for name, one in endpoints.items()]


def _read(request: Request, body: bytes) -> Json:
    if (box := request.query_params.get("box")) not in MAX_CHARACTERS:
        raise InputError(f"the boxes are {', '.join(MAX_CHARACTERS)}")
    return read_upload(request.query_params.get("name", "the file"), body, str(box))


def _endpoint(reply: Reply, queue: Queue) -> Callable[[Request], Awaitable[JSONResponse]]:
    async def endpoint(request: Request) -> JSONResponse:
        """A request that the page gives up, as it does for a later one, leaves the queue."""
        content: Json = {}
        async with anyio.create_task_group() as tasks:

            async def end_on_disconnect() -> None:
                await request.receive()
                tasks.cancel_scope.cancel()

            try:
                body = await _body(request)
                tasks.start_soon(end_on_disconnect)
                content = await queue.run(reply, request, body)
            except (QanomError, ClientDisconnect) as error:
                content = {"error": str(error)}
            except ValidationError as error:
                problem = error.errors()[0]
                content = {"error": ": ".join([*map(str, problem["loc"]), problem["msg"]])}
            tasks.cancel_scope.cancel()
        return JSONResponse(content)

    return endpoint


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > MAX_REQUEST_MB * 2**20:
            raise InputError(f"Sorry, this demo takes up to {MAX_REQUEST_MB} MB at a time.")
    return bytes(body)
