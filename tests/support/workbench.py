"""The workbench as its user meets it: the real command, in a real browser."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from .servers import environment

expect.set_options(timeout=60_000)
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


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CONFIDENCE_TEST_CHROMIUM") or shutil.which("chromium")
    if not path:
        pytest.skip("there is no chromium on PATH, or in CONFIDENCE_TEST_CHROMIUM: .ci/run installs one")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-component-update"])


@pytest.fixture
def start(tmp_path, tmp_path_factory):
    """Starts the command in the scratch folder, in place of any that it started before. Gives its address."""
    home, running = str(tmp_path_factory.mktemp("home")), []

    def stop():
        while running:
            with running.pop() as process:
                process.kill()

    def start(*arguments):
        stop()
        command = [sys.executable, "-m", "confidence", "workbench", "--no-browser", *map(str, arguments)]
        env = environment(XDG_CONFIG_HOME=home, APPDATA=home, HOME=home)
        running.append(subprocess.Popen(command, cwd=tmp_path, env=env, stderr=subprocess.PIPE, text=True))
        return re.search(r"http://\S+", running[0].stderr.readline())[0]

    yield start
    stop()


@pytest.fixture
def visit(browser, start):
    """Opens the page. At the end, nothing must have gone wrong in it, and no request have gone elsewhere."""
    faults, context = [], browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(60_000)

    def visit(*arguments, refusals=()):
        for earlier in context.pages:
            earlier.close()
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


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, *names):
    for name in names:
        dialog = page.get_by_role("dialog")
        button(dialog if dialog.count() and button(dialog, name).count() else page, name).click()


def label(page, name):
    return page.get_by_label(name, exact=True)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def view(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def choose(page, name, typed):
    label(page, name).last.fill(typed)
    page.keyboard.press("Enter")


def apply(page, name="Apply"):
    press(page, name)
    expect(page.get_by_role("dialog")).to_have_count(0)


def save(page):
    press(page, "Save")
    expect(page.locator("#notice")).to_contain_text(" in /")
    expect(page.locator("#draft")).to_contain_text("✓ saved")
    press(page, "Dismiss")


def open_file(page, path):
    press(page, "Open a file")
    label(page, "File").set_input_files(path)
    apply(page, "Open")


def turn(page, number):
    return page.locator(f'[data-turn="{number}"]')


def reply(page, number, text):
    label(page, "The reply").fill(text)
    page.keyboard.press("Enter")
    expect(turn(page, number)).to_contain_text(text)
