"""Other tools' exports and logs in JSON. To add one, write a module like these, and list it here.

Each has `NAME`, `recognises(keys)` and `messages(records, holder, omissions)`. Its records may be the lines
of a file, the items of a list, or a list within each of many conversations.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from ...errors import InputError
from ...messages.parse import parse_message
from ...messages.transcript import Transcript, check_length, parse_id, turns_in
from ...support import limits
from ...support.wording import listed
from ..source import Omissions, Source
from ..warnings import add_warnings
from . import chatgpt, claude, claude_code, codex, cursor, named_speakers, rasa, slack, telegram
from .record import Export, Record, Said

EXPORTS: tuple[Export, ...] = (
    chatgpt,
    claude,
    cursor,
    claude_code,
    codex,
    slack,
    telegram,
    rasa,
    named_speakers,
)
HEAD = 40  # the records that are looked at to tell the format


def export_of(records: Iterable[object]) -> Export | None:
    head = []
    for keys in islice(records, HEAD):
        if not isinstance(keys, Mapping):
            continue
        if (
            "answer" in keys
            or "messages" in keys
            or "turns" in keys
            or ("role" in keys and "content" in keys)
        ):
            break  # ours, whatever else it carries
        head.append(keys)
    return next((export for export in EXPORTS if any(map(export.recognises, head))), None) if head else None


def read(
    export: Export,
    records: Iterable[Record],
    holder: Record,
    opening: Transcript,
    source: Source,
    omissions: Omissions,
) -> Iterator[Transcript | InputError]:
    """`opening` has the holder's id, goal and facts. Errors have their path, and are not yet placed."""
    try:
        said = list(export.messages(_within_limit(records, holder), holder, omissions))
    except InputError as error:
        yield error
        return
    among_others = any(isinstance(step, int) for step in holder.path) or source.has_many
    speakers = [each.speaker for each in said if each.speaker]
    bots = {each.speaker for each in said if each.bot}
    cast = source.speaker_roles.cast(
        speakers, source.name, source.notify, bots=bots, whole=bool(speakers) and not among_others
    )
    named = source.speaker_roles.facilitators
    if named and speakers and not any(map(source.speaker_roles.is_named, cast.names.values())):
        source.notify(f"there is a conversation in which nobody called {listed(named, 'or')} speaks.")
    conversations: dict[str, list[Said]] = {} if said else {"": []}
    for each in said:
        if each.speaker:
            each.message |= cast.message(each.speaker, each.message["content"])
        conversations.setdefault(each.conversation, []).append(each)
    said.clear()
    source.account_for(omissions)
    warnings = omissions.warnings()
    for id in list(conversations):
        try:
            yield add_warnings(_transcript(id, conversations.pop(id), opening), warnings)
            warnings = []
        except InputError as error:
            yield error if error.path else error.under(*holder.path)


def _within_limit(records: Iterable[Record], holder: Record) -> Iterator[Record]:
    for number, record in enumerate(records):
        if number == limits.LOG_RECORDS:
            cause = f"this is over the limit of {limits.LOG_RECORDS:,} records for one chat or log. Split it"
            raise InputError(cause, holder.path)
        yield record


def _transcript(id: str, said: list[Said], opening: Transcript) -> Transcript:
    transcript = replace(opening, id=parse_id(id) if id else opening.id, steps=[])
    said.reverse()
    while said:
        each = said.pop()  # so that a long chat's text is not held twice
        try:
            transcript.steps.append(parse_message(each.message))
        except InputError as error:
            raise InputError(f"{error.field} {error.cause}".strip(), each.path) from None
    check_length(turns_in(transcript.steps))
    return transcript
