from threading import Event

import pytest

from qanom_seq2seq.parser.parser import Parser
from qanom_seq2seq.parser.request import DEFAULTS, Request


class SlowParser(Parser):
    """The real parser, which waits for `is_free` and notes the texts that reach it."""

    def __init__(self, model):
        super().__init__(model)
        self.texts, self.is_free, self.is_waiting = [], Event(), Event()
        self.is_free.set()

    def hold(self):
        self.texts.clear()
        self.is_waiting.clear()
        self.is_free.clear()

    def parse(self, inputs, options=DEFAULTS):
        inputs = list(inputs)
        self.texts += [one.document.text if isinstance(one, Request) else one for one in inputs]
        self.is_waiting.set()
        self.is_free.wait()
        return super().parse(inputs, options)


@pytest.fixture(scope="session")
def slow_parser(fast_pipe):
    return SlowParser(fast_pipe.parser.model)


@pytest.fixture(scope="session")
def running_demo(slow_parser):
    pytest.importorskip("gradio")
    from qanom_seq2seq.web.demo.app import start

    app, url = start(slow_parser)
    yield url
    app.close(verbose=False)


@pytest.fixture
def url(running_demo, slow_parser):
    yield running_demo
    slow_parser.is_free.set()
