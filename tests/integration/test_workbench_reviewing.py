"""Finding a turn, marking it and teaching from it, wherever the conversation came from."""

import json

import pytest
from playwright.sync_api import expect
from support.workbench import apply, button, choose, label, open_file, press, region, save, turn, view

from confidence import Experiment, Store

SAID = [
    ("assistant", "How can I help?"),
    ("user", "This is ridiculous, my parcel is late."),
    ("assistant", "Let me look into that. What is the order?"),
    ("user", "It is order_id 17, for a teapot."),
    ("assistant", "Please check the porch."),
    ("user", "Let me talk to a real person."),
    ("assistant", "One moment."),
]
MESSAGES = [{"role": role, "content": text} for role, text in SAID]


def heading(page):
    return page.locator(".chain h2")


def mark(page, behaviour, action="Save the case"):
    press(page, "This should have been…")
    label(page, "Behaviour").select_option(behaviour)
    apply(page, action)


def paste(page):
    press(page, "Paste")
    label(page, "Transcript").fill(json.dumps(MESSAGES))
    apply(page, "Open")
    expect(turn(page, 2)).to_contain_text("teapot")


@pytest.mark.parametrize("source", ["stored", "holdout"])
def test_a_stored_conversation_is_marked_explored_closed_and_kept_like_any(
    visit, write, cli, tmp_path, source
):
    db, ids = tmp_path / "confidence.db", ["a", "b"]
    if source == "holdout":
        arms = "control: {weight: 0.5, rules: support}, held: {weight: 0.5, rules: support, deliver: false}"
        experiment = Experiment(write("e.yaml", f"name: trial\narms: {{{arms}}}\n"), db)
        ids = [id for id in "abcdefghijkl" if experiment.assign(id).arm == "held"][:2]
        for id in ids:
            experiment.start(id).feed(MESSAGES)
        experiment.close()
    else:
        with Store(db) as store:
            for id in ids:
                store.feed(id, 0, MESSAGES)
    page = visit("support")
    press(page, "Stored")
    apply(page, "Open them all")
    press(page, "Conversation", ids[0])
    turn(page, 2).click()
    expect(heading(page)).to_have_text("Turn 2")
    mark(page, "close")
    mark(page, "explain_simply", "Replace the mark")
    press(page, "Make this pass")
    apply(page, "Use suggestion 1")
    expect(turn(page, 2)).to_contain_text("as marked")
    save(page)
    assert cli("test", tmp_path / "my-support.yaml", "--json").json["passed"] == 1

    press(page, "Close")
    expect(page.locator(".timeline h2 bdi")).to_have_text(ids[1])
    button(page.locator("#notice"), "Undo").click()
    expect(page.locator(".timeline h2 bdi")).to_have_text(ids[0])
    with page.expect_response(
        lambda response: '"turn":3' in (response.request.post_data or "") and "keep" in response.url
    ):
        turn(page, 3).click()  # not one chosen before, as only a change is sent
    page = visit("support")
    expect(page.locator(".timeline h2 bdi")).to_have_text(ids[0])
    expect(heading(page)).to_have_text("Turn 3")
    page.set_viewport_size({"width": 420, "height": 700})
    expect(turn(page, 2)).to_contain_text("as marked")
    turn(page, 3).press("ArrowUp")
    expect(turn(page, 2)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("dialog .verdict")).to_be_in_viewport()
    press(page, "Open in the explorer")
    expect(page.locator(".result")).to_contain_text("Explain simply")
    expect(page.locator('.map [aria-pressed="true"]')).to_contain_text("explain simply")


def test_a_narrowed_list_counts_what_is_left_and_opens_at_the_turn_that_was_sought(visit, write):
    page = visit("support")
    open_file(
        page, write("two.jsonl", "\n".join(json.dumps({"id": id, "messages": MESSAGES}) for id in "ab"))
    )
    expect(label(page, "Cue").locator('[value="frustrated"]')).to_have_text("frustrated (2)")
    label(page, "Search").fill("teapot")
    press(page, "a")
    expect(heading(page)).to_have_text("Turn 2")
    view(page, "List")
    label(page, "Search").fill("")
    label(page, "Behaviour").select_option("hand_over")
    press(page, "a", "Next ›")
    expect(page.locator(".timeline h2 bdi")).to_have_text("b")
    expect(heading(page)).to_have_text("Turn 3")
    expect(page.locator('[data-rule="asks-for-a-person"]')).to_contain_text("with weight 10")
    mark(page, "answer")
    press(page, "Make this pass")
    apply(page, "Use suggestion 1")
    expect(turn(page, 3)).to_contain_text("as marked")
    expect(heading(page)).to_have_text("Turn 3")


def test_a_case_that_can_no_longer_be_run_is_pointed_out_and_can_be_deleted(visit, write):
    page = visit(write("r.yaml", "extends: support\nbehaviours: {refund: {guidance: Pay them back.}}\n"))
    paste(page)
    for number, behaviour in ((1, "answer"), (2, "refund")):
        turn(page, number).click()
        mark(page, behaviour)
    view(page, "Rules")
    press(page, "Behaviours", "Edit refund")
    apply(page, "Remove from this file")
    view(page, "Conversation")
    press(page, "See why")
    expect(region(page, "Your cases")).to_contain_text("pasted 1, turn 2: 'refund' is not a known behaviour")
    press(page, "Delete pasted 1, turn 2")
    view(page, "Conversation")
    expect(turn(page, 1)).to_contain_text("should be answer")


def test_a_cue_is_taught_the_words_of_whoever_it_listens_to(visit, write):
    cues = "cues: {stalling: {phrases: [look into that], from: assistant}}"
    page = visit(rules := write("r.yaml", f"extends: support\n{cues}\n"))
    paste(page)
    expect(turn(page, 2).locator(".question mark")).to_have_text("look into that")
    turn(page, 2).click()
    press(page, "This is not stalling")
    expect(label(page, "The words")).to_have_value(SAID[2][1])
    press(page, "Cancel")
    turn(page, 3).click()
    turn(page, 3).locator(".question").evaluate(
        "p => getSelection().setBaseAndExtent(p.lastChild, 7, p.lastChild, 22)"
    )
    expect(page.locator(".reply")).to_contain_text("real person")
    press(page, "This is an example of…")
    expect(label(page, "The words")).to_have_value("check the porch")
    label(page, "Cue").select_option("a new cue…")
    label(page, "Its name").fill("passing the buck")
    apply(page, "Add it to the cue")
    expect(turn(page, 3).locator(".question .cue")).to_have_text("passing the buck")
    save(page)
    assert "from: assistant" in rules.read_text().partition("passing the buck")[2]


def test_a_built_in_cue_can_be_told_that_it_misheard_and_says_if_that_did_not_take(visit):
    page = visit("support")
    paste(page)
    press(page, "This is not frustrated")
    label(page, "The words").fill("parcel")
    apply(page, "Add it to the cue")
    expect(page.locator("#notice")).to_contain_text("it is still heard on this turn")
    press(page, "This is not frustrated")
    apply(page, "Add it to the cue")
    expect(turn(page, 1)).not_to_contain_text("frustrat")


def test_a_suggestion_quotes_words_as_they_were_and_stays_in_front_when_the_window_narrows(visit):
    page = visit("support")
    paste(page)
    turn(page, 2).click()
    mark(page, "hand_over")
    press(page, "Make this pass")
    expect(page.get_by_role("dialog")).to_contain_text(f'If "{SAID[3][1]}" is an example of wants human')
    page.set_viewport_size({"width": 420, "height": 700})
    page.locator("aside.chain").wait_for(state="detached")
    apply(page, "Use suggestion 1")


def test_the_explorer_takes_several_cues_at_once_and_save_is_a_few_tabs_away(visit):
    page = visit("support")
    view(page, "Explorer")
    for _ in range(2):
        page.keyboard.press("Tab")
    expect(button(page, "Save")).to_be_focused()
    choose(page, "said", "frustrated")
    expect(page.locator(".result")).to_contain_text("Recognise frustration")
    choose(page, "said", "no change")
    expect(page.locator(".result")).to_contain_text("Try another approach, with recognise frustration")
