"""The index's linear part: a penalised logistic regression on evened-out features."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numba
import numpy as np
import pandas as pd
from scipy.special import logit, ndtri

from features.catalogue import describe
from features.history.declarations import SHARED_SCORE
from models.encoding import MOST_CATEGORIES
from models.examples import FOLDS, Examples
from models.logistic import Logistic

_QUANTILES = np.linspace(0, 1, 65)
_FEW_VALUES = 4
_LEAST_SPREAD = 0.5  # so that a rare flag is not blown up
# Priors, in log odds.
_ALL_FEATURES_VARIANCE = 0.3
_TAUGHT = 0.3  # the share of that which is left where another species gives the prior's mean
_CATEGORY_SPREAD = 0.2
_SHARED_SCORE_PRIOR = 0.3, 0.25  # mean and spread
_YEAR_SPREAD, _RISK_VISIT_SPREAD = 1.0, 0.5

Term = tuple[str, str]  # a feature, and "value", "missing" or "is <category>"


class Linear(NamedTuple):
    """What each feature adds to the score: 0 on average, and straight between the knots."""

    knots: np.ndarray  # by feature, ascending; the last is repeated to fill the row
    effects: np.ndarray  # at the knots
    missing: np.ndarray  # by feature

    def shares(self, matrix: np.ndarray) -> Iterator[np.ndarray]:
        """Feature by feature. They are this part's SHAP values."""
        for values, knots, effects, missing in zip(matrix.T.copy(), *self, strict=True):
            yield _between_knots(values, knots, effects, missing)

    def total(self, matrix: np.ndarray) -> np.ndarray:
        return sum(self.shares(matrix), np.zeros(len(matrix)))

    def scaled(self, factor: float) -> Linear:
        return Linear(self.knots, factor * self.effects, factor * self.missing)


@dataclass(frozen=True)
class _Column:
    """Of the design: a function of one feature, by its values at the knots and when missing."""

    feature: int
    term: Term
    at_knots: np.ndarray
    missing: float


class LinearFit:
    """`taught` holds another species' weights, which this one's are drawn towards."""

    def __init__(self, examples: Examples, taught: dict[Term, float]) -> None:
        self._examples, visits = examples, examples.visits
        self._knots, self._columns, self._design = _design(examples)
        self._means, count = self._design.mean(axis=0, dtype=float), len(self._columns)
        self._design -= self._means.astype(np.float32)
        # The year and the kind of visit are fitted beside the features, and then left out.
        years = pd.get_dummies(visits["as_of"]).to_numpy(np.float32)
        beside = np.column_stack([years, ~visits["unbiased"].to_numpy()]).astype(np.float32)
        mean, spread = _priors([column.term for column in self._columns], taught)
        found, weight = visits["violation"].to_numpy(float), visits["weight"].to_numpy()
        self._problem = Logistic(
            np.hstack([self._design[visits["row"]], beside]),
            found,
            weight / weight.mean(),
            logit(found.mean()) + visits["strictness"].to_numpy(),
            np.r_[mean, np.zeros(beside.shape[1])],
            np.r_[spread, [_YEAR_SPREAD] * years.shape[1], _RISK_VISIT_SPREAD],
        )
        self._best = self._problem.fit()
        self._fold = examples.folds[visits["row"]]
        self._parts = [self._problem.curvature(self._best, self._fold == k) for k in range(FOLDS)]
        self.linear = self._as_linear(self._best)
        self.weights = {c.term: w for c, w in zip(self._columns, self._best[:count], strict=True)}
        of_occasion = beside @ self._best[count:]
        # By visit: the log odds that are due to its inspector, year and kind, and not to the farm.
        self.circumstances = visits["strictness"].to_numpy() + of_occasion - of_occasion.mean()

    def held_out(self) -> np.ndarray:
        """Each row's log odds from a fit without its holding's fold."""
        scores, whole = np.empty(len(self._design)), np.sum(self._parts, axis=0)
        for fold, part in enumerate(self._parts):
            weight = self._problem.weight * (self._fold != fold)
            without = self._best + self._problem.step(self._best, weight, whole - part)
            rows = self._examples.folds == fold
            scores[rows] = self._design[rows] @ without[: len(self._columns)].astype(np.float32)
        return scores

    def resampled(self, copies: np.ndarray) -> Linear:
        """With each visit counted that often."""
        weight, whole = self._problem.weight * copies, np.sum(self._parts, axis=0)
        return self._as_linear(self._best + self._problem.step(self._best, weight, whole))

    def _as_linear(self, weights: np.ndarray) -> Linear:
        knots = np.array([_filled(own) for own in self._knots])
        effects, missing = np.zeros(knots.shape), np.zeros(len(knots))
        for column, weight, mean in zip(self._columns, weights, self._means, strict=False):
            effects[column.feature] += weight * (_filled(column.at_knots) - mean)
            missing[column.feature] += weight * (column.missing - mean)
        return Linear(knots, effects, missing)


@numba.njit(cache=True, nogil=True)
def _between_knots(
    values: np.ndarray, knots: np.ndarray, at_knots: np.ndarray, missing: float
) -> np.ndarray:
    """As `np.interp`, but with a search that takes the same steps for every value."""
    slopes, last = np.zeros(len(knots)), 0
    while last + 1 < len(knots) and knots[last] < knots[last + 1]:
        slopes[last] = (at_knots[last + 1] - at_knots[last]) / (knots[last + 1] - knots[last])
        last += 1
    below, found = np.zeros(len(values), np.uint32), np.empty(len(values))
    span = last + 1
    while span > 1:
        half = span // 2
        for row in range(len(values)):
            below[row] += half * (knots[np.uint32(below[row] + half)] <= values[row])
        span -= half
    for row, knot in enumerate(below):
        effect = slopes[knot] * max(values[row] - knots[knot], 0) + at_knots[knot]
        found[row] = missing if np.isnan(values[row]) else effect
    return found


def _filled(values: np.ndarray) -> np.ndarray:
    return values[np.minimum(np.arange(MOST_CATEGORIES), len(values) - 1)].astype(float)


def _design(examples: Examples) -> tuple[list[np.ndarray], list[_Column], np.ndarray]:
    """Each feature's knots, the columns, and their values by row."""
    all_knots, columns, values, gaps_seen = [], [], [], set()
    encoding = examples.encoding
    for feature, (name, own) in enumerate(
        zip(encoding.names, examples.matrix.T.copy(), strict=True)
    ):
        gaps = np.isnan(own)
        if levels := encoding.categories.get(name):
            knots, terms = np.arange(len(levels), dtype=float), [f"is {level}" for level in levels]
            shapes = dict(zip(terms, np.eye(len(levels)), strict=True))
        else:
            knots, scores = _evened(own[~gaps])
            shapes = {"value": scores}
        all_knots.append(knots)
        for term, at_knots in shapes.items():
            columns.append(_Column(feature, (name, term), at_knots, 0))
            values.append(_between_knots(own, knots, at_knots, 0.0).astype(np.float32))
        if gaps.any() and gaps.tobytes() not in gaps_seen:  # features often go missing together
            gaps_seen.add(gaps.tobytes())
            columns.append(_Column(feature, (name, "missing"), np.zeros(len(knots)), 1))
            values.append(gaps.astype(np.float32))
    return all_knots, columns, np.ascontiguousarray(np.array(values).T)


def _evened(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Knots at the quantiles, and at each the mean of two standard scores.

    One is that of its rank, which tames long tails. The other is that of its value, which keeps
    the distances.
    """
    ordered = np.sort(values).astype(float)
    knots = np.unique(ordered[(_QUANTILES * (len(ordered) - 1)).astype(int)])
    ranks = np.searchsorted(ordered, knots) + np.searchsorted(ordered, knots, "right")

    def standard(at_knots: np.ndarray, least_spread: float) -> np.ndarray:
        of_rows = np.interp(ordered, knots, at_knots)
        return ((at_knots - of_rows.mean()) / max(of_rows.std(), least_spread)).clip(-4, 4)

    by_rank = standard(ndtri(np.clip(ranks / 2 / len(ordered), 0.005, 0.995)), _LEAST_SPREAD)
    if len(knots) <= _FEW_VALUES:
        return knots, by_rank
    return knots, (by_rank + standard(knots.clip(*np.quantile(ordered, [0.02, 0.98])), 1e-30)) / 2


def _priors(terms: list[Term], taught: dict[Term, float]) -> tuple[np.ndarray, np.ndarray]:
    """Mean and spread. The features of a large group say much the same, and each gets less."""
    groups = [describe(name).group for name, _ in terms]
    sizes = Counter(groups)
    share = np.array([sizes[group] ** -0.5 for group in groups])
    variance = _ALL_FEATURES_VARIANCE * (_TAUGHT if taught else 1) * share / share.sum()
    mean, spread = np.array([taught.get(term, 0.0) for term in terms]), np.sqrt(variance)
    for at, (term, group) in enumerate(zip(terms, groups, strict=True)):
        if term == (SHARED_SCORE, "value"):
            mean[at], spread[at] = _SHARED_SCORE_PRIOR
        elif group == "dynamics":
            mean[at] = 0  # each model has its own patterns
        elif term[1].startswith("is "):
            spread[at] = max(spread[at], _CATEGORY_SPREAD)
    return mean, spread
