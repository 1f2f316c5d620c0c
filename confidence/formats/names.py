"""What passes for a speaker's name, and when two spellings are one person."""

from __future__ import annotations

import re
from functools import lru_cache

from ..support.wording import normalise_name

PHONE = r"(?:\+|\(\d{2,5}\)|0)[\d\s().\u2011-]{5,22}\d|\d{3}[ .-]\d{3}[ .-]\d{4}|\d{10,12}"
_PHONE = re.compile(PHONE)
_QUALIFIER = re.compile(r"\s?(?:\([^()]{1,40}\)|\[[^\[\]]{1,40}\]|<[^<>\s]{1,60}@[^<>\s]{1,60}>)")
# What a meeting tool or its user adds to a name, perhaps halfway through. `(Sales)` tells two Sams apart.
_TAG = re.compile(
    r"\s?[(\[](?:\w{1,6}(?:\s?/\s?\w{1,6}){1,2}|guest|external|unverified|host|co-host|me|you)[)\]]",
    re.IGNORECASE,
)
_DECORATION = re.compile(r"^(?:[@~]\s?|[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]+\s?)")
_SIMPLE = re.compile(r"[^\W\d_][^:：*()\[\]!?,;\"=<>{}/]{0,59}")
_PARTICLES = frozenset(
    "al ap ben bin bint binti da das de degli dei del della den der di do dos du e el i ibn la las le los "  # noqa: SIM905
    "ter ten van von y zu - – |".split()
)
# A run of capitalised words with one of these in it is a title or the start of a sentence.
_PROSE = frozenset(
    "a actually also and anyway are but dear for hello hey hi how however i in is my no now of oh ok okay on "  # noqa: SIM905
    "please right so sorry sure thanks that the this to well what why with yes".split()
)
_SHORT_NAME_WORDS, _MOST_NAME_WORDS = 3, 7


@lru_cache(maxsize=1024)
def is_name(label: str) -> bool:
    """By its look alone: "Dana Ruiz" and "speaker 2" are names, and "Here is why" starts a sentence."""
    bare = _DECORATION.sub("", label)
    if _PHONE.fullmatch(_TAG.sub("", bare)):
        return True
    if re.search(r"\w\((?!\w+/)(?![A-Z])", bare):
        return False  # print(x)
    bare = _QUALIFIER.sub("", bare).strip()
    words = bare.replace(",", " ", 1).split()
    if not _SIMPLE.fullmatch(" ".join(words)) or len(words) > _MOST_NAME_WORDS:
        return False
    if "," not in bare and (len(words) <= 2 or (len(words) == _SHORT_NAME_WORDS and not words[-1].islower())):
        return True
    capitalised = [word for word in words if word not in _PARTICLES]
    return words[-1] not in _PARTICLES and not any(
        word.islower() or word.lower() in _PROSE for word in capitalised
    )


def opens_a_sentence(label: str) -> bool:
    return label.partition(" ")[0].strip(",").lower() in _PROSE


@lru_cache(maxsize=1024)
def identity(name: str) -> str:
    """The same for `Dana Ruiz`, `DANA RUIZ (she/her)`, `Ruiz, Dana` and `@dana_ruiz`."""
    bare = _TAG.sub("", name).lstrip("@~").strip() or name
    surname, comma, given = bare.partition(", ")
    return normalise_name(f"{given} {surname}" if comma and "," not in given else bare)


@lru_cache(maxsize=1024)
def unqualified(name: str) -> str:
    """The identity of `Sam (Sales)` as somebody might give it: `sam`."""
    return identity(_QUALIFIER.sub("", name) or name)


def qualifiers(name: str) -> list[str]:
    return [normalise_name(found.strip()[1:-1]) for found in _QUALIFIER.findall(name)]
