"""Tell strict inspectors from bad farms.

What a visit records is taken as the sum of four effects: its period's, its canton's, its
holding's and its inspector's. Holdings seen by several inspectors separate the last two. Where an
inspector alone covers an area, what its holdings have in common goes to the inspector.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit
from threadpoolctl import ThreadpoolController

_ROUNDS = 8
_CANTONS_SPREAD = 0.3  # of the spread between holdings
_BLAS = ThreadpoolController()


def strictness_in_results(visits: pd.DataFrame) -> np.ndarray:
    """Each visit's inspector, in log odds of a violation above the average inspector."""
    sample = visits[~visits["prompted"] & visits["inspector"].notna()]
    if sample["inspector"].nunique() < 2:
        return np.zeros(len(visits))
    effects, found = _Effects(sample, least_spread=0.25), sample["violation"].to_numpy(float)
    usual = logit((found.sum() + 1) / (len(found) + 2))
    fitted = np.zeros(len(found))
    for _ in range(_ROUNDS):
        chance = expit(usual + fitted)
        certainty = chance * (1 - chance)
        target = effects.refit(fitted + (found - chance) / certainty, certainty)
        fitted += np.clip(target - fitted, -1.5, 1.5)
    return effects.of_inspectors(visits["inspector"])


def strictness_in_values(visits: pd.DataFrame, values: np.ndarray) -> np.ndarray:
    """How much of each value, such as a score given at the visit, is due to its inspector."""
    usable = ~np.isnan(values) & visits["inspector"].notna().to_numpy()
    if visits.loc[usable, "inspector"].nunique() < 2 or not np.ptp(values[usable]):
        return np.zeros(len(visits))
    # Half the variance is taken to lie between holdings, and half between a holding's visits.
    effects, unit = _Effects(visits[usable], least_spread=0.02), values[usable].std() / np.sqrt(2)
    for _ in range(_ROUNDS // 2):
        effects.refit((values[usable] - values[usable].mean()) / unit, np.ones(usable.sum()))
    return unit * effects.of_inspectors(visits["inspector"])


class _Effects:
    """A linear mixed model. Holdings have a spread of 1, and that of inspectors is estimated."""

    def __init__(self, visits: pd.DataFrame, least_spread: float) -> None:
        self._inspector, self._names = pd.factorize(visits["inspector"], sort=True)
        periods, cantons, self._holdings = (
            _one_hot(pd.factorize(visits[name])[0]) for name in ("period", "canton", "holding")
        )
        self._design = sparse.hstack([_one_hot(self._inspector), periods, cantons], "csr")
        self._penalty = np.repeat(
            [1.0, 0.25, _CANTONS_SPREAD**-2], [len(self._names), periods.shape[1], cantons.shape[1]]
        )
        self._least_spread, self._effects = least_spread, np.zeros(len(self._names))

    def refit(self, values: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """The fitted values. The many holdings are eliminated, which leaves a small system."""
        design, holdings, count = self._design, self._holdings, len(self._names)
        weighed = sparse.diags_array(weight) @ design
        shrink = 1 / (holdings.T @ weight + 1)
        shared, own = holdings.T @ weighed, shrink * (holdings.T @ (weight * values))
        system = (design.T @ weighed - shared.T @ sparse.diags_array(shrink) @ shared).toarray()
        with _BLAS.limit(limits=1):
            covariance = np.linalg.inv(system + np.diag(self._penalty))
            effects = covariance @ (weighed.T @ values - shared.T @ own)
        self._effects = effects[:count]
        settled = (1 - self._penalty * covariance.diagonal())[:count].sum()  # MacKay's update
        variance = (self._effects**2).sum() / max(settled, 1e-9)
        self._penalty[:count] = 1 / np.clip(variance, self._least_spread**2, 9)
        return design @ effects + holdings @ (own - shrink * (shared @ effects))

    def of_inspectors(self, inspectors: pd.Series) -> np.ndarray:
        """0 is the mean over all visits, and stands for an unknown inspector."""
        centred = self._effects - self._effects[self._inspector].mean()
        return np.append(centred, 0)[self._names.get_indexer(inspectors)]


def _one_hot(codes: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))
