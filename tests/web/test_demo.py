import csv
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

pytest.importorskip("gradio")
pytest.importorskip("playwright")

from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.web import demo
from qanom_seq2seq.web.demo_files import MAX_CHARACTERS, read_upload

TEXT = "The sale of the factory to Norland caused the resignation of the mayor."

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def url(fast_pipe):
    app, url = demo.start(fast_pipe.parser)
    yield url
    app.close(verbose=False)


@pytest.fixture
def opened(page, url):
    page.goto(url)
    expect(page.locator(".q-predicate").first).to_have_text("destruction")
    return page


def parse(page, text):
    page.get_by_label("English text").fill(text)
    page.get_by_role("button", name="Parse", exact=True).click()


def upload(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def download(page, kind):
    with page.expect_download() as started:
        page.get_by_text(f"Download {kind}").click()
    return started.value.path().read_text(encoding="utf-8-sig")


def test_parse_choose_download_and_move_the_threshold(opened, fast_pipe):
    page, expected = opened, fast_pipe(TEXT)
    parse(page, TEXT)
    expect(page.locator(".q-predicate")).to_have_text([p["predicate"] for p in expected])
    page.locator(".q-predicate").last.click()
    answers = [answer["text"] for qa in expected[-1]["qas"] for answer in qa["answers"]]
    assert answers
    expect(page.locator(".q-answer:visible")).to_have_text(answers)

    assert json.loads(download(page, "JSON")) == {"id": "1", "text": TEXT, "predicates": expected}
    rows = list(csv.DictReader(download(page, "CSV").splitlines()))
    assert [row["answer"] for row in rows[-len(answers) :]] == answers

    page.get_by_role("button", name="News").click()
    expect(page.locator(".q-text")).to_have_text(demo.EXAMPLES["News"])
    expect(page.locator(".q-panel:visible")).to_have_count(1)
    page.get_by_role("slider").fill("1")
    expect(page.locator("#view")).to_contain_text("No nominalization was found")


def test_markup_uploads_and_refusals(opened):
    page = opened
    markup = (
        "The <b>removal</b> of <img src=x onerror=alert(1)> ${1+1} {{value}} @children took ages."
    )
    parse(page, markup)
    expect(page.locator(".q-text")).to_have_text([markup])
    assert page.locator("#view img, .q-text b").count() == 0

    upload(page, "notes.txt", f"{TEXT}\r\n".encode("utf-8-sig"))
    expect(page.locator(".q-text")).to_have_text([TEXT])
    upload(page, "old.txt", "The café's closure.".encode("cp1252"))
    expect(page.locator("#view [role=alert]")).to_contain_text("old.txt, line 1: it is not UTF-8")
    expect(page.get_by_label("English text")).to_have_value(TEXT)

    parse(page, "a" * (MAX_CHARACTERS + 1))
    expect(page.locator("#view [role=alert]")).to_contain_text("up to 20,000 characters")
    parse(page, " ")
    expect(page.locator("#view")).to_contain_text("Type some English text")


def test_it_fits_a_phone_and_is_light_on_dark(new_page, url):
    page = new_page(viewport={"width": 360, "height": 700}, color_scheme="dark")
    page.goto(url)
    colour = page.locator(".q-text").evaluate("text => getComputedStyle(text).color")
    assert min(map(int, colour[4:-1].split(","))) > 200
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_api_takes_one_string_and_queues(url, fast_pipe):
    client = Client(url, verbose=False, analytics_enabled=False)
    assert list(client.view_api(return_format="dict")["named_endpoints"]) == ["/parse"]
    texts = [TEXT, "", "Injection of insulin", "The sky is blue."]
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda text: client.predict(text, api_name="/parse"), texts))
    assert results == [fast_pipe(text) for text in texts]
    for refused, message in [("a" * (MAX_CHARACTERS + 1), "20,000"), ([TEXT], "one string")]:
        with pytest.raises(AppError, match=message):
            client.predict(refused, api_name="/parse")


def test_it_listens_on_loopback_and_explains_a_busy_port(url, fast_pipe):
    assert url.startswith("http://127.0.0.1:")
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(InputError, match="port"):
        demo.start(fast_pipe.parser, port=busy.getsockname()[1])


def test_an_uploaded_table_gives_its_text_column(tmp_path):
    path = tmp_path / "news.csv"
    path.write_text("id;text\n1;One sale.\n2;Two sales.\n", encoding="utf-16")
    assert read_upload(path) == "One sale.\n\nTwo sales."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"\n\n", "^a.txt holds no text"),
        ("a.txt", "A café.".encode("cp1252"), "^a.txt, line 1: it is not .* as UTF-8$"),
        ("a.txt", b"A sale.\n\n" * MAX_CHARACTERS, "up to 20,000 characters"),
        ("a.csv", b"x,y\n1,2\n", "^a.csv(?!.*--)"),
    ],
    ids=["empty", "cp1252", "long", "no text column"],
)
def test_a_bad_upload_is_explained(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_upload(tmp_path / name)
