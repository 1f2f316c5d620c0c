"""The workbench as its user meets it: the real command, in a real browser."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright
from support.servers import ROOT, Server, environment, eventually

from confidence import Store

expect.set_options(timeout=30_000)
RULES = """\
# Our tutoring rules. Ask before changing them.
extends: default  # follow the pack

rules:
  # From the spring review
  - id: no-challenge-at-first
    when: {phase: orienting}  # only at the very start
    forbids: [challenge_assumption]
"""
MARKUP = "<img src=x onerror=alert(1)><b>bold</b> &amp; </script>"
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


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CONFIDENCE_TEST_CHROMIUM") or shutil.which("chromium")
    if not path:
        pytest.skip("there is no chromium on PATH, or in CONFIDENCE_TEST_CHROMIUM: .ci/run installs one")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-component-update"])


@pytest.fixture
def start(tmp_path):
    """Starts the command in the scratch folder, and gives its address."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "confidence", "workbench", "--no-browser", *map(str, arguments)]
            process = subprocess.Popen(
                command, cwd=tmp_path, env=environment(), stderr=subprocess.PIPE, text=True
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return re.search(r"http://\S+", process.stderr.readline())[0]

        yield start


@pytest.fixture
def visit(browser, start):
    """Opens the page. At the end, nothing must have gone wrong in it, and no request have gone elsewhere."""
    faults, context = [], browser.new_context(viewport={"width": 1366, "height": 800})

    def visit(*arguments, refusals=()):
        url, page = start(*arguments), context.new_page()
        expected = [f"status of {status}" for status in refusals]
        page.on(
            "console", lambda said: any(each in said.text for each in expected) or faults.append(said.text)
        )
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda asked: asked.url.startswith((url, "data:")) or faults.append(asked.url))
        page.goto(url)
        return page

    yield visit
    context.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def view(page, name):
    page.get_by_role("link", name=name).click()


def open_file(page, path):
    press(page, "Open a file")
    page.get_by_label("File", exact=True).set_input_files(path)
    press(page, "Open")


def turn(page, number):
    return page.locator(f'[data-turn="{number}"]')


def test_from_a_transcript_to_a_saved_rule(visit, write, cli):
    rules = write("r.yaml", RULES)
    page = visit(rules)
    expect(page.get_by_role("listbox", name="Turns").get_by_role("option")).to_have_count(16)
    open_file(page, write("in/dialogue.jsonl", json.dumps(DIALOGUE).encode("utf-16")))
    expect(turn(page, 4)).to_contain_text(f"<i>s</i> {MARKUP}")
    turn(page, 4).click()
    expect(page.locator(".chain")).to_contain_text(MARKUP)
    assert page.locator("main img, main script, .said b, .said i").count() == 0

    turn(page, 3).click()
    expect(page.locator(".chain .verdict")).to_contain_text("Pause")
    page.locator("summary", has_text="looping").click()
    expect(page.locator(".reading[open]")).to_contain_text(f"turn 2 {STUCK}")
    page.get_by_role("combobox", name="Why not").select_option("summarise")
    expect(page.locator(".why-not")).to_contain_text("Why not summarise: vetoed")
    page.get_by_role("combobox", name="Why not").select_option("narrow_focus")
    expect(page.locator(".why-not")).to_contain_text("short of convergence")
    press(page, "This should have been…")
    press(page, "Save the case")
    expect(page.locator("#notice")).to_contain_text("Saved to r.cases.yaml")
    assert cli("test", rules).status == 1

    view(page, "Rules")
    expect(page.get_by_role("region", name="Your cases")).to_contain_text("1 of 1 fail")
    press(page, "Add a rule")
    page.get_by_label("Name", exact=True).fill("hint-in-a-loop")
    page.get_by_label("Value", exact=True).select_option("looping")
    page.get_by_label("Behaviour", exact=True).select_option("narrow_focus")
    page.get_by_role("dialog").get_by_label("Weight").fill("8.5")
    page.get_by_label("It may press on one dimension alone").check()
    page.get_by_label("Because").fill(MARKUP)
    press(page, "Apply")
    expect(page.get_by_role("region", name="Your cases")).to_contain_text("now passes")
    expect(page.get_by_role("region", name="States that change")).to_contain_text("pause → narrow focus")
    assert rules.read_text() == RULES
    press(page, "apples, turn 3")
    expect(turn(page, 3)).to_contain_text("→ narrow focus")
    expect(page.locator(".chain .decision")).to_contain_text(MARKUP)

    view(page, "Rules")
    press(page, "Save")
    expect(page.locator("#draft")).to_contain_text("✓ saved")
    assert rules.read_text().startswith(RULES)
    assert cli("test", rules).status == 0
    assert sorted(path.name for path in rules.parent.iterdir()) == ["in", "r.cases.yaml", "r.yaml"]


def test_a_typo_is_marked_on_its_line_and_cannot_be_saved(visit, write):
    page = visit(write("r.yaml", RULES))
    view(page, "Rules")
    press(page, "YAML")
    page.get_by_label("Rules as YAML").fill(RULES.replace("orienting", "orientng"))
    expect(page.locator(".marks .error")).to_have_attribute("data-line", "7")
    expect(page.locator(".marks .error u")).to_have_text("orientng")
    expect(page.get_by_role("region", name="Problems")).to_contain_text("Did you mean 'orienting'?")
    expect(page.get_by_role("button", name="Save")).to_be_disabled()
    page.get_by_label("Rules as YAML").fill(RULES + "# mended\n")
    expect(page.locator(".marks .error")).to_have_count(0)
    expect(page.get_by_role("button", name="Save")).to_be_enabled()


def test_a_file_that_is_broken_from_the_start_can_be_mended(visit, write):
    rules = write("r.yaml", "extends: defualt\n")
    page = visit(rules)
    page.get_by_label("Rules as YAML").fill("extends: default\n")
    press(page, "Save")
    eventually(lambda: rules.read_text() == "extends: default\n")
    view(page, "Conversation")
    expect(turn(page, 16)).to_contain_text("conclude")


def test_a_pack_is_reweighted_into_a_new_file_and_a_change_on_disk_wins(visit, tmp_path):
    page = visit(refusals=[409])
    view(page, "Rules")
    page.get_by_label("Weight of long-stall").fill("3.3")
    page.keyboard.press("Enter")
    expect(page.locator("#draft")).to_contain_text("unsaved")
    page.get_by_label("Use rapid-gains").click()
    expect(page.locator(".listing")).to_contain_text("Disabled")
    press(page, "Save")
    expect(page.locator("#draft")).to_contain_text("✓ saved")
    text = (rules := tmp_path / "my-rules.yaml").read_text()
    assert all(part in text for part in ("extends: default", "weight: 3.3", "disable: [rapid-gains]"))

    press(page, "Undo")
    rules.write_text(f"{text}# a colleague's note\n")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("nothing was saved")
    press(page, "Drop my draft and load the file")
    expect(page.locator("#draft")).to_contain_text("✓ saved")
    assert rules.read_text() == f"{text}# a colleague's note\n"


def test_pasted_typed_and_stored_conversations(visit, tmp_path):
    with Store(tmp_path / "confidence.db") as store:
        store.step("kept/1", 1, {"answer": "The boiler trips at noon."})
    page = visit(refusals=[422])
    press(page, "Paste")
    page.get_by_label("Transcript", exact=True).fill('{"turns": [{"anser": "x"}]}')
    press(page, "Open")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'answer'?")
    page.get_by_label("Transcript", exact=True).fill("Host: What happened?\nGuest: The lift stopped.")
    page.get_by_label("The facilitator's name").fill("Host")
    press(page, "Open")
    expect(turn(page, 1)).to_contain_text("facilitator What happened?")

    press(page, "Stored")
    page.get_by_label("The latest").select_option("kept/1")
    press(page, "Open")
    expect(turn(page, 1)).to_contain_text("The boiler trips at noon.")

    press(page, "Type live")
    press(page, "Start")
    for number in (1, 2, 3):
        page.get_by_label("The reply").fill("The pump stops at night, and only at night.")
        page.keyboard.press("Enter")
        expect(turn(page, number)).to_be_visible()
    expect(turn(page, 3)).to_contain_text("looping")


def test_a_typed_conversation_takes_its_advice_and_facts_and_can_be_corrected(visit, write):
    paid = "rules: [{id: paid, when: {tier: paid, turn: 1}, presses: connect}]"
    page = visit(write("r.yaml", f"extends: default\nfacts: {{tier: [free, paid]}}\n{paid}\n"))
    press(page, "Type live")
    page.get_by_role("dialog").get_by_label("tier").select_option("paid")
    press(page, "Start")

    def reply(number, text):
        page.get_by_label("The reply").fill(text)
        page.keyboard.press("Enter")
        expect(turn(page, number)).to_contain_text(text)

    for number in (1, 2, 3, 4):
        reply(number, "The pump stops at night, and only at night.")
    expect(turn(page, 1)).to_contain_text("connect")
    expect(turn(page, 3)).to_contain_text("pause")
    expect(turn(page, 4)).to_contain_text("decide direction")
    press(page, "Take one back")
    expect(turn(page, 4)).to_have_count(0)
    reply(4, "The timer cuts its power.")


def test_the_explorer(visit):
    page = visit()
    press(page, "Open in the explorer")
    panel = page.get_by_role("complementary", name="Readiness")
    expect(panel.locator(".verdict")).to_contain_text("Expose uncertainty")
    press(page, "Clear all")
    expect(panel.locator(".verdict")).to_contain_text("too early to tell")
    page.locator('[data-key="deepening strong"]').click()
    expect(panel.locator(".verdict")).to_contain_text("Validate")
    page.get_by_label("progress", exact=True).select_option("looping")
    expect(page.locator('[data-key="exploring weak"]')).to_contain_text("pause")
    expect(panel).to_contain_text("weighted")


def test_the_report_on_an_experiment(visit, tmp_path):
    example = ROOT / "examples" / "experiment"
    subprocess.run([sys.executable, example / "simulate.py", tmp_path / "s.db", "120"], check=True)
    page = visit("--experiment", example / "experiment.yaml", "--db", "s.db")
    view(page, "Experiments")
    expect(page.get_by_role("row", name="resolved primary")).to_contain_text("points")
    assert page.locator(".plots img").first.evaluate("image => image.decode().then(() => image.naturalWidth)")


def test_a_thousand_turns_by_keyboard_alone_and_on_a_phone(visit, write):
    page = visit()
    turns = [{"answer": f"Sensor {n} reads high.", "findings": [{"id": n}]} for n in range(1000)]
    open_file(page, write("long.json", json.dumps(turns)))
    expect(turn(page, 1000)).to_be_attached()
    expect(page.locator('.turns [aria-selected="true"]')).to_have_count(1)
    page.get_by_label("Only where it steps in").focus()
    page.keyboard.press("Tab")
    for key, number in (("End", 1000), ("ArrowUp", 999), ("Home", 1), ("PageDown", 11)):
        page.keyboard.press(key)
        expect(page.locator(".chain h2")).to_have_text(f"Turn {number}")
        expect(turn(page, number)).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".why-not")).to_contain_text("Why not conclude")
    expect(page.get_by_role("combobox", name="Why not")).to_be_focused()

    page.set_viewport_size({"width": 375, "height": 700})
    press(page, "Back to the turns")
    for name in ("Rules", "Explorer", "Experiments", "Conversation"):
        view(page, name)
        expect(page.get_by_role("region", name=name, exact=True)).not_to_be_empty()
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_another_site_cannot_drive_it_and_plain_serve_writes_no_rules(start, write, tmp_path):
    rules = write("r.yaml", RULES)
    with httpx.Client(base_url=start(rules), trust_env=False) as http:
        policy = http.get("/").headers["content-security-policy"]
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )
        saving = {"text": "extends: tutor", "stamp": http.post("/workbench/start", json={}).json()["stamp"]}
        for headers in ({"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": "other.example"}):
            assert http.post("/workbench/save", json=saving, headers=headers).status_code == 403
        assert http.post("/workbench/save", json=saving | {"text": "extends: ["}).status_code == 422
        assert http.post("/workbench/save", json=saving | {"file": "other.yaml"}).status_code == 422
        assert http.get("/..%2Fapp.py").status_code == 404
    with Server(tmp_path, "--rules", rules) as server:
        assert server.ready().http.post("/workbench/save", json=saving).status_code == 404
    assert rules.read_text() == RULES
