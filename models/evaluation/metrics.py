"""How well a ranking finds violations, with bootstrap intervals over holdings.

Tied holdings share their places equally, so no result depends on row order.
"""

from dataclasses import dataclass

import numba
import numpy as np
import pandas as pd
from scipy.stats import binomtest

DRAWS = 400


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


@dataclass(frozen=True)
class Skill:
    auc: Estimate
    average_precision: Estimate
    lift_at_10: Estimate
    lift_at_capacity: Estimate


def bootstrap_weights(holding_ids: pd.Series | pd.Index, seed: int) -> np.ndarray:
    """Rows by draws. The first draw is the sample itself; a holding's rows stay together."""
    codes, holdings = pd.factorize(holding_ids, sort=True)
    random, n = np.random.default_rng(seed), len(holdings)
    weights = np.ones((DRAWS + 1, n), np.uint8)
    for draw in weights[1:]:
        draw[:] = np.bincount(random.integers(n, size=n), minlength=n)
    return np.ascontiguousarray(weights.T)[codes]


def measure(
    score: np.ndarray, at_risk: np.ndarray, strata: np.ndarray, weights: np.ndarray, capacity: float
) -> np.ndarray:
    """The figures of `Skill` by draws. Holdings are compared within a stratum, such as a year."""
    order = np.lexsort((-score, strata))
    shares = np.array([0.1, min(capacity, 1)])  # without any capacity, its lift is missing
    return _measure(
        score[order].astype(float), at_risk[order], strata[order], order, weights, shares
    )


def with_interval(draws: np.ndarray) -> Estimate:
    """The sample's own value, and the middle 95% of the draws."""
    resampled = draws[1:][~np.isnan(draws[1:])]
    interval = np.quantile(resampled, [0.025, 0.975]).tolist() if len(resampled) else []
    return Estimate(float(draws[0]), *interval)


def proportion(cases: pd.Series) -> Estimate:
    """The share of true values, with Wilson's interval."""
    if cases.empty:
        return Estimate()
    test = binomtest(int(cases.sum()), len(cases))
    return Estimate(test.statistic, *map(float, test.proportion_ci(method="wilson")))


def difference_of(a: Estimate, b: Estimate) -> Estimate:
    """Of two shares, with the interval that Newcombe builds from their Wilson intervals."""
    value = a.value - b.value
    below = np.hypot(a.value - a.low, b.high - b.value)
    above = np.hypot(a.high - a.value, b.value - b.low)
    return Estimate(value, float(value - below), float(value + above))


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _measure(
    score: np.ndarray,
    at_risk: np.ndarray,
    strata: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
    shares: np.ndarray,
) -> np.ndarray:
    draws = weights.shape[1]
    sums = np.zeros((2 + len(shares), draws))
    pairs, violations = np.zeros(draws), np.zeros(draws)
    # `totals`, `above` and `tied` count by draw the clean and at-risk holdings of a stratum.
    tied = np.zeros((2, draws))
    start = 0
    while start < len(score):
        end, totals, above = start, np.zeros((2, draws)), np.zeros((2, draws))
        while end < len(score) and strata[end] == strata[start]:
            _add(totals, int(at_risk[end]), weights, order[end])
            end += 1
        any_hit = False
        for i in range(start, end):
            is_last = i + 1 == end or score[i + 1] != score[i]
            any_hit |= at_risk[i]
            alone_and_clean = is_last and not any_hit and (i == start or score[i - 1] != score[i])
            _add(above if alone_and_clean else tied, int(at_risk[i]), weights, order[i])
            if is_last and not alone_and_clean:
                _credit(sums, totals, above, tied, shares)
                for outcome in range(2):
                    for d in range(draws):
                        above[outcome, d] += tied[outcome, d]
                        tied[outcome, d] = 0
                any_hit = False
        for d in range(draws):
            pairs[d] += totals[0, d] * totals[1, d]
            violations[d] += totals[1, d]
        start = end
    for d in range(draws):
        sums[0, d] /= pairs[d]
        sums[1, d] /= violations[d]
        for k, share in enumerate(shares):
            sums[2 + k, d] /= share * violations[d]
    return sums


@numba.njit(cache=True, forceinline=True)
def _add(counts: np.ndarray, outcome: int, weights: np.ndarray, row: int) -> None:
    for d in range(weights.shape[1]):
        counts[outcome, d] += weights[row, d]


@numba.njit(cache=True, error_model="numpy")
def _credit(
    sums: np.ndarray, totals: np.ndarray, above: np.ndarray, tied: np.ndarray, shares: np.ndarray
) -> None:
    """Add what the violations among the `tied` holdings give to each figure."""
    for d in range(sums.shape[1]):
        sums[0, d] += tied[1, d] * (totals[0, d] - above[0, d] - tied[0, d] / 2)
    for d in range(sums.shape[1]):
        found, clean = above[1, d] + tied[1, d], above[0, d] + tied[0, d]
        sums[1, d] += tied[1, d] * found / max(found + clean, 1)
    for k, share in enumerate(shares):
        for d in range(sums.shape[1]):
            room = share * (totals[0, d] + totals[1, d]) - (above[0, d] + above[1, d])
            sums[2 + k, d] += tied[1, d] * min(max(room / max(tied[0, d] + tied[1, d], 1), 0), 1)
