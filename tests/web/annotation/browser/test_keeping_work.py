import pytest

from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.web.annotation import people, results
from qanom_seq2seq.web.annotation.actions import Actions
from qanom_seq2seq.web.annotation.items import Plan, add_items
from qanom_seq2seq.web.annotation.project import Project

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)
WHO = {"Who approved something?": [(1, 2)]}
MARKUP = "<img src=x onerror=boom()>${boom()}{{x}}'; DROP TABLE tasks; --"


def test_a_slow_cut_or_hung_link_loses_no_keys_and_no_work(
    make_project, serve, link, visitor, saved
):
    line = link(serve(project := make_project()), delay=0.3)
    ada = visitor().arrive(line.url, "ada")
    ada.keys("v", "endorse", "Enter", "y", "1", "co", "Enter", delay=20)
    ada.keys("what w", "Tab", "endorsed", "Enter", "br", "Control+Enter", "n", delay=20)
    expect(ada(".target")).to_have_text("inspection")
    expect(ada.alert).to_contain_text("was ignored")
    first = {"Who endorsed something?": [(1, 2)], "What was endorsed?": [(7, 8)]}
    assert saved(project) == {("ada", "endorse"): first}

    line.delay, line.is_cut = 0, True
    ada.click("Yes", "No question applies")
    expect(ada.alert).to_contain_text("work is kept")
    line.is_cut = False
    ada.click("Who inspected something?", 14, 14)

    line.is_flowing.clear()
    ada.click("Save and next")
    expect(ada(".waiting")).to_be_visible()
    line.is_flowing.set()
    expect(ada(".progress")).to_have_text("2 of 2 done, 2 by you")
    assert saved(project)["ada", "inspect"] == {"Who inspected something?": [(14, 15)]}


def test_edits_outlive_their_tab_and_meet_other_windows(make_project, serve, visitor, saved, label):
    elsewhere = Actions(project := make_project(sentences=2), "ada")
    label(elsewhere, {}), label(elsewhere)
    elsewhere.skip("generate", 3), elsewhere.skip("generate", 4)
    first = visitor().arrive(url := serve(project), "ada")
    expect(first(".finished h2")).to_have_text("Left for you: 2 skipped items")
    first.click("inspection")
    expect(first.page.get_by_label("Item", exact=True)).to_have_value("4")
    first.keys("PageUp", "PageUp", "PageUp")
    expect(first.button("No question applies")).to_be_visible()
    first.keys("1", "co", "Enter")
    expect(first(".status")).to_have_text("Not saved yet")
    first.click("Next to do")
    expect(first(".finished h2")).to_contain_text("1 unsaved edit")

    ada = visitor(beside=first)
    first.page.close()
    label(elsewhere, {"What was approved?": [(7, 8)]}, turn=1)
    ada.arrive(url, "ada")
    expect(ada(".notice .version")).to_contain_text(["council", "What was approved? bridge"])
    ada.click("Save and next")
    expect(ada.alert).to_contain_text("which version")
    ada.click("Keep my edit", "Save and next")
    expect(ada(".target")).to_have_text("inspection")
    assert saved(project)["ada", "approve"] == WHO

    ada.click("Back")
    ada.page.get_by_text("2 earlier versions").click()
    ada.click("Restore", "Save and next")
    expect(ada(".target")).to_have_text("inspection")
    assert saved(project)["ada", "approve"] == {"What was approved?": [(7, 8)]}


def test_behind_tls_a_label_is_saved_only_as_its_author(make_project, serve, link, visitor, saved):
    project = make_project()
    passwords = {name: people.grant_login(project, name) for name in ("ada", "ben")}
    url = link(serve(project), tls=True).url
    ada = visitor(ignore_https_errors=True).arrive(url, "ada", passwords["ada"])
    ada.keys("y", "1", "co", "Enter")
    expect(ada(".qa .answer")).to_have_text("council ×")

    ben = visitor(beside=ada).arrive(f"{url}logout", "ben", passwords["ben"])
    ada.click("Save and next")
    expect(ada.alert).to_contain_text("this page is ada's, and the browser is now ben's")
    people.revoke_login(project, "ben")
    ben.click("No")
    expect(ben.alert).to_contain_text("revoked")
    assert saved(project) == {}

    ben.click("Log in again")
    ada = ben.log_in("ada", passwords["ada"])
    ada.click("Save and next")
    expect(ada(".target")).to_have_text("inspection")
    assert saved(project) == {("ada", "approve"): WHO}
    ada.click("Log out")
    expect(ada("input[type=password]")).to_be_visible()
    assert ada.page.url == url


def test_a_trainee_is_graded_and_sentences_and_names_stay_text(tmp_path, serve, visitor, label):
    project = Project(tmp_path / "p.db", create=True)
    add_items(project, [Sentence((MARKUP, "sale"), (Predicate(1, "sell"),))], Plan(annotators=2))
    label(Actions(project, "expert"), {"Who sold something?": [(0, 1)]})
    gold = results.by_annotator(results.saved_labels(project))["expert"]
    trainee = visitor().arrive(serve(project, gold=gold), MARKUP)
    expect(trainee(".person")).to_have_text(people.check_name(MARKUP))
    expect(trainee.word(0)).to_have_text(MARKUP)
    trainee.keys("y", "0")
    expect(trainee(".finished")).to_be_visible()
    trainee.page.get_by_role("tab", name="Agreement").click()
    trainee.click("Grade 1 new label")
    expect(trainee(".feedback li")).to_contain_text(MARKUP)
    expect(trainee(".qanom")).not_to_contain_text("expert")
    trainee.page.get_by_role("tab", name="Annotate").click()
    trainee.click("Back")
    expect(trainee(".notice")).to_contain_text("final")
    expect(trainee.page.locator(".qanom img")).to_have_count(0)
