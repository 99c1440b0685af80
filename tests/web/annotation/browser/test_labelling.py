import time

import pytest

from qanom_seq2seq.web.annotation import results
from qanom_seq2seq.web.annotation.actions import Actions

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)


def test_two_annotators_at_once_and_then_a_consolidator(make_project, serve, visitor, saved):
    url = serve(project := make_project(annotators=2))
    ada, ben = visitor().arrive(url, "Ada"), visitor().arrive(url, "Ben")
    expect(ada(".target")).to_have_text("approval")

    # Ada uses the keyboard alone, and Ben the mouse.
    ada.keys("y", "1", "co", "Enter")
    ben.click("Yes", "What", "was", "approved", "What was approved?", 7, 7, "Done")
    ben.click("When was something approved?", 6, 9)
    expect(ben.alert).to_contain_text("cannot overlap")
    ben.word(9).drag_to(ben.word(8))
    ada.keys("what d", "Tab", "someone ap", "Enter", "t", "t", "Space", "br", "Control+Enter")
    expect(ada(".target")).to_have_text("inspection")
    ben.click("Save and next")
    expect(ben(".target")).to_have_text("inspection")
    ada.look().keys("n")
    expect(ada(".finished")).to_contain_text("Nothing left for you")
    assert saved(project) == {
        ("ada", "approve"): {
            "Who approved something?": [(1, 2)],
            "What did someone approve?": [(5, 8)],
        },
        ("ben", "approve"): {
            "What was approved?": [(7, 8)],
            "When was something approved?": [(8, 10)],
        },
        ("ada", "inspect"): False,
    }

    # Ben hands his browser to Cy.
    ben.look().keys("y")
    expect(ben(".status")).to_have_text("Not saved yet")
    ben.click("Log out")
    expect(ben(".welcome")).to_be_visible()
    assert Actions(project, "di").open("generate")["task"]["item"] == 2
    cy = ben.arrive(url, "Cy", tab="Consolidate")
    verdicts = ["agreed", "not given by all", "answers differ", "not given by all"]
    expect(cy(".verdict")).to_have_text(verdicts)
    cy.click("What did someone approve? the new bridge")
    expect(cy(".qa .answer")).to_have_text(["council ×", "the new bridge ×", "in March ×"])
    cy.click("Remove", "Save and next")
    expect(cy(".finished")).to_be_visible()
    assert saved(project, "consolidate") == {
        ("cy", "approve"): {
            "When was something approved?": [(8, 10)],
            "What did someone approve?": [(5, 8)],
        }
    }

    ada.page.get_by_role("tab", name="Agreement").click()
    ada.page.set_viewport_size({"width": 360, "height": 700})
    pair = ada("tr").filter(has_text="ada and ben").locator("td")
    expect(pair).to_have_text(["ada and ben", "1", "50.0", "50.0", "50.0", "100.0"])
    boxes = [cell.bounding_box() for cell in pair.all()]
    assert all(box["x"] + box["width"] <= 360 and box["height"] < 50 for box in boxes)
    expect(ada(".feedback")).to_contain_text("Missed: When was something approved?")


def test_slips_of_the_hand_save_nothing_wrong(make_project, serve, visitor, saved):
    project = make_project(sentences=3)
    ada = visitor().arrive(serve(project), "ada")

    def refused(cause):
        expect(ada.alert).to_contain_text(cause)
        assert saved(project) == {}

    ada.keys("Control+Enter")
    refused("yes or no")
    ada.keys("y", "Control+Enter")
    refused("No question applies")
    ada.keys("who banana", "Enter", "Control+Enter")
    refused("Finish the question")
    ada.keys("Escape", "1", "z")
    refused("starts with “z”")
    ada.keys("Control+Enter", "Escape", "Control+Enter")
    refused("Pick an answer")
    ada.click(0), ada.point(ada.word(6)), ada.click("Save and next")
    refused("last word")
    ada.keys("Escape", "co", "Space", "ArrowLeft")
    ada.point(ada.word(9))
    ada.keys("Enter")
    expect(ada(".qa .answer")).to_have_text("The council ×")

    ada(".verb").fill("paid"), ada.click("Save and next")
    refused("did you mean “pay”")
    ada(".verb").fill("endorse"), ada.double_click("Save and next")
    expect(ada(".target")).to_have_text("inspection")
    assert saved(project) == {("ada", "endorse"): {"Who endorsed something?": [(0, 2)]}}

    def is_at(turn, done):
        expect(ada.page.get_by_label("Item", exact=True)).to_have_value(str(turn))
        time.sleep(0.3)
        ada.look()
        expect(ada(".progress")).to_contain_text(f"{done} of 6 done")
        expect(ada.page.get_by_label("Item", exact=True)).to_have_value(str(turn))

    ada.double_click("No"), is_at(3, done=2)
    ada.double_click("Skip"), is_at(4, done=2)
    ada.keys("nn", delay=150), is_at(5, done=3)


def test_negation_modality_and_a_particle_are_labelled(make_project, serve, visitor):
    ada = visitor().arrive(serve(project := make_project()), "ada")
    ada(".verb").fill("sign off"), ada.click("Yes", "Who signed off something?", 0, 1, "negated")
    expect(ada(".qa .question")).to_have_text("Who didn't sign off something?")
    ada.click("Done")
    ada.keys("what won't be signed off", "Enter", "br", "Enter", "Escape", "t")
    expect(ada(".traits [aria-pressed=true]")).to_have_text(
        ["negatedX", "future", "a person or thingT"]
    )
    ada.keys("m", "Control+Enter")
    expect(ada(".target")).to_have_text("inspection")
    (label,) = (one.label for one in results.saved_labels(project))
    assert (label.is_negated, label.modality, label.is_event) == (True, "required", False)
    assert [qa.text for qa in label.qas] == [
        "Who shouldn't sign off something?",
        "What shouldn't be signed off?",
    ]


def test_a_consolidator_sees_disputed_negation_and_a_changed_merge(
    make_project, serve, visitor, saved, label
):
    project = make_project(annotators=2)
    ada, ben = Actions(project, "ada"), Actions(project, "ben")
    label(ada, {"What did someone approve?": [(5, 8)]})
    label(ben, {"What didn't someone approve?": [(5, 8)]})
    cy = visitor().arrive(serve(project), "cy", tab="Consolidate")
    expect(cy(".verdict")).to_have_text(["decisions differ", "negation differs"])
    expect(cy(".argument[aria-pressed=true]")).to_contain_text(["What did someone approve?"])

    label(ada, {"What didn't someone approve?": [(5, 8)]}, turn=1)
    cy.click("Save and next")
    expect(cy.alert).to_contain_text("had changed")
    expect(cy(".qa .question")).to_have_text("What didn't someone approve?")
    assert saved(project, "consolidate") == {}

    label(ada, {"What might be approved?": [(5, 8)]}, turn=1)
    cy.click("Remove", "No question applies")
    expect(cy(".version h3")).to_have_text(["Your edit", "The new automatic merge"])
    cy.click("Keep this one", "What might be approved? the new bridge", "Save and next")
    expect(cy(".finished")).to_be_visible()
    assert saved(project, "consolidate") == {
        ("cy", "approve"): {"What might be approved?": [(5, 8)]}
    }
