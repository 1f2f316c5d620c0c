"""Works out who is who where a file gives only names."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from ..domain.narrative import FactValue
from ..errors import InputError
from ..messages.model import ROLES, Role
from ..support.wording import clipped, listed, normalise_name, suggest

# These lead a conversation as a rule, but may also be the one who is being helped.
_LIKELY_FACILITATORS = frozenset(
    "agent chatbot chatgpt claude coach consultant gemini interviewer moderator support teacher tutor".split()  # noqa: SIM905
)


@dataclass(slots=True)
class SpeakerRoles:
    """What the user adds to a file, and where to send a remark on anything that had to be assumed."""

    facilitators: tuple[str, ...] = ()
    notify: Callable[[str], None] = lambda notice: None
    facts: Mapping[str, FactValue] = field(default_factory=dict)
    how_to_name: str = "with --facilitator NAME"  # ends the remark that asks who the facilitator is
    _named: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        self._named = frozenset(map(normalise_name, self.facilitators))

    def is_named(self, speaker: str) -> bool:
        return normalise_name(speaker) in self._named

    def leads(self, speaker: str) -> bool:
        key = normalise_name(speaker)
        return key in self._named or key in _LIKELY_FACILITATORS or ROLES.get(key) == "assistant"

    def roles(self, speakers: Iterable[str], file: str) -> Callable[[str], Role]:
        """Each speaker's role, given all who speak in a file."""
        present = {normalise_name(speaker): speaker for speaker in speakers}
        for name in self.facilitators:
            if normalise_name(name) not in present:
                help = suggest(name, present.values())
                raise InputError(f"nobody called '{clipped(name)}' speaks here. {help}", file=file)
        leaders = self._named | {key for key in present if ROLES.get(key) == "assistant"}
        likely = [key for key in present if key in _LIKELY_FACILITATORS and not self._named]
        if not leaders and len(likely) == 1:
            leaders = frozenset(likely)
        elif likely or (not leaders and len(present.keys() - ROLES.keys()) and len(present) > 1):
            doubtful = [clipped(present[key], 30) for key in likely or present]
            who = listed(doubtful if len(doubtful) <= 6 else [*doubtful[:5], "the others"])
            self.notify(
                f"{file}: it is ambiguous who the facilitator is, so {who} "
                f"{'is read as a participant' if len(doubtful) == 1 else 'are read as participants'}. "
                f"Name the facilitator, if there is one, {self.how_to_name}."
            )
        return lambda speaker: (
            "assistant" if (key := normalise_name(speaker)) in leaders else ROLES.get(key, "user")
        )


def message(speaker: str, role: Role, text: str) -> dict[str, str | None]:
    """A role word is not a name, so `User: hello` is the same as a user message without one."""
    return {"role": role, "name": None if normalise_name(speaker) in ROLES else speaker, "content": text}
