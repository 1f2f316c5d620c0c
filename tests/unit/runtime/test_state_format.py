"""The JSON of `to_json`, and what `resume` makes of text that has been tampered with."""

import dataclasses
import json
from pathlib import Path
from random import Random

import pytest
from support import generators
from support.chats import assistant, user
from support.paths import STORED

from confidence import Facilitator, InputError
from confidence.runtime.state_format import FORMAT, KEYS


@pytest.mark.parametrize("kind", KEYS, ids=lambda kind: kind.__name__)
def test_every_field_has_one_stored_key(kind):
    derived = {"sense"}
    assert sorted(KEYS[kind].values()) == sorted({field.name for field in dataclasses.fields(kind)} - derived)


def test_nothing_is_lost_in_upgrading_format_1(facilitator):
    old = json.loads((STORED / "conversation-1.json").read_text())
    new = json.loads(facilitator.resume(json.dumps(old)).to_json())
    assert (old.pop("format"), new.pop("format")) == (1, FORMAT)
    for turn in new["memory"]["recent"]:
        turn["said"] = turn["text"] | turn["overlap"]

    def kept(later, earlier, key=""):
        if isinstance(earlier, dict):
            return all(kept(later[key], value, key) for key, value in earlier.items())
        if key in ("terms", "upshot", "prompt", "cues"):  # these are spelt as they are today
            return len(later) == len(earlier)
        if isinstance(earlier, list):
            return len(later) == len(earlier) and all(map(kept, later, earlier))
        return later == earlier

    assert kept(new, old)


def test_a_dangling_id_is_refused_on_resuming(facilitator):
    with pytest.raises(InputError, match=r"memory\.record\.findings.*damaged"):
        facilitator.resume(Path(__file__).with_name("damaged-state.json").read_text())


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places(value)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.soak
def test_damaged_state_is_refused_or_carries_on(facilitator, seed):
    rng = Random(seed)
    conversation = facilitator.start("a", goal="Why?")
    for turn in generators.turns(rng, 2):
        conversation.step(turn)
    conversation.feed([*generators.messages(rng, 6), assistant("And?", confidence={"waiting": True})])
    saved, refused = conversation.to_json(), 0
    for _ in range(150):
        data = json.loads(saved)
        within, key = rng.choice(list(places(data)))
        damage = rng.choice([None, "", "other", -1, 99, 0.5, [], ["other"], {}, "gone", "gone"])
        if damage == "gone":
            del within[key]
        else:
            within[key] = damage
        try:
            resumed = facilitator.resume(json.dumps(data))
        except InputError:
            refused += 1
            continue
        decisions = resumed.feed([user("No, the valve is fine. Why?"), *generators.messages(rng, 3)])
        assert all(decision.to_dict() for decision in decisions)
    assert 0 < refused < 150


def test_a_conversation_saved_in_format_2_goes_on_where_it_was():
    conversation = Facilitator("support").resume((STORED / "conversation-2.json").read_text())
    (decision,) = conversation.feed([user("Still not working.")])
    assert (decision.turn, decision.behaviour) == (
        4,
        "try_another_approach",
    )  # it remembers the first failure
