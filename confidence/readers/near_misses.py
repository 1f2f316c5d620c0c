"""The cues that a turn nearly had. Only an author asks, so they are worked out apart from reading."""

from __future__ import annotations

from collections.abc import Iterator

from ..domain.text import ReadTurn
from ..domain.vocabulary import CUES
from ..language import sentences
from ..language.cues import builtin
from ..language.cues.custom.hearer import CustomCues
from ..language.phrases.english import CUE_OF
from ..support.wording import normalise_name
from .protocol import TurnReader
from .text import spoken_in

_NEARLY = 0.3  # the likelihood of a built-in cue


def near_misses(read: ReadTurn, cues: CustomCues | None, reader: TurnReader) -> dict[str, dict[str, str]]:
    """The `words` that came near to each, and `why` they fell short."""
    spoken = spoken_in(read.turn, read.narration, tool=read.tool)
    custom = cues.near_misses(spoken, getattr(reader, "embed", None)) if cues else ()
    found: dict[str, dict[str, str]] = {}
    for cue, words, why in (*custom, *(() if read.tool else _built_in(read))):
        if normalise_name(cue) not in read.text.said:
            found.setdefault(cue, {"words": words, "why": why})
    return found


def _built_in(read: ReadTurn) -> Iterator[tuple[str, str, str]]:
    answer = sentences.read(read.turn.answer)
    for sentence in answer.sentences:
        for sign, start, end, denied in sentence.matches:
            if denied and sign in CUE_OF:
                yield (
                    CUE_OF[sign],
                    " ".join(sentence.words[start:end]),
                    "it is denied, or is about something else",
                )
    if answer.sentences:
        hearing = builtin.hear(answer, sentences.read(read.turn.question, facilitator=True))
        for cue in CUES if not hearing.unread and any(hearing.scores) else ():
            if hearing.likelihood(cue) >= _NEARLY:
                yield cue, read.turn.answer or "", "it is not plain enough"
