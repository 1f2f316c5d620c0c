"""What a reader found in a turn's words. The assessment works from this, and never from the words."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..errors import ConfidenceError
from .narrative import Turn

Terms = frozenset[str]
Hashes = frozenset[int]  # a sample of them, so that a long text is as small as a short one


@dataclass(slots=True)
class ToolStep:
    """A tool call and its result, taken by themselves."""

    result: str = ""  # a fingerprint
    words: Hashes = frozenset()  # of the call's arguments
    subjects: Hashes = frozenset()  # the files, ids and the like that the call names
    ids: Hashes = frozenset()  # those of them that could not be another name for the same thing
    point: tuple[int, ...] = ()  # where on a screen the call points
    aim: str = ""  # and a fingerprint of the rest of such a call
    lines: Hashes = frozenset()  # of the result
    changes: bool = False  # it changed something, so other calls may now give other results
    sleeps: bool = False
    searches: bool = False
    pending: bool = False  # the result says that something is still under way
    nothing: bool = False  # it found nothing, or had no effect
    blank: bool = False  # and shows it only by an empty value, such as `[]`
    acknowledged: bool = False  # the result says no more than that the call was carried out
    reports: bool = False  # the agent only reports its items, or writes down a thought
    held_back: bool = False  # a supervisor answered in the tool's place
    has_content: bool = False  # the result is more than an acknowledgement or a word or two
    form: str = ""  # a fingerprint of the result without its numbers, its order or its echo of a query
    figures: str = ""  # and of those numbers
    total: int = 0  # their sum, if one may be a mere counter
    size: int = 0  # the result's words
    error: Hashes = frozenset()  # the words of a failure
    echoed: Hashes = frozenset()  # and those of them that come from the call


@dataclass(slots=True)
class TextFeatures:
    """One turn's words, taken by themselves. The `prompt` is what the facilitator said."""

    terms: Terms = frozenset()
    ending: Terms = frozenset()  # the terms of the answer's last statement
    words: int = 0
    questions: int = 0
    said: frozenset[str] = frozenset()  # its cues
    signs: frozenset[str] = frozenset()  # finer than cues: see `language.phrases.english`
    topic_shifts: int = 0
    yes_or_no: bool = False  # the answer opens with one
    responsive: float | None = None  # how far it takes up the question, if that can be told
    objects: bool = False  # it says that the other is wrong, which is more than saying no
    winds_up: float = 0.0  # how plainly it ends the conversation
    friction: float = 0.0  # how far it shows that the conversation is going badly for the speaker
    goodwill: float = 0.0  # and that it is going well
    unread: bool = False  # it is in a language in which no cue can be heard
    attachments: Terms = frozenset()  # the digests of the answer's images and files
    prompt: Terms = frozenset()
    prompt_frame: Terms = frozenset()  # all its words, where it is short enough to be a template
    prompt_signs: frozenset[str] = frozenset()
    prompt_open: bool = False  # it only invites more, so it may come again and again
    prompt_words: int = 0
    prompt_questions: int = 0
    exchange: str = ""  # a fingerprint of question and answer together
    call: str = ""  # a fingerprint of a tool call alone
    failure: str = ""  # a fingerprint of a tool's error
    vector: str = ""  # the answer's meaning, if the reader has a model: see `vectors`
    prompt_vector: str = ""
    step: ToolStep | None = None
    times_said: int = 0  # how often the facilitator said one thing, where that is most of what it said
    impersonal: bool = False  # it could be a program's notice: it is long, and nobody speaks of themselves

    @property
    def asks_what_is_meant(self) -> bool:
        """Confusion about one word or step, as against being lost."""
        return "confused" in self.said and (
            not self.signs.isdisjoint(("needs_context", "what_is", "how_to"))
            or (self.questions > 0 and "confusion" not in self.signs)
        )

    @property
    def is_lost(self) -> bool:
        return "confusion" in self.signs or ("confused" in self.said and not self.asks_what_is_meant)

    @property
    def gives_no_answer(self) -> bool:
        return "not_knowing" in self.signs or not self.said.isdisjoint(
            ("confused", "overloaded", "said_before")
        )


@dataclass(slots=True)
class ReadTurn:
    """A turn as it leaves the reader."""

    turn: Turn
    text: TextFeatures
    tool: bool  # whether a tool answered, as the host said or as was worked out
    warnings: list[str] = field(default_factory=list)
    by_mishap: bool = False  # the reader failed in a way that may not happen again, so another stood in
    outage: ConfidenceError | None = None  # why the reader will fail on every other turn too
    heard: dict[str, str] = field(default_factory=dict)  # the words that gave each cue
    narration: str = ""  # what an agent said beside its call
