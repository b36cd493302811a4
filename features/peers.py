"""Similar farms, and small herds' rates shrunk towards theirs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

LEAST_PEERS = 20
RATES = {"death_rate": 100, "stillbirth_share": 1, "lost_share": 1, "late_share": 1}  # -> scale
_BAND_EDGES = {"cattle": (10, 25, 50, 100)}
_OTHER_BAND_EDGES = (10, 100, 500, 2000)
UNKNOWN_SIZE = "unknown"


@dataclass(frozen=True)
class Prior:
    """A rate by peer group (the key "" is everyone), and how much exposure it is worth."""

    rates: dict[str, float]
    weight: float


def size_bands(frame: pd.DataFrame, species: str) -> pd.Categorical:
    """Herd size from movements, else from the declared animals, else from pigs received."""
    sources = ["mean_herd_size", "declared_head_count", "pigs_in_per_year"]
    size = frame.reindex(columns=sources).astype(float).bfill(axis=1).iloc[:, 0].to_numpy()
    edges = _BAND_EDGES.get(species, _OTHER_BAND_EDGES)
    names = [f"{low} to {high - 1}" for low, high in zip((0, *edges), edges, strict=False)]
    names += [f"{edges[-1]} or more", UNKNOWN_SIZE]
    codes = np.where(np.isnan(size), len(names) - 1, np.searchsorted(edges, size, "right"))
    return pd.Categorical.from_codes(codes, names, ordered=True)


def peer_groups(frame: pd.DataFrame) -> np.ndarray:
    """A number per group of at least 20 holdings of one type and size, else -1.

    A band with fewer joins the next larger one, and the largest the one below.
    """
    groups = np.full(len(frame), -1)
    bands = frame["_size_band"].cat.codes.to_numpy()
    sized = (frame["_size_band"] != UNKNOWN_SIZE).to_numpy()
    kinds = frame.groupby([frame["_holding_type"].fillna("").to_numpy(), sized]).indices
    for _, rows in sorted(kinds.items()):
        number, waiting = -1, rows[:0]
        for band in np.unique(bands[rows]):
            waiting = np.concatenate([waiting, rows[bands[rows] == band]])
            if len(waiting) >= LEAST_PEERS:
                number = groups.max() + 1
                groups[waiting], waiting = number, rows[:0]
        groups[waiting] = number
    return groups


def fit_prior(frame: pd.DataFrame, rate: str) -> Prior:
    """A gamma-Poisson prior by the method of moments."""
    counts = _counts(frame, rate)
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


def shrink(frame: pd.DataFrame, rate: str, prior: Prior) -> np.ndarray:
    counts = _counts(frame, rate)
    expected = counts["peers"].map(prior.rates).fillna(prior.rates[""])
    shrunk = (counts["cases"] + prior.weight * expected) / (counts["exposure"] + prior.weight)
    return RATES[rate] * shrunk.where(counts["exposure"] > 0).to_numpy(float)


def _counts(frame: pd.DataFrame, rate: str) -> pd.DataFrame:
    counts = frame.reindex(columns=[f"_{rate}_cases", f"_{rate}_exposure"])
    counts.columns = pd.Index(["cases", "exposure"])
    peers = frame["_holding_type"].fillna("") + ", " + frame["_size_band"].astype(str)
    return counts.assign(peers=peers)
