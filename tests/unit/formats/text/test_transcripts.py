"""Who is speaking in a transcript, and when."""

import pytest
from support.files import read

NAMES = [
    *(
        "Dana Ruiz (Guest)",
        "Dana (she/her)",
        "Ruiz, Dana",
        "Ruiz, Dana (External)",
        "Maria de la Cruz",
        "@dana",
    ),
    *("+44 7700 900123", "+1 (555) 010-0199", "(555) 010-0199", "07700900123", "555-010-0199", "Developer"),
    *(
        "Dr. Mary Jane O'Neil-Smith",
        "Jan van der Berg",
        "dana@example.org",
        "SPEAKER_00",
        "Speaker 2",
        "李明",
    ),
    *("محمد بن سلمان", "Dana 🌸", "🌸 Dana", "Dana [Sales]", "Dana Ruiz (she/her/hers) (Guest)", "Product"),
]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("stamp", ["", "[10:05] ", "2026-03-12T14:05:01Z "])
def test_a_name(name, stamp):
    said = [
        (name, "The pump stops every single night."),
        ("Bot", "When?"),
        (name, "It is at about two, I think."),
    ]
    found = read("a.txt", "".join(f"{stamp}{who}: {text}\n" for who, text in said))
    assert (found.said, found.notes) == (said, "")


@pytest.mark.parametrize(
    "name", ["Ruiz, Dana", "Maria de la Cruz", "@dana", "+44 7700 900123", "Sam (Guest)"]
)
def test_somebody_who_speaks_once(name):
    found = read("a.txt", f"Kim: It stops.\nBot: When?\n{name}: At night.\nKim: Yes.")
    assert found.said[2] == (name, "At night.")


def test_spellings_of_one_person_are_one_speaker_and_namesakes_are_not():
    text = "Dana Ruiz: a\nDana Ruiz (she/her): b\nRuiz, Dana: c\nSam (Sales): d\nSam (Legal): e"
    assert [who for who, _ in read("a.txt", text).said] == [*["Dana Ruiz"] * 3, "Sam (Sales)", "Sam (Legal)"]


@pytest.mark.parametrize("name", ["Support Agent", "Agent Sam", "Sam (Support)", "HelpBot", "AI Assistant"])
def test_a_title_marks_the_facilitator(name):
    found = read("a.txt", f"Customer: It stops.\n{name}: When?\nCustomer: At night.")
    assert ([each["role"] for each in found.messages], found.notes) == (["user", "assistant", "user"], "")


@pytest.mark.parametrize("written", ["Vale, Tom", "Tom Vale (Guest)", "Tom Vale (Acme)", "@tom_vale"])
def test_the_facilitator_is_named_without_the_trimmings(written):
    found = read("a.txt", f"Dana: It stops.\n{written}: When?", "Tom Vale")
    assert [each["role"] for each in found.messages] == ["user", "assistant"]


def test_developer_is_a_role_only_among_roles():
    found = read(
        "a.txt", "Developer: Be brief.\nUser: It stops.\nAssistant: When?\nSystem: Idle.\nUser: Now."
    )
    assert [each["role"] for each in found.messages] == ["system", "user", "assistant", "system", "user"]
    assert "1 'System:' line" in found.notes


@pytest.mark.parametrize(
    "line",
    [
        *("Order: 4417", "Order number: 4417", "Bestellung: 4417-A", "Email: dana@example.org", "Qty: 2"),
        *("Model: XR-200", "System: Windows 11", "Honestly: that was it.", "Thanks, John: that helps"),
        *("At 10:30 it stopped", "see http://x.test", "C:\\logs\\a.txt", "print(x): fails", "Error: no pump"),
        *("Steps To Reproduce The Bug: none", "2026-03-12 14:05:01 ERROR: stalled", "- Pump: off", "10:30"),
    ],
)
def test_a_line_of_a_message_is_not_a_speaker(line):
    found = read("a.txt", f"Dana: It stops.\n{line}\nBot: When?\nDana: At night.")
    assert found.said == [("Dana", f"It stops.\n{line}"), ("Bot", "When?"), ("Dana", "At night.")]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (
            "Dana: a\nthe night shift lead: It stops.\nBot: c",
            "not as a speaker: 'the night shift lead:' (line 2)",
        ),
        ("Dana: a\nWeirdly: it stops\nBot: c\nDana: d", "may be part of a message: 'Weirdly:' (line 2)"),
        ("It stops every night.\nBot: When?\nDana: At two.", "Not read: 1 unattributed opening line"),
        (
            "the night shift lead: it stops\nBot: When?\nDana: At two.",
            "Not read: 1 unattributed opening line",
        ),
        (
            "Dana: See\n```\nBot: hello\n```\nBot: And?\nDana: No.",
            "fence (```) on line 2 makes 'Bot:' on line 3",
        ),
    ],
)
def test_a_close_call_is_named(text, note):
    assert note in read("a.txt", text).notes


def test_stray_fences_hide_nobody_and_a_real_block_hides_its_keys():
    text = "Dana: a ```\nBot: b\nDana: c ```\nBot: Try\n```yaml\nhost: x\nport: 80\n```\nDana: d"
    assert [who for who, _ in read("a.txt", text).said] == ["Dana", "Bot", "Dana", "Bot", "Dana"]


@pytest.mark.parametrize(
    "form",
    [
        *(
            "- {}: {}",
            "> **{}:** {}",
            "**{}**: {}",
            "[{}]: {}",
            "[{}] {}",
            "<{}> {}",
            "[10:05] <{}> {}",
            "1. {}: {}",
        ),
        *(
            "{} said:\n{}",
            "{} (10:05): {}",
            "{} [00:10:05]: {}",
            "{}, 10:05 AM: {}",
            "(10:05:01) {}: {}",
            "{}：{}",
        ),
        *(
            "[3] {}: {}",
            "[00:10:05 - 00:10:09] {}: {}",
            "10:05 | {}: {}",
            "{} (10:05):\n{}",
            "{} at 10:05: {}",
        ),
        *(
            "[{}] 11:02:10\n{}\n",
            "{}\n00:00:02\n{}",
            "00:00:02\n{}\n{}",
            "{}  0:02\n{}\n",
            "{}  [10:05 AM]\n{}",
        ),
        *("{} — 03/14/2026 9:10 PM\n{}", "{} — Today at 9:10 PM\n{}", "{}, [14.03.2026 21:10]\n{}\n"),
        *(
            "[3/14/2026 9:10 PM] {}\n{}",
            "0:02 - {}\n  {}",
            "{}\n  10:05 AM\n{}",
            "[21:10, 14/03/2026] {}: {}",
        ),
    ],
)
def test_a_layout(form):
    said = [
        ("Dana Ruiz", "It stops"),
        ("Bot", "Since when?"),
        ("Dana Ruiz", "Sam: it was at 10:30"),
        ("Bot", "Why?"),
    ]
    if "\n" not in form or form.split("\n")[0].endswith(":"):
        said[2] = ("Dana Ruiz", "It was at 10:30")
    if "<" in form:
        said = [(who.replace(" ", "_"), text) for who, text in said]
    assert read("a.txt", "".join(form.format(*each) + "\n" for each in said)).said == said


@pytest.mark.parametrize("form", ["## {}", "**{}**"])
def test_markdown_headings_that_are_roles(form):
    text = f"# Pump\n\n{form.format('User')}\n\nIt stops.\n\n---\n\n{form.format('Cursor')}\n\n## Why\nHeat."
    assert read("a.md", text).said == [("user", "It stops."), ("Cursor", "## Why\nHeat.")]


@pytest.mark.parametrize(
    ("stamps", "times", "note"),
    [
        (
            ["2026-03-12T14:05:01+01:00", "2026-03-12 14:05:01.250"],
            ["2026-03-12T13:05:01", "2026-03-12T14:05:01.250000"],
            "",
        ),
        (
            ["[2026-03-12 14:05:01,5]", "[2026-03-12 2:06 PM]"],
            ["2026-03-12T14:05:01.500000", "2026-03-12T14:06:00"],
            "",
        ),
        (["11:59 PM", "12:01 a.m."], ["1970-01-01T23:59:00", "1970-01-02T00:01:00"], ""),
        (["[00:05]", "[01:10]"], ["1970-01-01T00:00:05", "1970-01-01T00:01:10"], ""),
        (["[59:58]", "[1:00:03]"], ["1970-01-01T00:59:58", "1970-01-01T01:00:03"], ""),
        (["[02:05]", "[02:10]"], ["1970-01-01T02:05:00", "1970-01-01T02:10:00"], "read as hours and minutes"),
        (["01/02/2024 10:00", "13/02/2024 10:00"], ["2024-02-01T10:00:00", "2024-02-13T10:00:00"], ""),
        (["01/02/2024 10:00", "01/13/2024 10:00"], ["2024-01-02T10:00:00", "2024-01-13T10:00:00"], ""),
        (["01/12/2024 10:00", "02/01/2024 10:00"], ["2024-01-12T10:00:00", "2024-02-01T10:00:00"], ""),
        (["01.02.2024 10:00", "01.02.2024 10.30"], ["2024-02-01T10:00:00", "2024-02-01T10:30:00"], ""),
        (
            ["01/02/2024 10:00", "01/02/2024 11:00"],
            ["2024-02-01T10:00:00", "2024-02-01T11:00:00"],
            "'01/02/2024 10:00' are ambiguous",
        ),
        (
            ["[March 4, 2026 at 9:10 PM]", "Thu, 5 Mar 2026 09:00:00 +0100"],
            ["2026-03-04T21:10:00", "2026-03-05T08:00:00"],
            "",
        ),
        (["31/31/2024 10:00", "13/02/2024 10:00"], ["", "2024-02-13T10:00:00"], "cannot be read"),
    ],
)
def test_times(stamps, times, note):
    found = read("a.txt", f"{stamps[0]} Dana: It stops.\n{stamps[1]} Bot: When?")
    assert (found.said, found.times) == ([("Dana", "It stops."), ("Bot", "When?")], times)
    assert note in found.notes if note else not found.notes


def test_a_developer_who_joins_in_is_a_person():
    found = read("a.txt", "User: It stops.\nAssistant: When?\nDeveloper: We moved the timer.")
    assert (found.messages[2]["role"], found.messages[2]["name"]) == ("user", "Developer")
    assert read("a.csv", "role,text\ndeveloper,Be brief\nuser,It stops").messages[0]["role"] == "system"


def test_only_some_lines_have_a_time():
    text = "14/03/2026 21:10 - Dana: It stops.\nBot: When?\n14/03/2026 21:12 - Dana: At two.\nBot: Why?"
    assert [who for who, _ in read("a.txt", text).said] == ["Dana", "Bot"] * 2


def test_a_service_line_with_a_time_is_remarked_on():
    assert "as line 2 is" in read("a.txt", "(10:00) Dana: a\n(10:01) Sam joined\n(10:02) Bot: b").notes


@pytest.mark.parametrize("above", ["", "0:0:1.0 --> 0:0:3.2\n"])
def test_bare_names_above_the_words(above):
    said = [("Mira Okon", "It stops."), ("Tom", "Thanks"), ("Mira Okon", "At night"), ("Tom", "Thanks")]
    assert read("a.txt", "".join(f"{above}{who}\n{text}\n\n" for who, text in said)).said == said


def test_a_time_on_a_line_of_its_own_is_the_next_speakers():
    found = read("a.txt", "Dana: It stops.\n\n00:05:00\n\nBot: When?")
    assert (found.said[0], found.times) == (("Dana", "It stops."), ["", "1970-01-01T00:05:00"])


@pytest.mark.parametrize("stamp", ["1773324301000 ", "[1773324301000] ", "[1773324301.000] ", "1773324301 "])
def test_a_time_counted_from_1970(stamp):
    found = read("a.txt", f"{stamp}Kim: It stops.\n{stamp}Bot: When?")
    assert (found.said, found.times[0]) == ([("Kim", "It stops."), ("Bot", "When?")], "2026-03-12T14:05:01")


def test_a_time_may_leave_out_a_fraction_of_nought():
    text = "[2026-03-12T14:05:01.250Z] Kim: a\n[2026-03-12T14:05:02.5Z] Bot: b\n[2026-03-12T14:05:03Z] Jo: c"
    assert read("a.txt", text).said[-1] == ("Jo", "c")


@pytest.mark.parametrize("name", ["447700900123", "415 555 0132"])
def test_a_phone_number_with_no_sign_before_it(name):
    assert read("a.txt", f"Kim: It stops.\n{name}: Since when?\nKim: May.").said[1] == (name, "Since when?")


@pytest.mark.parametrize(
    "line", ["Error code: E42", "Booking ref: XKQZ", "Workaround: Use the hose", "Depot: Leeds"]
)
def test_a_field_is_never_taken_for_a_speaker_in_silence(line):
    found = read("a.txt", f"Kim: It stops.\nSam: When?\nKim: At night.\n{line}\nSam: I see.", "Sam")
    assert len(found.said) == 4 or line.partition(":")[0] in found.notes


def test_fences_that_hide_a_speaker_are_named_in_the_warnings_too():
    found = read("a.txt", "User: Look.\n```\nAssistant: At what?\n```\nAssistant: Well?")
    assert "line 3" in found.messages[0]["confidence_warnings"][0]
    assert "line 3" in found.notes
