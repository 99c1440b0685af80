import shutil
import ssl
import subprocess
import time
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import urlsplit

import pytest


@pytest.fixture(scope="session")
def browser():
    """One headless Chromium for all the browser tests. They skip when it is not on PATH."""
    playwright = pytest.importorskip("playwright.sync_api")
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=executable, args=["--disable-gpu"])


@pytest.fixture
def new_page(browser):
    """Opens pages that share no cookies; it takes the options of `Browser.new_context`.

    The test fails if a page raises a script error or asks for anything beyond loopback.
    """
    contexts, faults = [], []

    def refuse(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    def open_page(**options):
        context = browser.new_context(**options)
        contexts.append(context)
        context.set_default_timeout(30_000)
        context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", "localhost"), refuse)
        context.on("weberror", lambda event: faults.append(f"script error: {event.error}"))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


class Visitor:
    """A person at a page. Clicks take 100 ms, and the pointer travels to its target."""

    def __init__(self, page):
        self.page = page
        self.alert = page.locator("[role=alert]:visible")

    def __call__(self, selector):
        return self.page.locator(f"{selector}:visible")

    def arrive(self, url, name, password=None, tab=None):
        self.page.goto(url)
        if password:
            return self.log_in(name, password)
        if tab:
            self.page.get_by_role("tab", name=tab).click()
        self(".welcome input").fill(name)
        self.page.keyboard.press("Enter")
        return self.look()

    def log_in(self, name, password):
        self("input[type=password]").wait_for()
        self.page.get_by_role("textbox").first.fill(name)
        self("input[type=password]").fill(password)
        self.page.keyboard.press("Enter")
        return self.look()

    def look(self):
        self(".header").wait_for()
        self.page.wait_for_function("!document.querySelector('.qanom[aria-busy=true]')")
        return self

    def keys(self, *strokes, delay=0):
        """Press the keys that start with a capital and type the rest, without waiting."""
        for stroke in strokes:
            keyboard = self.page.keyboard
            (keyboard.press if stroke[0].isupper() else keyboard.type)(stroke, delay=delay)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).first

    def word(self, index):
        return self(".word").nth(index)

    def point(self, target):
        target.click(trial=True)
        box = target.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)

    def click(self, *targets):
        """Buttons by name, and words by position."""
        for target in targets:
            found = self.word(target) if isinstance(target, int) else self.button(target)
            found.click(delay=100, steps=4)

    def double_click(self, name):
        self.point(self.button(name))
        for count in (1, 2):
            self.page.mouse.down(click_count=count)
            time.sleep(0.08)
            self.page.mouse.up(click_count=count)
            time.sleep(0.1)


@pytest.fixture
def visitor(new_page):
    """Makes a Visitor in a browser of their own, or in a new tab `beside` another."""

    def make(beside=None, **options):
        return Visitor(beside.page.context.new_page() if beside else new_page(**options))

    return make


class Link(ThreadingHTTPServer):
    """A proxy on loopback. The page's calls take `delay`, wait for `is_flowing`, or are cut."""

    def __init__(self, target, delay, certificate):
        super().__init__(("127.0.0.1", 0), Relay)
        self.target, self.delay, self.is_tls = urlsplit(target).netloc, delay, bool(certificate)
        self.is_cut, self.is_flowing = False, Event()
        self.is_flowing.set()
        self.url = f"http{'s' * self.is_tls}://127.0.0.1:{self.server_port}/"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )

    def handle_error(self, request, client_address):
        """Browsers hang up at will."""


class Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        link, headers = self.server, dict(self.headers)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.startswith("/action"):
            link.is_flowing.wait()
            time.sleep(link.delay)
            if link.is_cut:
                return self.send_error(502)
        if link.is_tls:
            forwarded = {"X-Forwarded-Host": headers["Host"], "X-Forwarded-Proto": "https"}
            headers |= {"Host": link.target, **forwarded}
        upstream = HTTPConnection(link.target)
        upstream.request(self.command, self.path, body, headers)
        with upstream.getresponse() as reply:
            content = reply.read()
        upstream.close()
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() not in ("content-length", "transfer-encoding"):
                self.send_header(name, value)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        return self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def link(tmp_path):
    links = []

    def start(target, delay=0.0, tls=False):
        pem = tmp_path / "proxy.pem"
        if tls:
            command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1"
            files = ["-keyout", pem, "-out", pem]
            subprocess.run([*command.split(), *files], check=True, capture_output=True)
        links.append(Link(target, delay, tls and pem))
        Thread(target=links[-1].serve_forever, args=(0.05,), daemon=True).start()
        return links[-1]

    yield start
    for one in links:
        one.is_flowing.set()
        one.shutdown()
        one.server_close()
