"""What a release offers keeps working, and what it stored keeps opening. `tests/stored/` holds both.

The samples of the store, the case archive and experiment files are opened by those parts' own tests.
"""

import dataclasses
import inspect
from pathlib import Path

import click
from support.paths import STORED

import confidence
from confidence import Facilitator, Store, graph
from confidence.cli import confidence as command
from confidence.service.http.app import create_app

OURS_ALONE = {
    "Conversation.__init__",
    "Facilitator.in_force",
    "InputError.at",
    "InputError.under",
    "Context.seed",
}  # undocumented


def parameters(call):
    return [
        f"{'*' * (each.kind is each.KEYWORD_ONLY)}{each.name}{'?' * (each.default is not each.empty)}"
        for each in inspect.signature(call).parameters.values()
        if each.name != "self"
    ]


def python_surface():
    for name in confidence.__all__:
        thing = getattr(confidence, name)
        if not inspect.isclass(thing):
            yield f"{name}({', '.join(parameters(thing))})"
            continue
        yield name
        fields = [each.name for each in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        fields += vars(thing).get("__pydantic_fields__", [])
        yield from (f"{name}.{field}" for field in fields if f"{name}.{field}" not in OURS_ALONE)
        for key, member in dict(vars(thing)).items():
            if f"{name}.{key}" in OURS_ALONE:
                continue
            written_here = (
                inspect.isfunction(member) and "confidence" in Path(member.__code__.co_filename).parts
            )
            if written_here and (key == "__init__" or not key.startswith("_")):
                yield f"{name}.{key}({', '.join(parameters(member))})"
            elif hasattr(member, "__get__") and not callable(member) and not key.startswith("_"):
                yield f"{name}.{key}"


def graph_surface():
    for name in graph.__all__:
        thing = getattr(graph, name)
        yield f"graph.{name}" if inspect.isclass(thing) else f"graph.{name}({', '.join(parameters(thing))})"


def command_surface(group, words="confidence"):
    context = click.Context(group)
    for name in group.list_commands(context):
        found = group.get_command(context, name)
        yield f"{words} {name}"
        yield from (f"{words} {name} {flag}" for each in found.params for flag in each.opts if flag[0] == "-")
        if isinstance(found, click.Group):
            yield from command_surface(found, f"{words} {name}")


def test_the_public_surface_is_the_one_that_is_pinned(tmp_path):
    """A line may be added, on purpose. A line may change only by gaining optional parameters at its end."""
    with Store(tmp_path / "store.db") as store:
        paths = create_app(store._backend).openapi()["paths"]
    routes = [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]
    offered = sorted({*python_surface(), *graph_surface(), *command_surface(command), *routes})
    assert offered == (STORED / "surface.txt").read_text().splitlines()


def test_rules_and_cases_of_format_1(cli):
    assert cli("check", STORED / "rules-1.yaml").status == 0
    ran = cli("test", STORED / "rules-1.cases.yaml", "--json")
    assert (ran.json["passed"], ran.json["failed"], ran.json["coverage"][0]["unexercised"]) == (3, 0, [])


def test_a_conversation_saved_in_format_1():
    saved = (STORED / "conversation-1.json").read_text()
    conversation = Facilitator().resume(saved)
    (decision,) = conversation.feed([{"role": "tool", "tool_call_id": "k", "content": "0 litres"}])
    assert (decision.conversation_id, decision.turn) == ("sample", 3)
    sufficiency = decision.assessment.sufficiency
    assert {"c1", "u1", "coverage_incomplete"} <= {each["id"] for each in sufficiency.missing}
    assert sufficiency.next_check == "Open the valve"
    assert "pause" not in decision.readiness.eligible
