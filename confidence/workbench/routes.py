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
from ..messages.parse import parse_message
from ..messages.transcript import Transcript
from ..service.http import bodies
from ..service.http.errors import Refusal
from ..service.http.worker_pool import WorkerPool
from ..support.validation import input_error
from . import explorer, forms
from .files import ChangedOnDisk
from .forms import Form
from .stored import Stored
from .workspace import Workspace


class Draft(Form):
    text: str


class ReviewRequest(Draft):
    handle: int | None = None


class SaveRequest(Draft):
    stamp: str


class EditRequest(Draft):
    action: Literal["put", "remove", "disable", "enable"]
    id: str | None = None
    rule: forms.RuleForm | None = None


class TurnRequest(Draft):
    handle: int
    turn: int = 0
    why_not: str | None = None


class AddCaseRequest(TurnRequest):
    behaviour: str
    name: str = ""
    as_state: bool = False


class ExploreRequest(Draft):
    facts: dict[str, FactValue]
    down: str
    across: str
    why_not: str | None = None


class OpenRequest(Form):
    name: str
    data: str = ""  # a file's bytes, in Base64
    facilitators: list[str] = Field(default_factory=list)
    goal: str | None = None
    facts: dict[str, str] = Field(default_factory=dict)


class MessagesRequest(Form):
    handle: int
    messages: list[dict[str, Any]] = Field(default_factory=list)


class PageRequest(Form):
    after: str | None = None


def routes(workspace: Workspace, stored: Stored) -> APIRouter:
    router, pool = APIRouter(prefix="/workbench"), WorkerPool(4, patience=120)

    def route(asked: type[Form]) -> Callable[[Callable[[Any], object]], None]:
        """Each is a POST named after its function, so no link or picture on another site can call one."""

        def add(answer: Callable[[Any], object]) -> None:
            @router.post(f"/{answer.__name__}", name=answer.__name__)
            async def respond(request: Request) -> Response:
                return bodies.reply(await pool.run(_answered, answer, asked, await bodies.read_json(request)))

        return add

    def listing(handle: int | None, notes: list[str] | None = None) -> object:
        return {"conversations": workspace.conversations.listing(), "handle": handle, "notes": notes or []}

    @route(Form)
    def start(asked: Form) -> object:
        text, stamp = workspace.rule_file.read()
        names = {
            "file": workspace.path.name,
            "folder": str(workspace.path.parent),
            "cases": workspace.case_file.path.name,
        }
        return (
            names
            | stored.offers()
            | {"text": text, "stamp": stamp, "conversations": workspace.conversations.listing()}
        )

    @route(Draft)
    def check(asked: Draft) -> object:
        checked = check_text(asked.text, workspace.path)
        report = checked.to_dict()
        for problem in report["problems"]:
            problem["here"] = problem["file"] == str(workspace.path)
        return report | {"table": checked.rules and forms.table(asked.text, checked.rules, workspace.path)}

    @route(EditRequest)
    def edit(asked: EditRequest) -> object:
        if asked.action == "put" and asked.rule:
            return {"text": forms.put(asked.text, workspace.path, asked.rule, asked.id)}
        if asked.action == "put" or asked.id is None:
            raise InputError("no rule is given")
        if asked.action == "remove":
            return {"text": forms.remove(asked.text, workspace.path, asked.id)}
        return {"text": forms.switch(asked.text, workspace.path, asked.id, on=asked.action == "enable")}

    @route(ReviewRequest)
    def review(asked: ReviewRequest) -> object:
        return workspace.review(asked.text, asked.handle)

    @route(SaveRequest)
    def save(asked: SaveRequest) -> object:
        workspace.rules(asked.text)  # a host may be watching the file, so a broken one is never saved
        return {"stamp": workspace.rule_file.write(asked.text, asked.stamp)}

    @route(AddCaseRequest)
    def save_case(asked: AddCaseRequest) -> object:
        return {
            "stamp": workspace.save_case(
                asked.text, asked.handle, asked.turn, asked.behaviour, asked.name, as_state=asked.as_state
            )
        }

    @route(TurnRequest)
    def timeline(asked: TurnRequest) -> object:
        replay = workspace.replay(asked.text, asked.handle)
        return {"goal": replay.transcript.goal, "turns": replay.timeline()}

    @route(TurnRequest)
    def chain(asked: TurnRequest) -> object:
        return workspace.replay(asked.text, asked.handle).chain(asked.turn, asked.why_not)

    @route(ExploreRequest)
    def explore(asked: ExploreRequest) -> object:
        evaluator = workspace.facilitator(workspace.rules(asked.text)).in_force().evaluator
        chart = explorer.chart(evaluator, asked.facts, asked.down, asked.across)
        return explorer.explore(evaluator, asked.facts, asked.why_not) | {"map": chart}

    @route(OpenRequest)
    def open_file(asked: OpenRequest) -> object:
        try:
            data = base64.b64decode(asked.data, validate=True)
        except ValueError:
            raise InputError("must be Base64", ("data",)) from None
        return listing(*workspace.conversations.read(data, asked.name, asked.facilitators, asked.facts))

    @route(OpenRequest)
    def open_live(asked: OpenRequest) -> object:
        return listing(
            workspace.conversations.add(Transcript(asked.name, asked.goal or None, asked.facts), "typed here")
        )

    @route(OpenRequest)
    def open_stored(asked: OpenRequest) -> object:
        return listing(*workspace.conversations.read(stored.conversation(asked.name), "the store", []))

    @route(PageRequest)
    def list_stored(asked: PageRequest) -> object:
        return stored.listing(asked.after)

    @route(MessagesRequest)
    def speak(asked: MessagesRequest) -> object:
        workspace.conversations.extend(asked.handle, [parse_message(message) for message in asked.messages])
        return listing(asked.handle)

    @route(MessagesRequest)
    def take_back(asked: MessagesRequest) -> object:
        workspace.conversations.shorten(asked.handle)
        return listing(asked.handle)

    @route(MessagesRequest)
    def close(asked: MessagesRequest) -> object:
        workspace.conversations.close(asked.handle)
        return listing(None)

    @route(Form)
    def report(asked: Form) -> object:
        return stored.report()

    return router


def _answered(answer: Callable[[Any], object], asked: type[Form], data: object) -> object:
    try:
        return answer(asked.model_validate(data))
    except ValidationError as error:
        raise input_error(error.errors()[0], asked) from None
    except ChangedOnDisk as error:
        raise Refusal(409, "changed_on_disk", str(error)) from None
    except RuleError:
        raise
    except ConfidenceError as error:  # whoever sits here may see the file's name and the database's
        raise Refusal(422, "invalid", str(error)) from None
