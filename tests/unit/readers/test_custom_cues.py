"""Cues that a rule file declares: how they are heard, merged and checked. The examples are made up."""

import json
from zlib import crc32

import pytest
import yaml

from confidence import Facilitator, RuleError
from confidence.authoring.check import check_text
from confidence.experiments import Experiment
from confidence.language.words import words
from confidence.readers.text import TextReader
from confidence.rulebase import export
from confidence.rulebase.loading.loader import load, load_text

REFUND = [
    *("I want my money back", "Please refund my order", "Can I get a refund?", "Give me my money back now"),
    *("I would like a full refund", "How do I get reimbursed for this?", "I need to be reimbursed"),
]
DELIVERY = [
    *("Where is my parcel?", "My parcel has not arrived", "When will my delivery arrive?"),
    *("The delivery is late", "Can you track my package?", "My package is late"),
]


def text_of(**cues):
    return yaml.safe_dump({"extends": "default", "cues": cues})


def said(cues, turn, reader="text"):
    decision = Facilitator(load_text(text_of(**cues)), reader=reader).decide([turn])
    return [cue for cue in decision.said if cue in cues]


@pytest.mark.parametrize(
    ("phrase", "heard", "unheard"),
    [
        (
            "cancel my",
            [
                "CANCEL MY order",
                "No, cancel my order",
                "please cancel\nmy order",
                "It does not work cancel my plan",
            ],
            [
                "cancel myself",
                "Don’t cancel my order",
                "I do not want to cancel my order",
                "I may cancel. My call.",
            ],
        ),
        ("cancel my", ["Don't cancel my order. Cancel my account."], ["never ever cancel my plan"]),
        (
            "refund",
            ["If you don't refund me I'll leave", "unless you do not refund it"],
            ["If so, don't refund it"],
        ),
        ("don't know", ["I dont know", "no no I don’t know"], ["I do know"]),
        ("vergüenza", ["¡Qué VERGÜENZA!", "que verguenza", "vergu\u0308enza"], ["no es una vergüenza"]),
        ("funciona", ["Ahora funciona"], ["No funciona", "no me funciona"]),
        ("funktioniert", ["Es funktioniert"], ["Es funktioniert nicht"]),
        ("sí", ["Sí, claro"], ["si quieres"]),
        ("отменить", ["Хочу ОТМЕНИТЬ заказ"], ["не хочу отменить"]),
        ("退款", ["我要退款。"], ["我不想退款", "我要退货"]),
        ("解約", ["解約したいです"], ["契約したいです"]),
        ("रद्द", ["ऑर्डर रद्द करो"], ["ऑर्डर भेजो"]),
        ("a.*b", ["it says a.*b"], ["a and b", "a b"]),
        ("(now|asap)", ["(now|asap)"], ["now", "now asap"]),
        ("C++", ["I use c++ daily"], ["plan C"]),
        ("😡", ["well😡"], ["well"]),
        ("Error. Retry", ["error. retry"], ["error"]),
    ],
)
def test_phrases(phrase, heard, unheard):
    facilitator = Facilitator(load_text(text_of(c={"phrases": [phrase]})))
    assert [text for text in heard + unheard if "c" in facilitator.decide([{"answer": text}]).said] == heard


VARIED = [
    *("It needs to be done today", "This is urgent", "I can't wait until tomorrow", "It's an emergency"),
    *("We have a deadline in an hour", "Please hurry, people are waiting on me", "I need this right away"),
]


def test_examples_with_little_in_common_are_not_met_by_everyday_words():
    cues = {"urgent": {"examples": VARIED}}
    ordinary = ["I need to book a taxi", "Can you tell me where it is?", "We have a dog and two cats"]
    ordinary += ["I am going to be there tomorrow with my sister", "Please send me the receipt"]
    assert [text for text in ordinary if said(cues, {"answer": text})] == []
    assert all(said(cues, {"answer": text}) for text in ("it's really urgent", "my deadline is in two hours"))


def test_the_cues_command_names_the_example_behind_a_match(cli, tmp_path):
    (tmp_path / "r.yaml").write_text(text_of(urgent={"examples": VARIED, "phrases": ["asap"]}))
    (tmp_path / "c.txt").write_text("Customer: my deadline is in two hours\nCustomer: asap please\n")
    ran = cli("cues", tmp_path / "c.txt", "--rules", tmp_path / "r.yaml", "--cue", "urgent", "--json")
    assert [line["why"] for line in ran.lines] == [
        "it is most like the example 'We have a deadline in an hour'",
        None,
    ]


def test_examples_match_what_is_like_them():
    cues = {
        "refund": {"examples": REFUND, "not_examples": ["What is your refund policy?"]},
        "delivery": {"examples": DELIVERY},
    }
    expected = {
        "just refund me": ["refund"],
        "Hello. I bought a lamp from you in May. It is fine, but too big. I'd like my money back.": [
            "refund"
        ],
        "has the parcel arrived yet": ["delivery"],
        "My parcel is late. Refund me please.": ["delivery", "refund"],
        "what's the refund policy": [],
        "I want to change my password": [],
        "Can I get a table for two?": [],
        "?!": [],
    }
    assert {text: said(cues, {"answer": text}) for text in expected} == expected


def test_a_not_example_outweighs_a_phrase_only_where_it_is_as_good_as_said():
    cues = {"c": {"phrases": "cancel my", "not_examples": "How do I cancel my newsletter?"}}
    texts = [
        "Hi. how can I cancel my newsletter",
        "Cancel my plan",
        "How do I cancel my newsletter? And cancel my plan.",
    ]
    assert [said(cues, {"answer": text}) for text in texts] == [[], ["c"], ["c"]]


def test_another_reader_supplies_the_vectors():
    np = pytest.importorskip("numpy")

    def embed(texts):
        vectors = np.zeros((len(texts), 512))
        for vector, text in zip(vectors, texts, strict=True):
            for word in words(text.replace("repayment", "refund money reimbursed")):
                vector[crc32(word.encode()) % 512] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    reader, cues, turn = TextReader(), {"refund": {"examples": REFUND}}, {"answer": "I need a repayment"}
    assert said(cues, turn, reader) == []
    reader.embed = embed
    assert said(cues, turn, reader) == ["refund"]
    assert said(cues, {"answer": "The lamp is blue"}, reader) == []


def test_whose_words():
    cues = {who: {"phrases": "quota", "from": who} for who in ("user", "assistant", "tool")}
    call = {"id": "1", "type": "function", "function": {"name": "f", "arguments": '{"quota": 1}'}}
    messages = [
        *({"role": "assistant", "content": "Your quota?"}, {"role": "user", "content": "Yes"}),
        *({"role": "assistant", "tool_calls": [call]}, {"role": "tool", "content": "Over quota"}),
        *(
            {"role": "assistant", "content": "The quota", "tool_calls": [call]},
            {"role": "tool", "content": "0"},
        ),
        {"role": "user", "content": "A quota"},
    ]
    decisions = Facilitator(load_text(text_of(**cues))).start().feed(messages)
    heard = [[cue for cue in each.said if cue in cues] for each in decisions]
    assert heard == [["assistant"], ["tool"], ["assistant"], ["user"]]


@pytest.mark.parametrize(
    ("cue", "english", "spanish", "dimension"),
    [
        ("confused", "I'm confused", "Estoy perdido", "understanding"),
        ("overloaded", "This is too much", "Esto es demasiado", "conversation"),
        ("closing", "Goodbye", "Hasta la vista", "phase"),
        ("resolved", "That fixed it", "Ya funciona", "phase"),
    ],
)
def test_an_extended_cue_acts_as_the_built_in_one(cue, english, spanish, dimension, facilitator):
    taught = Facilitator(load_text(text_of(**{cue.title(): {"phrases": spanish}})))

    def reading(facilitator, text):
        opening = [{"role": "user", "content": "The pump stops at night."}]
        turn = [{"role": "assistant", "content": "Open valve B."}, {"role": "user", "content": text}]
        return getattr(facilitator.decide(opening + turn).assessment, dimension)

    wanted, untaught = reading(facilitator, english), reading(facilitator, spanish)
    assert reading(taught, spanish).value == wanted.value
    assert reading(taught, spanish).scores == pytest.approx(wanted.scores, abs=0.1)
    assert untaught.scores != pytest.approx(wanted.scores, abs=0.1)


@pytest.mark.parametrize(
    ("cue", "wrong", "right"),
    [
        ("frustrated", "This is ridiculous value, I love it.", "I am furious with you."),
        ("wants_human", "Can I talk to a real person's statue?", "Let me talk to a real person."),
        ("asks", "Who would have thought it?", "Where is my order?"),
    ],
)
def test_a_not_example_takes_a_built_in_cue_from_those_words_alone(cue, wrong, right, facilitator):
    taught = Facilitator(load_text(text_of(**{cue.title(): {"not_examples": [wrong]}})))
    assert cue in facilitator.decide([{"answer": wrong}]).said
    for text, heard in (
        (wrong, False),
        (f"Hello. {wrong}", False),
        (right, True),
        (f"{wrong} {right}", True),
    ):
        assert (cue in map(str.lower, taught.decide([{"answer": text}]).said)) == heard, text


def test_cues_merge_reload_and_enter_the_revision(write):
    write("base.yaml", text_of(c={"phrases": ["b", "a"], "examples": REFUND}))
    path = write(
        "own.yaml", "extends: base.yaml\ncues: {C: {phrases: [no, null, 1.10], examples: []}, stated: }"
    )
    rules = load(path)
    assert (rules.cues["c"].phrases, rules.cues["c"].examples) == (("1.10", "a", "b", "no", "null"), ())
    assert export.revision(load_text(export.to_yaml(rules))) == export.revision(rules)
    facilitator = Facilitator(path)
    conversation = facilitator.start()
    decision = conversation.step({"answer": "Zebra", "said": "Stated"})
    assert (decision.said, decision.warnings) == (["stated"], [])
    write("base.yaml", text_of(c={"phrases": ["a", "b", "a"]}))
    assert not facilitator.reload()
    write("base.yaml", text_of(c={"phrases": ["zebra"]}))
    assert facilitator.reload()
    assert conversation.step({"answer": "Zebra"}).said == ["c"]
    assert load("default").custom_cues is None


@pytest.mark.parametrize(
    ("cues", "code"),
    [
        ({f"c{n}": None for n in range(501)}, "limit"),
        ({"c": {"phrases": [f"p{n}" for n in range(20_001)]}}, "limit"),
        ({"c": {"examples": [f"p{n}" for n in range(10_001)]}}, "limit"),
        ({"c": {"examples": ["word " * 201]}}, "limit"),
        ({"c": ["cancel my"]}, "wrong-type"),
        ({"c": {"examples": ["😡"]}}, "wrong-type"),
        ({"c": {"phrases": [""]}}, "missing"),
        ({"c": {"threshold": 0.5}}, "unknown-key"),
        ({"c": {"from": "bot"}}, "unknown-value"),
        ({"none": None}, "reserved-name"),
    ],
)
def test_a_faulty_cue_gets_one_error(cues, code):
    with pytest.raises(RuleError) as raised:
        load_text(json.dumps({"extends": "default", "cues": cues}, ensure_ascii=False))
    assert [problem.code for problem in raised.value.problems] == [code]


@pytest.mark.soak
def test_check_warns_of_examples_that_will_not_do():
    def problems(**examples):
        text = text_of(**{name: {"examples": own} for name, own in examples.items()})
        return [(each.code, text.splitlines()[each.line - 1].strip()) for each in check_text(text).problems]

    assert problems(a=REFUND, b=DELIVERY) == []
    assert problems(a=REFUND[:2]) == [("few-examples", "a:")]
    assert problems(a=[*REFUND, "Lovely weather outside"]) == [("missed-example", "- Lovely weather outside")]
    assert ("overlapping-cues", f"- {REFUND[1]}") in problems(a=REFUND, b=[*DELIVERY, REFUND[1]])
    assert problems(a=REFUND, b=[f"{each} please" for each in REFUND]) == [("overlapping-cues", "b:")]


@pytest.fixture
def files(write):
    rule = "rules: [{id: r, when: {said: leaving}, presses: keep, weight: 20}]\n"
    rule += "behaviours: {keep: {guidance: Keep them.}}"
    texts = ["Cancel my plan", "Don't cancel my plan", "I am cancelling my plan", "Close my account"]
    return (
        write("old.yaml", text_of(leaving={"phrases": ["cancel my"]}) + rule),
        write("new.yaml", text_of(leaving={"phrases": ["cancel my", "close my"]}) + rule),
        write("chat.json", json.dumps({"id": "c", "turns": [{"answer": text} for text in texts]})),
    )


def test_the_cues_command_lists_matches_and_near_misses(cli, files):
    old, _, chat = files
    lines = cli("cues", chat, "--rules", old, "--cue", "Leaving", "--json").lines
    assert [(each["turn"], each["heard"], each["words"], each["why"]) for each in lines] == [
        (1, True, "cancel my", None),
        (2, False, "cancel my", "it follows a negation"),
        (3, False, "cancelling my", "it is another form of the phrase 'cancel my'"),
    ]
    assert cli("cues", chat, "--rules", old).out.startswith("leaving: heard on 1 of 4 turns")
    ran = cli("cues", chat, "--rules", old, "--cue", "leavin")
    assert (ran.status, "Did you mean 'leaving'?" in ran.err) == (2, True)


def test_why_not_says_what_was_nearly_heard(cli, files):
    old, _, chat = files
    out = cli("explain", "--conversation", chat, "--turn", 2, "--rules", old, "--why-not", "keep").out
    assert 'only nearly heard leaving ("cancel my": it follows a negation)' in " ".join(out.split())
    assert "said=leaving" in out


@pytest.mark.soak
def test_diff_shows_the_turns_that_a_changed_cue_moves(cli, files):
    old, new, chat = files
    found = cli("diff", old, new, "--conversations", chat, "--json").json
    assert [(edit["kind"], edit["name"]) for edit in found["edits"]] == [("cue", "leaving")]
    assert [(each["turn"], each["cues"]["gained"]) for each in found["conversations"]["cue_changes"]] == [
        (4, ["leaving"])
    ]
    assert found["conversations"]["changes"][-1]["new"]["behaviour"] == "keep"
    assert "phrases: + [close my]" in cli("diff", old, new).out


def test_a_shadow_arm_keeps_its_own_exceptions_to_a_built_in_cue(write, tmp_path):
    write("new.yaml", "extends: support\ncues: {frustrated: {not_examples: [This is ridiculous]}}")
    arms = "name: e\narms: {a: {weight: 1, rules: support}, b: {weight: 0, rules: new.yaml, shadow: true}}"
    with Experiment(write("e.yaml", arms), tmp_path / "db") as experiment:
        decision = experiment.start().step({"answer": "This is ridiculous"})
    assert decision.experiment.shadow["b"].behaviour == "answer" != decision.behaviour


def test_a_shadow_arm_hears_its_own_cues(files, write, tmp_path):
    arms = "name: e\narms: {a: {weight: 1, rules: old.yaml}, b: {weight: 0, rules: new.yaml, shadow: true}}"
    with Experiment(write("e.yaml", arms), tmp_path / "db") as experiment:
        decision = experiment.start().step({"answer": "Close my account"})
    assert "leaving" not in decision.said
    assert decision.experiment.shadow["b"].behaviour == "keep" != decision.behaviour
