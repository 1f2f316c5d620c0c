"""Made-up exports of chat products, with the branches, attachments and service lines that real ones have."""

import pytest
from support.files import read


def node(id, parent, role, content, time=None, **more):
    content = {"content_type": "text", "parts": [content]} if isinstance(content, str) else content
    author = {"role": role, "name": more.pop("name", None)}
    return {
        "id": id,
        "parent": parent,
        "message": {"author": author, "content": content, "create_time": time, **more},
    }


def chatgpt(nodes, **more):
    root = {"id": "root", "parent": None, "message": None}
    return [
        {
            "title": "Pump",
            "conversation_id": "c",
            "mapping": {each["id"]: each for each in [root, *nodes]},
            **more,
        }
    ]


EDITED = [
    node("s", "root", "system", "", metadata={"is_visually_hidden_from_conversation": True}),
    node("p", "s", "user", {"content_type": "user_editable_context", "user_profile": "I farm."}),
    node("u1", "p", "user", "It stops.", 1773480000),
    node("a1", "u1", "assistant", "When?", 1773480001),
    node("u3", "a1", "user", "At night.", 1773480009),
    node("u2", "a1", "user", "At nihgt.", 1773480005),
]


@pytest.mark.parametrize(("current", "last"), [("u2", "At nihgt."), ("u3", "At night."), (None, "At night.")])
def test_chatgpt_follows_the_live_branch(current, last):
    found = read("conversations.json", chatgpt(EDITED, current_node=current))
    assert found.said == [("user", "It stops."), ("assistant", "When?"), ("user", last)]
    assert (found.ids, found.times[0]) == (["c"], "2026-03-14T09:20:00")
    assert "1 replaced message" in found.notes


def test_chatgpts_tools_voice_and_unknown_parts():
    spoken = [
        {"content_type": "audio_transcription", "text": "Add it."},
        {"content_type": "audio_asset_pointer"},
    ]
    nodes = [
        node(
            "u",
            "root",
            "user",
            {"content_type": "multimodal_text", "parts": [*spoken, {"content_type": "odd"}]},
        ),
        node("t", "u", "assistant", {"content_type": "thoughts", "thoughts": [{"content": "Hmm"}]}),
        node("c", "t", "assistant", {"content_type": "code", "text": "print(2)"}, recipient="python"),
        node("r", "c", "tool", {"content_type": "execution_output", "text": "2"}, name="python"),
        node("a", "r", "assistant", "Two.\ue200cite\ue202turn0search1\ue201"),
    ]
    found = read("conversations.json", chatgpt(nodes))
    assert found.said == [
        ("user", "Add it."),
        ("assistant", "python(print(2))"),
        ("python", "2"),
        ("assistant", "Two."),
    ]
    assert "Not read: 1 'odd' part." in found.notes


def test_a_damaged_conversation_is_named_and_the_rest_are_read():
    damaged = chatgpt([node("u", "root", "user", {"content_type": "text", "parts": 7})])
    found = read("conversations.json", [*damaged, *chatgpt(EDITED), {"id": "empty", "mapping": {}}])
    assert "line 21: [0].mapping.u.message.content.parts: must be a list" in found.errors
    assert found.ids == ["c", "empty"]


def test_claudes_branches_tools_and_pasted_text():
    def message(id, parent, sender, second, content, **more):
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        keys = {"uuid": id, "parent_message_uuid": parent, "sender": sender, "content": blocks}
        return keys | {"text": "Not supported", "created_at": f"2026-03-14T10:00:0{second}Z", **more}

    working = [
        {"type": "thinking", "thinking": "Hmm"},
        {"type": "text", "text": "Looking."},
        {"type": "tool_use", "name": "search", "input": {"q": "pump"}},
        {"type": "tool_result", "name": "search", "content": [{"type": "knowledge", "title": "Pumps"}]},
        {"type": "text", "text": "It is heat."},
    ]
    messages = [
        message("1", "00000000", "human", 1, "See:", attachments=[{"extracted_content": "trip at 02:00"}]),
        message("2", "1", "assistant", 2, "No idea."),
        message("3", "1", "assistant", 3, working),
    ]
    found = read("conversations.json", [{"uuid": "c", "name": "Pump", "chat_messages": messages}])
    assert found.ids == ["c"]
    assert [text for _, text in found.said] == [
        *("See:\ntrip at 02:00", "Looking.", 'search({"q": "pump"})', "Pumps", "It is heat."),
    ]


def post(second, user, text, **more):
    return {"type": "message", "user": user, "text": text, "ts": f"177348000{second}.000100", **more}


def test_slack():
    thread = {"thread_ts": "1773480002.000100"}
    posts = [
        post(0, "U1", "<@U1> has joined the channel", subtype="channel_join"),
        post(1, "U1", "<@U2> a &lt; b, see <https://x.test|the log> in <#C1|ops> <!here>"),
        post(2, "U2", "And the fan?", user_profile={"real_name": "Tom Vale"}, **thread),
        post(3, "U1", "Typo", user_profile={"real_name": "Mira Okon"}),
        post(4, "U1", "It hums.", **thread),
        post(5, "U1", "Mended", subtype="message_changed", original={"ts": "1773480003.000100"}),
        {
            "type": "message",
            "subtype": "bot_message",
            "username": "Helper",
            "bot_id": "B1",
            "text": "",
            "ts": "1773480006.0",
            "blocks": [{"type": "section", "text": {"type": "mrkdwn", "text": "Anything else?"}}],
        },
    ]
    found = read("2026-03-14.json", posts)
    assert found.said == [
        ("Mira Okon", "@Tom Vale a < b, see the log (https://x.test) in #ops @here"),
        ("Mira Okon", "Mended"),
        ("Helper", "Anything else?"),
        ("Tom Vale", "And the fan?"),
        ("Mira Okon", "It hums."),
    ]
    assert (found.ids, found.messages[2]["role"]) == (["conversation-1", "1773480002.000100"], "assistant")
    assert "1 service line" in found.notes


def test_slacks_history_is_newest_first():
    found = read(
        "a.json", {"ok": True, "messages": [post(2, "U2", "When?"), post(1, "U1", "It stops.")]}, "U2"
    )
    assert [(each["role"], each["content"]) for each in found.messages] == [
        ("user", "It stops."),
        ("assistant", "When?"),
    ]


def test_telegram_one_chat_or_an_account():
    def message(name, id, text, **more):
        dates = {"date": "2026-03-14T10:20:00", "date_unixtime": "1773480000"}
        return {"id": 1, "type": "message", **dates, "from": name, "from_id": id, "text": text, **more}

    messages = [
        {
            "id": 0,
            "type": "service",
            "date": "2026-03-14T10:00:00",
            "actor": "Mira",
            "action": "pin_message",
            "text": "",
        },
        message("Mira", "user1", ["It ", {"type": "bold", "text": "stops"}, "."]),
        message("Helper", "user7", "When?"),
        message(
            "Mira", "user1", "", photo="(File not included. Change data exporting settings to download.)"
        ),
        message(None, "user9", "", sticker_emoji="👍", file="stickers/a.webp"),
    ]
    chat = {"name": "Helper", "type": "bot_chat", "id": 7, "messages": messages}
    found = read("result.json", chat)
    assert found.said == [("Mira", "It stops."), ("Helper", "When?"), ("user9", "👍")]
    assert (found.ids, found.messages[1]["role"], found.times[0]) == (
        ["7"],
        "assistant",
        "2026-03-14T09:20:00",
    )
    assert "1 omitted attachment" in found.notes
    account = {
        "about": "",
        "chats": {"about": "", "list": [chat]},
        "left_chats": {"list": [chat | {"id": 8}]},
    }
    assert read("result.json", account).ids == ["7", "8"]


EVENTS = [
    {"event": "action", "name": "action_session_start"},
    {"event": "session_started"},
    {
        "event": "user",
        "text": "It stops.",
        "timestamp": 1773480000.5,
        "parse_data": {"intent": {"name": "fault"}},
    },
    {
        "event": "bot",
        "text": "Which?",
        "data": {"buttons": [{"title": "Pump", "payload": "/pump"}], "custom": None},
    },
    {"event": "rewind"},
    {"event": "user", "text": "/restart"},
    {"event": "restart"},
    {"event": "user", "text": "Hello"},
]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.json", {"sender_id": "s", "events": EVENTS}),
        ("a.jsonl", [each | {"sender_id": "s"} for each in EVENTS]),
    ],
)
def test_rasa_has_a_conversation_a_session(name, data):
    found = read(name, data)
    assert found.said == [("user", "It stops."), ("assistant", "Which?\nPump"), ("user", "Hello")]
    assert found.ids == ["s", "s/2"]


def test_records_with_a_speaker_and_a_text():
    messages = [
        {"author": {"name": "dana"}, "content": "It stops.", "timestamp": "2026-03-14T10:00:00+01:00"},
        {"author": {"name": "Bot"}, "content": "When?", "timestamp": "2026-03-14T10:01:00+01:00"},
    ]
    found = read("a.json", {"channel": {}, "messages": messages})
    assert (found.said, found.times[0]) == ([("dana", "It stops."), ("Bot", "When?")], "2026-03-14T09:00:00")
    lines = [{"Ticket ID": id, "Speaker": "Dana", "Text": "It stops."} for id in (1, 2)]
    assert read("a.jsonl", lines).ids == ["1", "2"]


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ({"subtype": "some_new_kind", "text": "It leaks."}, "It leaks."),
        (
            {"attachments": [{"is_share": True, "from_url": "https://example.org", "text": "It leaks."}]},
            "It leaks.",
        ),
        ({"files": [{"id": "F1", "preview": "It leaks."}]}, "It leaks.\n<file>"),
        (
            {"attachments": [{"fields": [{"value": "Leaks", "title": "State"}], "title": "Pump"}]},
            "Pump\nState\nLeaks",
        ),
    ],
)
def test_words_wherever_slack_keeps_them(post, expected):
    assert read("a.json", [{"type": "message", "user": "U1", "ts": "1773324301.1"} | post]).said == [
        ("U1", expected)
    ]


def test_two_images_of_one_name_in_a_claude_chat_are_not_a_repeat():
    chat = [{"uuid": id, "sender": "human", "text": "", "files": [{"file_name": "image.png"}]} for id in "ab"]
    first, second = read("a.json", [{"uuid": "c", "chat_messages": chat}]).messages
    assert first["content"] != second["content"]


def test_a_huge_paste_does_not_cost_a_claude_chat():
    message = {
        "uuid": "a",
        "sender": "human",
        "text": "Why?",
        "attachments": [{"extracted_content": "log " * 300_000}],
    }
    found = read("a.json", [{"uuid": "c", "chat_messages": [message]}])
    assert found.said == [("user", "Why?\n<file>")]
    assert "was not read" in found.notes


def test_a_rasa_event_of_an_unknown_kind_is_reported_if_it_has_words():
    events = [{"event": "user", "text": "Hello"}, {"event": "whisper", "text": "It leaks."}]
    assert "1 'whisper' event" in read("a.json", {"sender_id": "s", "events": events}).notes
