"""WhatsApp's "Export chat", in any locale.

Android writes `14/03/2026, 21:10 - Name: text`, and an iPhone `[14/03/2026, 21:10:05] Name: text`. Only a
line that starts so starts a message. Android's service lines have no name; an iPhone's have a left-to-right
mark before their text, which tells them apart in every language.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from ..names import identity
from ..source import Omissions, Source
from ..times import CLOCK, NUMERIC_DATE
from . import labels
from .speech import Speech, leave_heading, unmarked

NAME = "WhatsApp"
_STAMP = rf"({NUMERIC_DATE}[,،]?\s(?:[^\d\s]{{1,5}}\s){{0,2}}{CLOCK}(?:\s[^\W\d]{{1,10}}\.?){{0,3}}?)"
_ANDROID = re.compile(rf"{_STAMP}\s[-–]\s")
_IPHONE = re.compile(rf"\[(?!\d{{4}}-\d\d-\d\d[ T]){_STAMP}\]\s")  # that one is any program's log
_SAID = re.compile(r'([^:"“”„«]{1,60}?(?:"[^:"]{1,20}"[^:"]{1,30}?)?):(?:\s|$)')
_DEED = re.compile(r"(.+?)(?: [a-zà-ÿ]+){4}")  # "Eva changed the group name to: ..." is a service line
_MARK = "\u200e"
_ATTACHED = re.compile(
    r"<[^:<>]{1,20}:\s?(\d{8}-[^<>]{1,200}|[^<>]{1,200}\.\w{2,5})>$"
    r"|^([A-Z]{3}-\d{8}-WA\d{4}\.\w{2,5}) \([^()]{1,30}\)$|^(.{1,200}\.\w{2,5}) "
    r"\((?:file attached|file allegato|Datei angehängt|archivo adjunto|arquivo anexado|fichier joint"
    r"|bestand bijgevoegd|файл добавлен)\)$"
)
_OMITTED = re.compile(
    r"<[^<>]{0,30}(?:omit|omess|ausgeschlossen|weggelaten|ocult"
    r"|omis|médi|medi|mídia|медиа|الوسائط|媒体|미디어|メディア)[^<>]{0,30}>"
    r"|(?:image|video|audio|sticker|GIF|document|Contact card) omitted",
    re.IGNORECASE,
)
_OMITTED_AFTER_A_MARK = re.compile(
    r"[\w ]{1,30} (?:omitted|omitid[ao]|omess[ao]|omise?|absente?|ocultad[ao]|weggelassen|weggelaten"
    r"|отсутствует)"
)
_EDITED = re.compile(
    rf"\s?{_MARK}<[^<>:]{{1,50}}>$|\s<[\w ]{{1,30}} "
    r"(?:edit|modifi|bearbeitet|bewerkt|изменено|diedit|düzenlendi)[\w .]{0,20}>$"
)
_SERVICE = re.compile(
    r"(?:This message was deleted|You deleted this message|Missed (?:voice|video) call|null"
    r"|Waiting for this message"
    r"|Se eliminó este mensaje|Eliminaste este mensaje|Mensagem apagada|Diese Nachricht wurde gelöscht"
    r"|Du hast diese Nachricht gelöscht|Ce message a été supprimé|Vous avez supprimé ce message"
    r"|Questo messaggio è stato eliminato|Hai eliminato questo messaggio|Dit bericht is verwijderd"
    r"|Данное сообщение удалено|Вы удалили данное сообщение|Pesan ini dihapus|Bu mesaj silindi"
    r"|Messages and calls are end-to-end encrypted\..*)\.?"
)
_TITLE_LINES = 3


def _style(lines: Iterable[str]) -> re.Pattern[str] | None:
    for line in islice(filter(str.strip, map(unmarked, lines)), _TITLE_LINES):
        if style := next((style for style in (_ANDROID, _IPHONE) if style.match(line)), None):
            return style
        if labels.labelled(0, line).label:
            break  # somebody has pasted a chat into another
    return None


def recognises(lines: list[str], source: Source) -> bool:
    style = _style(lines)
    headers = [found for line in lines if style and (found := style.match(unmarked(line)))]
    said = [found for header in headers if (found := _SAID.match(header.string, header.end()))]
    unstamped = [labels.labelled(0, line) for line in lines]
    leading = [
        line for line in unstamped if line.label and not line.stamp and source.speaker_roles.leads(line.label)
    ]
    if len(leading) > 1 and len(said) == len(headers):
        return False  # a transcript in which only some lines have a time
    # Telegram's and Teams' copies start their lines alike, and put the text on the next.
    return any(found.string[found.end() :].strip() for found in said)


def speeches(lines: Iterable[str], source: Source, omissions: Omissions) -> list[Speech]:
    entries = list(_entries(list(lines), omissions))
    uses = Counter([entry.speaker for entry in entries])
    for entry in entries:
        if uses[entry.speaker] == 1 and (doer := _DEED.match(entry.speaker)) and doer[1] in uses:
            entry.speaker = ""
    said = [speech for speech in entries if _tidy(speech, omissions)]
    speakers = {identity(speech.speaker) for speech in said}
    for speech in said:
        for number, text in enumerate(speech.lines[1:], speech.line + 1):
            line = labels.labelled(number, text)
            if line.label and (identity(line.label) in speakers or source.speaker_roles.leads(line.label)):
                source.notify(f"'{line.label}:' on line {number} is read as a quotation within a message.")
                return said
    return said


def _entries(lines: list[str], omissions: Omissions) -> Iterator[Speech]:
    style = _style(lines) or _ANDROID
    entry = heading = Speech(0, "", [])
    for number, line in enumerate(lines, 1):
        text = unmarked(line)
        if not (header := style.match(text)):
            entry.lines.append(line.rstrip("\n"))
            continue
        yield from [entry] if entry is not heading else []
        if said := _SAID.match(text, header.end()):
            rest = line.split(":", text.count(":", 0, said.end()))[-1]  # with its marks
            entry = Speech(number, " ".join(said[1].lstrip("~").split()), [rest.strip()], header[1])
        else:
            entry = Speech(number, "", [text[header.end() :]])
    yield from [entry] if entry is not heading else []
    leave_heading(heading.lines, omissions)


def _tidy(speech: Speech, omissions: Omissions) -> bool:
    """Takes WhatsApp's own words out, and says whether anything is left."""
    speech.lines[-1] = _EDITED.sub("", speech.lines[-1].rstrip())
    first, kept, media = speech.lines[0], [], 0
    for line in speech.lines:
        text = unmarked(line).strip()
        words, mark, tail = line.rpartition(_MARK)  # an iPhone puts the caption before the mark
        if attached := _ATTACHED.search(text):
            speech.files.append(next(filter(None, attached.groups())))
            text = text[: attached.start()]
        elif _OMITTED.fullmatch(text):
            media, text = media + 1, ""
        elif mark and (_OMITTED.fullmatch(tail.strip()) or _OMITTED_AFTER_A_MARK.fullmatch(tail.strip())):
            media, text = media + 1, unmarked(words)
        kept.append(text)
    speech.lines = kept if any(kept) else []
    # A photo that could be viewed only once leaves a name and nothing else.
    omissions.unread["omitted attachment"] += media or bool(
        speech.speaker and not (speech.lines or speech.files)
    )
    alone = len(kept) == 1 and bool(speech.lines) and not speech.files and not media
    marked = first.startswith(_MARK) and "://" not in first  # a location is the sender's own
    if not speech.speaker or (alone and (marked or _SERVICE.fullmatch(kept[0]))):
        omissions.skipped["service line"] += 1
        return False
    return bool(speech.lines or speech.files)
