"""An expert's everyday tasks, from thousands of conversations to a saved rule."""

import json
import re
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect
from support.servers import ROOT, Server, eventually
from support.simulated import RESOLVED, Traffic
from support.workbench import (
    MARKUP,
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

from confidence import Experiment, Store

STUCK = "She has 3 bags of 12 apples and gives away 4, so she has 12 - 4 = 8 apples."
DIALOGUE = {
    "id": "apples",
    "messages": [
        {"role": "assistant", "content": "Can you talk me through your solution?", "label": "generic"},
        {"role": "user", "content": STUCK},
        {"role": "assistant", "content": "How many apples are in all three bags?", "label": "focus"},
        {"role": "user", "content": STUCK},
        {"role": "assistant", "content": "Did you count every bag?", "label": "probing"},
        {"role": "user", "content": STUCK},
        {"role": "assistant", "content": "Three bags of 12 make 36.", "label": "telling"},
        {"role": "user", "name": "<i>s</i>", "content": MARKUP},
    ],
}


def test_from_a_list_through_a_mark_to_a_suggested_rule(visit, write, cli):
    rules = write("r.yaml", RULES)
    page = visit(rules)
    expect(page.get_by_role("listbox", name="Turns").get_by_role("option")).to_have_count(16)
    calm = [{"id": f"calm {n}", "turns": [{"answer": f"Where is order {n}?"}]} for n in range(60)]
    open_file(page, write("in/all.jsonl", "\n".join(map(json.dumps, [*calm, DIALOGUE])).encode("utf-16")))
    rows = page.locator(".conversations tbody tr")
    expect(rows.first).to_contain_text("oing round in circles")
    press(page, "Next page")
    expect(rows).to_have_count(11)
    label(page, "Search").fill("order 17")
    expect(rows).to_have_count(1)
    label(page, "Search").fill("")
    for name, value, found in (
        ("Cue", "asks", "60 of"),
        ("Dimension", "progress=looping", "1 of"),
        ("Behaviour", "pause", "1 of"),
    ):
        label(page, name).select_option(value)
        expect(page.get_by_role("heading", name=found)).to_be_visible()
        label(page, name).select_option("")
    press(page, "Turns", "apples")
    expect(turn(page, 4)).to_contain_text(f"<i>s</i> {MARKUP}")
    turn(page, 4).click()
    expect(page.locator(".chain")).to_contain_text(MARKUP)
    assert page.locator("main img, main script, .said b, .said i").count() == 0

    turn(page, 2).click()
    press(page, "Next step-in")
    expect(page.locator(".chain .verdict")).to_contain_text("Pause")
    expect(page.locator('[data-rule="loop-needs-a-pause"]')).to_contain_text("decided")
    page.locator("summary", has_text="looping").click()
    expect(page.locator(".reading[open]")).to_contain_text("Ended on the same statement as turn 2")
    for behaviour, action in (("conclude", "Save the case"), ("narrow_focus", "Replace the mark")):
        press(page, "This should have been…")
        label(page, "Behaviour").select_option(behaviour)
        apply(page, action)
        expect(turn(page, 3)).to_contain_text(f"should be {behaviour.replace('_', ' ')}")
    assert cli("test", rules, "--json").json["failed"] == 1
    press(page, "Make this pass")
    expect(page.locator(".suggestion").first).to_contain_text("apples, turn 3")
    apply(page, "Use suggestion 1")
    expect(turn(page, 3)).to_contain_text("as marked")

    view(page, "Rules")
    expect(region(page, "Your cases")).to_contain_text("now passes")
    expect(region(page, "Turns that change")).to_contain_text("pause → narrow focus")
    assert rules.read_text() == RULES
    save(page)
    assert rules.read_text().startswith(RULES)
    assert cli("test", rules).status == 0
    assert sorted(path.name for path in rules.parent.iterdir()) == ["in", "r.cases.yaml", "r.yaml"]
    page.get_by_text("Those that pass").first.click()
    press(page, "Delete apples, turn 3")
    expect(region(page, "Your cases")).to_contain_text("none yet")
    button(page.locator("#notice"), "Undo").click()
    expect(region(page, "Your cases")).to_contain_text("1 of 1 pass")


def test_a_fact_a_behaviour_a_tool_a_threshold_and_a_rule_by_form(visit, write, cli):
    rules = write("r.yaml", RULES)
    page = visit(rules, refusals=[422])
    view(page, "Rules")
    press(page, "Facts", "Add a fact")
    label(page, "Name").fill("tier")
    label(page, "Its values").fill("free\npaid")
    apply(page)
    press(page, "Behaviours", "Add a behaviour")
    label(page, "Name").fill("escalate")
    label(page, "Guidance").fill(MARKUP)
    label(page, "Afterwards").select_option("hand_over")
    apply(page)
    press(page, "Tools", "Add a tool")
    label(page, "Name").fill("wait_for_build")
    page.get_by_label("It waits for something").check()
    apply(page)
    press(page, "Thresholds", "Edit progress")
    label(page, "Loop turns").fill("99")
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("Loop turns: ")
    label(page, "Loop turns").fill("3")
    apply(page)

    press(page, "Rules", "Add a rule")
    label(page, "Name").fill("paid-and-stuck")
    label(page, "Value").focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    label(page, "Behaviour").press_sequentially("challenge")
    page.keyboard.press("Enter")
    expect(page.locator(".chip")).to_have_text(["stalled ✕", "challenge assumption ✕"])
    press(page, "Remove challenge assumption")
    choose(page, "Behaviour", "esc")
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text('tick "It may press on one dimension alone"')
    press(page, "Add a condition")
    expect(page.get_by_role("alert")).to_have_count(0)
    label(page, "Fact").last.select_option("tier")
    choose(page, "Value", "paid")
    apply(page)
    save(page)
    decided = cli("explain", "--rules", rules, "progress=stalled", "tier=paid", "--json").json
    assert (decided["behaviour"], decided["action"], decided["guidance"]) == ("escalate", "hand_over", MARKUP)
    assert all(
        part in rules.read_text() for part in ("waits: true", "loop_turns: 3", "# only at the very start")
    )


def test_a_cue_by_form_and_by_example_and_a_rule_that_counts_it(visit, write):
    page = visit(rules := write("r.yaml", RULES))
    press(page, "Paste")
    label(page, "Transcript").fill(
        "Agent: Hello.\nSam: Please CLOSE my account.\nAgent: Why?\nSam: Take me off your books for good"
    )
    apply(page, "Open")
    view(page, "Rules")
    press(page, "Cues", "Add a cue")
    label(page, "Name").fill("leaving")
    label(page, "Phrases").fill("close my account\n")
    apply(page)
    press(page, "Rules", "Add a rule")
    label(page, "Name").fill("twice")
    label(page, "Fact").select_option("said")
    choose(page, "Value", "leav")
    label(page, "at least").fill("2")
    choose(page, "Behaviour", "pause")
    apply(page)
    view(page, "Conversation")
    expect(turn(page, 1).locator('mark[title*="leaving"]')).to_have_text("CLOSE my account")
    turn(page, 2).click()
    press(page, "This is an example of…")
    label(page, "Cue").select_option("leaving")
    apply(page, "Add it to the cue")
    expect(turn(page, 2)).to_contain_text("→ pause")
    press(page, "This is not leaving")
    apply(page, "Add it to the cue")
    expect(turn(page, 2)).not_to_contain_text("leaving")
    save(page)
    assert "said: {cue: leaving, at_least: 2}" in rules.read_text()
    assert (
        "- close my account\n    not_examples:\n      - Take me off your books for good\n"
        in rules.read_text()
    )


def test_a_typo_is_marked_on_its_line_and_cannot_be_saved(visit, write):
    page = visit(rules := write("r.yaml", RULES), refusals=[422])
    view(page, "Rules")
    press(page, "YAML")
    page.get_by_label("Rules as YAML").fill(RULES.replace("orienting", "orientng"))
    expect(page.locator(".marks .error")).to_have_attribute("data-line", "7")
    expect(page.locator(".marks .error u")).to_have_text("orientng")
    expect(page.get_by_role("region", name="Problems")).to_contain_text("Did you mean 'orienting'?")
    press(page, "Save")
    expect(page.locator("#notice")).to_contain_text("Nothing was saved")
    page.get_by_label("Rules as YAML").fill(RULES + "# mended\n")
    page.keyboard.press("Control+s")
    eventually(lambda: page.wait_for_timeout(50) or rules.read_text() == RULES + "# mended\n")
    expect(page.locator(".marks .error")).to_have_count(0)


def test_a_file_that_is_broken_from_the_start_can_be_mended(visit, write):
    rules = write("r.yaml", "extends: defualt\n")
    page = visit(rules)
    page.get_by_label("Rules as YAML").fill("extends: default\n")
    save(page)
    assert rules.read_text() == "extends: default\n"
    view(page, "Conversation")
    expect(turn(page, 16)).to_contain_text("conclude")


def test_pasted_chats_show_every_message_under_its_own_name(visit):
    page = visit(refusals=[422])
    press(page, "Paste")
    label(page, "Transcript").fill('{"turns": [{"anser": "x"}]}')
    press(page, "Open")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'answer'?")
    asked = "Thank you for getting in touch today, and could you tell me what has happened to the lift?"
    label(page, "Transcript").fill(f"Agent: {asked}\nSam: This is ridiculous.\nAgent: I will send someone.")
    apply(page, "Open")
    expect(turn(page, 1)).to_contain_text(f"Agent {asked}")
    assert turn(page, 1).locator(".question").evaluate("p => p.scrollHeight <= p.clientHeight + 1")
    expect(turn(page, 1).locator("mark")).to_contain_text("ridiculous")
    expect(page.locator(".unanswered")).to_contain_text("Agent I will send someone.")
    press(page, "Paste")
    label(page, "Transcript").fill("Host: What happened?\nGuest: The lift stopped.")
    label(page, "The facilitator's name").fill("Host")
    apply(page, "Open")
    expect(turn(page, 1)).to_contain_text("Host What happened?")
    expect(page.locator(".timeline h2")).to_contain_text("pasted 2")


def test_stored_conversations_and_a_holdout_can_be_listed_marked_closed_and_kept(visit, write, tmp_path):
    arms = "control: {weight: 0.5}, held: {weight: 0.5, deliver: false}"
    experiment = Experiment(write("e.yaml", f"name: trial\narms: {{{arms}}}\n"), tmp_path / "confidence.db")
    ids = {experiment.assign(f"c{n}").arm: f"c{n}" for n in range(20)}
    for id in ids.values():
        experiment.start(id).feed([*DIALOGUE["messages"][:6], *DIALOGUE["messages"][4:6]])
    experiment.close()
    with Store(tmp_path / "confidence.db") as store:
        store.step("kept/1", 1, {"answer": "The boiler trips at noon."})
    page = visit("--experiment", "e.yaml")
    press(page, "Stored")
    label(page, "The latest").select_option("kept/1")
    apply(page, "Open")
    expect(turn(page, 1)).to_contain_text("The boiler trips at noon.")
    press(page, "Close", "Stored")
    apply(page, "Open them all")
    expect(page.locator(".conversations tbody tr")).to_have_count(3)
    press(page, ids["control"])
    expect(turn(page, 4)).to_contain_text("decide direction")
    view(page, "List")
    press(page, ids["held"])
    expect(page.locator(".timeline h2")).to_contain_text("holdout")
    expect(turn(page, 4)).to_contain_text("pause")  # as nobody was paused on the turn before
    press(page, "This should have been…")
    apply(page, "Save the case")
    page.wait_for_timeout(500)
    page = visit("--experiment", "e.yaml")
    expect(page.locator(".turns")).to_contain_text("as marked")
    view(page, "Experiments")
    expect(page.get_by_role("row", name="held holdout")).to_contain_text("given no advice")
    expect(region(page, "Advice")).to_contain_text("Keep running.")


def test_a_typed_conversation_takes_its_advice_and_facts_and_can_be_corrected(visit, write):
    paid = "rules: [{id: paid, when: {tier: paid, turn: 1}, presses: connect}]"
    page = visit(write("r.yaml", f"extends: default\nfacts: {{tier: [free, paid]}}\n{paid}\n"))
    press(page, "Type live")
    label(page, "tier").select_option("paid")
    apply(page, "Start")
    said = "The pump stops at night, and only at night."
    expect(label(page, "The reply")).to_be_focused()
    page.keyboard.type(f"{said}\n" * 4)  # with no pause after Enter
    for number, behaviour in ((1, "connect"), (3, "pause"), (4, "decide direction")):
        expect(turn(page, number)).to_contain_text(f"user {said}")
        expect(turn(page, number)).to_contain_text(behaviour)
    press(page, "Take one back")
    expect(turn(page, 4)).to_have_count(0)
    expect(label(page, "The reply")).to_have_value(said)
    reply(page, 4, "The timer cuts its power.")
    turn(page, 2).click()
    press(page, "Edit this turn")
    label(page.get_by_role("dialog"), "The reply").fill("It is on a timer.")
    apply(page)
    expect(turn(page, 2)).to_contain_text("It is on a timer.")
    expect(turn(page, 4)).to_contain_text("The timer cuts its power.")


def test_the_explorer(visit):
    page = visit(refusals=[422])
    turn(page, 7).click()
    expect(page.locator(".chain h2")).to_have_text("Turn 7")
    expect(page.locator(".chain .verdict")).to_contain_text("Expose uncertainty")
    press(page, "Open in the explorer")
    result, here = page.locator(".result"), page.locator('.map [aria-pressed="true"]')
    expect(result).to_contain_text("Expose uncertainty")
    expect(here).to_contain_text("expose uncertainty")
    label(page, "Why not").select_option("summarise")
    press(page, "Try it")
    expect(result).to_contain_text("Summarise")

    press(page, "Clear all")
    expect(result).to_contain_text("too early to tell")
    label(page, "turn").focus()
    for key in ("5", "Tab", "1", "2"):
        page.keyboard.press(key, delay=150)
    expect(label(page, "open unknowns")).to_have_value("12")
    expect(label(page, "open unknowns")).to_be_focused()
    page.locator('[data-cell="deepening strong"]').click()
    expect(result).to_contain_text("Validate")
    label(page, "delivered, oldest first").fill("puase")
    expect(result).to_contain_text("Did you mean 'pause'?")
    expect(page.locator(".verdict")).to_have_count(0)


def test_the_report_on_an_experiment(visit, tmp_path):
    example = ROOT / "examples" / "experiment"
    subprocess.run([sys.executable, example / "simulate.py", tmp_path / "s.db", "120"], check=True)
    page = visit("--experiment", example / "experiment.yaml", "--db", "s.db")
    view(page, "Experiments")
    expect(page.get_by_role("row", name="resolved primary")).to_contain_text("points")
    assert page.locator(".plots img").first.evaluate("image => image.decode().then(() => image.naturalWidth)")


def test_an_early_winner_against_a_holdout_and_then_harm(visit, tmp_path):
    plan = f"{RESOLVED}planned_sample_size: 800\nguardrails: [{{metric: rating, direction: increase}}]\n"
    traffic = Traffic(tmp_path, plan, "held: {weight: 0.5, deliver: false}, advised: {weight: 0.5}")

    def add(units, lower):
        for n in range(units):
            facts = {"tenant": "ab"[n % 2]}
            traffic.add("held", {"resolved": n % 5 == 0, "rating": 3 + n % 3}, facts=facts)
            traffic.add("advised", {"resolved": n % 5 > 0, "rating": 3 + n % 3 - lower}, facts=facts)
        traffic.save()

    add(60, 0)
    page = visit("--experiment", traffic.file, "--db", traffic.db)
    view(page, "Experiments")
    expect(page.locator(".outcome.good")).to_contain_text("advised is better")
    expect(region(page, "Advice")).to_contain_text("Keep running.advised is ahead, but only 120 of 800")
    page.get_by_label("Break down by").select_option("tenant")
    expect(page.locator(".report")).to_contain_text("Exploratory: ")
    add(340, 0)
    press(page, "Refresh")
    expect(region(page, "Advice")).to_contain_text("You can stop.The planned 800 units are in")
    add(400, 2)
    press(page, "Refresh")
    expect(page.locator(".outcome.bad")).to_contain_text("does harm")
    expect(region(page, "Advice")).to_contain_text("You can stop.The harm")
    page.set_viewport_size({"width": 420, "height": 700})
    assert page.locator(".report .scroll").evaluate_all(
        "all => all.every(it => it.scrollWidth <= it.clientWidth)"
    )


def test_a_report_that_is_too_early_or_cannot_be_trusted(visit, tmp_path):
    arms = "held: {weight: 0.5, deliver: false}, advised: {weight: 0.5}"
    traffic = Traffic(tmp_path, f"{RESOLVED}planned_sample_size: 800\n", arms)
    traffic.rates(60, held=0.3, advised=0.5).save()
    page = visit("--experiment", traffic.file, "--db", traffic.db)
    view(page, "Experiments")
    expect(region(page, "Advice")).to_contain_text("Keep running.")
    assert re.findall(r"(\d+) more", page.locator(".report").inner_text()) == ["680"]
    traffic.rates(400, advised=0.9).save()
    press(page, "Refresh")
    expect(page.locator(".outcome.warn")).to_contain_text("cannot be trusted")
    expect(page.locator(".report")).not_to_contain_text("better")


def test_a_thousand_turns_by_keyboard_alone_and_on_a_phone(visit, write):
    page = visit()
    turns = [{"answer": f"Sensor {n} reads high.", "findings": [{"id": n}]} for n in range(1000)]
    open_file(page, write("long.json", json.dumps(turns)))
    turn(page, 1000).wait_for(state="attached")
    button(page, "Close").focus()
    page.keyboard.press("Tab")
    for key, number in (("End", 1000), ("ArrowUp", 999), ("Home", 1), ("PageDown", 11)):
        page.keyboard.press(key)
        expect(page.locator(".chain h2")).to_have_text(f"Turn {number}")
        expect(turn(page, number)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".chain")).to_be_focused()
    label(page, "Why not").press("ArrowDown")
    # While an element is missing, `expect` describes the whole page, which at this size stalls it.
    page.locator(".why-not").wait_for()
    expect(page.locator(".why-not")).to_contain_text("Why not conclude")
    expect(label(page, "Why not").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(turn(page, 11)).to_be_focused()

    page.set_viewport_size({"width": 420, "height": 700})
    page.locator(".chain").wait_for(state="detached")
    page.keyboard.press("Enter")
    page.locator("dialog .verdict").wait_for()
    expect(page.locator("dialog .verdict")).to_be_in_viewport()
    for key in ("Shift+Tab", "Shift+Tab", "Tab", "Tab"):
        page.keyboard.press(key)
        assert page.evaluate("Boolean(document.activeElement.closest('dialog'))")
    page.keyboard.press("Escape")
    expect(turn(page, 11)).to_be_focused()
    for name in ("List", "Rules", "Experiments", "Explorer"):
        view(page, name)
        expect(region(page, name)).not_to_be_empty()
        assert page.evaluate("document.documentElement.scrollWidth") == 420
        expect(button(page, "Save")).to_be_in_viewport()
    page.locator('[data-cell="concluding strong"]').click()
    expect(page.locator(".result .verdict")).to_be_in_viewport()


@pytest.mark.soak
def test_another_site_cannot_drive_it_and_plain_serve_writes_no_rules(start, write, tmp_path):
    rules = write("r.yaml", RULES)
    with httpx.Client(base_url=start(rules), trust_env=False) as http:
        policy = http.get("/").headers["content-security-policy"]
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )
        saving = {"before": RULES, "after": "extends: tutor"}
        for headers in ({"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": "other.example"}):
            assert http.post("/workbench/replace_text", json=saving, headers=headers).status_code == 403
        assert http.post("/workbench/replace_text", json=saving | {"after": "extends: ["}).status_code == 200
        assert http.post("/workbench/save", json={}).status_code == 422
        assert http.post("/workbench/save", json={"file": "other.yaml"}).status_code == 422
        assert http.get("/..%2Fapp.py").status_code == 404
    with Server(tmp_path, "--rules", rules) as server:
        assert server.ready().http.post("/workbench/save", json={}).status_code == 404
    assert rules.read_text() == RULES
