"""From a model's name to its files on this machine, by way of the Hugging Face hub if need be."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from huggingface_hub import errors, hf_hub_download, model_info, try_to_load_from_cache

from ...errors import InputError
from ...support.wording import clipped

TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
SENTENCE_SETTINGS = "sentence_bert_config.json"
TOKENIZER_SETTINGS = "tokenizer_config.json"
_NETWORKS = ("onnx/model.onnx", "model.onnx")
_WEIGHTS_BESIDE = ("_data", ".data")  # a large network keeps its weights in a file with its name and this
_NO_NETWORK = (
    f"has no ONNX file ({' or '.join(_NETWORKS)}). "
    "Name a model that has one, or export this one with `optimum-cli export onnx`."
)
_PATIENCE = 30  # seconds, for the hub's list of a model's files
_QUOTED = 200


def unusable(model: str, cause: str) -> InputError:
    return InputError(f"'{clipped(model, _QUOTED)}' {cause}", ("model",))


def cause_of(error: Exception) -> str:
    return clipped(str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__, _QUOTED)


def locate(model: str) -> tuple[Path, Path]:
    """The model's folder, and its ONNX file."""
    written = os.path.expanduser(model)  # noqa: PTH111, as Path's raises for an unknown user
    folder = Path(written) if os.path.isdir(written) else _cached(model) or _downloaded(model)  # noqa: PTH112
    network = next((folder / name for name in _NETWORKS if (folder / name).is_file()), None)
    if network is None:
        raise unusable(model, _NO_NETWORK)
    if not (folder / TOKENIZER).is_file():
        raise unusable(model, f"has no {TOKENIZER}. Name the folder that holds it and the ONNX file.")
    return folder, network


def _cached(model: str) -> Path | None:
    """The hub is not asked about a model that is here, so a start needs no network and changes no model."""
    for name in _NETWORKS:
        with suppress(errors.HFValidationError):
            if isinstance(found := try_to_load_from_cache(model, name), str):
                folder = Path(found.removesuffix(str(Path(name))))
                return folder if (folder / TOKENIZER).is_file() else None
    return None


def _downloaded(model: str) -> Path:
    try:
        held = {file.rfilename for file in model_info(model, timeout=_PATIENCE).siblings or ()}
        if network := next((name for name in _NETWORKS if name in held), None):
            beside = [network + ending for ending in _WEIGHTS_BESIDE]
            # The network comes last, so that a download that was cut short is never taken for a whole one.
            for name in (TOKENIZER, POOLING, SENTENCE_SETTINGS, TOKENIZER_SETTINGS, *beside):
                if name in held:
                    hf_hub_download(model, name)
            return Path(hf_hub_download(model, network).removesuffix(str(Path(network))))
    except errors.HFValidationError:
        raise unusable(model, "is neither a folder nor a name on the hub, such as owner/model.") from None
    except errors.RepositoryNotFoundError:
        advice = "Check the name; for a private or gated model, set HF_TOKEN."
        raise unusable(model, f"is not a folder, and the hub offers no such model. {advice}") from None
    except Exception as error:  # the hub's client lets the errors of its own HTTP library through
        advice = "Check the name and the connection, or give a folder that holds the model."
        raise unusable(model, f"could not be downloaded ({cause_of(error)}). {advice}") from None
    raise unusable(model, _NO_NETWORK)
