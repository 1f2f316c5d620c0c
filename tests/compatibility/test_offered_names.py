"""The names that programs rely on beyond signatures, flags and routes: attributes, keys, ids and metrics.

Each part asks the running product what it offers. `tests/stored/offered/` holds what release 0.1.0 answered,
and a later release may only add to it. Signals are left out: the manual says that their names may change.
Nothing private is imported, so that this runs against any release.
"""

import asyncio
import dataclasses
import json
import re
import sys
import tomllib

import pytest
import yaml
from mcp import Client, StdioServerParameters
from support.model_doubles import ANALYSIS, SAFARI, SAFARI_READ, SCENARIO, Scripted, answered, started
from support.paths import ROOT, STORED
from support.servers import environment

from confidence import Experiment, Facilitator, RuleError, Store, analyse_scenario, start_case

# Made up, so as to fill every part of a decision.
TURNS = [
    {
        "goal": "Should we replace the pump?",
        "answer": "The pump stops at night.",
        "findings": [{"id": "f1", "text": "It stops at night"}, {"id": "f2", "text": "It never stops"}],
        "unknowns": [{"id": "u1", "text": "What cuts the power?", "importance": "critical"}],
    },
    *[{"question": "Why?", "answer": "The pump stops at night."}] * 5,
]
# The keys under these are a user's own names, or data.
NAMED_BY_USERS = {"shares", "facts", "example", "state", "shadow", "behaviours", "when", "keys"}
# These come with every decision, and are pinned once, as `confidence run` prints them.
PINNED_ONCE = {"assessment", "readiness"}


def assert_still_offered(part, offered):
    pinned = (STORED / "offered" / f"{part}.txt").read_text(encoding="utf-8").splitlines()
    assert pinned
    assert sorted(set(pinned) - set(offered)) == []


def keys(data, path):
    """The path of every key in some JSON."""
    if isinstance(data, list):
        for each in data:
            yield from keys(each, path)
    elif isinstance(data, dict):
        for key, value in data.items():
            yield f"{path}.{key}"
            if key not in NAMED_BY_USERS and (key not in PINNED_ONCE or path == "run"):
                yield from keys(value, f"{path}.{key}")


def attributes(thing, path):
    """The path of every attribute that leads from a returned object."""
    if isinstance(thing, list | tuple | dict):
        for each in thing.values() if isinstance(thing, dict) else thing:
            yield from attributes(each, path)
    elif type(thing).__module__.startswith("confidence."):
        for name in dir(thing):
            if not name.startswith("_"):
                yield f"{path}.{name}"
                if dataclasses.is_dataclass(thing):
                    yield from attributes(getattr(thing, name), f"{path}.{name}")


@pytest.fixture
def talk(write):
    return write("talk.json", json.dumps({"id": "pump", "turns": TURNS}))


def test_attributes_of_what_is_returned(facilitator, write, tmp_path):
    conversation = facilitator.start()
    with pytest.raises(RuleError) as refused:
        Facilitator(write("broken.yaml", "extends: default\nrule: []"))
    start_case({"scenario": SCENARIO}, provider=(provider := Scripted(ANALYSIS)))
    with Experiment(STORED / "experiment-1.yaml", tmp_path / "store.db") as experiment:
        unit = experiment.start(next(id for id in "abcdefgh" if experiment.assign(id).arm))
        returned = {
            "Decision": [conversation.step(turn) for turn in TURNS],
            "Readiness": facilitator.readiness({"progress": "looping", "evidence": "weak"}),
            "Problem": refused.value.problems,
            "Request": provider.requests,
            "Assignment": experiment.assign("a"),
            "ExperimentConversation": unit,
            "Exposure": unit.step(TURNS[0]).experiment,
        }
        offered = [line for name, thing in returned.items() for line in attributes(thing, name)]
    assert_still_offered("attributes", offered)


def test_keys_of_what_commands_print(cli, write, talk):
    changed = write(
        "r.yaml", "extends: default\nrules: [{id: r, when: {turn: {at_least: 2}}, forbids: pause}]"
    )
    experiment = STORED / "experiment-1.yaml"
    printed = {
        "run": cli("run", talk, "--json").lines,
        "explain": cli("explain", "progress=looping", "--why-not", "conclude", "--json").json,
        "explain --conversation": cli("explain", "--conversation", talk, "--turn", 5, "--json").json,
        "check": [cli("check", each, "--json").json for each in (changed, write("broken.yaml", "rule: []"))],
        "test": cli("test", STORED / "rules-1.cases.yaml", "--json").json,
        "diff": cli("diff", "default", changed, "--conversations", talk, "--json").json,
        "experiment assign": cli("experiment", "assign", experiment, "a", "--json").lines,
        "experiment compare": cli("experiment", "compare", experiment, talk, "--json").json,
    }
    assert_still_offered(
        "command-keys", [line for name, data in printed.items() for line in keys(data, name)]
    )


def test_keys_of_the_report_and_of_an_export(cli, tmp_path):
    file, db = STORED / "experiment-1.yaml", tmp_path / "store.db"
    with Experiment(file, db) as experiment:
        for number in range(40):
            if experiment.assign(id := f"unit-{number}").arm:
                experiment.start(id).step(TURNS[0])
                experiment.record(id, {"resolved": number % 3 == 0, "spend": number})
        offered = [*keys(experiment.report(), "Experiment.report")]
    offered += keys(cli("experiment", "report", file, "--db", db, "--json").json, "experiment report")
    offered += keys(cli("export", "--db", db, "--decisions").lines, "export")
    with Store(db) as store:
        page = store.conversations()
        id = page["conversations"][0]["id"]
        offered += keys(
            {"conversations": page, "get": store.get(id), "explain": store.explain(id, 1)}, "Store"
        )
    assert_still_offered("store-keys", offered)


def test_keys_of_the_case_calls():
    first = started()
    results = {
        "analyse_scenario": analyse_scenario(SCENARIO, provider=Scripted(ANALYSIS)),
        "start_case": first,
        "update_case": answered(first, SAFARI, SAFARI_READ),
        "failure": [start_case({}), answered(first, SAFARI, "not JSON")],
    }
    assert_still_offered("case-keys", [line for name, data in results.items() for line in keys(data, name)])


def test_packs_and_the_names_in_them(cli):
    offered = []
    for pack in ("default", "tutor", "agent"):
        rules = yaml.safe_load(cli("rules", "--rules", pack, "--yaml").out)
        offered += [f"{pack} rule {rule['id']}" for rule in rules["rules"]]
        offered += [f"{pack} behaviour {name}" for name in rules["behaviours"]]
        offered += [f"{pack} fact {name}" for name in rules.get("facts", ())]
    assert_still_offered("packs", offered)


def properties(schema, path, definitions, within=()):
    """The path of every key that a JSON Schema describes, whatever its definitions are called."""
    if not isinstance(schema, dict):
        return
    if (name := schema.get("$ref", "").rpartition("/")[2]) and name not in within:
        yield from properties(definitions[name], path, definitions, (*within, name))
    for key, value in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from properties(value, f"{path}.{key}", definitions, within)
    choices = [each for word in ("anyOf", "oneOf", "allOf") for each in schema.get(word, ())]
    for each in (*choices, schema.get("items"), schema.get("additionalProperties")):
        yield from properties(each, path, definitions, within)


def test_schema_files_with_their_definitions_keys_and_thresholds():
    offered = []
    for file in (ROOT / "schemas").glob("*.schema.json"):
        schema = json.loads(file.read_text(encoding="utf-8"))
        definitions = schema.get("$defs", {})
        offered += [f"{file.name}#/$defs/{name}" for name in definitions]
        offered += properties(schema, file.name.removesuffix(".schema.json"), definitions)
    assert_still_offered("schemas", offered)


def test_openapi_names_and_metrics(service):
    described = service.http.get("/openapi.json").json()
    offered = [f"schema {name}" for name in described["components"]["schemas"]]
    operations = [each for methods in described["paths"].values() for each in methods.values()]
    offered += [f"operation {each['operationId']}" for each in operations]
    offered += keys(service.http.get("/healthz").json(), "healthz")
    assert service.turn("offered-names", 1, TURNS[0]).status_code == 200
    metrics = service.http.get("/metrics").text
    for name, labels in re.findall(r"^(confidence_\w+)(\S*)", metrics, re.MULTILINE):
        if not name.endswith("_created"):
            offered += [
                f"metric {name}",
                *(f"metric {name} {each}" for each in re.findall(r'(\w+)="', labels)),
            ]
    assert_still_offered("service", offered)


def test_mcp_tools_and_their_advice():
    async def ask():
        command = StdioServerParameters(
            command=sys.executable, args=["-m", "confidence", "mcp"], env=environment()
        )
        offered = []
        async with Client(command) as client:
            for tool in (await client.list_tools()).tools:
                offered += properties(tool.input_schema, f"{tool.name} takes", {})
            for name, more in (("report_step", TURNS[0]), ("what_next", {})):
                result = await client.call_tool(name, {"investigation": "pump", **more})
                offered += keys(result.structured_content, f"{name} gives")
        return offered

    assert_still_offered("mcp", asyncio.run(ask()))


def test_scripts_and_extras():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    offered = [f"distribution {project['name']}"]
    offered += [f"script {name} = {target}" for name, target in project["scripts"].items()]
    offered += [f"extra {name}" for name in project["optional-dependencies"]]
    assert_still_offered("packaging", offered)
