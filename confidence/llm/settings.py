"""From a model's name and address, given or in the environment, to a provider."""

from __future__ import annotations

import base64
import ipaddress
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from ..errors import InputError
from ..support.wording import clipped, normalise_name, suggest
from .ollama import CONTEXT, Ollama
from .openai_compatible import OpenAICompatible
from .provider import Provider
from .thinking import Budget
from .transport import Endpoint

APIS = ("ollama", "openai")
TIMEOUT = 300.0  # a small model on a CPU takes over a minute for one reply
NO_MODEL = "no model is configured. Name one with --model, or set CONFIDENCE_MODEL"
_LONGEST = 86_400
_OLLAMA_PORT = 11434
_DEFAULT_URL = {"ollama": "127.0.0.1", "openai": "https://api.openai.com/v1"}
_URL_VARIABLE = {"ollama": "OLLAMA_HOST", "openai": "OPENAI_BASE_URL"}
# The usual ending, Gemini's, a whole route, and Azure's.
_OPENAI_URL = re.compile(r"/(v1|openai|chat/completions)/*(\?|$)|/openai/deployments/|\?api-version=")
_AZURE_QUERY = re.compile(r"api-version=[\w.-]+", re.ASCII)  # any other might hold a key, and URLs are shown
# Named with no scheme, these are not on a local network, and a key must not go to them in the clear.
_HOSTED = {
    "ollama": re.compile(r"(.+\.)?ollama\.com\.?"),  # to Ollama, any other name is a machine's own
    "openai": re.compile(r".+\.(com|net|org|ai|io|co|dev|app|cloud|xyz|cn|eu)\.?"),
}
_MOST_TOKENS = 10**8


class _NoModel(InputError):
    pass


def make_provider(
    model: str | None = None,
    url: str | None = None,
    *,
    api: str | None = None,
    api_key: str | None = None,
    timeout: float | None = None,
    context: int | None = None,
    options: Mapping[str, Any] | None = None,
    max_tokens: int | None = None,
) -> Provider:
    """A provider for a model on a server. Whatever is left out comes from the environment.

    `api` is `ollama` or `openai`. `timeout` is in seconds, for a call with all its retries and repairs.
    `context` is in tokens, as is `max_tokens`, which bounds a reply with its thoughts. `options` go to the
    server as they are.
    """
    for name, value in {"model": model, "url": url, "api": api, "api_key": api_key}.items():
        if not isinstance(value, str | None):
            raise InputError("must be text", (name,))
    url = (url or "").strip()
    api = _api(api or _variable("CONFIDENCE_PROVIDER"), url)
    model = (model or "").strip() or _variable("CONFIDENCE_MODEL") or _variable(f"{api.upper()}_MODEL")
    if not model:
        raise _NoModel(NO_MODEL)
    named_by = "url" if url else _URL_VARIABLE[api]
    address = _address(url or _variable(named_by) or _DEFAULT_URL[api], api, named_by)
    endpoint = _endpoint(address, api, _variable(f"{api.upper()}_API_KEY") if api_key is None else api_key)
    seconds = _number(timeout, "timeout", "CONFIDENCE_TIMEOUT", _LONGEST) or TIMEOUT
    tokens = int(_number(context, "context", "CONFIDENCE_CONTEXT", _MOST_TOKENS))
    budget = Budget(int(_number(max_tokens, "max_tokens", "CONFIDENCE_MAX_TOKENS", _MOST_TOKENS)) or None)
    if api == "openai":
        return OpenAICompatible(model, endpoint, seconds, tokens or None, dict(options or {}), budget)
    if not tokens and _variable("OLLAMA_CONTEXT_LENGTH") != "0":  # which to Ollama means "choose for me"
        tokens = int(_number(None, "context", "OLLAMA_CONTEXT_LENGTH", _MOST_TOKENS))
    return Ollama(model, endpoint, seconds, tokens or CONTEXT, dict(options or {}), budget)


def configured_provider(model: str | None = None, url: str | None = None, **settings: Any) -> Provider | None:
    """The same, or None if nothing names a model."""
    try:
        return make_provider(model, url, **settings)
    except _NoModel:
        return None


def given_provider(
    model: str | None, url: str | None, provider: Provider | str | None, timeout: float | None
) -> Provider:
    """From the parameters of the `llm` strategy or reader. `provider` is an API's name, or an object."""
    if provider is None or isinstance(provider, str):
        return make_provider(model, url, api=provider, timeout=timeout)
    if not callable(getattr(provider, "complete", None)):
        raise InputError("must be ollama, openai or an object with a complete method", ("provider",))
    if timeout is not None:
        _number(timeout, "timeout", "", _LONGEST)
    return provider


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip().strip("\"'")


def _api(named: str, url: str) -> str:
    """Ollama, unless told otherwise. A key alone does not tell: text is never sent away by accident."""
    if named:
        if (api := normalise_name(named).removesuffix("_compatible")) not in APIS:
            raise InputError(f"'{clipped(named)}' is not a known provider. {suggest(named, APIS)}")
        return api
    if url:
        return "openai" if _OPENAI_URL.search(url) else "ollama"
    return "openai" if _variable("OPENAI_BASE_URL") and not _variable("OLLAMA_HOST") else "ollama"


def _address(text: str, api: str, named_by: str) -> SplitResult:
    """Reads every form that OLLAMA_HOST takes. The error does not quote it, as it may hold a password."""
    bare = "://" not in text
    if bare and text.count(":") > 1 and "[" not in text and "@" not in text:
        text = f"[{text}]"
    try:
        parts = urlsplit(f"http://{text}" if bare else text)
        host, port = parts.hostname or ("127.0.0.1" if parts.port else ""), parts.port
        if parts.scheme not in ("http", "https") or not host or parts.fragment:
            raise ValueError
        if parts.query and not (api == "openai" and _AZURE_QUERY.fullmatch(parts.query)):
            raise ValueError
        if not text.isprintable() or " " in text:
            raise ValueError
        host.encode("idna")
    except ValueError:
        raise InputError(
            "must be an http or https address, such as http://localhost:11434. The only query that it may "
            "have is Azure's api-version",
            (named_by,),
        ) from None
    if bare and (port == 443 or (port is None and _HOSTED[api].fullmatch(host))):
        parts = parts._replace(scheme="https")
    elif bare and port is None and api == "ollama":
        port = _OLLAMA_PORT  # but `http://host` means port 80, as it does to Ollama
    credentials = parts.netloc.rpartition("@")[0]
    place = _reachable(host) + (f":{port}" if port is not None else "")
    return parts._replace(netloc=f"{credentials}@{place}" if credentials else place)


def _reachable(host: str) -> str:
    """The same variable tells the server where to listen, so it often says "everywhere"."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host
    if address.version == 4:
        return "127.0.0.1" if address.is_unspecified else host
    return "[::1]" if address.is_unspecified else f"[{host}]"


def _endpoint(address: SplitResult, api: str, key: str) -> Endpoint:
    path = address.path.rstrip("/")
    if api == "ollama":
        path = re.sub(r"/(api(/chat)?|v1)$", "", path) + "/api/chat"
    else:
        path = (path.removesuffix("/chat/completions") or "/v1") + "/chat/completions"
    url = f"{address.scheme}://{address.netloc.rpartition('@')[2]}{path}" + (
        f"?{address.query}" if address.query else ""
    )
    if address.username or address.password:
        name, password = unquote(address.username or ""), unquote(address.password or "")
        token = base64.b64encode(f"{name}:{password}".encode()).decode()
        return Endpoint(url, {"Authorization": f"Basic {token}"}, (token, password or name))
    # A key read from a file ends in a newline, and httpx would quote all of it in its complaint.
    if not (key := key.strip()):
        return Endpoint(url)
    if not (key.isascii() and key.isprintable()):
        raise InputError("the API key holds a character that cannot be sent. Copy it again.")
    # Azure's deployments look for a key under a name of their own, and take a bearer for an Entra token.
    azure = {"api-key": key} if address.query else {}
    return Endpoint(url, {"Authorization": f"Bearer {key}", **azure}, (key,))


def _number(given: object, name: str, variable: str, most: int) -> float:
    """0 where it is not set."""
    if given is None:
        if not (given := _variable(variable)):
            return 0.0
        name = variable
    try:
        number = float(str(given))
    except ValueError:
        number = 0.0
    if not 0 < number <= most:
        raise InputError(f"must be a number above 0 and at most {most:,}", (name,))
    return number
