"""The one module that speaks to durable-rules."""

import pytest

from confidence.rulebase.engines import durable_matcher


@pytest.mark.skipif(not durable_matcher.AVAILABLE, reason="durable-rules does not build on this Python")
@pytest.mark.soak
def test_a_hundred_thousand_distinct_facts_are_never_confused():
    matcher = durable_matcher.Matcher([{position: 1 << 3} for position in range(5)], [10] * 5)
    for number in range(100_000):
        digits = [int(digit) for digit in f"{number:05}"]
        assert sorted(matcher.match(digits)) == [position for position in range(5) if digits[position] == 3]


@pytest.mark.skipif(not durable_matcher.AVAILABLE, reason="durable-rules does not build on this Python")
def test_the_engine_recovers_from_an_interruption(monkeypatch):
    matcher = durable_matcher.Matcher([{0: 0b10}, {0: 0b110}], [3])

    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(durable_matcher._c, "complete_and_start_action", interrupt)
        with pytest.raises(KeyboardInterrupt):
            matcher.match([1])
    assert sorted(matcher.match([1])) == [0, 1]
