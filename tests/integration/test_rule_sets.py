"""Several rule sets in one service, and rules that a host keeps somewhere other than a file."""

from decimal import Decimal

import pytest
import yaml
from support.paths import ROOT
from support.servers import eventually, fault

from confidence import Facilitator, InputError, RuleError


def only(word):
    return f"format: 1\nbehaviours: {{{word}: {{guidance: Now {word}., stable: true}}}}\n"


def behaviour(reply):
    return reply.raise_for_status().json()["behaviour"]


def test_each_set_serves_whoever_names_it_and_reloads_by_itself(serve, write):
    files = {name: write(f"{name}.yaml", only(name)) for name in ("main", "sales", "help")}
    server = serve("--rules", "sales=sales.yaml", "--rules", "main.yaml", "--rules", "help=help.yaml")
    post = server.http.post

    def served():
        return [
            behaviour(post(f"/v1/decide{query}", json=[{}])) for query in ("", "?rules=sales", "?rules=Help")
        ]

    assert served() == ["main", "sales", "help"]
    assert behaviour(post("/v1/decide?rules=default", json=[])) == "main"
    assert behaviour(post("/v1/explain?rules=help", json={"facts": {}})) == "help"
    for query in ("rules=sale", "rules=", "rules=help.yaml", "rules=tutor", "rules=help&rules=sales"):
        assert fault(post(f"/v1/decide?{query}", json=[])) == (422, "invalid", "rules")
        assert fault(post(f"/v1/conversations/x/turns?{query}", json={"turn": 1})) == (
            422,
            "invalid",
            "rules",
        )
    files["sales"].write_text("format: 1\nrules: [")
    files["help"].write_text(only("aid"))
    eventually(
        lambda: served() == ["main", "sales", "aid"] and server.http.get("/healthz").json()["rules_problems"]
    )
    health = server.http.get("/healthz").json()
    assert health["rules_problems"][0]["file"] == "sales.yaml"
    assert health["rule_sets"]["help"] == Facilitator(only("aid")).rules_revision


@pytest.mark.soak
def test_a_stored_conversation_keeps_its_own_on_any_replica_and_outside_any_experiment(serve, write, db_url):
    write("sales.yaml", only("sell"))
    write("e.yaml", "format: 1\nname: e\narms: {a: {weight: 0.5}, b: {weight: 0.5}}\n")
    one, other = (
        serve("--db", db_url, "--rules", "sales=sales.yaml", *more) for more in ([], ["--experiment=e.yaml"])
    )
    chat = {"messages": [{"role": "user", "content": "Hello"}]}
    opened = other.http.post("/v1/conversations/c/messages?rules=sales", json=chat).json()["decisions"][0]
    assert (opened["behaviour"], "experiment" in opened) == ("sell", False)
    assert (behaviour(one.turn("c", 2)), behaviour(other.turn("c", 3))) == ("sell", "sell")
    assert "experiment" in other.turn("plain", 1).json()
    for id, number, name in (("c", 4, "default"), ("plain", 1, "sales")):
        reply = one.http.post(f"/v1/conversations/{id}/turns?rules={name}", json={"turn": number})
        assert fault(reply) == (409, "conflict", "rules")
    edit = {"messages": [{"role": "user", "content": "Hi"}], "replace": True}
    assert (
        one.http.post("/v1/conversations/c/messages", json=edit).json()["decisions"][0]["behaviour"] == "sell"
    )
    without = serve("--db", db_url)
    assert fault(without.turn("c", 2)) == (409, "conflict", "rules")
    assert [each["rules"] for each in without.http.get("/v1/conversations").json()["conversations"]] == [
        None,
        "sales",
    ]
    assert without.http.get("/v1/conversations/c/turns/1/explanation").json()["reproduced"]


@pytest.mark.parametrize(
    ("given", "words"),
    [(["a=tutor", "A=agent"], "two rule sets"), (["a="], "after 'a='"), (["a=absent.yaml"], "absent.yaml")],
)
def test_sets_that_cannot_be_served_stop_the_start(cli, given, words, tmp_path):
    ran = cli("serve", "--port", "0", "--db", tmp_path / "s.db", *[f"--rules={each}" for each in given])
    assert (ran.status, words in ran.err) == (2, True)


@pytest.mark.parametrize("pack", ["default", "tutor", "agent"])
def test_a_file_its_text_and_its_mapping_are_the_same_rules(pack):
    text = (ROOT / "rules" / f"{pack}.yaml").read_text(encoding="utf-8")
    forms = [pack, text, "\ufeff" + text.replace("\n", "\r\n"), yaml.safe_load(text)]
    assert len({Facilitator(form).rules_revision for form in forms}) == 1


def test_a_mapping_keeps_its_meaning_whatever_yaml_would_make_of_its_words():
    rules = {
        "format": Decimal(1),
        "facts": {"answer": ("no", "1.10", "010")},
        "behaviours": {"on": {"guidance": "Say: 'yes' # 😀\nthen wait", "stable": True}},
        "convergence": {"min_certainty": 0.00001},
    }
    decision = Facilitator(rules).decide([{"facts": {"answer": "1.10"}}])
    assert (decision.behaviour, decision.warnings) == ("on", [])
    assert decision.guidance.split() == rules["behaviours"]["on"]["guidance"].split()
    assert (
        Facilitator('{"format": 1, "extends": "tutor"}').rules_revision == Facilitator("tutor").rules_revision
    )


def test_given_rules_open_no_file_and_their_faults_are_placed(write):
    with pytest.raises(RuleError, match="pack"):
        Facilitator({"format": 1, "extends": str(write("other.yaml", only("rest")))})
    with pytest.raises(RuleError, match=r"(?s)progress: staled.*stalled"):
        Facilitator(
            {"format": 1, "extends": "default", "rules": [{"id": "r", "when": {"progress": "staled"}}]}
        )
    for wrong in ({"format": object()}, b"format: 1", None):
        with pytest.raises(InputError, match="rules"):
            Facilitator(wrong)


def test_new_text_takes_over_conversations_in_progress_and_broken_text_changes_nothing(write):
    file = write("rules.yaml", only("rest"))
    facilitator = Facilitator(file, watch=True)
    conversation = facilitator.start()
    assert (facilitator.reload(only("rest")), facilitator.reload(only("ask"))) == (False, True)
    with pytest.raises(RuleError):
        facilitator.reload("format: 1\nrules: [")
    assert not facilitator.reload()  # the file no longer counts
    assert conversation.step({}).behaviour == "ask"
    assert facilitator.reload(file)
    file.write_text(only("stop"))
    eventually(lambda: conversation.step({}).behaviour == "stop")
