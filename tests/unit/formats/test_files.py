"""`confidence run` on files as people have them."""

import json
import subprocess
import sys

import pytest
import yaml

SAID = [
    ("assistant", "What is wrong, exactly?"),
    ("user", "The café's pump stops; it is “broken”."),
    ("assistant", "When?"),
    ("user", "no"),
    ("user", "Maybe at night."),
]
MESSAGES = [{"role": role, "content": text} for role, text in SAID]
PLAIN = "".join(f"{role.title()}: {text}\n" for role, text in SAID)
CSV = "speaker,text\n" + "".join(f'{role},"{text}"\n' for role, text in SAID)
LINES = "".join(json.dumps(message) + "\n" for message in MESSAGES)
FORMS = {
    "object.json": json.dumps({"Messages": MESSAGES, "exported": 1}, indent=2),
    "list.json": json.dumps([{"messages": MESSAGES}], indent=2),
    "one-line.json": json.dumps([{"messages": MESSAGES}]),
    "jq.json": "\n".join(json.dumps(message, indent=1) for message in MESSAGES),
    "conversations.jsonl": json.dumps({"messages": MESSAGES}),
    "messages.jsonl": "\n" + LINES + "\n\n",
    "no-suffix": LINES,
    "a.yaml": yaml.safe_dump({"messages": MESSAGES}, allow_unicode=True).replace("'no'", "no"),
    "yaml.txt": yaml.safe_dump(MESSAGES),
    "a.csv": CSV,
    "fenced.csv": f"```csv\n{CSV}```\n\n",
    "fenced.json": f"\n```json\n{json.dumps(MESSAGES)}\n```",
    "web.yaml": yaml.safe_dump(MESSAGES).replace("  role: ", "\xa0\xa0role:\xa0"),
    "coloured.txt": PLAIN.replace("When?", "\x1b[31mWhen\x1b[0m?"),
    "title.csv": "Pump review,\n\n"
    + CSV.replace("speaker,text", "Speaker, TEXT").replace("\nuser", "\n,\nUSER"),
    "semicolons.csv": "sep=;\nrole;content\n" + "".join(f'{role};"{text}"\n' for role, text in SAID),
    "a.tsv": "id\tspeaker\ttext\n" + "".join(f"{n}\t{role}\t{text}\n" for n, (role, text) in enumerate(SAID)),
    "a.txt": PLAIN,
    "title.txt": "Pump review\nDate: 3 May\n\n" + PLAIN.replace("\n", "\n\n"),
    "timed.txt": "".join(f"[10:0{n}] **{role.upper()}:** {text}\n" for n, (role, text) in enumerate(SAID)),
}


@pytest.fixture
def clean(cli, write):
    ran = cli("run", write("clean.json", json.dumps(MESSAGES)), "--json")
    assert len(ran.lines) == 3
    return ran


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("cp1252", "\r")],
)
@pytest.mark.soak
def test_every_form_and_encoding_gives_the_same_result(cli, write, clean, name, encoding, newline):
    assert cli("run", write(name, FORMS[name].replace("\n", newline).encode(encoding)), "--json") == clean


def test_a_facilitator_with_a_name(cli, write, clean):
    path = write("named.txt", PLAIN.replace("Assistant", "Dr Oak"))
    assert cli("run", path, "--json", "--facilitator", "dr oak") == clean
    unnamed = cli("run", path, "--json")
    assert (unnamed.status, len(unnamed.lines)) == (0, 5)
    assert "ambiguous" in unnamed.err
    assert "--facilitator" in unnamed.err
    misspelt = cli("run", path, "--facilitator", "Dr Oke")
    assert (misspelt.status, "Did you mean 'Dr Oak'" in misspelt.err) == (2, True)


def test_a_colon_within_a_message_starts_no_speaker(cli, write):
    text = "User: It says\nError: no pump\nHere is more: see http://x.test\nAssistant: I see.\nUser: Yes."
    assert len(cli("run", write("t.txt", text), "--json").lines) == 2


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_interleaved_conversations_are_kept_apart(cli, write, clean, suffix):
    rows = [(id, role, text) for role, text in SAID for id in ("a", "b")]
    text = "conversation_id,role,text\n" + "".join(f'{id},{role},"{text}"\n' for id, role, text in rows)
    if suffix == "jsonl":
        text = "".join(
            json.dumps({"conversation_id": id, "role": role, "content": text}) + "\n"
            for id, role, text in rows
        )
    expected = [line | {"conversation_id": id} for id in "ab" for line in clean.lines]
    assert cli("run", write(f"both.{suffix}", text), "--json").lines == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "", "a.json: the file is empty"),
        ("a.json", "[]", "no turn to decide"),
        ("a.json", '{"turns": [\n {"answer": "a"}\n {"answer": "b"}]}', "line 3: this is not valid JSON"),
        (
            "a.json",
            '{"turns": [\n {"answer": "a"},\n {"anser": "b"}\n]}',
            "line 3: turns[1].anser: is not a known key",
        ),
        (
            "a.json",
            '{"turns": [\n {"answer": "a",\n "answer": "b"}\n]}',
            "line 3: the key 'answer' is given twice",
        ),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", '{"id": 1,\n"mesages": []}', "Is 'mesages' meant"),
        ("a.jsonl", '{"answer": "a"}\n{"answer": \n{"answer": "c"}', "line 2: this is not valid JSON"),
        (
            "a.yaml",
            "turns:\n- answer: a\n- findings:\n  - id: f\n    kind: clam",
            "line 5: turns[1].findings[0].kind",
        ),
        ("a.yaml", "turns:\n- answer: a\n  answer: b", "line 3: 'answer' is given twice"),
        ("a.csv", "a,b\n1,2", "line 1: no row names the columns"),
        ("a.csv", "speaker,text\nuser,one, two", "line 2: this row has 3 cells"),
        ("a.csv", 'speaker,text\nuser,"one\nuser,two', "line 2: a quotation mark"),
        ("a.csv", "speaker,text\nuser,one\n,two", "line 3: this row has no speaker"),
        ("a.txt", "Just some prose.", "not a conversation in a known form"),
        ("a.xlsx", b"PK\x03\x04...", "Save it as CSV"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_unusable_file_is_named_with_the_line_and_cause(cli, write, name, content, message):
    ran = cli("run", write(name, content), "--json")
    assert (ran.status, ran.out) == (2, "")
    assert name in ran.err
    assert message in ran.err


def test_a_missing_file(cli, tmp_path):
    ran = cli("run", tmp_path / "absent.json")
    assert (ran.status, "no such file" in ran.err) == (2, True)


@pytest.mark.parametrize(
    "bad", ['{"id": "x", "turns": [{"nope": 1}]}', '{"id": "x", "turns": [', "garbage", '{"id": "x"}']
)
@pytest.mark.parametrize("at", [0, 1, 2])
def test_a_bad_conversation_does_not_stop_the_rest(cli, write, bad, at):
    lines = [json.dumps({"id": id, "turns": [{"answer": "Hello"}]}) for id in "ab"]
    lines.insert(at, bad)
    ran = cli("run", write("many.jsonl", "\n".join(lines)), "--json")
    assert (ran.status, [line["conversation_id"] for line in ran.lines]) == (2, ["a", "b"])
    assert f"line {at + 1}" in ran.err


def test_the_timeline_shows_text_as_text(cli, write):
    ran = cli("run", write("t.json", json.dumps([{"answer": "[bold]hi[/bold] \x1b[2J :smile:"}])))
    assert "[bold]hi[/bold] \ufffd[2J :smile:" in ran.out
    assert all(word in ran.out for word in ("phase orienting", "conversation ?", "acknowledge", "Too little"))


def test_many_conversations_get_a_summary_and_one_can_be_picked(cli, write):
    path = write("many.jsonl", "".join(json.dumps({"id": n, "messages": MESSAGES}) + "\n" for n in range(5)))
    assert "5 conversations, 15 turns" in cli("run", path).out
    assert "Maybe at night." in cli("run", path, "--id", "3").out


def piped(**options):
    command = [sys.executable, "-m", "confidence", "run", "-", "--json"]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
    )


def test_a_pipe_answers_each_line_before_the_next_is_sent():
    with piped(text=True) as process:

        def ask(line):
            print(line, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        assert ask('{"answer": "Hi"}')["turn"] == 1
        assert ask('{"anser": "Hi"}')["error"]["field"] == "anser"
        assert ask("{oops")["error"]["line"] == 3
        assert ask('{"role": "user", "content": "Hi"}')["turn"] == 2
        assert ask('{"conversation_id": "other", "answer": "Hi"}')["turn"] == 1
        assert ask('{"id": "whole", "turns": [{}]}')["conversation_id"] == "whole"
        process.stdin.close()
        assert process.wait() == 2


@pytest.mark.parametrize("name", ["object.json", "a.csv", "a.txt", "a.yaml", "messages.jsonl"])
@pytest.mark.soak
def test_any_form_can_come_down_a_pipe(clean, name):
    out, _ = piped().communicate(FORMS[name].encode("utf-16"))
    assert out.decode() == clean.out


CUES = [
    ("Assistant", "What is wrong, exactly?"),
    ("User", "The café's pump stops;"),
    ("User", "it is “broken”."),
    ("Assistant", "When?"),
    ("User", "12"),
]
CAPTIONS = {
    "zoom.vtt": "WEBVTT\n\n"
    + "".join(
        f"{n}\n00:00:0{n}.100 --> 00:00:0{n}.900\n{who}: {text}\n\n" for n, (who, text) in enumerate(CUES)
    ),
    "teams.vtt": "WEBVTT\n\nNOTE Language: en\n\n"
    + "".join(
        f"a/{n}\n0:0:{n}.1 --> 0:0:{n}.9 align:start\n<v {w}>{t}</v>\n\n" for n, (w, t) in enumerate(CUES)
    ),
    "film.srt": "".join(
        f"{n}\n00:00:0{n},100 --> 00:00:0{n},900\n{w}: {t}\n" for n, (w, t) in enumerate(CUES)
    ),
}


@pytest.mark.parametrize("name", CAPTIONS)
def test_captions_are_read_as_their_words(cli, write, name):
    plain = "".join(f"{who}: {text}\n" for who, text in CUES).replace(";\nUser:", ";")
    ran = cli("run", write(name, CAPTIONS[name].replace("\n", "\r\n").encode("utf-8-sig")), "--json")
    assert (ran.lines, ran.err) == (cli("run", write("plain.txt", plain), "--json").lines, "")


@pytest.mark.parametrize("name", ["chat.txt", "film.srt"])
def test_terminal_colours_do_not_hide_who_speaks(cli, write, name):
    text = CAPTIONS.get(name) or "".join(f"{who}: {said}\n" for who, said in CUES)
    coloured = "".join(f"\x1b[1;32m{line}\x1b[0m\n" for line in text.splitlines())
    expected = cli("run", write(name, text), "--json").lines
    assert expected
    assert cli("run", write(name, coloured), "--json").lines == expected


def test_a_list_within_a_message_brings_no_new_speakers(cli, write):
    text = (
        "Coach: Why?\nMaria: Two things.\nFirst: the pay.\nSecondly: the hours.\nCoach: And?\nMaria: No more."
    )
    assert len(cli("run", write("a.txt", text), "--json").lines) == 2


def test_over_a_pipe_any_whole_conversation_can_be_added_to(cli, write):
    lines = [
        {"id": "a", "messages": MESSAGES},
        {"id": "b", "goal": "Why?", "messages": MESSAGES},
        {"conversation_id": "b", "answer": "More."},
        {"id": "c", "messages": []},
        {"conversation_id": "b", "answer": "And more."},
        {"conversation_id": "a", "answer": "Much later."},
    ]
    text = "".join(json.dumps(line) + "\n" for line in lines)
    out, _ = piped(text=True).communicate(text)
    *_, last, late = map(json.loads, out.splitlines())
    assert (last["turn"], last["assessment"]["sufficiency"]["value"]) == (5, "insufficient")
    assert (late["conversation_id"], late["turn"]) == ("a", 4)
    assert sorted(out.splitlines()) == sorted(
        cli("run", write("same.jsonl", text), "--json").out.splitlines()
    )
