"""The difference between two arms, with an interval that stays valid however often it is looked at.

The interval is the asymptotic confidence sequence of Waudby-Smith and others, as GrowthBook's gbstats
computes it. It rests on the difference being roughly normal. With rare events or a long tail it is not: an
arm that has not yet met the tail has too small a standard error, just when its mean is a fluke. There the
larger of the two arms' variances is used for both. With very few units or events, no interval is given.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, log

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.float64]

ALPHA = 0.05
LEAST_UNITS = 20  # in each arm
LEAST_IF_SKEWED = 50  # the most that a long tail can raise that to
LEAST_UNUSUAL = 12  # units, in both arms, whose value is not the median: for a rare event, the events
MOST_SKEW = 0.3  # of the difference itself; for a rare event in a small arm, about 11 expected there
_UNITS_A_SKEW = 25  # Cochran's rule: a mean is near enough normal from 25 times the squared skewness
_PLENTY = 500  # in each arm: past this, only arms of unequal size are troubled by a long tail
_FEW = 5
_POWER = 0.84  # standard errors to spare, for a four-in-five chance
_FURTHEST = 10**9


@dataclass(frozen=True, slots=True)
class Looks:
    """One comparison, seen at several times. Each array has an element for each look."""

    units: Numbers
    difference: Numbers
    error: Numbers
    half_width: Numbers  # NaN where no interval is given
    growth: Numbers  # the factor by which the sample must grow before one is


def multiplier(units: ArrayLike, planned: float, alpha: float) -> Numbers:
    """The standard errors in half the interval. It is about 3 at the planned size, and more elsewhere."""
    scaled = np.asarray(units, dtype=float) * (-2 * log(alpha) + log(1 - 2 * log(alpha))) / planned
    return np.asarray(np.sqrt(2 * (scaled + 1) * np.log(np.sqrt(scaled + 1) / alpha) / scaled))


def _moments(values: Numbers, counts: NDArray[np.int64]) -> tuple[Numbers, Numbers, Numbers, Numbers]:
    """Of the first `counts` values: the mean, the sums of squared and cubed deviations, and those not 0."""
    first, second, third, unusual = (
        np.concatenate(([0.0], np.cumsum(each)))[counts]
        for each in (values, values * values, values * values * values, values != 0)
    )
    mean = first / counts
    squares = second - first * mean
    squares[squares <= second * 1e-10] = 0  # all that is left of equal values is rounding
    return mean, squares, third - 3 * mean * second + 2 * first * mean * mean, unusual


def follow(
    control: Numbers,
    treated: Numbers,
    control_counts: ArrayLike,
    treated_counts: ArrayLike,
    *,
    yes_no: bool,
    planned: float,
    alpha: float = ALPHA,
) -> Looks:
    """Each arm's values are in order of arrival, and each look sees so many of them."""
    m, n = np.asarray(control_counts, dtype=np.int64), np.asarray(treated_counts, dtype=np.int64)
    both = np.concatenate((control, treated))
    # Measured from the median, large values with small differences lose nothing to rounding.
    middle = np.partition(both, len(both) // 2)[len(both) // 2] if len(both) else 0.0
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        mean_c, squares_c, cubes_c, unusual_c = _moments(control - middle, m)
        mean_t, squares_t, cubes_t, unusual_t = _moments(treated - middle, n)
        units, difference = (m + n).astype(float), mean_t - mean_c
        spread = (squares_c + squares_t) / units
        skew = np.where(spread > 0, (cubes_c + cubes_t) / units / spread**1.5, 0.0)
        lopsided = skew * (1 / n**2 - 1 / m**2) / (1 / n + 1 / m) ** 1.5  # arms of one size cancel it
        doubtful = abs(lopsided) > MOST_SKEW
        # By Cornish and Fisher's expansion, skew moves a bound at three standard errors by about this share.
        allowance = np.where(doubtful, 1 + abs(lopsided), 1)
        if yes_no:
            variance = squares_c / m**2 + squares_t / n**2
            # An arm that has hardly seen one of the answers has not shown its variance: 20 of 20 has none.
            doubtful |= np.minimum.reduce([unusual_c, m - unusual_c, unusual_t, n - unusual_t]) < _FEW
        else:
            variance = squares_c / (m - 1) / m + squares_t / (n - 1) / n
            doubtful |= np.minimum(m, n) < np.minimum(_UNITS_A_SKEW * skew**2, _PLENTY)
        wider = np.maximum(squares_c / (m - 1), squares_t / (n - 1)) * (1 / m + 1 / n)
        variance = np.where(doubtful, wider * allowance**2, variance)
        # Where neither arm varies, as with none against all, the spread is that of the two together.
        error = np.sqrt(np.where(variance > 0, variance, difference**2 / units))
        least = LEAST_UNITS if yes_no else np.clip(_UNITS_A_SKEW * skew**2, LEAST_UNITS, LEAST_IF_SKEWED)
        growth = np.maximum(least / np.minimum(m, n), LEAST_UNUSUAL / (unusual_c + unusual_t))
        usable = (growth <= 1) & (error > 0)
        half_width = np.where(usable, error * multiplier(units, planned, alpha), np.nan)
    return Looks(units, difference, error, half_width, growth)


def units_to_detect(difference: float, error: float, units: int, planned: float, alpha: float) -> int | None:
    """The units with which a true difference of this size would probably show. None if out of all reach."""
    if not difference or not error > 0:
        return None
    sizes = np.geomspace(units + 1, max(_FURTHEST, 2 * units), 2000)
    needed = error * np.sqrt(units / sizes) * (multiplier(sizes, planned, alpha) + _POWER)
    enough = sizes[needed < abs(difference)]
    return ceil(enough[0]) if len(enough) else None


def mismatch(observed: Sequence[float], expected: Sequence[float]) -> float:
    """Pearson's chi-squared test of counts against those expected, as a p-value."""
    from scipy.special import chdtrc

    pairs = [(seen, due) for seen, due in zip(observed, expected, strict=True) if due > 0]
    statistic = sum([(seen - due) ** 2 / due for seen, due in pairs])
    return float(chdtrc(len(pairs) - 1, statistic)) if len(pairs) > 1 else 1.0


def unequal_shares(parts: Sequence[int], wholes: Sequence[int]) -> float:
    """The p-value of the same share in every group."""
    from scipy.special import chdtrc

    groups = [(part, whole) for part, whole in zip(parts, wholes, strict=True) if whole]
    share = sum(parts) / (sum(wholes) or 1)
    if len(groups) < 2 or share in (0, 1):
        return 1.0
    # Half a unit is forgiven, or a single missing report in a small arm would raise the alarm.
    gaps = [max(abs(part - whole * share) - 0.5, 0) ** 2 / whole for part, whole in groups]
    return float(chdtrc(len(groups) - 1, sum(gaps) / (share * (1 - share))))
