"""What a tool call asks for: whether it changes something, looks something up or waits, and about what.

Nothing is known of an agent's tools but their names and arguments, so all of this goes by the English verbs
in them. A rule file's `tools` say the same things for certain.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection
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
    """add append apply approve archive assign book cancel clear close commit configure copy create delete
    deploy disable downgrade drop edit enable exchange fill insert install label mark merge migrate mkdir
    modify move patch pay post publish push put refund register remove rename replace reply reset restart
    restore return revert rollback save scale send set store submit tag type undo update upgrade upload upsert
    write"""
)
_SEARCHES = _set("find glob grep lookup query retrieve search")
_LOOKS = _SEARCHES | _set(
    "browse cat check describe diff fetch get inspect lint list log look ls open read screenshot show status "
    "test tests view"
)
_WAITS = _set("await poll sleep wait")
_PAUSES = _set("delay idle pause")  # as a whole name: `pause_subscription` does not wait
_THINKS = _set("think thinking sequentialthinking todos todowrite")
_NOTES = _set(
    "memory note notes plan reflect remember scratchpad todo"
)  # if written, and about nothing named
_LOGS = _set("dmesg journalctl log logs")
_STEPS_ON = _set(
    """advance claim dequeue down forward later left more next older pop prev previous random receive right
    scroll step up"""
)
_FRESH = _set("date guid id time uuid")  # what a tool whose name ends so gives anew each time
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
_QUERIES = _set(
    """q query queries pattern search search_query search_term term terms keyword keywords regex sql
    instruction question"""
)
# By any word of the name. They say why a call is made, or how long or how much it may take.
_REMARKS = _set(
    "comment description explanation intent justification note purpose rationale reason reasoning thought "
    "thoughts why"
)
_ALLOWANCES = _set("deadline delay limit retries timeout wait")
_SIZES = re.compile(r"(?:max|top|num)_?(?:k|n|length|chars|tokens|results|output\w{0,10})|k", re.IGNORECASE)
_PIXELS = _set("x y coordinate coordinates coords point position left top")
_FEW_WORDS = 3  # arguments as short as `button: Next day` say what is done
_POINTS = 4  # the numbers of a drag
_SMALLEST_PIXEL = 50  # smaller numbers may be a grid's cells

_STARTS = r"(?:^|[;&|(\n]|\b(?:sudo|xargs|do|then) )\s{0,8}"
_SHELL_CHANGES = re.compile(
    rf"""{_STARTS}(?:
      (?:rm|mv|cp|ln|mkdir|rmdir|touch|chmod|chown|tee|patch|apply_patch|kill|export|edit|create|insert)\s
    | (?:sed|perl)\ (?:-\w+\ ){{0,3}}-\w{{0,3}}i
    | git\ (?:add|am|apply|checkout|cherry-pick|clean|commit|merge|mv|pull|push|rebase|reset|restore|revert|rm
        |stash|switch)\b
    | (?:[\w.-]{{1,30}}\ ){{1,3}}
      (?:install|uninstall|restart|apply|upgrade|downgrade|migrate|rollback|deploy)\b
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
_SHELL_ALLOWANCE = re.compile(r"(?:(?<![\w-])(?:timeout|sleep)|--(?:[a-z]{1,10}-)?time(?:out)?)[ =]\d{1,9}")
_NUMBER = re.compile(r"\d{1,9}(?:\.\d{1,20})?")
_PIXEL = re.compile(r"\d{1,4}(?:\.[05])?")  # and not a place on a map
_URL_TRIMMINGS = re.compile(r"^https?://(?:www\.)?|/?(?:index\.html?)?(?:#[\w-]{0,80})?$")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_ID = re.compile(r"\d|\w\.[a-z]\w{0,3}$")  # or a file's name
_ID_IN_A_QUERY = re.compile(r"\b[A-Za-z]{1,10}[-_]?\d{2,20}\b")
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
    ids: list[str]  # those that are not just another name or spelling for something
    queries: list[str]  # what it asks, as a result may repeat it
    pixels: list[str]  # where on a screen it points, which is no part of its identity
    changes: bool
    alters: bool  # its name says that it changes what exists, so an id in its result is only a receipt
    looks: bool
    searches: bool
    reads_logs: bool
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
    lingers = any(key.lower().startswith("wait") and type(value) is int for key, value in given.items())
    given = {key: value for key, value in given.items() if not _is_incidental(key, verb)} or given
    values = [(key.lower(), _as_text(given[key])) for key in sorted(given)]
    pixels = [number for key, text in values if key in _PIXELS for number in _NUMBER.findall(text[:_READ])]
    if (
        1 < len(pixels) <= _POINTS
        and all(map(_PIXEL.fullmatch, pixels))
        and max(map(float, pixels)) >= _SMALLEST_PIXEL
    ):
        values = [(key, text) for key, text in values if key not in _PIXELS]
    else:
        pixels = []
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
    looks = not changes and (verb in _LOOKS or searches)
    steps_on = not _STEPS_ON.isdisjoint(verbs if len(words) > _FEW_WORDS else verbs + words)
    subjects = [] if "scroll" in verbs else _subjects(values)  # how far to go is no item
    ids = [each for each in subjects if "@" not in each and _ID.search(_DATE.sub("", each))]
    queries = [text.lower() for key, text in values if key in _QUERIES and len(text) <= _SHORT_COMMAND]
    return ToolCall(
        name=name,
        identity="\0".join([name, *[f"{key}={_plain(key, text)}" for key, text in values]]),
        words=words,
        subjects=ids if searches and command else subjects,  # another folder is only a wider search
        ids=ids,
        queries=queries,
        pixels=pixels,
        changes=changes,
        alters=verb in _CHANGES and verb != "create",
        looks=looks,
        searches=searches,
        reads_logs=not (_LOGS.isdisjoint(verbs) and _LOGS.isdisjoint(words[: _FEW_WORDS + 1])),
        # An empty command is how a terminal is asked for more of a running program's output.
        waits=sleeps or _waits(verbs) or (lingers and not changes) or commands == [""],
        steps_on=steps_on or (not _FRESH.isdisjoint(verbs[-1:]) and "by" not in verbs),
        thinks=not _THINKS.isdisjoint(verbs) or not (_NOTES.isdisjoint(verbs) or looks or subjects),
        finishes=_finishes(name, given) or bool(_FINISHING_COMMAND.match(command)),
    )


def _is_incidental(key: str, verb: str) -> bool:
    """A ticket's `description` is its content; a command's is a remark on it."""
    words = _verbs(key)
    if not _ALLOWANCES.isdisjoint(words) or _SIZES.fullmatch(key):
        return verb not in _CHANGES or "timeout" in words
    return verb not in _CHANGES and bool(words) and words[-1] in _REMARKS


def _waits(verbs: list[str]) -> bool:
    return not _WAITS.isdisjoint(verbs) or "".join(verbs) in _PAUSES


def _plain(key: str, text: str) -> str:
    """An argument without what makes no difference to it."""
    if key in _QUERIES:
        return " ".join(text.lower().split()).rstrip("; ?.")
    if key in _COMMANDS and len(text) <= _SHORT_COMMAND:
        return _SHELL_ALLOWANCE.sub("", text)
    return _URL_TRIMMINGS.sub("", text) if text.startswith("http") and len(text) <= _READ else text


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


def _as_text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return " ".join(value)
    try:
        return value if isinstance(value, str) else json.dumps(value, sort_keys=True, ensure_ascii=False)
    except RecursionError:  # it was only just shallow enough to be parsed
        return ""


def _subjects(values: list[tuple[str, str]]) -> list[str]:
    found = []
    for key, text in values:
        if len(text) > _SHORT_COMMAND:
            continue
        if key in _QUERIES:
            found += _ID_IN_A_QUERY.findall(text)
        elif key in _COMMANDS:
            operands = text.split()[1:]
            found += _NAMED_THING.findall(text.partition(" ")[2])
            found += filter(str.isalpha, operands if len(operands) <= _FEW_WORDS else ())
        elif _ONE_THING.fullmatch(text) or text.istitle() or text[:1] in "{[":
            found.append(f"{key}={_plain(key, text)}")
    return found
