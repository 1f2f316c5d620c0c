"""Tool use that is written as chat: the agent's text has its action, and a `user` message has the result.

A person, too, replies to a message that has a command in it. So the reply must be wrapped as a harness wraps
output or else, where it is bare, neither side may be talking to the other.
"""

from __future__ import annotations

import re

_FENCE = "```"
_MARKUP = ("<", "[", "{")
_ACTION = re.compile(
    r"^action ?\d{0,3}:|<(?:execute\w{0,10}|tool_call|tool_use|function\w{0,6}|invoke|action|command|bash"
    r"|\w{1,20}_(?:file|files|command))[ =>]",
    re.IGNORECASE | re.MULTILINE,
)
_WRAPPED = re.compile(
    r"""\A\s{0,9}(?:
      <(?:returncode|output|stdout|observation|result|tool_re\w{1,6}|tool_output|function_results?)[\ >]
    | (?:observation|tool\ (?:result|output|response)|execution\ (?:result|output)|code\ output)
      (?:\ ?\d{1,3}|\ of\ \[.{1,80}\])?:
    | \[(?:tool[\ _](?:result|output|response)|observation|exit(?:\ code)?:?\ -?\d{1,3})[\]:]
    | \{\s{0,9}"(?:stdout|exit_?code|returncode|observation|tool_(?:result|output))":
    | exit\ ?code:\ ?-?\d | \[[^\n]{1,300}\]\ result: )""",
    re.IGNORECASE | re.VERBOSE,
)
_PROMPT = re.compile(
    r"\n(?:bash-[\d.]{0,6}\$|\[command finished with exit code -?\d{1,3}\])\s{0,9}\Z", re.IGNORECASE
)
_TO_SOMEONE = re.compile(r"\b(?:you|your|please|let me know|try)\b|\?\s", re.IGNORECASE)
_OWN_PLAN = re.compile(r"\A\s*\Z|\b(?:thought|i'll|i will|i need|i should|let me|let's)\b", re.IGNORECASE)
_BY_SOMEONE = re.compile(
    r"\b(?:I|I'm|[Mm]y|[Pp]lease|[Tt]hanks?|[Yy]our?|[Ww]e|[Ss]till|[Ss]ame|[Tt]hat|[Ii]t)\b|\?\s*\Z"
    r"|\A\W*(?i:yes|no|ok|okay|continue|go on|next|more)\W*\Z"
)
_CODE = re.compile(r"[\n/\\_={}<>\[\]():\d]|\w\.\w|\A\s*\Z")
_EDGE = 200


def action_in(said: str, reply: str, *, as_before: bool) -> tuple[str, str] | None:
    """The agent's reasoning and its action, if `reply` is that action's result.

    `as_before` says that an earlier reply was such a result.
    """
    may_act = _FENCE in said or "<" in said or "ction" in said or "ACTION" in said
    if not (said and (may_act or as_before or reply.startswith(_MARKUP))):  # as in most chat
        return None
    reasoning, action, last = _split(said)
    if _WRAPPED.match(reply) or _PROMPT.search(reply[-_EDGE:]):
        # "Observation:" may also open a person's remark.
        return (
            (reasoning, action)
            if action
            else ("", said)
            if as_before or reply.lstrip().startswith(_MARKUP)
            else None
        )
    if not last or _BY_SOMEONE.search(reply[:_EDGE].lstrip().partition("\n")[0]):
        return None
    unaddressed = _OWN_PLAN.search(reasoning) and not _TO_SOMEONE.search(reasoning)
    return (reasoning, action) if as_before or (unaddressed and _CODE.search(reply[:_EDGE])) else None


def _split(said: str) -> tuple[str, str, bool]:
    """The words before an action, the action, and whether the message ends with it."""
    if found := _ACTION.search(said):
        action = said[found.end() if found[0].endswith(":") else found.start() :]
        return said[: found.start()], action.strip(), True
    end = said.rfind(f"\n{_FENCE}")
    start = f"\n{said}".rfind(f"\n{_FENCE}", 0, end + 1) if end > 0 else -1
    if start < 0:
        return said, "", False
    return said[:start], said[start:end].partition("\n")[2].strip(), not said[end:].strip("`\n ")
