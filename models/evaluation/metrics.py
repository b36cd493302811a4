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
    start = 0
    while start < len(score):
        end = start
        totals = np.zeros((2, draws))  # clean, at risk
        while end < len(score) and strata[end] == strata[start]:
            for d in range(draws):
                totals[int(at_risk[end]), d] += weights[order[end], d]
            end += 1
        seen, found = np.zeros(draws), np.zeros(draws)
        tied, hits = np.zeros(draws), np.zeros(draws)
        any_hit = False
        for i in range(start, end):
            any_hit |= at_risk[i]
            for d in range(draws):
                tied[d] += weights[order[i], d]
                hits[d] += at_risk[i] * weights[order[i], d]
            if i + 1 < end and score[i + 1] == score[i]:
                continue
            for d in range(draws if any_hit else 0):
                if hits[d]:
                    clean_above = seen[d] - found[d] + (tied[d] - hits[d]) / 2
                    sums[0, d] += hits[d] * (totals[0, d] - clean_above)
                    sums[1, d] += hits[d] * (found[d] + hits[d]) / (seen[d] + tied[d])
                    for k in range(len(shares)):
                        room = shares[k] * (totals[0, d] + totals[1, d]) - seen[d]
                        sums[2 + k, d] += hits[d] * min(max(room / tied[d], 0), 1) / shares[k]
            for d in range(draws):
                seen[d] += tied[d]
                found[d] += hits[d]
                tied[d] = hits[d] = 0
            any_hit = False
        for d in range(draws):
            pairs[d] += totals[0, d] * totals[1, d]
            violations[d] += totals[1, d]
        start = end
    for k in range(len(sums)):
        for d in range(draws):
            sums[k, d] /= violations[d] if k else pairs[d]
    return sums
