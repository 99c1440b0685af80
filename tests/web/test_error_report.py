from dataclasses import replace
from pathlib import Path

from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.scoring import score
from qanom_seq2seq.scoring.report import error_report

SAMPLES = Path(__file__).parents[1] / "samples"
GOLD, SYSTEM = (read_annotations(SAMPLES / name) for name in ("gold.csv", "system.csv"))


def test_a_filter_shows_one_kind_of_error_side_by_side(page):
    page.set_content(error_report(score(SYSTEM, GOLD)))
    shown = page.locator("article:visible mark")
    assert shown.all_text_contents() == ["approval", "owners", "delay", "sale"]
    page.get_by_label("Wrong role").check()
    assert shown.all_text_contents() == ["approval"]
    assert page.locator("tr.role td b").all_text_contents() == ["the café", "of the café"]
    assert page.locator("tr.role u").all_text_contents() == ["of"]


def test_markup_in_the_data_stays_text(page):
    markup = "<img src=x>{title}"
    event = GOLD[0].predicates[0]
    event = replace(event, verb_form=markup, qas=(replace(event.qas[0], text=markup),))
    gold = replace(GOLD[0], id=markup, tokens=(markup,) * 4, predicates=(event,))
    page.set_content(error_report(score([], [gold]), title=markup))
    assert page.locator("img").count() == 0
    assert page.locator("mark").text_content() == page.title() == markup


def test_brackets_are_brackets_and_a_filter_counts_predicates(page):
    event = GOLD[0].predicates[0]
    gold = replace(GOLD[0], tokens=("-LRB-", "x", "-RRB-", "sale"), predicates=(event,))
    page.set_content(error_report(score([], [gold], end_to_end=True)))
    assert page.inner_text("article p") == "( x ) sale"
    assert "-LRB-" not in page.inner_text("body")
    assert page.locator("tr.missed").count() == 2
    assert page.inner_text("label:has([value=missed])").strip() == "Missed answer 1 predicate"
