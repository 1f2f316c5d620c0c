"""The routes that the page calls. They are private to it, and only the workbench has them."""

from __future__ import annotations

import base64
from collections.abc import Callable
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field, ValidationError

from ..authoring.check import check_text
from ..domain.narrative import FactValue
from ..errors import ConfidenceError, InputError, RuleError
from ..messages.model import parse_message
from ..messages.transcript import Transcript
from ..runtime.facilitator import parts
from ..service.http import bodies
from ..service.http.errors import Refusal
from ..service.http.worker_pool import Lane
from . import explorer, forms
from .files import ChangedOnDisk
from .forms import Form
from .stored import Stored
from .workspace import Desk


class Draft(Form):
    text: str


class Reviewing(Draft):
    handle: int | None = None


class Saving(Draft):
    stamp: str


class Editing(Draft):
    action: Literal["put", "remove", "disable", "enable"]
    id: str | None = None
    rule: forms.RuleForm | None = None


class Looking(Draft):
    handle: int
    turn: int = 0
    why_not: str | None = None


class Expecting(Looking):
    behaviour: str
    name: str = ""
    as_state: bool = False


class Exploring(Draft):
    facts: dict[str, FactValue]
    down: str
    across: str
    why_not: str | None = None


class Opening(Form):
    name: str
    data: str = ""  # a file's bytes, in Base64
    facilitators: list[str] = Field(default_factory=list)
    goal: str | None = None
    facts: dict[str, str] = Field(default_factory=dict)


class Speaking(Form):
    handle: int
    messages: list[dict[str, Any]] = Field(default_factory=list)


class Paging(Form):
    after: str | None = None


def routes(desk: Desk, stored: Stored) -> APIRouter:
    router, lane = APIRouter(prefix="/workbench"), Lane(4, patience=120)

    def route(asked: type[Form]) -> Callable[[Callable[[Any], object]], None]:
        """Each is a POST named after its function, so no link or picture on another site can call one."""

        def add(answer: Callable[[Any], object]) -> None:
            @router.post(f"/{answer.__name__}", name=answer.__name__)
            async def respond(request: Request) -> Response:
                return bodies.reply(await lane.run(_answered, answer, asked, await bodies.read_json(request)))

        return add

    def shelved(handle: int | None, notes: list[str] | None = None) -> object:
        return {"conversations": desk.shelf.listing(), "handle": handle, "notes": notes or []}

    @route(Form)
    def start(asked: Form) -> object:
        text, stamp = desk.rule_file.read()
        names = {"file": desk.path.name, "folder": str(desk.path.parent), "cases": desk.case_file.path.name}
        return names | stored.offers() | {"text": text, "stamp": stamp, "conversations": desk.shelf.listing()}

    @route(Draft)
    def check(asked: Draft) -> object:
        checked = check_text(asked.text, desk.path)
        report = checked.to_dict()
        for problem in report["problems"]:
            problem["here"] = problem["file"] == str(desk.path)
        return report | {"table": checked.rules and forms.table(asked.text, checked.rules, desk.path)}

    @route(Editing)
    def edit(asked: Editing) -> object:
        if asked.action == "put" and asked.rule:
            return {"text": forms.put(asked.text, desk.path, asked.rule, asked.id)}
        if asked.action == "put" or asked.id is None:
            raise InputError("no rule is given")
        if asked.action == "remove":
            return {"text": forms.remove(asked.text, desk.path, asked.id)}
        return {"text": forms.switch(asked.text, desk.path, asked.id, on=asked.action == "enable")}

    @route(Reviewing)
    def review(asked: Reviewing) -> object:
        return desk.review(asked.text, asked.handle)

    @route(Saving)
    def save(asked: Saving) -> object:
        desk.rules(asked.text)  # a host may be watching the file, so a broken one is never saved
        return {"stamp": desk.rule_file.write(asked.text, asked.stamp)}

    @route(Expecting)
    def save_case(asked: Expecting) -> object:
        return {
            "stamp": desk.save_case(
                asked.text, asked.handle, asked.turn, asked.behaviour, asked.name, as_state=asked.as_state
            )
        }

    @route(Looking)
    def timeline(asked: Looking) -> object:
        replay = desk.replay(asked.text, asked.handle)
        return {"goal": replay.transcript.goal, "turns": replay.timeline()}

    @route(Looking)
    def chain(asked: Looking) -> object:
        return desk.replay(asked.text, asked.handle).chain(asked.turn, asked.why_not)

    @route(Exploring)
    def explore(asked: Exploring) -> object:
        evaluator, _ = parts(desk.facilitator(desk.rules(asked.text)))
        chart = explorer.chart(evaluator, asked.facts, asked.down, asked.across)
        return explorer.explore(evaluator, asked.facts, asked.why_not) | {"map": chart}

    @route(Opening)
    def open_file(asked: Opening) -> object:
        try:
            data = base64.b64decode(asked.data, validate=True)
        except ValueError:
            raise InputError("must be Base64", ("data",)) from None
        return shelved(*desk.shelf.read(data, asked.name, asked.facilitators, asked.facts))

    @route(Opening)
    def open_live(asked: Opening) -> object:
        return shelved(desk.shelf.add(Transcript(asked.name, asked.goal or None, asked.facts), "typed here"))

    @route(Opening)
    def open_stored(asked: Opening) -> object:
        return shelved(*desk.shelf.read(stored.conversation(asked.name), "the store", []))

    @route(Paging)
    def list_stored(asked: Paging) -> object:
        return stored.listing(asked.after)

    @route(Speaking)
    def speak(asked: Speaking) -> object:
        desk.shelf.extend(asked.handle, [parse_message(message) for message in asked.messages])
        return shelved(asked.handle)

    @route(Speaking)
    def take_back(asked: Speaking) -> object:
        desk.shelf.shorten(asked.handle)
        return shelved(asked.handle)

    @route(Speaking)
    def close(asked: Speaking) -> object:
        desk.shelf.close(asked.handle)
        return shelved(None)

    @route(Form)
    def report(asked: Form) -> object:
        return stored.report()

    return router


def _answered(answer: Callable[[Any], object], asked: type[Form], data: object) -> object:
    try:
        return answer(asked.model_validate(data))
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        raise InputError(first["msg"].replace("Input should", "must"), first["loc"]) from None
    except ChangedOnDisk as error:
        raise Refusal(409, "changed_on_disk", str(error)) from None
    except RuleError:
        raise
    except ConfidenceError as error:  # whoever sits here may see the file's name and the database's
        raise Refusal(422, "invalid", str(error)) from None
