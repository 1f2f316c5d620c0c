"""Whatever came before, `decide` gives what a facilitator with no cache gives."""

import copy
import gc
import json
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from random import Random
from types import MappingProxyType

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel
from support import generators
from support.paths import ROOT

from confidence import Choice, Facilitator, InputError, Turn
from confidence.runtime.session import Session

SHAPES = ROOT.parent / "shared" / "message-shapes"
RULES = [
    "format: 1\nextends: default\nfacts: {tier: [paid, free], n: integer}\n",
    "format: 1\nextends: tutor\nthresholds: {progress: {loop_turns: 1, stalled_turns: 1}}\n",
]


class Counting:
    """A host's reader, whose every turn depends on what it remembers."""

    def read(self, turn, memory):
        memory["words"] = memory.get("words", 0) + len((turn.answer or "").split())
        return {"findings": [{"id": f"w{memory['words'] % 5}", "text": f"{memory['words']} words"}]}


class Contrary:
    """A host's selector, which is asked about the last turn alone."""

    def select(self, readiness, context):
        return Choice(readiness.eligible[-1 - context.turn % len(readiness.eligible)])


class Sdk(BaseModel):
    role: str
    content: str


STRATEGIES = ["priority", {"name": "weighted", "temperature": 3, "seed": 2}, Contrary()]


def outcome(facilitator, history, **opening):
    try:
        return facilitator.decide(history, **opening)
    except InputError as error:
        return str(error)


def as_data(result):
    return result if isinstance(result, str) else result.to_dict()


def spoil(decision):
    """A decision is the host's, to do with as it likes."""
    if not isinstance(decision, str):
        decision.warnings.append("spoilt")
        decision.assessment.progress.scores.clear()
        decision.assessment.sufficiency.missing.clear()


def change(rng, history, opening, make):
    """In place, as a host does."""
    roll, some = rng.random(), rng.randrange(len(history) or 1)
    if roll < 0.55 or not history:
        history += make(rng, rng.choice([1, 1, 2, 2, 3, 20]))
    elif roll < 0.65:
        del history[-rng.choice([1, 2, 5]) :]
    elif roll < 0.75:
        edited = history[rng.choice([some, -1])]
        edited["content" if "role" in edited else "answer"] = rng.choice(generators.SAYINGS)
    elif roll < 0.8:
        opening["facts"] = {"tier": rng.choice(["paid", "free", None]), "n": rng.choice([1, True, 1.0, "1"])}
    elif roll < 0.85:
        opening[rng.choice(["goal", "id"])] = rng.choice(["Replace it?", "Mend it?", None])
    elif roll < 0.9 and "role" in history[0]:
        history[: history[0]["role"] == "system"] = [{"role": "system", "content": f"Advice {rng.random()}"}]


@pytest.mark.soak
@settings(max_examples=12)
@given(st.integers(0, 2**32), st.sampled_from(STRATEGIES), st.booleans(), st.sampled_from([64, 0.2]))
def test_any_run_of_calls_gets_what_cold_calls_get(seed, strategy, own_reader, megabytes):
    rng, reader = Random(seed), Counting() if own_reader else "text"
    cached, cold = (Facilitator(RULES[0], strategy, reader=reader, cache_mb=mb) for mb in (megabytes, 0))
    hosts = [([], {}, make) for make in (generators.messages, generators.messages, generators.turns)]
    for _ in range(30):
        history, opening, make = host = rng.choice(hosts)
        change(rng, *host)
        if (roll := rng.random()) < 0.07:
            for facilitator in (cached, cold):
                facilitator.reload(RULES[roll < 0.035])
        elif roll < 0.14:
            hosts.append((copy.deepcopy(history), dict(opening), make))  # a branch
        sent = [*history, {"role": "nobody"}] if roll > 0.95 else history
        if seed % 2:
            sent = {"messages" if make is generators.messages else "turns": sent, "goal": "Why?"}
        now = rng.choice([None, None, None, {"n": 2, "other": 1}, {"n": []}])
        result = outcome(cached, sent, **opening, facts_now=now)
        assert as_data(result) == as_data(outcome(cold, sent, **opening, facts_now=now))
        spoil(result)


def test_threads_that_grow_repeat_and_branch_one_history_get_cold_results():
    cached, cold = (Facilitator(strategy=STRATEGIES[1], cache_mb=mb) for mb in (64, 0))
    history = generators.messages(Random(1), 40)
    lengths = range(len(history) + 1)
    expected = [cold.decide(history[:length]).to_dict() for length in lengths]
    with ThreadPoolExecutor(6) as pool:
        runs = list(pool.map(lambda _: [cached.decide(history[:length]) for length in lengths], range(6)))
    # Read only now, when the sessions that made them have long moved on.
    assert [[decision.to_dict() for decision in run] for run in runs] == [expected] * 6


@pytest.fixture
def turns_taken(monkeypatch):
    """Calls `decide`, and says how many turns it had to assess."""
    taken, advance = [], Session.advance
    monkeypatch.setattr(Session, "advance", lambda *given: taken.append(1) or advance(*given))

    def turns_taken(facilitator, history, **arguments):
        taken.clear()
        facilitator.decide(history, **arguments)
        return len(taken)

    return turns_taken


def chat(turns, make=dict):
    return [
        make(role=role, content=f"{words} {number}")
        for number in range(turns)
        for role, words in (("assistant", "What of probe"), ("user", "It is sound at reading"))
    ]


def timed(**keys):
    return keys | {
        "at": datetime(2026, 3, 1, tzinfo=UTC) + timedelta(minutes=int(keys["content"].split()[-1]))
    }


@pytest.mark.parametrize("make", [dict, Sdk, timed, lambda role, content: Turn(answer=content)])
def test_a_growing_history_costs_its_new_turns_whatever_the_system_prompt_says(turns_taken, make):
    facilitator, each = Facilitator(strategy=Contrary()), 2 if isinstance(chat(1, make)[0], Turn) else 1
    for turns in range(1, 40):
        history = [{"role": "system", "content": f"Advice {turns}"}, *chat(turns, make)]
        assert turns_taken(facilitator, history) == each


def test_a_retry_an_edit_and_a_regenerated_reply_do_not_start_again(turns_taken):
    facilitator = Facilitator()
    for turns in range(1, 61):
        facilitator.decide(history := chat(turns))
    assert turns_taken(facilitator, history) <= 16
    assert turns_taken(facilitator, history) == 1
    assert turns_taken(facilitator, [*history, {"role": "assistant", "content": "A first try"}]) == 1
    assert turns_taken(facilitator, [*history[:-1], {"role": "user", "content": "No, it leaks."}]) == 1
    assert turns_taken(facilitator, [*history, *chat(30)]) == 30


def test_facts_that_hold_only_now_do_not_start_again(turns_taken):
    facilitator = Facilitator(RULES[0])
    assert max(turns_taken(facilitator, chat(turns), facts_now={"n": turns}) for turns in range(1, 20)) == 3


@pytest.mark.skipif(not SHAPES.is_dir(), reason="the frameworks' samples are not beside this checkout")
def test_every_frameworks_messages_grow_as_they_would_be_read_whole():
    cached, cold = Facilitator(), Facilitator(cache_mb=0)
    for file in SHAPES.glob("*.json"):
        history = json.loads(file.read_text("utf-8"))
        history = history["messages"] if isinstance(history, dict) else history
        for length in range(len(history) + 1):
            assert cached.decide(history[:length]) == cold.decide(history[:length]), file.name


def test_what_was_not_read_before_the_first_turn_is_said():
    history = [{"role": "assistant", "content": [{"type": "hologram"}], "at": "soon"}]
    cached, cold = (Facilitator(cache_mb=mb).decide(history) for mb in (64, 0))
    assert cached == cold and len(cached.warnings) == 2


def test_what_cannot_be_trusted_to_repeat_is_not_remembered(turns_taken):
    class Learning(Contrary):
        replayable = True

    class Failing:
        def read(self, turn, memory):
            raise TimeoutError

    opaque = [MappingProxyType(message) for message in chat(5)]
    for facilitator, history in [
        (Facilitator(cache_mb=0), chat(5)),
        (Facilitator(strategy=Learning()), chat(5)),
        (Facilitator(reader=Failing()), chat(5)),
        (Facilitator(), opaque),
    ]:
        assert [turns_taken(facilitator, history[:length]) for length in (8, 10, 10)] == [4, 5, 5]


@pytest.mark.parametrize(("turns", "words"), [(1, 5), (10, 30), (70, 8), (3, 2000)])
@pytest.mark.soak
def test_the_cache_stays_within_its_size(turns, words):
    rng, facilitator = Random(3), Facilitator(cache_mb=1)
    vocabulary = ["".join(rng.choices("bcdfgklmnprst", k=5)) for _ in range(3000)]
    histories = [
        [
            {"role": "user", "content": "The " + " ".join(rng.choices(vocabulary, k=words))}
            for _ in range(turns)
        ]
        for _ in range(max(6, 150 // turns // (1 + words // 100)))
    ]
    tracemalloc.start()
    try:
        for history in histories:
            facilitator.decide(history)
        gc.collect()
        with_it, facilitator._cache = tracemalloc.get_traced_memory()[0], None
        gc.collect()
        assert 2**20 / 20 < with_it - tracemalloc.get_traced_memory()[0] < 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("size", [-1, True, "64", float("nan"), float("inf"), None])
def test_a_size_that_is_not_one_is_refused(size):
    with pytest.raises(InputError, match="cache_mb"):
        Facilitator(cache_mb=size)
