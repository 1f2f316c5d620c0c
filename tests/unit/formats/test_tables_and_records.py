"""Conversations stay apart, cut text is named, and a file in no known form is told what was looked for."""

import gzip
import json

import pytest
from support.files import read

from confidence.support import limits

ROWS = [("a", "user", "It stops."), ("b", "user", "It leaks."), ("a", "assistant", "When?")]


@pytest.mark.parametrize(
    "key",
    [
        "conversation_id",
        "Conversation ID",
        "conversationId",
        "CONVERSATION-ID",
        "ticket_id",
        "threadId",
        "chat_id",
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.csv", "held.json", "turns.jsonl"])
def test_an_id_under_any_of_its_names(name, key):
    rows = [{key: id, "role": role, "content": text} for id, role, text in ROWS]
    data = {
        "a.csv": f"{key},role,content\n" + "\n".join(map(",".join, ROWS)),
        "held.json": {"messages": rows},
        "turns.jsonl": [{key: id, "answer": text} for id, _, text in ROWS],
    }.get(name, rows)
    found = read(name, data)
    lengths = [len(each.get("messages") or each["turns"]) for each in found.conversations]
    assert (found.ids, lengths, found.notes) == (["a", "b"], [2, 1], "")


def test_an_id_that_only_replies_carry_does_not_split_a_conversation():
    lines = [
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": "Yes?", "thread_id": "t"},
    ] * 2
    assert [len(each["messages"]) for each in read("a.jsonl", lines).conversations] == [4]


def test_an_id_among_a_messages_metadata():
    lines = [{"role": role, "content": text, "metadata": {"conversation_id": id}} for id, role, text in ROWS]
    assert read("a.jsonl", lines).ids == ["a", "b"]


def test_whole_conversations_by_other_ids():
    messages = [{"role": "user", "content": "Hi"}]
    assert read("a.jsonl", [{"Conversation_ID": id, "messages": messages} for id in "ab"]).ids == ["a", "b"]
    assert read("a.json", {"a": messages, "b": {"messages": messages}}).ids == ["a", "b"]


@pytest.mark.parametrize(("column", "noted"), [("order_ref", True), ("batch", True), ("user_id", False)])
def test_a_column_that_might_be_an_id_is_named(column, noted):
    found = read("a.csv", f"{column},role,text\n1,user,a\n1,bot,b\n2,user,c\n2,bot,d")
    assert (len(found.ids), f"If the column '{column}' tells" in found.notes) == (1, noted)


def test_a_key_that_might_be_an_id_is_named():
    lines = [{"run_id": id, "role": role, "content": text} for id, role, text in ROWS]
    assert "If the key 'run_id' tells" in read("a.jsonl", lines).notes


def test_a_tables_other_columns():
    found = read("a.csv", "Date,Time,Speaker,Text,Behavior,Tokens\n13/02/2024,9:10 PM,Bot,When?,pause,12")
    (message,) = found.messages
    assert (found.times, message["behaviour"], message["tokens"]) == (["2024-02-13T21:10:00"], "pause", 12)


@pytest.mark.parametrize(
    ("cell", "time"),
    [
        ("46095.41666666666", "2026-03-14T10:00:00"),
        ("1773482400000", "2026-03-14T10:00:00"),
        ("2.5", "1970-01-01T00:00:02.500000"),
        ("250", ""),
    ],
)
def test_a_time_that_is_a_number(cell, time):
    found = read("a.csv", f'time,role,text,tokens\n{cell},user,a,"1,200"')
    assert (found.times, "no unit" in found.notes, found.messages[0]["tokens"]) == ([time], not time, 1200)


def test_a_case_is_told_of_text_that_yaml_cuts(cli, write):
    text = "rules: default\ncases:\n- conversation:\n  - answer: It is #12\n  expect: acknowledge"
    assert "'#12' was not read" in cli("test", write("a.cases.yaml", text)).err


def test_a_markdown_table():
    text = '# Notes\n\n| **Speaker** | Text |\n|:--|--:|\n| **Dana** | "a \\| b<br>c |\n| Bot | - |\n'
    text += "\nSaved on Monday.\n"
    found = read("a.md", text)
    assert found.said == [("Dana", '"a | b\nc'), ("Bot", "-")]
    assert "line 8" in found.notes


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_two_stray_quotes_are_named(delimiter):
    text = 'speaker,text\nDana,"It stops\nBot,When?\nDana,about 5"\n'.replace(",", delimiter)
    assert 'Line 2: a quote (")' in read("a.csv", text).messages[0]["confidence_warnings"][0]


def test_a_cell_of_several_lines_is_no_stray_quote():
    assert read("a.csv", 'speaker,text\nDana,"It stops.\nWell, mostly."\nBot,When?').notes == ""


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("turns:\n- answer: fine\n- answer: It is ticket #4521 again", "Line 3: '#4521 again'"),
        ("- role: user\n  content: Press the # key", "'# key'"),
        ("- role: user\n  content: #4521 again", "'#4521 again'"),
        ("- role: user\n  content: It is\n    #4521 again", "'#4521 again'"),
        ("- role: user\n  content: !important fix it", "'!important'"),
        ("- role: user\n  content: &then it stops", "'&then'"),
        ("goal: Mend #12\nturns:\n- answer: a", "'#12'"),
        ("turns:\n- findings:\n  - id: f\n    text: Pump #2 fails", "'#2 fails'"),
        ("- role: user\n  content: 'a\n- role: user\n  content: b'", "a quote here runs on over line 3"),
        ("input:\n- {role: user, content: a}\noutput:\n- {role: user, content: b}", "under 'output'"),
        ("gaol: Mend it\nturns:\n- answer: a", "'gaol' was not read. Did you mean 'goal'?"),
    ],
)
def test_what_yaml_loses_is_in_the_warnings_and_on_standard_error(cli, write, text, lost):
    ran = cli("run", write("a.yaml", text), "--json")
    assert lost in ran.err
    assert lost in "".join(ran.lines[-1]["warnings"])


def test_ordinary_yaml_gets_no_warning():
    text = "# A chat\nturns:  # all\n- answer: &a Yes  # agreed\n  # more\n  waiting: no # not\n"
    text += "- answer: *a\n- answer: 'a #1' # x\n- answer: C#"
    found = read("a.yaml", text)
    assert (found.notes, found.errors) == ("", "")


@pytest.mark.parametrize("rest", ["thanks", "it stops, every night", "the error is: none", "I think so"])
@pytest.mark.parametrize("form", ["- {{role: user, content: Yes, {}}}", "turns:\n- {{answer: Yes, {}}}"])
def test_text_cut_at_a_comma_is_refused(form, rest):
    assert "a comma ends the text" in read("a.yaml", form.format(rest)).errors


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.json", {"uuid": "x", "rows": 3}),
        ("a.json", [{"uuid": "x", "kind": "y", "blob": "z"}] * 3),
        ("a.jsonl", [{"uuid": "x", "kind": "y", "blob": "z"}] * 30),
        ("a.txt", "Just some prose."),
    ],
)
def test_a_file_in_no_known_form_is_told_what_was_looked_for(name, data):
    assert read(name, data).errors.count("Looked for: ") == 1


def test_a_large_file_of_another_kind_or_an_overlong_log_is_not_read_to_its_end(monkeypatch):
    assert "no more were read" in read("a.jsonl", [{"uuid": "x", "blob": "z"}] * 1001).errors
    monkeypatch.setattr(limits, "LOG_RECORDS", 2)
    assert "limit of 2 records" in read("a.jsonl", [{"event": "user", "text": "a"}] * 3).errors


def test_newest_first_is_remarked_on():
    assert "backwards" in read("a.csv", "time,role,text\n10:03,user,a\n10:02,bot,b\n10:01,user,c").notes


def test_limits_and_damaged_gzip(monkeypatch):
    packed = gzip.compress(json.dumps([{"answer": "a" * 2**21}]).encode())
    assert "damaged, or stops short" in read("a.json.gz", packed[:-20]).errors
    for limit, name, data in [
        ("JSON_FILE_BYTES", "a.json", packed),
        ("UNPACKED_BYTES", "a.gz", packed),
        ("TEXT_FILE_BYTES", "a.txt", "Dana: a\n" * 2**18),
    ]:
        monkeypatch.setattr(limits, limit, 2**20)
        assert "limit of 1 MB" in read(name, data).errors.partition("for one message")[0]


@pytest.mark.parametrize("key", ["session", "ticket", "room", "order_id", "call_id", "id"])
@pytest.mark.parametrize("said", [{"role": "user", "content": "a"}, {"speaker": "Kim", "text": "a"}])
def test_a_key_that_may_tell_conversations_apart_is_named(key, said):
    assert f"'{key}' tells conversations" in read("a.jsonl", [{key: id} | said for id in "xxyy"]).notes


def test_words_and_files_in_other_columns_are_named():
    row = {
        "speaker": "Kim",
        "text": "See",
        "city": "Zürich",
        "Attachments": "a.png",
        "more": "It leaks at night",
    }
    table = "\n".join(map(",".join, (row, row.values())))
    for found in (read("a.csv", table), read("a.json", [row])):
        assert "under 'Attachments' and 'more', which are not read" in found.notes
