"""Works out who is who where a file gives only names."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..domain.narrative import FactValue
from ..errors import InputError
from ..messages.model import ROLES, Role
from ..support.wording import clipped, listed, normalise_name, suggest
from .names import identity, qualifiers, unqualified

# These lead a conversation as a rule, but may also be the one who is being helped.
_JOBS = frozenset(
    "agent chatbot coach consultant interviewer moderator support teacher tutor".split()  # noqa: SIM905
)
_PRODUCTS = frozenset({"chatgpt", "claude", "copilot", "cursor", "gemini"})  # but Claude Martin is a person
_TITLES = _JOBS | {"assistant", "bot", "facilitator"}
_SHOWN = 6


@dataclass(slots=True)
class Cast:
    """The speakers of one file or conversation, by identity: how each is first spelt, and their role."""

    names: dict[str, str]
    roles: dict[str, Role]

    def message(self, speaker: str, content: Any, name: str = "") -> dict[str, Any]:
        """`User: hello` is the same as a user's message with no name. A table may give a `name` as well."""
        key = identity(speaker)
        role = self.roles.get(key, "user")
        name = name if name and name != speaker else self.names.get(key, speaker)
        word = identity(name)
        is_role = word == role or (ROLES.get(word) == role != "assistant")
        return {"role": role, "name": None if is_role else name, "content": content}


@dataclass(slots=True)
class SpeakerRoles:
    """What the user adds to a file, and where to send a remark on anything that had to be assumed."""

    facilitators: tuple[str, ...] = ()
    notify: Callable[[str], None] = lambda notice: None
    facts: Mapping[str, FactValue] = field(default_factory=dict)
    how_to_name: str = "with --facilitator NAME"  # ends the remark that asks who the facilitator is
    _named: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        self._named = frozenset(map(identity, self.facilitators))

    def is_named(self, speaker: str) -> bool:
        return bool(self._named) and not self._named.isdisjoint((identity(speaker), unqualified(speaker)))

    def leads(self, speaker: str) -> bool:
        key = identity(speaker)
        return self.is_named(speaker) or key in _JOBS | _PRODUCTS or ROLES.get(key) == "assistant"

    def cast(
        self,
        speakers: Iterable[str],
        file: str,
        notify: Callable[[str], None],
        *,
        bots: Iterable[str] = (),
        whole: bool = True,
        as_roles: bool = False,
        voices: bool = False,
    ) -> Cast:
        """From all who speak, in order. If they are not the `whole` file's, the facilitator may be absent.

        `voices` were heard aloud, so none is a tool or a system prompt, whatever it is called.
        """
        present: dict[str, str] = {}
        for speaker in speakers:
            present.setdefault(identity(speaker), speaker)
        known = {*present, *map(unqualified, present.values())}
        for name in self.facilitators if whole else ():
            if identity(name) not in known:
                help = suggest(name, present.values())
                raise InputError(f"nobody called '{clipped(name)}' speaks here. {help}", file=file)
        roles: dict[str, Role] = {key: ROLES.get(key, "user") for key in present}
        if voices:
            roles |= {key: "user" for key in roles if roles[key] != "assistant"}
        if "developer" in roles and not _instructs(present, as_roles):
            roles["developer"] = "user"
        leaders = [key for key, name in present.items() if self.is_named(name) or roles[key] == "assistant"]
        likely = [] if self._named else _likely(present, {*map(identity, bots)}, leaders)
        if not leaders and len(likely) == 1:
            leaders = likely
        elif likely or (
            not leaders and not self._named and present.keys() - ROLES.keys() and len(present) > 1
        ):
            notify(self._doubt([present[key] for key in likely or present]))
        return Cast(present, roles | dict.fromkeys(leaders, "assistant"))

    def _doubt(self, doubtful: list[str]) -> str:
        names = [clipped(name, 30) for name in doubtful[: _SHOWN + 1]]
        who = listed(names if len(names) <= _SHOWN else [*names[: _SHOWN - 1], "the others"])
        return (
            f"it is ambiguous who the facilitator is, so {who} "
            f"{'is read as a participant' if len(names) == 1 else 'are read as participants'}. "
            f"Name the facilitator, if there is one, {self.how_to_name}."
        )


def _instructs(present: Mapping[str, str], as_roles: bool) -> bool:
    """Whether Developer is the role that gives a model its instructions, or else somebody's job."""
    roles = [ROLES.get(key) for key in present]
    before = roles[: list(present).index("developer")]
    opens = "assistant" in roles and "user" not in before and "assistant" not in before
    return "user" in roles and (as_roles or opens)


def _likely(present: Mapping[str, str], bots: set[str], leaders: list[str]) -> list[str]:
    others = {key: name for key, name in present.items() if key not in leaders}
    return (
        [key for key in others if key in _JOBS or key in _PRODUCTS]
        or [key for key, name in others.items() if _has_title(name)]
        or [key for key in others if key in bots and len(present) > 1]
    )


def _has_title(name: str) -> bool:
    """`Support Agent`, `Agent Sam`, `Sam (Support)`, `HelpBot`."""
    words = unqualified(name).split("_")
    ends = [words[-1], *[normalise_name(each).split("_")[-1] for each in qualifiers(name)]]
    return words[0] in _JOBS or not _TITLES.isdisjoint(ends) or name.endswith("Bot")
