"""Images and files. Each counts by a digest of its bytes, or of its address if that is all there is."""

from __future__ import annotations

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any

from .plain_data import as_text, plain

_DIGEST = re.compile(r"sha256:[0-9a-f]{32}")
# Where the shapes keep a file, perhaps one of these within another. Bytes come before addresses.
_PLACES = (
    *("data", "base64", "bytes", "blob", "file_data", "source", "file", "image", "audio", "input_audio"),
    *("content", "image_url", "audio_url", "video_url", "file_url", "url", "uri", "file_uri", "fileUri"),
    *("s3Location", "file_id", "fileId"),
)
_DESCRIPTIONS = (
    *("type", "kind", "id", "index", "filename", "format", "detail", "modality", "source_type", "identifier"),
    *("mime_type", "mimeType", "media_type", "mediaType", "vendor_metadata", "force_download", "extras"),
    *("_media_type", "_identifier", "provider_name", "providerOptions", "cache_control", "transformations"),
    *("annotations", "meta", "_meta", "prompt_cache_breakpoint"),
)
_FILE_KEYS = frozenset((*_PLACES, *_DESCRIPTIONS))

_BASE64 = "[A-Za-z0-9+/_-]"
_IN_JSON = r"[A-Za-z0-9+/_\\-]"  # which may escape a slash or a line break
_ENCODED = re.compile(rf"(?:data:[^,]{{0,200}};base64,)?((?:{_BASE64}++[\r\n]*+)++)=*\s*")
_BARE = 4096  # without `data:` before it, less base64 than this within text is left as it is
_SIGNATURES = (
    "data:",
    "iVBORw0KGg",
    "/9j/",
    "R0lGOD",
    "UklGR",
    "JVBERi0",
)  # PNG, JPEG, GIF, WebP or WAV, PDF
_IN_TEXT = re.compile(
    rf"data:[\w/+.;=-]{{0,200}};base64,(?:{_BASE64}++|\\/)++=*"
    rf"|(?<!{_IN_JSON})(?:{_IN_JSON}{{{_BARE},}}+|(?:{_BASE64}{{76}}\r?\n){{{_BARE // 76},}}+{_BASE64}*+)=*"
)
_SAMPLE = 1000
_KINDS = (re.compile("[A-Z]"), re.compile("[a-z]"), re.compile("[0-9+/]"))
_LEAST_SHARES = (0.25, 0.25, 0.05)  # random bytes give 0.41, 0.41 and 0.19
_URL_SAFE = str.maketrans("-_", "+/", "\r\n")


def digest(file: str) -> str:
    """The same for the same bytes, whichever base64 they are in. A digest is its own digest."""
    if _DIGEST.fullmatch(file):
        return file
    return f"sha256:{sha256(_decoded(file) or file.encode(errors='replace')).hexdigest()[:32]}"


def _decoded(file: str) -> bytes:
    """Empty unless it is base64. Ids such as F1 and F2 look like it, and would decode to the same byte."""
    text = found[1].translate(_URL_SAFE) if (found := _ENCODED.fullmatch(file)) else ""
    try:
        content = b64decode(text + "==")
    except ValueError:
        return b""
    return content if b64encode(content).decode().rstrip("=") == text else b""


def with_files(text: str, files: Iterable[str]) -> str | list[dict[str, Any]]:
    """A message's content, with files that are known only by a digest, a name or an id."""
    parts: list[dict[str, Any]] = [{"type": "file", "file": {"file_id": name}} for name in files]
    return [*([{"type": "text", "text": text}] if text else []), *parts] if parts else text


def digest_of_part(part: object) -> str | None:
    """None if the part holds neither a file nor its address."""
    if not isinstance(part, Mapping):
        return digest(as_text(plain(part))) if part else None
    held = next((part[place] for place in _PLACES if part.get(place)), None)
    if isinstance(held, Mapping) and _FILE_KEYS.isdisjoint(held):
        return digest(as_text(held))  # JavaScript's bytes, or an id for each provider
    return digest_of_part(held)


def is_only_a_file(part: Mapping[Any, Any]) -> bool:
    """A tool's own data may have a `type` of "file" too, as in a listing, but it says more besides."""
    return all(key in _FILE_KEYS or value is None for key, value in part.items())


def split(text: str, *, named: bool = False) -> tuple[str, tuple[str, ...]]:
    """Text without the files that are written into it in base64, and their digests.

    With `named`, each leaves its digest in its place.
    """
    if not ((";" in text and ";base64," in text) or (len(text) > _BARE and _has_long_word(text))):
        return text, ()
    digests: list[str] = []

    def take(found: re.Match[str]) -> str:
        if not (found[0].startswith(_SIGNATURES) or _looks_random(found[0])):
            return found[0]
        digests.append(digest(found[0]))
        return digests[-1] if named else ""

    return _IN_TEXT.sub(take, text), tuple(digests)


def _looks_random(word: str) -> bool:
    """As a file's base64 does, and a long run of names, figures or one letter does not."""
    sample = word[len(word) // 2 :][:_SAMPLE]
    shares = [len(kind.findall(sample)) / len(sample) for kind in _KINDS]
    return all(share >= least for share, least in zip(shares, _LEAST_SHARES, strict=True))


def _has_long_word(text: str) -> bool:
    step = _BARE // 2
    return any(text.find(" ", start, start + step) < 0 for start in range(0, len(text) - step, step))
