"""What the server refuses before Gradio sees it."""

import re
from ipaddress import ip_address

from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

MAX_REQUEST_BYTES = 1_000_000

# Gradio also has routes that serve files, take uploads and fetch addresses. The app needs none.
_ROUTES = re.compile(
    r"/(|action|config|login|logout|theme\.css|favicon\.ico|manifest\.json|(assets|static|svelte)/.+"
    r"|gradio_api/(info|startup-events))/?"
)
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class RequestFilter:
    """ASGI middleware that admits only the app's own routes, asked for by its own page."""

    def __init__(self, app: ASGIApp, has_logins: bool) -> None:
        self.app = app
        self.has_logins = has_logins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (PlainTextResponse(*refusal) if refusal else self.app)(scope, receive, send)

    def _refusal(self, request: Request) -> tuple[str, int] | None:
        headers = request.headers
        if not _ROUTES.fullmatch(request.scope["path"]):
            return "Not found.", 404
        # Another name for this machine means a proxy, or a web site that points its name here.
        is_proxied = any(name in headers for name in _PROXY_HEADERS)
        if not self.has_logins and (is_proxied or not is_loopback(request.url.hostname or "")):
            return "Any address but loopback requires logins.", 403
        if request.method != "POST":
            return None
        if _is_cross_site(request):
            return "Other sites' pages cannot use this server.", 403
        length = headers.get("content-length", "")
        if not length.isdecimal() or int(length) > MAX_REQUEST_BYTES:
            return f"A request must state its length, up to {MAX_REQUEST_BYTES:,} bytes.", 413
        return None


def _is_cross_site(request: Request) -> bool:
    """Browsers say so outright only over TLS and on loopback. Elsewhere they name the origin."""
    headers = request.headers
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] != "same-origin"
    hosts = headers.get("host"), headers.get("x-forwarded-host")
    return "origin" in headers and headers["origin"].partition("://")[2] not in hosts
