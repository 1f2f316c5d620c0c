"""The conversation at the terminal."""

from __future__ import annotations

import re
import select
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.padding import Padding
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.text import Text

from ..domain.vocabulary import DIMENSIONS, UNDETERMINED
from ..errors import InputError
from ..graph.story import HEADINGS
from ..investigation.orchestrator import Case
from ..investigation.questions import takes_stock
from ..investigation.report import STANDING
from ..investigation.requests import ANSWER, SCENARIO
from ..llm.asking import model_name
from ..readers.model.builder import REPAIRS
from ..runtime.facilitator import Facilitator
from ..support.wording import counted, repair_surrogates, suggest
from .chat_file import CaseFile, write_report
from .output import complain, console, note, safe, table

_COMMANDS = {
    "narrative": "what we know, what we assume, what is open and what conflicts",
    "assessment": "how the investigation is going, and whether enough is known",
    "why": "the reason for the last question",
    "goal": "show the decision to be made; /goal TEXT sets it",
    "report": "write a Markdown report; /report FILE names it",
    "help": "this list",
    "quit": "leave; so does Ctrl-D",
}
_ALSO = {"exit": "quit", "q": "quit", "reason": "why", "export": "report", "?": "help"}
_COMMAND = re.compile(r"/([a-z?]+)(?:\s+(.*))?", re.IGNORECASE | re.DOTALL)  # /var/log is an answer
_TASKS = {
    "analysis": "Reading the situation",
    "update": "Reading your answer",
    "question": "Wording a question",
}
_OPENING = "What is going on, and what do you need to decide?"
_NO_MODEL = (
    "No model is configured, so this uses the model-free reader and the rule file's phrasings. "
    "For more, add --model."
)


class Chat:
    def __init__(self, case: Case, store: CaseFile, facilitator: Facilitator):
        self._case, self._store, self._facilitator = case, store, facilitator
        self._out = console()
        self._interactive = sys.stdin.isatty()

    def run(self, goal: str | None) -> None:
        case = self._case
        if self._interactive:
            with suppress(ImportError):
                import readline  # noqa: F401  (it gives `input` line editing, and lines over 4,096 bytes)
        self._aside(f"Model: {model_name(case.provider)}." if case.provider else _NO_MODEL)
        self._aside("Type /help for commands, /quit to leave.")
        case.set_goal(goal and repair_surrogates(goal).strip())
        try:
            self._begin()
            while (line := self._input()) is not None:
                if command := _COMMAND.fullmatch(line):
                    if not self._obey(command[1].lower(), (command[2] or "").strip()):
                        break
                elif line:
                    self._answer(line)
        finally:
            if case.record.evidence and self._store.path.exists():
                note(f"Saved. To go on: confidence chat {shlex.quote(str(self._store.path))}")

    def _begin(self) -> None:
        evidence = self._case.record.evidence
        if evidence:
            self._aside(
                f"Resuming after {counted(len(evidence), 'turn')}. You last said: {evidence[-1].answer}"
            )
        if evidence and evidence[-1].behaviour is None:  # the chat was stopped while the model was working
            self._turn()
        else:
            self._speak(self._case.archive.question or _OPENING)

    def _input(self) -> str | None:
        try:
            lines = [input("> " if self._interactive else "")]
            while self._interactive and _more_is_waiting():  # a pasted paragraph is one answer
                lines.append(input())
        except EOFError:
            return None
        except UnicodeDecodeError:
            complain("that is not text in this terminal's encoding, so it was not taken")
            return ""
        return repair_surrogates("\n".join(lines)).strip().removeprefix("\ufeff")

    def _answer(self, answer: str) -> None:
        most = ANSWER if self._case.record.evidence else SCENARIO
        if len(answer) > most:
            complain(f"that is {len(answer):,} characters, over the limit of {most:,}. Send it in parts.")
            return
        if not self._interactive:
            self._out.print(safe(f"> {answer}"), soft_wrap=True)
        self._case.hear(answer)
        self._save()
        self._turn()

    def _turn(self) -> None:
        case = self._case
        with self._working() as show:
            case.on_attempt = show
            error = case.read() if case.provider else None
            decision = case.decide()
            question = case.ask(decision)
        self._save()
        if error:
            note(f"warning: {error}")
            note("Your answer is saved. The model gets it again with your next; until then its words serve.")
        for warning in decision.warnings:
            note(f"warning: {warning}")
        if takes_stock(self._facilitator.in_force().rules, decision.behaviour):
            self._narrative()
        self._speak(question)
        if decision.assessment.phase.value == "concluding":
            self._aside("If you have finished, /report writes it up and /quit leaves.")

    @contextmanager
    def _working(self) -> Iterator[Callable[[str, int], None]]:
        def words(task: str, attempt: int) -> str:
            return _TASKS[task] + (f" (attempt {attempt} of {REPAIRS + 1})" if attempt > 1 else "") + "…"

        if self._case.provider is None or not sys.stderr.isatty():
            yield lambda task, attempt: note(words(task, attempt))
            return
        columns = SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
        with Progress(*columns, console=console(stderr=True), transient=True) as progress:
            line = progress.add_task("", total=None)
            yield lambda task, attempt: progress.update(line, description=words(task, attempt))

    def _save(self) -> None:
        try:
            self._store.save(self._case)
        except OSError as error:  # the chat goes on, so that /report can still rescue it
            note(f"warning: the case could not be saved in {self._store.path} ({error.strerror}).")

    def _obey(self, name: str, argument: str) -> bool:
        """Whether to go on."""
        name = _ALSO.get(name, name)
        if name == "goal":
            self._goal(argument)
        elif name == "report":
            try:
                write_report(self._case, argument.strip("\"'") or str(self._store.path.with_suffix(".md")))
            except (InputError, OSError) as error:
                complain(error)
        elif name == "help":
            self._table([(f"/{command}", meaning) for command, meaning in _COMMANDS.items()])
        elif name in ("narrative", "assessment", "why"):
            if self._case.archive.decision is None:
                self._aside("Nothing yet. Describe the situation first.")
            else:
                {"narrative": self._narrative, "assessment": self._assessment, "why": self._why}[name]()
        elif name != "quit":
            complain(f"there is no command /{name}. {suggest(name, _COMMANDS)}")
        return name != "quit"

    def _goal(self, goal: str) -> None:
        if goal:
            self._case.set_goal(goal)
            self._save()
        goal = self._case.graph.goal or ""
        self._aside(f"To decide: {goal}" if goal else "There is no goal yet. Set one with /goal TEXT.")

    def _narrative(self) -> None:
        told = {key: lines for key, lines in self._case.story().items() if lines}
        for key, lines in told.items():
            self._out.print(f"\n{HEADINGS[key]}", style="bold")
            self._table([("-", line) for line in lines])
        if not told:
            self._aside("Nothing has been established yet.")

    def _assessment(self) -> None:
        assessment = (self._case.archive.decision or {})["assessment"]
        rows = []
        for name in DIMENSIONS:
            value, certainty = assessment[name]["value"], assessment[name]["certainty"]
            shown = f"{value.replace('_', ' ')} ({certainty:.0%} certain)"
            rows.append((name, "cannot be told yet" if value == UNDETERMINED else shown))
        sufficiency = assessment["sufficiency"]
        rows.append(("sufficiency", STANDING[sufficiency["value"]]))
        rows += [("missing", each["text"]) for each in sufficiency["missing"]]
        self._table(rows + [("next check", check) for check in [sufficiency["next_check"]] if check])

    def _why(self) -> None:
        decision = self._case.archive.decision or {}
        unknown = self._case.graph.by_id.get(self._case.archive.about or "")
        rows = {
            "behaviour": ", with ".join(filter(None, [decision["behaviour"], decision["companion"]])),
            "because": decision["reason"],
            "guidance": decision["guidance"],
            "aimed at": unknown.label if unknown else (decision["about"] or {}).get("text"),
            "chosen by": f"{decision['strategy']}, on the basis '{decision['basis']}'",
        }
        self._table([(name, text) for name, text in rows.items() if text])

    def _table(self, rows: list[tuple[str, str]]) -> None:
        made = table("", "")
        for name, text in rows:
            made.add_row(Text(name, "dim"), Text(safe(text)))
        with self._out.capture() as drawn:
            self._out.print(Padding(made, (0, 0, 0, 2), expand=False))
        print("\n".join(line.rstrip() for line in drawn.get().splitlines()), flush=True)

    def _speak(self, text: str) -> None:
        self._out.print(Text(f"\n{safe(text)}\n", "bold"), soft_wrap=not self._out.is_terminal)

    def _aside(self, text: str) -> None:
        self._out.print(Text(safe(text), "dim"), soft_wrap=not self._out.is_terminal)


def _more_is_waiting() -> bool:
    try:
        return bool(select.select([sys.stdin], [], [], 0.02)[0])
    except (OSError, ValueError):  # Windows can watch only sockets
        return False
