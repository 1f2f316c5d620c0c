"""What `explain`, `cues` and `test` tell an author whose rule did not do what they meant."""

import pytest

RULES = """
extends: support
facts: {order value: number}
cues:
  refund: {phrases: [my refund]}
  leaving:
    examples: [I want to end my subscription, Please end my contract, Stop my contract, Stop my subscription]
behaviours:
  approve: {guidance: Fetch a manager., action: hand_over}
rules:
  - {id: big-refund, when: {said: refund, order value: {at_least: 100}}, presses: approve, weight: 2}
  - {id: keep-it-open, when: {said: leaving}, forbids: close}
"""
CHAT = """
Customer: Please send my refund.
Support: One moment.
Customer: I still haven't had my refund. I will just end the subscription.
Support: One moment.
Customer: Get me a human, and my refund.
"""
LIKEST = "it is most like the example 'I want to end my subscription'"


@pytest.fixture
def explain(cli, write):
    chat, rules = write("chat.txt", CHAT), write("r.yaml", RULES)
    return lambda *words: cli("explain", chat, "--rules", rules, *words)


@pytest.fixture
def failure(cli, write):
    def failure(case):
        write("chat.txt", CHAT)
        write("r.cases.yaml", f"cases:\n  - {case}")
        ran = cli("test", write("r.yaml", RULES))
        assert ran.status
        return ran.out + ran.err

    return failure


@pytest.mark.parametrize("words", [["order value=150"], ["--fact", "order_value=150"]])
def test_a_file_and_a_fact_can_be_given_together(explain, words):
    assert explain("--turn", 1, *words, "--json").json["behaviour"] == "approve"


def test_a_missing_file_is_not_taken_for_a_fact(cli):
    assert "nowhere.txt: cannot be read" in cli("explain", "nowhere.txt", "tier=paid").err


def test_the_likest_example_is_named(explain, failure):
    assert LIKEST in " ".join(explain("--turn", 2).out.split())
    assert LIKEST in failure("{conversation: chat.txt, expect: {turn: 2, not: {said: leaving}}}")


def test_a_negated_phrase_is_explained_and_the_advice_works(cli, explain, tmp_path):
    chat, rules = tmp_path / "chat.txt", tmp_path / "r.yaml"
    for ran in (explain("--turn", 2), cli("cues", chat, "--rules", rules)):
        assert "it follows a negation" in ran.out
        assert "with any negation in it" in ran.out
    rules.write_text(RULES.replace("[my refund]", "[my refund, haven't had my refund]"))
    assert "refund" in explain("--turn", 2, "--json").json["said"]


@pytest.mark.parametrize(
    ("turn", "value", "name", "said"),
    [
        (
            1,
            80,
            "big-refund",
            "did not match\n  It needs that order value is at least 100, but order value is 80.",
        ),
        (1, 150, "Big refund", "approve is the behaviour that was selected"),
        (3, 150, "big-refund", "Why not approve: outranked"),
        (1, 150, "keep-it-open", "but leaving was not heard"),
        (2, 150, "keep-it-open", "It forbids close."),
        (1, 80, "approve", "too little calls for it\n  No rule that presses for it matched."),
    ],
)
def test_why_not_takes_a_rule_or_a_behaviour(explain, turn, value, name, said):
    assert said in explain("--turn", turn, f"order value={value}", "--why-not", name).out


def test_a_rule_adds_one_key_to_what_its_behaviour_gives(explain):
    of_rule, of_behaviour = (
        explain("--why-not", n, "--json").json["why_not"] for n in ("big-refund", "approve")
    )
    assert of_rule.pop("rule")["failed"][0]["found"] == "order value is undetermined"
    assert of_rule == of_behaviour


def test_an_unknown_name_says_which_rules_were_used(cli, explain, tmp_path):
    for words in (
        ["explain", "--why-not", "approve"],
        ["explain", "order value=3"],
        ["cues", tmp_path / "chat.txt", "--cue", "refund"],
    ):
        error = cli(*words).err
        assert "in the pack 'default'" in error
        assert "add --rules FILE" in error
    assert explain("--why-not", "big-refnud").err.endswith("in r.yaml. Did you mean 'big-refund'?\n")


@pytest.mark.parametrize(
    "expected", ["behaviour: approve", "action: hand_over", "pressed_for: approve", "matched: big-refund"]
)
def test_a_failing_case_names_the_condition_that_failed(failure, expected):
    said = failure(f"{{conversation: chat.txt, facts: {{order value: 80}}, expect: {{turn: 1, {expected}}}}}")
    assert "'big-refund' needs that order value is at least 100, but order value is 80." in said


def test_a_failing_case_names_the_rule_that_won_and_the_words_heard(failure):
    said = failure("{conversation: chat.txt, expect: answer}")
    assert "[asks-for-a-person]" in said
    assert 'refund ("my refund")' in said


@pytest.mark.parametrize(
    ("conversation", "role"),
    [
        ("\n      - Customer: Hello, you", "user"),
        ("\n      - {role: user, content: Hi}\n      - Support: Hello, you", "assistant"),
        ('["Customer: Hello, you"]', "user"),
        ("\n      Agent: Hello, you", "assistant"),
        ("|\n      Customer: Hello, you\n      Support: See a.com", "user"),
        ("Hello, you", "user"),
    ],
)
def test_a_transcript_typed_into_a_case_is_shown_as_it_must_be_written(failure, conversation, role):
    said = failure(f"expect: answer\n    conversation: {conversation}")
    assert f'`- {{role: {role}, content: "Hello, you"}}`' in said


@pytest.mark.parametrize(
    ("conversation", "said"),
    [("[{answr: Hello}]", "Did you mean 'answer'?"), ("my chat.txt", "cannot be read")],
)
def test_other_slips_in_a_conversation_keep_their_own_message(failure, conversation, said):
    assert said in failure(f"{{expect: answer, conversation: {conversation}}}")


def test_a_slip_in_the_rules_is_noted_wherever_they_are_tried(cli, write):
    chat, rules = write("chat.txt", CHAT), write("r.yaml", "extends: support\ncues:\n  a:\n    phrases: b, c")
    write("r.cases.yaml", "cases: [{conversation: chat.txt, expect: hand_over}]")
    for words in (["test", rules], ["explain", chat, "--rules", rules], ["cues", chat, "--rules", rules]):
        ran = cli(*words)
        assert (ran.status, ran.err.count("r.yaml:4: 'b, c' is read as one entry")) == (0, 1)


def test_shares_of_states_are_not_passed_off_as_shares_of_chats(cli, write):
    rules = write("r.yaml", RULES)
    assert "not of chats" in cli("check", rules).out
    assert "not chats" in cli("diff", "support", rules).out


def test_a_cue_that_was_never_taught_is_said_to_be_so(cli, write):
    rules = write("r.yaml", RULES.replace("{phrases: [my refund]}", ""))
    ran = cli("explain", write("chat.txt", CHAT), "--rules", rules, "--why-not", "big-refund")
    assert "refund has no phrases or examples" in ran.out


@pytest.mark.parametrize("word", ["r.yaml", "I want a refund"])
def test_a_rule_file_or_a_sentence_in_place_of_a_fact_is_told_where_it_goes(explain, word):
    ran = explain(word)
    assert (ran.status, "--rules FILE, and put what was said in a file" in ran.err) == (2, True)
