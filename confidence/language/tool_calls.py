"""What a tool call asks for: whether it changes something, looks something up or waits, and about what.

Nothing is known of an agent's tools but their names and arguments, so all of this goes by the English verbs
in them. A rule file's `tools` say the same things for certain.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

_CALL = re.compile(r"([\w.:/-]{1,200})\(")
_LONGEST_NAME = 200
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_WORD = re.compile(r"[^\W_]+")
_READ = 2000  # the characters of a call that are read for its words, from each end


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_CHANGES = _set(
    """add append apply approve archive assign book cancel clear close commit copy create delete deploy drop
    edit exchange fill insert install label mark merge mkdir modify move patch pay post publish push put
    refund register remove rename replace reply reset restart restore return revert save send set store submit
    tag type undo update upload upsert write"""
)
_SEARCHES = _set("find glob grep lookup query retrieve search select")
_LOOKS = _SEARCHES | _set(
    "browse cat check describe diff fetch get inspect lint list log look ls open read screenshot show status "
    "test tests view"
)
_WAITS = _set("await poll sleep wait")
_THINKS = _set("think thinking sequentialthinking todos todowrite")
_STEPS_ON = _set("advance dequeue down forward left next pop prev previous random right scroll step up")
_FINISHES = re.compile(
    r"(?:finish|done|submit|terminate|final_?answer|submit_?(?:answer|solution)|attempt_?completion"
    r"|task_?(?:complete|completed|done)|(?:complete|finish|end)_?task|final_?result)",
    re.IGNORECASE,
)
_FINISHING_COMMAND = re.compile(
    r"submit$|finish\[|echo \w{0,40}(?:complete_task|task_complete|final_(?:output|answer))"
)

# Arguments, by name.
_OPERATIONS = _set("action command cmd method op operation")  # hold the verb, where it is a single word
_COMMANDS = _set("command commands cmd script code input")
_QUERIES = _set("q query queries pattern search term terms keyword keywords regex sql instruction question")
_INCIDENTAL = _set(
    """description explanation justification rationale reason reasoning thought thoughts timeout timeout_ms
    timeout_seconds timeout_sec"""
)
_PIXELS = _set("x y coordinate coordinates")
_FEW_WORDS = 3  # arguments as short as `button: Next day` say what is done
_NEAR, _SMALLEST_PIXEL = 20, 50  # clicks this near are one click; smaller numbers may be a grid's cells

_STARTS = r"(?:^|[;&|(\n]|\b(?:sudo|xargs|do|then) )\s{0,8}"
_SHELL_CHANGES = re.compile(
    rf"""{_STARTS}(?:
      (?:rm|mv|cp|ln|mkdir|rmdir|touch|chmod|chown|tee|patch|apply_patch|kill|export|edit|create|insert)\s
    | (?:sed|perl)\ (?:-\w+\ ){{0,3}}-\w{{0,3}}i
    | git\ (?:add|am|apply|checkout|cherry-pick|clean|commit|merge|mv|pull|push|rebase|reset|restore|revert|rm
        |stash|switch)\b
    | (?:[\w.-]{{1,30}}\ ){{1,3}}(?:install|uninstall|restart)\b
    )
    | \b(?:cat|echo|printf)\b[^\n|;&]{{0,300}}(?<![\d>-])>>?\ ?(?!/dev/|&)[\w./~$"']
    | \.write(?:_text|lines)?\(""",
    re.VERBOSE,
)
_SQL_CHANGES = re.compile(
    r"(?:insert into|delete from|update \S{1,80} set|(?:create|alter|drop) (?:table|index|view))\s"
)
_SHELL_SEARCHES = re.compile(r"(?:^|&& ?)(?:git grep|[ef]?grep|rg|ag|find|fd|locate|which|select)\s")
_SHELL_WAITS = re.compile(r"\b(?:sleep|start-sleep)[ (]\s{0,4}[-\d$]|^(?:wait|watch)\b")
_ONE_THING = re.compile(r"[^\s]{1,300}")
# A path, or a name with a number in it.
_NAMED_THING = re.compile(
    r"(?<![\w./-])(?:[\w.-]{0,80}/[\w./-]{1,200}|[\w-]{2,80}\.[a-z]\w{0,4}\b|[a-z]{1,20}-?\d{1,20}\b)"
)
_SHORT_COMMAND = 200  # a longer one is a script, and what it names is not what it is about


@dataclass(slots=True)
class ToolCall:
    name: str
    identity: str  # the call without what drifts from one try to the next
    words: list[str]  # of its arguments, in order
    subjects: list[str]  # the files, ids and the like that it names
    changes: bool
    looks: bool
    searches: bool
    waits: bool
    steps_on: bool  # it asks for the next of something, so the same call is meant to give a new result
    thinks: bool  # it only writes down a thought or a plan
    finishes: bool


def is_call(question: str | None) -> bool:
    """Whether a question has the shape of a tool call: `name(arguments)`."""
    return bool(question and question.endswith(")") and _CALL.match(question))


def tool_name(question: str | None, speaker: str | None) -> str:
    """The tool that a call names, or else the one that answered."""
    return (question or "").partition("(")[0] if is_call(question) else (speaker or "")[:_LONGEST_NAME]


def split(question: str) -> tuple[str, Any]:
    """A call's name, and its arguments as data if they are JSON. Any other text is a command with no name."""
    if not (question.endswith(")") and (found := _CALL.match(question))):
        return "", question
    text = question[found.end() : -1]
    try:
        return found[1], json.loads(text) if text else {}
    except (ValueError, RecursionError):
        return found[1], text


def read(question: str, ignored: Collection[str] = ()) -> ToolCall:
    name, arguments = split(question)
    given = arguments if isinstance(arguments, dict) else {"command": _as_text(arguments)}
    given = {key: value for key, value in given.items() if key not in ignored}
    verbs = _verbs(name)
    for key in sorted(_OPERATIONS.intersection(given)):
        if isinstance(operation := given[key], str) and operation.isidentifier():
            verbs = _verbs(operation) + verbs
    verb = next((each for each in verbs if each in _CHANGES or each in _LOOKS), "")
    if verb not in _CHANGES:  # a ticket's `description` is its content; a command's is a remark on it
        given = {key: value for key, value in given.items() if key.lower() not in _INCIDENTAL} or given
    values = [(key.lower(), text) for key in sorted(given) for text in _texts(key.lower(), given[key])]
    commands = [_ends(text).strip().lower() for key, text in values if key in _COMMANDS]
    command = " ".join(commands)
    statement = command or " ".join([text[:_READ].strip().lower() for key, text in values if key in _QUERIES])
    words = _WORD.findall(_ends(" ".join([text for _, text in values])).lower())
    changes = verb in _CHANGES or bool(
        _SQL_CHANGES.match(statement) or (not verb and _SHELL_CHANGES.search(command))
    )
    searches = not changes and (
        verb in _SEARCHES or not _QUERIES.isdisjoint(given) or bool(_SHELL_SEARCHES.search(statement))
    )
    sleeps = not changes and len(command) <= _SHORT_COMMAND and bool(_SHELL_WAITS.search(command))
    return ToolCall(
        name=name,
        identity="\0".join([name, *[f"{key}={text}" for key, text in values]]),
        words=words,
        subjects=_subjects(values),
        changes=changes,
        looks=not changes and (verb in _LOOKS or searches),
        searches=searches,
        # An empty command is how a terminal is asked for more of a running program's output.
        waits=sleeps or not _WAITS.isdisjoint(verbs) or commands == [""],
        steps_on=not _STEPS_ON.isdisjoint(verbs if len(words) > _FEW_WORDS else verbs + words),
        thinks=not _THINKS.isdisjoint(verbs),
        finishes=_finishes(name, given) or bool(_FINISHING_COMMAND.match(command)),
    )


def _verbs(name: str) -> list[str]:
    return [word.lower() for word in _NAME_WORD.findall(name.rpartition("__")[2][:_LONGEST_NAME])]


def _finishes(name: str, arguments: dict[str, Any]) -> bool:
    """`submit` with arguments may be a form's, and `finish` with an id may be of some job."""
    of_something = (name.lower() == "submit" and arguments) or any(
        key.lower().endswith("id") for key in arguments
    )
    return bool(_FINISHES.fullmatch(name)) and not of_something


def _ends(text: str) -> str:
    return text if len(text) <= 2 * _READ else f"{text[:_READ]}\n{text[-_READ:]}"


def _texts(key: str, value: Any) -> Iterator[str]:
    if key in _PIXELS:
        for each in value if isinstance(value, list) else [value]:
            near = type(each) is int and each >= _SMALLEST_PIXEL
            yield f"~{(each + _NEAR // 2) // _NEAR}" if near else str(each)
    elif isinstance(value, list) and all(isinstance(each, str) for each in value):
        yield " ".join(value)
    else:
        yield _as_text(value)


def _as_text(value: Any) -> str:
    try:
        return value if isinstance(value, str) else json.dumps(value, sort_keys=True, ensure_ascii=False)
    except RecursionError:  # it was only just shallow enough to be parsed
        return ""


def _subjects(values: list[tuple[str, str]]) -> list[str]:
    found = []
    for key, text in values:
        if key in _QUERIES or len(text) > _SHORT_COMMAND:
            continue
        if key in _COMMANDS:
            found += _NAMED_THING.findall(text.partition(" ")[2])
        elif _ONE_THING.fullmatch(text) or text.istitle() or text[:1] in "{[":
            found.append(f"{key}={text}")
    return found
