"""A tiny made-up embedding model, in which each word stands for one idea."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

IDEAS = (
    "parcel package delivery shipment",
    "missing lost vanished absent",
    "invoice bill",
    "wrong incorrect",
    "restart reboot reset cycle",
    "device tablet gadget unit",
)
WORDS = {word: idea for idea, words in enumerate(IDEAS, 1) for word in words.split()}


def write_model(folder, *, seed=0, output="last_hidden_state", settings=()):
    """`settings` gives further files by name."""
    vocabulary = {word: number for number, word in enumerate(["[UNK]", *WORDS])}
    ideas = np.random.default_rng(seed).normal(size=(len(IDEAS) + 1, 384)).astype("float32")
    ideas[0] = 0
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], [output])],
        "ideas",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["batch", "tokens"])],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["batch", "tokens", 384])],
        [numpy_helper.from_array(ideas[[0, *WORDS.values()]], "table")],
    )
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    for name, content in {"tokenizer.json": tokenizer, **dict(settings)}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content), encoding="utf-8")
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    onnx.save(model, folder / "model.onnx")
    return folder
