"""The weighted strategy, and how a strategy is named."""

from collections import Counter

import pytest

from confidence import Context, Facilitator, InputError
from confidence.selection.weighted import Weighted

LOOP = [{"question": "Why?", "answer": "The pump overheats at night."}] * 3


def test_weighted_draws_as_often_as_its_propensity_says(facilitator):
    readiness = facilitator.readiness({"progress": "stalled", "understanding": "static", "evidence": "weak"})
    draws = Counter(Weighted().select(readiness, Context(seed=str(number))) for number in range(4000))
    assert len(draws) == 3
    assert sum(choice.probability for choice in draws) == pytest.approx(1)
    for choice, count in draws.items():
        assert count / 4000 == pytest.approx(choice.probability, abs=0.03)


def test_weighted_depends_on_the_seed_and_the_conversation_alone():
    def chosen(seed):
        facilitator = Facilitator(strategy={"name": "weighted", "temperature": 20, "seed": seed})
        return [facilitator.decide(LOOP, id=id).behaviour for id in range(20)]

    assert chosen(1) == chosen(1) != chosen(2)


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ("wieghted", "Did you mean 'weighted'"),
        ({"name": "weighted", "temprature": 1}, "Did you mean 'temperature'"),
        ({"name": "weighted", "temperature": -1}, "strategy.temperature: must be a number"),
        ({"temperature": 1}, "needs a name"),
        (object(), "select"),
    ],
)
def test_a_bad_strategy(strategy, message):
    with pytest.raises(InputError, match=message):
        Facilitator(strategy=strategy)
