"""The HTML view of a parse, as a browser shows it."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qanom_seq2seq import show
from qanom_seq2seq.errors import InputError, InputTypeError
from qanom_seq2seq.formats.inputs import Record
from qanom_seq2seq.formats.outputs import Result
from qanom_seq2seq.scheme import QA, Answer, Document, Predicate, Question, Span
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.text.segment import segment
from qanom_seq2seq.views.html import HTML

WHO, WHAT = Question("who", obj="something"), Question("what", "did", "someone", "", "stem")


def qa(question, text, *spans):
    return QA(question, text, tuple(Answer(Span(*span)) for span in spans))


SALE = Document.from_tokens(
    ["Ada", "'s", "sale", "of", "the", "mill", "led", "to", "a", "protest", "in", "town"],
    [
        Predicate(2, "sell", qas=(qa(WHO, "Who sold it?", (0, 1)), qa(WHAT, "Sold what?", (4, 6)))),
        Predicate(5, "mill", is_verbal=False, score=0.1),
        Predicate(9, "protest", qas=(qa(WHAT, "Protest what?", (0, 6)),)),
    ],
)

COLOURED = """root => {
    const colours = {};
    for (const piece of root.querySelectorAll(SELECTOR)) {
        const colour = getComputedStyle(piece).borderBottomColor;
        if (piece.checkVisibility() && colour != "rgba(0, 0, 0, 0)")
            colours[colour] = (colours[colour] ?? "") + piece.textContent;
    }
    return colours;
}"""


def render_page(documents, id="7"):
    return (HTML.header + HTML.encode([Result(Record(id), d) for d in documents])).decode()


def coloured(sentence, selector=".q-span"):
    return sentence.evaluate(COLOURED.replace("SELECTOR", repr(selector)))


def test_choosing_a_predicate_shows_its_questions_and_colours_its_answers(page):
    page.set_content(render_page([SALE, SALE]))
    first, second = page.locator(".q-sentence").all()
    assert list(coloured(first).values()) == ["Ada", "the mill"]
    assert coloured(first) == coloured(first, ".q-answer")
    assert "Protest what?" not in first.inner_text()

    first.locator("label", has_text="protest").click()
    assert list(coloured(first).values()) == ["Ada 's sale of the mill"]
    assert "Protest what?" in first.inner_text()
    assert "Who sold it?" not in first.inner_text()
    assert "Who sold it?" in second.inner_text()

    page.keyboard.press("ArrowLeft")
    assert "Who sold it?" in first.inner_text()


def test_traits_statements_and_answers_from_earlier_sentences_show(page):
    document = segment("Ada came. The sale of the mill failed.")
    earlier = QA(WHO, "Who sold it?", (Answer(Span(0, 1), sentences_back=1),))
    named = replace(qa(WHAT, "Sold what?", (3, 5)), contextual_question="What did Ada sell?")
    sale = Predicate(1, "sell", qas=(earlier, named), is_negated=True, modality="possible")
    first, second = document.sentences
    second = replace(second, predicates=(replace(sale, statement="Ada might not sell."),))
    page.set_content(render_page([replace(document, sentences=(first, second))]))
    assert page.locator(".q-text").all_inner_texts() == [
        "Ada came.",
        "The sale of the mill failed.",
    ]
    assert list(coloured(page.locator("form").last).values()) == ["the mill"]
    assert " ".join(page.inner_text(".q-panel").split()) == (
        "sale → to sell negated possible Ada might not sell. "
        "Who sold it? R0 Ada (earlier sentence) What did Ada sell? R1 the mill"
    )
    assert "R0 is the subject" in page.inner_text("body")


def test_detection_alone_says_nothing_of_arguments_or_roles(page):
    page.set_content(render_page([Document.from_tokens(["sale"], [Predicate(0, "sell")])]))
    assert page.inner_text("body").split() == ["7", "sale", "sale", "→", "to", "sell"]


def test_each_of_many_predicates_stays_on_one_line_and_can_be_chosen(page):
    predicates = [Predicate(index, f"do{index}") for index in range(40)]
    page.set_content(render_page([Document.from_tokens(["cost-cutting"] * 40, predicates)]))
    pills = page.locator("label")
    assert len(set(pills.evaluate_all("pills => pills.map(pill => pill.offsetHeight)"))) == 1
    pills.last.click()
    assert page.locator(".q-panel:visible i").all_inner_texts() == ["to do39"]


def test_markup_stays_text(page):
    markup = '<img src=x onerror="document.title=1"></style>&amp;'
    predicate = Predicate(0, markup, qas=(qa(Question(markup), markup, (0, 2)),), statement=markup)
    document = Document.from_tokens([markup] * 3, [predicate, Predicate(2, "x", is_verbal=False)])
    page.set_content(render_page([document], markup))
    assert page.locator("h2").inner_text() == markup
    assert page.locator(".q-text").inner_text() == document.text
    assert page.locator("img").count() == 0


def test_any_answers_leave_the_text_whole_and_colour_just_their_words(page):
    tokens = list("abcdefgh")
    spans = st.lists(st.integers(0, 8), min_size=2, max_size=2, unique=True).map(sorted)

    @settings(max_examples=20)
    @given(st.integers(0, 7), st.lists(spans, max_size=10))
    def check(index, answers):
        predicate = Predicate(index, "do", qas=tuple(qa(WHO, "Who?", span) for span in answers))
        page.set_content(render_page([Document.from_tokens(tokens, [predicate])]))
        assert page.inner_text(".q-text") == " ".join(tokens)
        words = "".join(coloured(page.locator("form")).values()).replace(" ", "")
        assert sorted(words) == sorted({t for start, end in answers for t in tokens[start:end]})

    check()


def test_a_notebook_shows_a_text_tokens_and_rows_alike(page):
    predicates, tokens = predicate_dicts(SALE), SALE.sentences[0].tokens
    candidate = {k: predicates[0][k] for k in ("predicate_idx", "predicate", "verb_form", "qas")}
    views = [
        show(SALE.text, predicates),
        show({"tokens": tokens}, predicates),
        show({"tokens": tokens, "predicates": predicates}),
        show({"tokens": tokens, "is_verbal": True, **candidate}),
    ]
    page.set_content("".join(view._repr_html_() for view in views))
    shown = [list(coloured(sentence).values()) for sentence in page.locator("form").all()]
    assert shown == [["Ada", "the mill"]] * 4


def test_show_explains_a_wrong_call():
    predicates = predicate_dicts(SALE)
    with pytest.raises(InputError, match="another text"):
        show("The sky is blue.", predicates)
    for arguments in ([SALE.text], [predicates], [SALE.text, [predicates]]):
        with pytest.raises(InputTypeError, match="one input"):
            show(*arguments)
