"""In every form of file, each word reaches a turn under its own speaker, or the user is told."""

import csv
import html
import io
import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from support.files import read

PEOPLE = [
    "Dana",
    "Mira Okon (she/her)",
    "Ruiz, Sam",
    "Maria de la Cruz",
    "@kim",
    "+44 7700 900123",
    "Developer",
]
# What may stand between two words. Each has a meaning of its own in some format.
BETWEEN = [
    " ",
    ". ",
    ", ",
    ": ",
    " #",
    " # ",
    ' "',
    '" ',
    " ``` ",
    "\t",
    " | ",
    "; ",
    " & ",
    " <",
    "> ",
    " 10:30 ",
    " é😀 ",
]
LINE_BREAKS = ["\n", "\n\n", "\nOrder: 4417 ", "\n```\n", "\n- ", "\n# "]


@st.composite
def conversations(draw, between):
    """Speakers and their texts. No word comes twice, so each can be traced."""
    person = draw(st.sampled_from(PEOPLE))
    said = []
    for number in range(draw(st.integers(3, 6))):
        gaps = draw(st.lists(st.sampled_from(between), max_size=3))
        words = [f"w{'abcdef'[number]}{letter}z" for letter in "abcd"[: len(gaps) + 1]]
        text = draw(st.sampled_from(["", "", '"', "3 "])) + "".join(map(str.__add__, words, [*gaps, ""]))
        said.append(
            ("Bot" if number % 2 else person, text + draw(st.sampled_from(["", ".", '"', " ```"])), words)
        )
    return said


def lines(form, head="", escape=str):
    return lambda said: (
        head + "".join(form.format(who=who, text=escape(text), n=n) for n, (who, text) in enumerate(said))
    )


def role(who):
    return "assistant" if who == "Bot" else "user"


def messages(said):
    return [{"role": role(who), "name": who, "content": text} for who, text in said]


def table(delimiter):
    def write(said):
        csv.writer(out := io.StringIO(), delimiter=delimiter).writerows([("speaker", "text"), *said])
        return out.getvalue()

    return write


def typed_yaml(form):
    return lambda said: "".join(form.format(role=role(who), text=text) for who, text in said)


def chatgpt(said):
    mapping = {
        str(n): {
            "parent": str(n - 1),
            "message": {"author": {"role": role(who)}, "content": {"parts": [text]}},
        }
        for n, (who, text) in enumerate(said)
    }
    return [{"mapping": mapping}]


def records(make):
    return lambda said: [make(n, who, text) for n, (who, text) in enumerate(said)]


def held(key, make):
    return lambda said: {key: records(make)(said)}


# A program wrote these, so nothing in them is ambiguous.
WRITTEN = {
    "a.json": messages,
    "a.jsonl": messages,
    "a.yaml": lambda said: yaml.safe_dump(messages(said), allow_unicode=True, width=30),
    "a.csv": table(","),
    "a.tsv": table("\t"),
    "a.md": lines(
        "| {who} | {text} |\n",
        "| speaker | text |\n|-|-|\n",
        lambda text: text.replace("|", "\\|").replace("\n", "<br>"),
    ),
    "teams.vtt": lines(
        "c{n}\n00:0{n}.000 --> 00:0{n}.900\n<v {who}>{text}</v>\n\n",
        "WEBVTT\n\n",
        lambda text: html.escape(text).replace("\n\n", "\n"),
    ),
    "android.txt": lines("14/03/2026, 21:1{n} - {who}: {text}\n"),
    "iphone.txt": lines("[3/14/26, 9:1{n}:00\u202fPM] {who}: {text}\n"),
    "zoom.txt": lines("10:05:0{n} From {who} to Everyone:\n\t{text}\n"),
    "captions.txt": lines("[{who}] 11:02:1{n}\n{text}\n\n"),
    "chatgpt.json": chatgpt,
    "claude.json": held(
        "chat_messages",
        lambda n, who, text: {"uuid": n, "sender": role(who).replace("user", "human"), "text": text},
    ),
    "claude-code.jsonl": records(
        lambda n, who, text: {"type": role(who), "sessionId": "s", "message": {"content": text}}
    ),
    "codex.jsonl": records(
        lambda n, who, text: {
            "type": "response_item",
            "payload": {"type": "message", "role": role(who), "content": text},
        }
    ),
    "cursor.jsonl": records(lambda n, who, text: {"role": role(who), "message": {"content": text}}),
    "slack.json": records(
        lambda n, who, text: {
            "type": "message",
            "ts": f"{n}.0",
            "user": who,
            "text": html.escape(text, False),
        }
    ),
    "telegram.json": held(
        "messages", lambda n, who, text: {"type": "message", "date": "", "from": who, "text": text}
    ),
    "rasa.json": held(
        "events", lambda n, who, text: {"event": "bot" if who == "Bot" else "user", "text": text}
    ),
    "speakers.json": records(lambda n, who, text: {"speaker": who, "text": text}),
}
# A person typed these, and quoted nothing.
TYPED = {
    "a.txt": lines("{who}: {text}\n"),
    "tight.txt": lines("{who}:{text}\n"),
    "timed.txt": lines("2026-03-12T14:05:0{n}Z {who}: {text}\n"),
    "above.txt": lines("{who}\n00:00:0{n}\n{text}\n"),
    "otter.txt": lines("{who}  0:0{n}\n{text}\n\n"),
    "a.srt": lines("{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{who}: {text}\n\n"),
    "typed.csv": lines('"{who}",{text}\n', "speaker,text\n"),
    "typed.tsv": lines("{who}\t{text}\n", "speaker\ttext\n"),
    "typed.md": lines("| {who} | {text} |\n", "| speaker | text |\n|-|-|\n"),
    "block.yaml": typed_yaml("- role: {role}\n  content: {text}\n"),
    "flow.yaml": typed_yaml("- {{role: {role}, content: {text}}}\n"),
}


def misplaced(found, said):
    """The words that are not in their own speaker's message, in its own place."""
    heard = [(each["role"], each.get("name"), each["content"]) for each in found.messages]
    heard += [(None, None, "")] * len(said)
    return [
        word
        for (who, _, words), (its_role, name, text) in zip(said, heard, strict=False)
        for word in words
        if word not in text or its_role != role(who) or name not in (None, who)
    ]


@pytest.mark.parametrize("name", WRITTEN)
@settings(max_examples=25)
@given(conversations(BETWEEN + LINE_BREAKS))
@pytest.mark.soak
def test_what_a_program_wrote_is_read_whole(name, said):
    assert misplaced(read(name, WRITTEN[name]([each[:2] for each in said])), said) == []


@pytest.mark.parametrize("name", TYPED)
@given(conversations(BETWEEN) | conversations(BETWEEN + LINE_BREAKS) | conversations(BETWEEN[:6]))
@pytest.mark.soak
def test_what_a_person_typed_is_read_whole_or_the_place_is_named(name, said):
    found = read(name, TYPED[name]([each[:2] for each in said]))
    assert "line" in (found.errors + found.notes).lower() or misplaced(found, said) == []


SAMPLES = sorted((Path(__file__).parent.parent / "unit" / "formats" / "samples").glob("*.json*"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
@settings(max_examples=20)
@given(
    st.randoms(use_true_random=False), st.sampled_from([None, 7, "x", [], ["x"], [{}], {}, {"a": 1}, True])
)
@pytest.mark.soak
def test_a_value_of_the_wrong_type_is_read_or_refused(path, random, wrong):
    text = path.read_text(encoding="utf-8")
    data = inner = json.loads(text) if path.suffix == ".json" else [*map(json.loads, text.splitlines())]
    while True:
        key = random.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
        if not (isinstance(inner[key], dict | list) and inner[key]) or random.random() < 0.15:
            break
        inner = inner[key]
    inner[key] = wrong
    found = read(path.name, data)
    assert found.conversations or path.name in found.errors
