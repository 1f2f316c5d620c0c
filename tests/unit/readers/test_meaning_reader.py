import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import errors
from support.chats import assistant, progress, trace, user
from support.embedding_models import write_model

from confidence import ConfidenceError, Facilitator, InputError
from confidence.domain import vectors
from confidence.readers.meaning import encoder, files
from confidence.readers.registry import make_reader

REWORDED = [
    user("My parcel is missing."),
    assistant("Couriers work late."),
    user("The package is lost."),
    assistant("Neighbours often help."),
    user("That delivery vanished."),
    assistant("Weekends take longer."),
    user("The shipment is absent."),
]


def named(model):
    return {"name": "meaning", "model": model}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("model"))


@pytest.fixture
def facilitator(model):
    return Facilitator(reader=named(model))


def saved_vectors(facilitator, messages):
    conversation = facilitator.start()
    conversation.feed(messages)
    return [turn["text"]["vector"] for turn in json.loads(conversation.to_json())["memory"]["recent"]]


def test_a_user_who_rewords_is_looping(facilitator):
    assert progress(facilitator, REWORDED)[-1] == "looping"
    assert progress(Facilitator(), REWORDED)[-1] == "steady"


def test_so_is_a_facilitator_that_rewords(facilitator):
    messages = [user("The screen is frozen.")]
    for step in ("Restart the device.", "Reboot the tablet.", "Reset the gadget.", "Cycle the unit."):
        messages += [assistant(step), user("Done.")]
    assert progress(facilitator, messages)[-1] == "looping"
    assert progress(Facilitator(), messages)[-1] == "steady"


def test_a_new_number_is_news(facilitator):
    messages = [
        each | {"content": f"{each['content']} Number {at}."} if each["role"] == "user" else each
        for at, each in enumerate(REWORDED)
    ]
    assert "looping" not in progress(facilitator, messages)


def test_tools_and_pasted_output_get_no_vector(facilitator):
    log = "\n".join(["ERROR parcel missing"] * 3)
    found = saved_vectors(facilitator, [*trace(("track", {}, "parcel missing")), user(log)])
    assert list(map(bool, found)) == [True, False, False]


def test_a_saved_vector_is_small_and_keeps_the_cosine():
    first, noise = np.random.default_rng(1).normal(size=(2, 384))
    first, second = (each / np.linalg.norm(each) for each in (first, first + noise))
    packed = vectors.pack("m", first)
    assert len(packed) < 300
    assert vectors.cosine(packed, vectors.pack("m", second)) == pytest.approx(first @ second, abs=0.02)
    assert vectors.cosine(packed, vectors.pack("n", first)) is None


def test_a_conversation_resumes_under_any_reader_or_model(facilitator, tmp_path):
    copy = Facilitator(reader=named(write_model(tmp_path / "copy")))
    # Its vectors are the same, so only the fingerprint keeps them apart.
    short = {"sentence_bert_config.json": {"max_seq_length": 99}}
    other = Facilitator(reader=named(write_model(tmp_path / "other", settings=short)))

    def last(before, after):
        conversation = before.start()
        conversation.feed(REWORDED[:-2])
        return after.resume(conversation.to_json()).feed(REWORDED[-2:])[-1].assessment.progress.value

    assert last(facilitator, copy) == "looping"
    assert "looping" not in (
        last(facilitator, other),
        last(facilitator, Facilitator()),
        last(Facilitator(), facilitator),
    )


def test_a_damaged_vector_is_refused_on_resuming(facilitator):
    conversation = facilitator.start()
    conversation.feed(REWORDED)
    state = json.loads(conversation.to_json())
    state["memory"]["recent"][0]["text"]["vector"] += "!"
    with pytest.raises(InputError, match="vector cannot be read"):
        facilitator.resume(json.dumps(state))


def test_a_message_is_embedded_once_and_only_its_start(model, monkeypatch):
    reader, given, run = make_reader(named(model)), [], encoder.Encoder._run
    monkeypatch.setattr(encoder.Encoder, "_run", lambda self, text: given.append(text) or run(self, text))
    text = "wrong bill \ud83d " * 5000
    first, again = reader.embed([text, text])
    assert len(given) == 1
    assert len(given[0]) < 5000
    assert first @ again == pytest.approx(1)


def test_threads_share_a_reader(facilitator):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: progress(facilitator, REWORDED), range(12)))
    assert found == [progress(facilitator, REWORDED)] * 12


def test_a_model_that_fails_later_costs_no_turn(facilitator, monkeypatch):
    monkeypatch.setattr(encoder.Encoder, "encode", lambda *_: 1 / 0)
    (decision,) = facilitator.start().feed(REWORDED[:1])
    assert decision.warnings[0].startswith("The embedding model failed (division by zero)")


@pytest.mark.parametrize(
    ("settings", "same_as"),
    [
        ({}, "bill package"),
        (
            {"1_Pooling/config.json": {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}},
            "parcel",
        ),
        ({"1_Pooling/config.json": {"pooling_mode": "lasttoken"}}, "invoice"),
        ({"sentence_bert_config.json": {"max_seq_length": 1}}, "parcel"),
        ({"tokenizer_config.json": {"model_max_length": 1}}, "parcel"),
        ({"tokenizer_config.json": {"model_max_length": 10**30}}, "bill package"),
    ],
)
def test_pooling_and_length_are_the_models_own(tmp_path, settings, same_as):
    first, second = make_reader(named(write_model(tmp_path, settings=settings))).embed(
        ["parcel invoice", same_as]
    )
    assert first @ second == pytest.approx(1)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: (folder / "model.onnx").unlink(), "has no ONNX file"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "has no tokenizer.json"),
        (lambda folder: (folder / "model.onnx").write_text("not a model"), "cannot be used as"),
        (lambda folder: (folder / "tokenizer.json").write_text("{"), "tokenizer.json is damaged"),
        (lambda folder: write_model(folder, output="logits"), "it gives logits"),
        (
            lambda folder: write_model(folder, settings={files.POOLING: {"pooling_mode": "odd"}}),
            "odd pooling",
        ),
    ],
)
def test_an_unusable_folder_is_refused_at_the_start(tmp_path, spoil, cause):
    spoil(write_model(tmp_path))
    with pytest.raises(InputError, match=rf"^reader\.model: .*{cause}"):
        Facilitator(reader=named(tmp_path))


@pytest.mark.parametrize(
    ("given", "cause"), [("./no/such/folder", "neither a folder nor"), (3, "must be"), (" ", "must be")]
)
def test_what_names_no_model_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        Facilitator(reader=named(given))


def listing(*names):
    return lambda *_, **__: SimpleNamespace(siblings=[SimpleNamespace(rfilename=name) for name in names])


def test_the_hub_is_asked_for_only_what_is_needed(model, monkeypatch):
    asked = []
    monkeypatch.setattr(files, "model_info", listing("model.onnx", "model.safetensors", "tokenizer.json"))
    monkeypatch.setattr(files, "hf_hub_download", lambda _, name: asked.append(name) or str(model / name))
    assert progress(Facilitator(reader=named("made/up")), REWORDED)[-1] == "looping"
    assert asked == ["tokenizer.json", "model.onnx"]


def test_a_model_that_cannot_be_had_says_why(monkeypatch):
    def offline(*_, **__):
        raise errors.OfflineModeIsEnabled("offline mode is enabled")

    for hub, cause in (
        (offline, r"could not be downloaded \(offline"),
        (listing("tokenizer.json"), "no ONNX"),
    ):
        monkeypatch.setattr(files, "model_info", hub)
        with pytest.raises(InputError, match=cause):
            Facilitator(reader=named("made/up"))


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ConfidenceError, match=r"pip install '\.\[meaning\]'"):
        Facilitator(reader="meaning")


def test_the_text_reader_loads_none_of_it():
    program = (
        "import sys, confidence; confidence.Facilitator().start().feed([{'role': 'user', 'content': 'Hi'}]);"
        "print(sys.modules.keys() & {'numpy', 'onnxruntime', 'tokenizers', 'huggingface_hub'})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
