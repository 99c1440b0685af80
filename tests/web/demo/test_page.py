import csv
import json

import pytest

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.web.demo.examples import CHECK_EXAMPLE, EXAMPLES

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

TEXT = "The sale of the factory to Norland caused the resignation of the mayor."
OTHER = "The closure of the port took a week."
EXAMPLE = {example.name: example.text for example in EXAMPLES}


@pytest.fixture
def arrive(visitor):
    def open_demo(url, **options):
        user = visitor(**options)
        user.page.goto(url)
        expect_parse(user, EXAMPLES[0].text)
        return user

    return open_demo


def parse(user, text):
    user("textarea").fill(text)
    user.click("Parse")


def upload(user, name, content, button="Upload a file"):
    with user.page.expect_file_chooser() as chooser:
        user.click(button)
    content = content.encode() if isinstance(content, str) else content
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def download(user, kind):
    with user.page.expect_download() as started:
        user.page.get_by_role("link", name=f"Download {kind}").click()
    return started.value.path().read_bytes()


def wait_until_held(user, parser):
    """The page's requests go out only while Playwright is being called."""
    for _ in range(600):
        if parser.is_waiting.is_set():
            return
        user.page.wait_for_timeout(50)
    pytest.fail("no request reached the parser")


def expect_parse(user, text):
    """The box, the view and the download all hold this one sentence."""
    expect(user("[aria-busy=false] .q-text")).to_have_text([text])
    expect(user("textarea")).to_have_value(text)
    parsed = json.loads(download(user, "JSON"))
    assert parsed["text"] == text
    return parsed


def test_the_options_give_the_pipelines_parse(arrive, url, fast_pipe):
    user, expected = arrive(url), fast_pipe(TEXT, statements=True)
    parse(user, TEXT)
    assert expect_parse(user, TEXT) == {"id": "1", "text": TEXT, "predicates": expected}
    user(".q-predicate").last.click(delay=100)
    answers = [answer["text"] for qa in expected[-1]["qas"] for answer in qa["answers"]]
    assert answers
    expect(user(".q-answer")).to_have_text(answers)
    expect(user(".q-statement")).to_have_text(expected[-1]["statement"])
    rows = list(csv.DictReader(download(user, "CSV").decode("utf-8-sig").splitlines()))
    assert [row["answer"] for row in rows[-len(answers) :]] == answers
    assert user(".downloads").bounding_box()["y"] < user(".view").bounding_box()["y"]

    user.page.get_by_label("Statements").uncheck()
    user.page.get_by_label("Contextual questions").check()
    user.click("Context")
    expect(user(".q-text")).to_have_count(2)
    expected = fast_pipe(EXAMPLE["Context"], verbs=True, context=1, contextualize=True)
    assert json.loads(download(user, "JSON"))["predicates"] == expected


def test_the_threshold_keeps_the_chosen_predicate(arrive, url, fast_pipe):
    user = arrive(url)
    parse(user, TEXT)
    user(".q-predicate").first.click(delay=100)
    user.keys("ArrowRight")
    chosen, number = user(".q-predicate:has(:checked)"), user("[type=number]")
    expect(chosen).to_have_text("resignation")

    number.focus()
    user.keys("Shift+Tab", "Home")
    expect(user.page.get_by_role("slider")).to_have_css("outline-style", "solid")
    expect(user(".q-predicate")).to_have_count(len(fast_pipe(TEXT, threshold=0)))
    expect(user("[aria-busy=false] .q-predicate:has(:checked)")).to_have_text("resignation")
    user.keys("End")
    expect(user(".outcome p")).to_contain_text("No nominalization was found")
    number.fill("7")
    expect(user.alert).to_contain_text("threshold must be between 0 and 1")
    number.fill("")
    assert expect_parse(user, TEXT)["predicates"] == fast_pipe(TEXT, statements=True)
    expect(chosen).to_have_text("resignation")


def test_the_latest_action_wins_over_a_slow_parser(arrive, url, slow_parser):
    user = arrive(url)
    slow_parser.hold()
    user.click("News")
    wait_until_held(user, slow_parser)
    assert user(".q-text").count() == user(".downloads a").count() == 0
    upload(user, "a.txt", TEXT)
    expect(user("textarea")).to_have_value(TEXT)
    user.double_click("Medicine")
    upload(user, "b.txt", OTHER)
    expect(user("textarea")).to_have_value(OTHER)
    slow_parser.is_free.set()
    expect_parse(user, OTHER)
    assert slow_parser.texts == [EXAMPLE["News"], OTHER]

    slow_parser.hold()
    user.click("Parse")
    wait_until_held(user, slow_parser)
    user("textarea").press_sequentially(" So", delay=80)
    slow_parser.is_free.set()
    user.page.request.post(f"{url}action/parse", data={"text": ""})  # waits its turn
    expect(user(".outcome p")).to_contain_text("Press Parse")
    assert user(".q-text").count() == user(".downloads a").count() == 0


def test_a_slow_link_behind_tls_and_a_cut_lose_nothing(arrive, url, link):
    proxy = link(url, delay=0.3, tls=True)
    user = arrive(proxy.url, ignore_https_errors=True)
    proxy.is_flowing.clear()
    upload(user, "a.txt", TEXT)
    user.click("Parse")
    expect(user(".outcome p")).to_contain_text("Reading the file")
    proxy.is_flowing.set()
    expect_parse(user, TEXT)

    proxy.is_flowing.clear()
    upload(user, "b.txt", OTHER)
    user.click("Business")
    proxy.is_flowing.set()
    expect_parse(user, EXAMPLE["Business"])

    user.page.context.set_offline(True)
    parse(user, OTHER)
    expect(user.alert).to_contain_text("No answer from the server")
    user.page.wait_for_timeout(3000)
    user.page.context.set_offline(False)
    proxy.is_cut = True
    upload(user, "a.txt", TEXT)
    expect(user.alert).to_contain_text("No answer from the server")
    proxy.is_cut = False
    user.page.wait_for_timeout(2500)  # Gradio looks for a lost server every 2 s, and then reloads.
    user.click("Parse")
    expect_parse(user, OTHER)


def test_a_tables_downloads_are_those_of_the_command(arrive, url, tmp_path):
    table, user = tmp_path / "news.csv", arrive(url)
    table.write_text(f'id;2024;text;note\nA7;x;{TEXT};=1+1\n<b>;;"Two\r\nsales.";Łódź\n', "utf-16")
    upload(user, table.name, table.read_bytes())
    expect(user(".q-id")).to_have_text(["A7", "<b>"])
    user.click("Parse")
    for kind in ("JSONL", "CSV"):
        output = tmp_path / f"out.{kind.lower()}"
        options = ["--variant", "fast", "--statements", "-o", str(output)]
        assert main(["parse", str(table), *options]) == 0
        assert download(user, kind) == output.read_bytes()

    parse(user, OTHER)
    assert expect_parse(user, OTHER)["id"] == "1"
    expect(user(".caption")).to_contain_text("without any ids or columns of news.csv")


def test_markup_and_refusals_on_a_dark_phone(arrive, url):
    user = arrive(url, viewport={"width": 360, "height": 700}, color_scheme="dark")
    colour = user(".q-text").evaluate("text => getComputedStyle(text).color")
    assert min(map(int, colour[4:-1].split(","))) > 200
    assert user.page.evaluate("document.documentElement.scrollWidth") <= 360
    markup = (
        "The <b>removal</b> of <img src=x onerror=alert(1)> ${1+1} {{value}} @children took ages."
    )
    parse(user, markup)
    expect_parse(user, markup)
    assert user.page.locator(".view img, .q-text b").count() == 0

    upload(user, "notes.html", f"<script>sale()</script><p>{TEXT}")
    expect_parse(user, TEXT)
    upload(user, "<i>old.txt", "The café's closure.".encode("cp1252"))
    expect(user.alert).to_contain_text("<i>old.txt, line 1: it is not UTF-8")
    expect(user("textarea")).to_have_value(TEXT)
    parse(user, "a" * 20_001)
    expect(user.alert).to_contain_text("up to 20,000 characters")
    parse(user, " ")
    expect(user(".outcome p")).to_contain_text("Type some English text")


def test_a_text_is_checked_against_an_uploaded_source(arrive, url):
    user = arrive(url)
    user.page.get_by_role("tab", name="Check").click()
    user("[name=source]").fill(" ")
    user.click("Check")
    expect(user.alert).to_have_text("the source is empty")
    upload(user, "source.html", f"<p>{CHECK_EXAMPLE.source}", "Upload a source")
    user.click("Check")
    expect(user("mark").filter(has_text="May")).to_be_visible(timeout=300_000)
    expect(user("blockquote").filter(has_text="in October").first).to_be_visible()
    assert json.loads(download(user, "JSON")).items() > CHECK_EXAMPLE._asdict().items()

    user("[name=text]").press("A")
    expect(user(".qanom-check")).to_have_count(0)
    user.page.get_by_role("tab", name="Parse").click()
    expect_parse(user, EXAMPLES[0].text)


def test_context_is_not_offered_where_the_generator_reads_none(arrive, seq2seq_pipe):
    from qanom_seq2seq.web.demo.app import start

    app, url = start(seq2seq_pipe.parser)
    try:
        user = arrive(url)
        expect(user("select[name=context]")).to_be_disabled()
        expect(user(".examples button")).to_have_text([n for n in EXAMPLE if n != "Context"])
    finally:
        app.close(verbose=False)
