"""How well a ranking finds violations, with bootstrap intervals over holdings.

Tied holdings share their places equally, so no result depends on row order.
"""

import numba
import numpy as np
import pandas as pd

METRICS = ("auc", "average_precision", "lift_at_10", "lift_at_capacity")
DRAWS = 400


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
    """METRICS by draws. Holdings are only compared within a stratum, such as a year."""
    order = np.lexsort((-score, strata))
    shares = np.array([0.1, min(max(capacity, 1e-6), 1)])
    return _measure(
        score[order].astype(float), at_risk[order], strata[order], order, weights, shares
    )


def with_interval(name: str, draws: np.ndarray) -> dict[str, float]:
    """The sample's own value, and the middle 95% of the draws."""
    resampled = draws[1:][~np.isnan(draws[1:])]
    low, high = np.quantile(resampled, [0.025, 0.975]) if len(resampled) else (np.nan, np.nan)
    return {name: float(draws[0]), f"{name}_low": float(low), f"{name}_high": float(high)}


def proportion(name: str, cases: float, total: float) -> dict[str, float]:
    """A share with Wilson's 95% interval; missing if there is nothing under the line."""
    share = low = high = np.nan
    if total:
        share, z2 = cases / total, 1.96**2 / total
        half = np.sqrt(z2 * share * (1 - share) + z2**2 / 4)
        low, high = ((share + z2 / 2 + side * half) / (1 + z2) for side in (-1, 1))
    return {name: float(share), f"{name}_low": max(float(low), 0), f"{name}_high": float(high)}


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
