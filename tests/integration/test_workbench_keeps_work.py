"""Nothing that an expert does in the workbench is lost, or undoes what someone else did."""

import json

from playwright.sync_api import expect
from support.workbench import (
    RULES,
    apply,
    button,
    choose,
    label,
    open_file,
    press,
    region,
    reply,
    save,
    turn,
    view,
)


def test_a_rule_that_changes_while_its_form_is_open(visit, write):
    rules = write("r.yaml", RULES)
    page = visit(rules, refusals=[409])
    view(page, "Rules")
    press(page, "Edit no-challenge-at-first")
    rules.write_text(RULES.replace("orienting}", "exploring}"))
    label(page, "Because").fill("Too soon.")
    apply(page)
    save(page)
    assert rules.read_text() == RULES.replace("orienting}", "exploring}") + "    because: Too soon.\n"

    other = page.context.new_page()
    other.goto(page.url)
    press(other, "Edit long-stall")
    press(page, "Edit long-stall")
    for tab, weight in ((other, "2"), (page, "3")):
        label(tab, "Weight").fill(weight)
    apply(other)
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text('"Weight" has also been changed')
    apply(page, "Use mine anyway")
    expect(label(other, "Weight of long-stall")).to_have_value("3")

    press(page, "Edit no-challenge-at-first")
    label(page, "Because").fill("Mine.")
    apply(page)
    rules.write_text(theirs := rules.read_text().replace("Too soon.", "Theirs."))
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("nothing was saved")
    apply(page, "Drop my draft and load the file")
    expect(page.locator(".listing")).to_contain_text("Theirs.")
    assert rules.read_text() == theirs


def test_a_typed_weight_counts_with_the_next_click_and_a_bare_start_finds_the_file(visit, tmp_path):
    page, rules = visit(refusals=[422]), tmp_path / "my-rules.yaml"
    view(page, "Rules")
    label(page, "Weight of long-stall").fill("3.3")
    label(page, "Use rapid-gains").click(delay=400)
    label(page, "Weight of opening-move").fill("2.2")
    save(page)
    assert all(part in rules.read_text() for part in ("weight: 3.3", "weight: 2.2", "disable: [rapid-gains]"))
    label(page, "Weight of long-stall").fill("0")
    press(page, "Save")
    expect(page.locator("#notice")).to_contain_text("Weight: it should be greater than 0")
    label(page, "Weight of long-stall").fill("4.4")
    page.keyboard.press("Control+s")
    expect(page.locator("#notice")).to_contain_text("Saved my-rules.yaml")
    expect(label(page, "Weight of long-stall")).to_be_focused()
    saved = rules.read_text()
    assert "weight: 4.4" in saved

    page = visit()
    view(page, "Rules")
    expect(label(page, "Weight of long-stall")).to_have_value("4.4")
    rules.unlink()
    expect(page.locator("#banner")).to_contain_text("my-rules.yaml has been deleted")
    save(page)
    assert rules.read_text() == saved


def test_a_bare_start_finds_what_init_wrote_and_a_form_keeps_its_comments(visit, cli, tmp_path):
    cli("init", rules := tmp_path / "my-rules.yaml")
    before, page = rules.read_text(), visit()
    view(page, "Rules")
    expect(region(page, "Your cases")).to_contain_text("A free customer is not")
    press(page, "Edit paid-and-stuck")
    choose(page, "Value", "spiral")
    apply(page)
    save(page)
    assert rules.read_text() == before.replace("[stalled, looping]", "[stalled, looping, spiralling]")


COMMENTED = """\
extends: default
disable:
  - rapid-gains  # too eager
  - long-stall  # we wait
rules:
  - id: stuck
    when:
      progress:
        - stalled  # mostly
        - looping  # seldom
      evidence: weak  # and thin
    presses: pause
    # for now
"""


def test_comments_and_order_stay_through_the_forms(visit, write):
    page = visit(rules := write("r.yaml", COMMENTED))
    view(page, "Rules")
    label(page, "Use rapid-gains").click()
    label(page, "Use opening-move").click()
    press(page, "Edit stuck")
    label(page, "Value").first.fill("spiral")
    page.keyboard.press("Enter")
    choose(page, "Value", "mixed")
    apply(page)
    press(page, "Add a rule")
    label(page, "Name").fill("new")
    label(page, "Fact").select_option("said")
    choose(page, "Value", "asks")
    choose(page, "Behaviour", "clarify")
    apply(page)
    save(page)
    assert rules.read_text() == (
        COMMENTED.replace("  - rapid-gains  # too eager\n", "")
        .replace("# we wait\n", "# we wait\n  - opening-move\n")
        .replace("# seldom\n", "# seldom\n        - spiralling\n")
        .replace("weak", "[weak, mixed]")
        + "  - id: new\n    when: {said: asks}\n    presses: clarify\n    weight: 5\n"
    )


def test_what_was_typed_outlasts_a_switch_a_reload_and_a_restart(visit, write):
    page = visit(rules := write("r.yaml", RULES))
    view(page, "Explorer")
    label(page, "progress").select_option("looping")
    view(page, "Conversation")
    press(page, "Type live")
    apply(page, "Start")
    reply(page, 1, "The pump stops.")
    label(page, "The reply").fill("Only at ni")
    view(page, "List")
    press(page, "checkout")
    view(page, "List")
    press(page, "typed 1")
    view(page, "Rules")
    label(page, "Use rapid-gains").click()
    expect(page.locator("#draft")).to_contain_text("unsaved")
    press(page, "Add a rule")
    with page.expect_response(lambda response: "half-done" in (response.request.post_data or "")):
        label(page, "Name").fill("half-done")
    page.reload()
    expect(label(page, "Name")).to_have_value("half-done")

    page = visit(rules)
    expect(label(page, "Name")).to_have_value("half-done")
    page.keyboard.press("Escape")
    expect(turn(page, 1)).to_contain_text("The pump stops.")
    expect(label(page, "The reply")).to_have_value("Only at ni")
    view(page, "Explorer")
    expect(label(page, "progress")).to_have_value("looping")
    view(page, "Rules")
    expect(label(page, "Use rapid-gains")).not_to_be_checked()
    press(page, "Add a rule")
    expect(label(page, "Name")).to_have_value("half-done")
    assert rules.read_text() == RULES


def test_close_closes_one_and_can_be_undone(visit, write):
    page = visit()
    chats = [json.dumps({"id": f"chat {n}", "turns": [{"answer": "Hello."}]}) for n in range(3)]
    open_file(page, write("chats.jsonl", "\n".join(chats)))
    press(page, "chat 1", "Close")
    expect(page.locator(".timeline h2")).to_contain_text("chat 2")
    view(page, "List")
    expect(page.locator(".conversations tbody th")).to_have_text(["chat 0", "chat 2"])
    press(page, "Type live")
    apply(page, "Start")
    reply(page, 1, "The pump stops.")
    press(page, "Close")
    expect(page.locator("#notice")).to_contain_text("Closed typed 1")
    button(page.locator("#notice"), "Undo").click()
    expect(turn(page, 1)).to_contain_text("The pump stops.")
