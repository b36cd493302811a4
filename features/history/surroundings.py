"""Violations at other holdings, against those expected of their year and inspectors.

Follow-ups and visits on suspicion do not count. A figure is pooled over enough holdings to
expose none.
"""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.special import expit

from features.history.declarations import NEIGHBOURS
from features.network.moves import partners

_HALF_LIFE = 1.5
_LEAST_HOLDINGS = 5
_PRIOR_VIOLATIONS = 2
_SUMS = ["found", "expected"]


def neighbours_record(visits: pd.DataFrame, places: pd.DataFrame) -> np.ndarray:
    """For each row of `places`, over the nearest visited holdings other than itself."""
    others = _tallies(visits).dropna()
    record, located = np.full(len(places), np.nan), places["lat"].notna() & places["lon"].notna()
    if len(others) > NEIGHBOURS:
        _, nearest = KDTree(_on_globe(others)).query(_on_globe(places[located]), NEIGHBOURS + 1)
        counts = others.index.to_numpy()[nearest] != places.loc[located, ["holding"]].to_numpy()
        counts[counts.all(axis=1), -1] = False
        sums = ((others[name].to_numpy()[nearest] * counts).sum(axis=1) for name in _SUMS)
        record[located] = _against_expected(*sums)
    return record


def partners_record(visits: pd.DataFrame, moves: np.ndarray, holdings: np.ndarray) -> np.ndarray:
    """For each of the `holdings`, over the visited ones that it traded with."""
    others, (holding, partner) = _tallies(visits), partners(moves, holdings)
    row = others.index.get_indexer(partner)
    holding, row, size = holding[row >= 0], row[row >= 0], holdings.max(initial=0) + 1
    sums = (np.bincount(holding, others[name].to_numpy()[row], size) for name in _SUMS)
    enough = np.bincount(holding, minlength=size) >= _LEAST_HOLDINGS
    return np.where(enough, _against_expected(*sums), np.nan)[holdings]


def _tallies(visits: pd.DataFrame) -> pd.DataFrame:
    visits = visits[~visits["prompted"]]
    weight = 0.5 ** (visits["years_ago"] / _HALF_LIFE)
    expected = expit(visits["usual"] + visits["strictness"])
    holdings = visits.assign(found=weight * visits["violation"], expected=weight * expected)
    return holdings.groupby("holding").agg(
        {"found": "sum", "expected": "sum", "lat": "first", "lon": "first"}
    )


def _against_expected(found: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return (found + _PRIOR_VIOLATIONS) / (expected + _PRIOR_VIOLATIONS)


def _on_globe(places: pd.DataFrame) -> np.ndarray:
    lat, lon = np.radians(places[["lat", "lon"]].to_numpy(float)).T
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
