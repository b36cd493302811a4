"""Past visits with their results, and what each inspector would have found at a usual farm."""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from features.history.strictness import strictness_in_results
from registries.database import Database, fetch_sql

_LEAST_VISITS, _MOST_INSPECTORS = 10, 1000
_YEARS_SPREAD = 0.3  # of a year's log odds around those of all years
_ANY_RATE = 3.0  # a spread of log odds that rules nothing out


def judged_visits(session: Database, as_of: date) -> pd.DataFrame:
    """From the session's `visits`, gathered for `as_of`. Two columns are in log odds:

    `strictness` is the inspector's, and `usual` is that of the species and year.
    """
    visits = fetch_sql(
        session,
        Path(__file__).with_suffix(".sql"),
        as_of=as_of,
        least_visits=_LEAST_VISITS,
        most_inspectors=_MOST_INSPECTORS,
    ).to_pandas()
    visits["year"] = visits["inspected_on"].dt.year
    visits["period"] = visits.groupby(["species", "year"]).ngroup()
    visits["strictness"] = strictness_in_results(visits)
    visits["usual"] = 0.0
    species, sampled = pd.factorize(visits["species"])[0], (~visits["prompted"]).to_numpy(float)
    for group, spread in ((species, _ANY_RATE), (visits["period"].to_numpy(), _YEARS_SPREAD)):
        visits["usual"] += excess_log_odds(visits, group, sampled, spread)[group]
    return visits


def excess_log_odds(
    visits: pd.DataFrame, group: np.ndarray, weight: np.ndarray, spread: float, groups: int = 0
) -> np.ndarray:
    """How far each group's log odds of a violation lie above what year and inspector explain.

    It is the likeliest value under a normal prior of that `spread`, and so 0 without visits.
    """
    found = visits["violation"].to_numpy(float)
    explained = (visits["usual"] + visits["strictness"]).to_numpy()
    excess = np.zeros(max(groups, group.max(initial=-1) + 1))
    for _ in range(10):  # Newton's method, in steps of at most 1
        chance = expit(explained + excess[group])
        slope = np.bincount(group, weight * (found - chance), len(excess)) - excess / spread**2
        curve = np.bincount(group, weight * chance * (1 - chance), len(excess)) + 1 / spread**2
        excess += np.clip(slope / curve, -1, 1)
    return excess
