"""Seeded simulations of the intervals, and figures from an independent implementation."""

import numpy as np
import pytest

from confidence.experiments.analysis import statistics

RUNS, LOOKS = 1000, 50


def yes_no(rate):
    return lambda rng, size: (rng.random(size) < rate).astype(float)


def long_tailed(rng, size):
    return rng.lognormal(0, 1.5, size)


def mostly_nothing(rng, size):
    return rng.lognormal(3, 1, size) * (rng.random(size) < 0.05)


def turns(rng, size):
    return rng.geometric(0.2, size).astype(float)


def ratings(rng, size):
    return rng.choice([1.0, 4.0, 5.0], size, p=[0.05, 0.15, 0.8])


def looked_at(control, treated, units, *, share=0.5, planned=None, alpha=0.05, seed=1):
    """The differences and half-widths, with a row for each run and a column for each look."""
    rng = np.random.default_rng(seed)
    seen = np.linspace(0, units, LOOKS + 1)[1:].astype(int)
    runs = []
    for _ in range(RUNS):
        in_arm = np.cumsum(rng.random(units) < share)[seen - 1]
        a, b = control(rng, units - in_arm[-1]), treated(rng, in_arm[-1])
        binary = bool(np.isin(a, (0, 1)).all() and np.isin(b, (0, 1)).all())
        looks = statistics.follow(
            a, b, seen - in_arm, in_arm, yes_no=binary, planned=planned or units, alpha=alpha
        )
        runs.append((looks.difference, looks.half_width))
    return np.array(runs).transpose(1, 0, 2)


def ever_misses(truth, difference, half_width):
    return (abs(difference - truth) > half_width).any(axis=1).mean()


ALIKE = {
    "even": (yes_no(0.4), 5000, 0.5),
    "rare": (yes_no(0.01), 5000, 0.5),
    "very rare": (yes_no(0.002), 10_000, 0.5),
    "rare in a small arm": (yes_no(0.02), 10_000, 0.1),
    "nearly certain": (yes_no(0.97), 1000, 0.5),
    "small": (yes_no(0.3), 100, 0.5),
    "small, of numbers": (turns, 200, 0.5),
    "small and lopsided": (ratings, 500, 0.3),
    "skewed": (long_tailed, 2000, 0.5),
    "skewed in a small arm": (long_tailed, 10_000, 0.1),
    "mostly nothing": (mostly_nothing, 4000, 0.5),
}


@pytest.mark.parametrize("case", ALIKE)
@pytest.mark.soak
def test_identical_arms_name_a_false_winner_in_at_most_one_run_in_twenty(case):
    draw, units, share = ALIKE[case]
    difference, half_width = looked_at(draw, draw, units, share=share)
    assert ever_misses(0, difference, half_width) <= 0.05
    # Refusing to answer would pass too, so most runs must have ended with an interval.
    assert (half_width[:, -1] > 0).mean() > 0.5


def test_a_plain_test_would_fail_the_same_simulation():
    difference, half_width = looked_at(yes_no(0.4), yes_no(0.4), 5000)
    errors = half_width / statistics.multiplier(np.linspace(0, 5000, LOOKS + 1)[1:], 5000, 0.05)
    assert ever_misses(0, difference, 1.96 * errors) > 0.25


PLANTED = {
    "even": (yes_no(0.4), yes_no(0.47), 0.07, 5000),
    "rare": (yes_no(0.01), yes_no(0.03), 0.02, 8000),
    "small": (yes_no(0.2), yes_no(0.7), 0.5, 120),
    "skewed": (long_tailed, lambda rng, size: 1.6 * long_tailed(rng, size), 0.6 * np.exp(1.125), 8000),
    "counts": (turns, lambda rng, size: rng.geometric(0.25, size).astype(float), -1, 2000),
}


@pytest.mark.parametrize("case", PLANTED)
@pytest.mark.soak
def test_a_planted_effect_is_covered_at_every_look_and_is_found(case):
    control, treated, effect, units = PLANTED[case]
    difference, half_width = looked_at(control, treated, units)
    assert ever_misses(effect, difference, half_width) <= 0.05
    assert (np.sign(effect) * difference[:, -1] > half_width[:, -1]).mean() >= 0.9


@pytest.mark.parametrize("draw", [long_tailed, mostly_nothing])
@pytest.mark.parametrize(("units", "share"), [(300, 0.5), (3000, 0.1)])
@pytest.mark.soak
def test_a_doubled_long_tail_is_covered_before_the_arm_has_met_it(draw, units, share):
    mean = np.exp(1.125) if draw is long_tailed else 0.05 * np.exp(3.5)
    looks = looked_at(draw, lambda rng, size: 2 * draw(rng, size), units, share=share)
    assert ever_misses(mean, *looks) <= 0.05


def yeses(count, of):
    return [1.0] * count + [0.0] * (of - count)


def numbers(count, step, modulus, power):
    return [(index * step % modulus) ** power / 10 for index in range(count)]


# Each interval is `SequentialTwoSidedTTest(a, b, config).compute_result().ci` in gbstats 0.8.0, with
# `SequentialConfig(difference_type="absolute", sequential_tuning_parameter=planned, alpha=alpha)`, and with a
# `ProportionStatistic` of the yeses or a `SampleMeanStatistic` of the numbers.
GBSTATS = [
    (yeses(300, 1000), yeses(380, 1000), 5000, 0.05, (0.014059398436675474, 0.14594060156332456)),
    (yeses(40, 4000), yeses(22, 1000), 2000, 0.05, (-0.003083647171582984, 0.02708364717158298)),
    (yeses(21, 60), yeses(33, 55), 5000, 0.025, (-0.3368788684211045, 0.8368788684211045)),
    (numbers(500, 7, 53, 1), numbers(450, 11, 59, 1), 5000, 0.05, (-0.05967043479027545, 0.6564259903458307)),
    (
        numbers(3000, 13, 101, 3),
        numbers(3100, 17, 97, 3),
        1000,
        0.05 / 3,
        (-5366.805558930705, -432.3652668757195),
    ),
]


def last_look(control, treated, planned=5000, alpha=0.05):
    binary = {*control, *treated} <= {0, 1}
    arms = np.array(control, dtype=float), np.array(treated, dtype=float)
    looks = statistics.follow(
        *arms, [len(control)], [len(treated)], yes_no=binary, planned=planned, alpha=alpha
    )
    return looks.difference[0] - looks.half_width[0], looks.difference[0] + looks.half_width[0]


@pytest.mark.parametrize(("control", "treated", "planned", "alpha", "interval"), GBSTATS, ids=range(5))
def test_intervals_agree_with_gbstats(control, treated, planned, alpha, interval):
    assert last_look(control, treated, planned, alpha) == pytest.approx(interval, rel=1e-9)


def test_large_values_lose_nothing_to_rounding():
    control, treated, planned, alpha, interval = GBSTATS[3]
    shifted = [[value + 1e9 for value in arm] for arm in (control, treated)]
    assert last_look(*shifted, planned, alpha) == pytest.approx(interval, abs=1e-5)


@pytest.mark.parametrize(
    ("control", "treated"),
    [([], []), ([1], []), (yeses(0, 5), yeses(5, 5)), (yeses(0, 900), yeses(0, 900)), ([3] * 50, [3] * 50)],
)
def test_there_is_no_interval_where_there_is_nothing_to_go_on(control, treated):
    assert np.isnan(last_look(control, treated)).all()


def test_arms_that_never_vary_but_differ_still_give_an_answer():
    assert 0 < last_look(yeses(0, 300), yeses(300, 300))[0] < 1
    assert last_look([8] * 300, [5] * 300)[1] < 0


def test_the_estimate_of_units_needed_finds_the_effect_about_four_times_in_five():
    error = np.sqrt((0.4 * 0.6 + 0.5 * 0.5) / 100)
    needed = statistics.units_to_detect(0.1, error, 200, 5000, 0.05)
    difference, half_width = looked_at(yes_no(0.4), yes_no(0.5), needed, planned=5000)
    assert 0.75 < (difference[:, -1] > half_width[:, -1]).mean() < 0.86


def test_the_sample_ratio_test_gives_the_textbook_figures():
    assert statistics.mismatch([550, 450], [500, 500]) == pytest.approx(0.00157, abs=5e-6)
    assert statistics.mismatch([560, 440], [500, 500]) == pytest.approx(0.000148, abs=5e-7)
