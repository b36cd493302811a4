"""The linear models that one would fit by hand, beside the clusters that need no factors."""

import warnings
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from features.sensors.patterns.matrix import MOST_LEVELS

MOST_CELLS = 50_000  # a larger matrix is thinned to about this many, by whole animals
MOST_MODELS = 30


class Fit(NamedTuple):
    model: str
    parameters: int
    r_squared: float
    p_interaction: float


def linear_models(
    matrix: pd.DataFrame, animal_factors: pd.DataFrame, day_factors: pd.DataFrame
) -> list[Fit]:
    """`value ~ factor * day`, with the day as a straight line and as each known factor."""
    step = -(-matrix.size // MOST_CELLS)
    sample = np.random.default_rng(0).permutation(len(matrix))[: max(len(matrix) // step, 100)]
    values = matrix.to_numpy()[sample]
    elapsed = (matrix.columns - matrix.columns[0]).days.to_numpy(float)
    of_days = [("day", (elapsed / elapsed[-1])[:, None]), *_indicators(day_factors)]
    pairs = list(product(_indicators(animal_factors.iloc[sample]), of_days))[:MOST_MODELS]
    rows = []
    for (animal_name, by_animal), (day_name, by_day) in pairs:
        animal, day = np.nonzero(~np.isnan(values + by_animal[:, :1] + by_day[:, 0]))
        a, d = by_animal[animal], by_day[day]
        both = (a[:, :, None] * d[:, None, :]).reshape(len(a), a.shape[1] * d.shape[1])
        design = np.column_stack([np.ones(len(a)), a, d, both])
        if len(set(animal)) < 2 or len(a) <= design.shape[1]:
            continue
        with warnings.catch_warnings(action="ignore"):  # empty combinations of levels
            fit = OLS(values[animal, day], design).fit(
                cov_type="cluster", cov_kwds={"groups": animal}, use_t=True
            )
            interaction = fit.f_test(np.eye(design.shape[1])[-both.shape[1] :])
            name = f"{animal_name} × {day_name}"
            rows.append(Fit(name, design.shape[1], fit.rsquared, float(interaction.pvalue)))
    return rows


def cluster_model(matrix: pd.DataFrame, animals: np.ndarray, days: np.ndarray) -> Fit:
    """What one mean per pair of an animal cluster and a day cluster explains."""
    values = pd.Series(matrix.to_numpy().ravel())
    blocks = values.groupby((animals[:, None] * (days.max() + 1) + days).ravel())
    left = (values - blocks.transform("mean")).var()
    r_squared = 1 - left / values.var() if values.var() else np.nan
    # No test of the interaction: the clusters were chosen to differ.
    return Fit("animal clusters × day clusters", blocks.ngroups, r_squared, np.nan)


def _indicators(factors: pd.DataFrame) -> list[tuple[str, np.ndarray]]:
    """Each factor as columns of 0 and 1, missing where it is not known."""
    return [
        (
            str(name),
            pd.get_dummies(f, drop_first=True, dtype=float)[f.notna()].reindex(f.index).values,
        )
        for name, f in factors.items()
        if 1 < f.nunique() <= MOST_LEVELS
    ]
