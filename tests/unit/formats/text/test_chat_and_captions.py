"""WhatsApp, Zoom's chat, WebVTT and SubRip."""

import pytest
from support.files import read

MARK = "\u200e"


@pytest.mark.parametrize(
    "header",
    [
        *(
            "14/03/2026, 21:10 - ",
            "3/14/26, 9:10\u202fPM - ",
            "14/3/26, 9:10\xa0p.\xa0m. - ",
            "14.03.26, 21:10 - ",
        ),
        *("14-03-2026 21:10 - ", "2026-03-14 21:10 - ", "14/03/26 21.10 - ", "14.3.2026 klo 21.10 - "),
        *(
            "2026/3/14 晚上9:10 - ",
            "2026. 3. 14. 오후 9:10 - ",
            "14.03.26, 9:10 nachm. - ",
            "14/03/2026 à 21:10 - ",
        ),
        *(
            "١٤\u200f/٣\u200f/٢٠٢٦، ٩:١٠ م - ",
            "14/03/2026 9:10 da noite - ",
            "14/03/26, 9:10 in the evening - ",
        ),
        *(
            "[14/03/2026, 21:10:00] ",
            "[3/14/26, 9:10:00\u202fPM] ",
            "[14.03.26 21:10:00] ",
            "[2026-03-14, 9:10:00 PM] ",
        ),
    ],
)
def test_whatsapp_in_each_locale(header):
    found = read(
        "chat.txt", f"{header}Mira: It stops.\nOrder: 4417\n{header}tom from the boiler firm: When?\n"
    )
    assert found.said == [("Mira", "It stops.\nOrder: 4417"), ("tom from the boiler firm", "When?")]
    assert found.times == ["2026-03-14T21:10:00"] * 2


def test_whatsapps_own_words_on_android():
    lines = [
        "Messages and calls are end-to-end encrypted. No one outside of this chat can read them.",
        'Mira changed the subject from "Heat" to "Heater: urgent"',
        "Mira: It stops. <This message was edited>",
        "Mira: <Media omitted>",
        "Mira: <Medien ausgeschlossen>\nThe dial.",
        "Tom: This message was deleted",
        "\u202a+44 7700 900123\u202c: IMG-20260314-WA0001.jpg (file attached)\nLike this?",
        "Tom: <b> is the tag",
        "Tom left",
    ]
    found = read("chat.txt", "".join(f"14/03/2026, 21:10 - {line}\n" for line in lines))
    assert [(who, text.split("\n")[0]) for who, text in found.said] == [
        ("Mira", "It stops."),
        ("Mira", "The dial."),
        ("+44 7700 900123", "Like this?"),
        ("Tom", "<b> is the tag"),
    ]
    assert "left out: 4 service lines" in found.notes
    assert "Not read: 2 omitted attachments." in found.messages[0]["confidence_warnings"]


def test_whatsapps_own_words_on_an_iphone():
    lines = [
        f"Heater: {MARK}Nachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt.",
        f"~\u202fMira: It stops: at 2:00. {MARK}<Diese Nachricht wurde bearbeitet.>",
        f"Tom: {MARK}image omitted",
        f"Tom: The dial {MARK}<attached: 00000012-PHOTO-2026-03-14.jpg>",
        f"Tom: {MARK}Missed voice call. {MARK}Tap to call back",
    ]
    found = read("_chat.txt", "".join(f"{MARK}[14/03/2026, 21:10:05] {line}\r\n" for line in lines))
    assert [(who, text.split("\n")[0]) for who, text in found.said] == [
        ("Mira", "It stops: at 2:00."),
        ("Tom", "The dial"),
    ]
    assert "2 service lines" in found.notes


@pytest.mark.parametrize(
    "form",
    [
        *("10:05:01 From {} to Everyone:\n\t{}", "10:05:01\t From  {} : {}", "10:05:01\t{}:\t{}"),
        *(
            "10:05:01 From  {}  to  Kim(Direct Message) : {}",
            "2026-03-12 10:05:01 From {} To Everyone:\n\t{}\n",
        ),
        *("10:05:01 Von {} an Alle:\n\t{}", "10:05:01 De {} à Tout le monde:\n\t{}"),
    ],
)
def test_zoom_chat(form):
    said = [("Dana Ruiz (she/her)", "It goes to zero: always"), ("iPhone (2)", "Note: mine too")]
    entries = [
        *said,
        ("Kim", 'Reacted to "It goes to..." with 👍'),
        ("Kim", 'Replying to "Note: mi..."\n\t\n\tSame'),
    ]
    found = read("meeting_saved_chat.txt", "".join(form.format(*each) + "\n" for each in entries))
    assert found.said == [*said, ("Kim", "Same")]
    assert found.times[0].endswith("T10:05:01")
    assert "1 reaction" in found.notes


def test_zooms_saved_captions_join_one_speakers_pieces():
    found = read(
        "a.txt",
        "[Okon, Mira] 11:02:10\nIt stops\n\n[Okon, Mira] 11:02:12\nat night.\n\n[tom's iPad] 11:02:15\nOh.",
    )
    assert found.said == [("Okon, Mira", "It stops at night."), ("tom's iPad", "Oh.")]


def test_webvtt_as_specified():
    text = """WEBVTT - a title
Kind: captions

STYLE
::cue { color: red }

NOTE Dana: this is
not said

first: cue
00:01.000\t-->\t00:02.000 align:start
<v.loud.first Error: the 2nd &amp; last?>Order: 4417 <lang en-GB>is</lang> <c.a.b>late</c>,
Note: <00:01.500><i>very</i> &lt;b&gt; <ruby>漢字<rt>かんじ</rt></ruby>

01:00:03.000 --> 01:00:04.000
- <v Tom>When?</v> <v\tOkon, Mira>Now, as 1 < 2.

01:00:05.000 --> 01:00:06.000
Still.
"""
    found = read("a.vtt", text)
    assert found.said == [
        ("Error: the 2nd & last?", "Order: 4417 is late, Note: very <b> 漢字"),
        ("Tom", "When?"),
        ("Okon, Mira", "Now, as 1 < 2. Still."),
    ]
    assert found.times == ["1970-01-01T00:00:01", *["1970-01-01T01:00:03"] * 2]
    assert "a caption with no name, as on line 19" in found.notes


@pytest.mark.parametrize(
    "cue",
    [
        "1\n{time}\n{}: {}",
        '1 "{}" (123)\n{time}\n{}',
        "1\n{time}\n({})\n{}",
        "1\n{time}\n>> {}: {}",
        "{time}\n\n{}: {}",
    ],
)
def test_each_tools_way_of_naming_a_captions_speaker(cue):
    said = [("Room 4 | Acme", "It stops."), ("dana on her iPad", "When?")]
    text = "\n\n".join(cue.format(*each, time="00:00:01.000 --> 00:00:02.000") for each in said)
    assert read("a.vtt", f"WEBVTT\n\n{text}").said == said


@pytest.mark.parametrize("text", ["Order: 4417", "And here is the thing: it is hot."])
def test_a_caption_that_carries_on_brings_no_speaker(text):
    cues = ["Dana: It stops.", text, "Sam: When?", "Dana: Now.", "Sam: Oh."]
    found = read("a.vtt", "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{cue}\n\n" for cue in cues))
    assert found.said[0] == ("Dana", f"It stops. {text}")


def test_captions_without_names_are_refused():
    assert "do not say who speaks" in read("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nIt stops.\n").errors


@pytest.mark.parametrize("name", ["System", "Tool", "Developer"])
@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_a_voice_is_a_person_whatever_it_is_called(name, space):
    text = (
        f"WEBVTT\n\n00:01.000 --> 00:02.000\n<v{space}{name}>It stops.</v> <v AI>When?</v> <v User>Now.</v>"
    )
    assert read("a.vtt", text).messages[0].items() >= {"role": "user", "name": name}.items()


def test_whatsapps_own_words_in_other_languages():
    android = [
        "Gio: Non va <Questo messaggio è stato modificato>",
        "Eva: Questo messaggio è stato eliminato",
        "Eva changed the group description to: Pumps",
        "Eva: Manuale.pdf (file allegato)",
    ]
    found = read("a.txt", "".join(f"13/02/25, 09:15 - {line}\n" for line in android))
    assert found.said == [("Gio", "Non va"), ("Eva", "<file>")]
    found = read("a.txt", "\u200e[13.02.25, 09:15:41] Jörg: hier das Ventil \u200eBild weggelassen")
    assert found.said == [("Jörg", "hier das Ventil")]
    assert "1 omitted attachment" in found.notes
