"""Similar farms, and small herds' rates shrunk towards theirs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from registries.species import Species

LEAST_PEERS = 20
UNKNOWN_SIZE = "unknown"


@dataclass(frozen=True)
class Prior:
    """A rate by peer group (the key "" is everyone), and how much exposure it is worth."""

    rates: dict[str, float]
    weight: float


def size_bands(size: pd.Series, species: Species) -> pd.Series:
    edges = species.size_bands
    names = [f"{low} to {high - 1}" for low, high in zip((0, *edges), edges, strict=False)]
    names += [f"{edges[-1]} or more", UNKNOWN_SIZE]
    codes = np.where(np.isnan(size), len(names) - 1, np.searchsorted(edges, size, "right"))
    return pd.Series(pd.Categorical.from_codes(codes, names, ordered=True), size.index)


def peer_groups(holding_type: pd.Series, size_band: pd.Series) -> np.ndarray:
    """A number per group of at least 20 holdings of one type and size, else -1.

    A band with fewer joins the next larger one, and the largest the one below.
    """
    groups = np.full(len(size_band), -1)
    bands = size_band.cat.codes.to_numpy()
    sized = (size_band != UNKNOWN_SIZE).to_numpy()
    kinds = size_band.groupby([holding_type.fillna("").to_numpy(), sized]).indices
    for _, rows in sorted(kinds.items()):
        number, waiting = -1, rows[:0]
        for band in np.unique(bands[rows]):
            waiting = np.concatenate([waiting, rows[bands[rows] == band]])
            if len(waiting) >= LEAST_PEERS:
                number = groups.max() + 1
                groups[waiting], waiting = number, rows[:0]
        groups[waiting] = number
    return groups


def fit_prior(cases_and_exposure: np.ndarray, peers: pd.Series) -> Prior:
    """A gamma-Poisson prior by the method of moments."""
    counts = pd.DataFrame(cases_and_exposure, peers.index, ["cases", "exposure"]).assign(
        peers=peers
    )
    counts = counts[counts["exposure"] > 0]
    if not counts["cases"].sum():
        return Prior({"": 0.0}, 1.0)
    totals = counts.groupby("peers").agg(
        cases=("cases", "sum"), exposure=("exposure", "sum"), farms=("cases", "size")
    )
    totals = totals[totals["farms"] >= LEAST_PEERS]
    overall = float(counts["cases"].sum() / counts["exposure"].sum())
    rates = {"": overall} | (totals["cases"] / totals["exposure"]).to_dict()
    expected = counts["peers"].map(rates).fillna(overall) * counts["exposure"]
    excess = (((counts["cases"] - expected) ** 2 - expected) / counts["exposure"]).sum()
    variance = max(excess / counts["exposure"].sum(), (overall / 10) ** 2)
    return Prior(rates, float(overall / variance))


def shrink(cases_and_exposure: np.ndarray, peers: pd.Series, prior: Prior) -> np.ndarray:
    cases, exposure = cases_and_exposure.T
    expected = peers.map(prior.rates).fillna(prior.rates[""]).to_numpy(float)
    shrunk = (cases + prior.weight * expected) / (exposure + prior.weight)
    return np.where(exposure > 0, shrunk, np.nan)
