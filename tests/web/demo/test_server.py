import io
import json
import socket
from concurrent.futures import ThreadPoolExecutor, as_completed
from urllib.request import urlopen

import openpyxl
import pytest

pytest.importorskip("gradio")

from gradio_client import Client
from gradio_client.exceptions import AppError

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.web.demo.app import start
from qanom_seq2seq.web.demo.replies import Replies
from qanom_seq2seq.web.demo.routes import MAX_WAITING
from qanom_seq2seq.web.demo.uploads import held_records, read_upload

TEXT = "The sale of the factory to Norland caused the resignation of the mayor."


def post(url, route, body):
    with urlopen(f"{url}action/{route}", body) as reply:
        return json.load(reply)


def test_the_api_takes_one_string_and_queues(url, fast_pipe):
    client = Client(url, verbose=False, analytics_enabled=False)
    assert list(client.view_api(return_format="dict")["named_endpoints"]) == ["/parse"]
    texts = [TEXT, "", "Injection of insulin", "The sky is blue."]
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda text: client.predict(text, api_name="/parse"), texts))
    assert results == [fast_pipe(text) for text in texts]
    for refused, message in [("a" * 20_001, "20,000"), ([TEXT], "one string")]:
        with pytest.raises(AppError, match=message):
            client.predict(refused, api_name="/parse")


def test_one_request_runs_and_a_full_queue_refuses(url, slow_parser):
    slow_parser.hold()
    with ThreadPoolExecutor(MAX_WAITING + 2) as pool:
        try:
            pool.submit(post, url, "parse", b'{"text": "A sale."}')
            assert slow_parser.is_waiting.wait(30)
            body = b'{"text": ""}'
            later = [pool.submit(post, url, "parse", body) for _ in range(MAX_WAITING + 1)]
            assert "busy" in next(as_completed(later, 30)).result()["error"]
        finally:
            slow_parser.is_free.set()
    assert sum("error" in one.result() for one in later) == 1


@pytest.mark.parametrize(
    ("route", "body", "message"),
    [
        ("parse", b"[", "Invalid JSON"),
        ("parse", b'{"text": "a", "records": "[{}]"}', "required"),
        ("check", json.dumps({"text": "a" * 5001, "source": "a"}).encode(), "5,000"),
        ("read?box=source&name=a.txt", b"a" * 100_001, "a source of up to 100,000"),
        ("read?box=parse&name=a.txt", b"a" * (10 * 2**20 + 1), "10 MB"),
    ],
    ids=["JSON", "records", "text", "source", "file"],
)
def test_a_bad_request_is_explained(url, route, body, message):
    assert message in post(url, route, body)["error"]


def test_it_listens_on_loopback_and_explains_a_busy_port(url, fast_pipe):
    assert url.startswith("http://127.0.0.1:")
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(InputError, match="port"):
        start(fast_pipe.parser, port=busy.getsockname()[1])


def test_parsing_does_not_load_the_nli_model(fast_pipe):
    replies = Replies(fast_pipe.parser)
    assert replies.parse(b'{"text": "A sale.", "statements": true}')["view"]
    assert "checker" not in vars(replies)


def test_a_workbook_keeps_its_columns_and_names_what_is_left_out():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["id", "text", "desk"], ["a", "One sale.", "Oslo"], ["b", "Two sales.", "Rome"]):
        book.active.append(row)
    book.create_sheet("Old").sheet_state = "hidden"
    book.save(content)
    upload = read_upload("Q1 news.v2.XLSX", content.getvalue(), "parse")
    assert upload["text"] == "One sale.\n\nTwo sales."
    assert upload["notes"] == ["left out a sheet: Q1 news.v2.XLSX, sheet 'Old' is hidden"]
    records = [(record.id, record.fields) for record in held_records(upload["records"])]
    assert records == [("a", {"desk": "Oslo"}), ("b", {"desk": "Rome"})]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"\n\n", "^a.txt holds no text"),
        ("a.txt", "A café.".encode("cp1252"), "^a.txt, line 1: it is not .* as UTF-8$"),
        ("a.txt", b"A sale.\n\n" * 20_000, "up to 20,000 characters"),
        ("a.csv", b"x,y\n1,2\n", "^a.csv(?!.*--)"),
        ("a.csv", b"text,note\n" + (b"A sale.," + b"x" * 9999 + b"\n") * 101, "some columns"),
        ("a.pdf", b"%PDF-1.4", "^a.pdf is not a whole PDF"),
        ("../a.rtf", rb"{\rtf1}", r"^\.\./a.rtf is .*, which is not read"),
    ],
    ids=["empty", "cp1252", "long", "no text column", "wide", "broken", "not read"],
)
def test_a_bad_upload_is_explained(name, content, message):
    with pytest.raises(InputError, match=message):
        read_upload(name, content, "parse")
