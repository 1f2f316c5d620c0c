"""From the way a host names a reader to the reader."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from inspect import signature
from typing import TYPE_CHECKING, Any, cast

from ..errors import InputError
from ..support.model_specs import with_provider
from ..support.parameters import arguments
from ..support.wording import clipped, normalise_name, suggest
from .custom import CustomReader
from .protocol import Reader, TurnReader

if TYPE_CHECKING:
    from ..llm import Provider

ReaderSpec = str | Mapping[str, Any] | Reader | TurnReader
# Each reader's module and class, so that it loads only if it is used. Its parameters are its class's.
_BUNDLED = {
    "text": (".text", "TextReader"),
    "meaning": (".meaning.reader", "MeaningReader"),
    "llm": (".model.reader", "ModelReader"),
}


def make_reader(spec: ReaderSpec) -> TurnReader:
    if type(spec).__module__.startswith(f"{__package__}."):
        return cast(TurnReader, spec)  # it has been made already
    if not isinstance(spec, str | Mapping):
        if isinstance(spec, type) or not callable(getattr(spec, "read", None)):
            raise InputError("must be a name, or an object with a read(turn, memory) method", ("reader",))
        return CustomReader(cast(Reader, spec))
    try:
        return _named({"name": spec} if isinstance(spec, str) else dict(spec))
    except InputError as error:
        raise error.under("reader") from None


def _named(parameters: dict[str, Any]) -> TurnReader:
    if not isinstance(written := parameters.pop("name", None), str):
        raise InputError("needs a name, such as text or llm")
    if (name := normalise_name(written)) not in _BUNDLED:
        raise InputError(f"'{clipped(written)}' is not a known reader. {suggest(written, _BUNDLED)}")
    module, kind = _BUNDLED[name]
    factory = getattr(import_module(module, __package__), kind)
    parameters = arguments(factory, parameters)
    for key in parameters:
        if key not in (known := signature(factory).parameters):
            advice = suggest(str(key), known) if known else "It takes none."
            raise InputError(f"is not a parameter of '{name}'. {advice}", (key,))
    return cast(TurnReader, factory(**parameters))


class SharedReaders:
    """For a command that goes over conversations more than once: a model is asked each thing only once.

    `chosen` is the reader that the command was given, and `provider` its model.
    """

    def __init__(self, chosen: ReaderSpec = "text", provider: Provider | None = None):
        self._made: dict[str, TurnReader] = {}
        self._provider = provider
        self.chosen = self.get(chosen)
        self._made[repr(self.chosen.name)] = self.chosen  # a file that gives the name alone means this one

    def get(self, spec: ReaderSpec) -> TurnReader:
        if (key := repr(spec)) not in self._made:
            reader: Any = make_reader(with_provider(spec, self._provider))
            if hasattr(reader, "provider"):
                from ..llm.caching import CachingProvider

                reader.provider = CachingProvider(reader.provider)
            self._made[key] = reader
        return self._made[key]
