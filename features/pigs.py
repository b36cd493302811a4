"""Pig features from the known transports."""

import numpy as np

from features.census import MONTHS
from features.columns import Columns, spread
from features.dynamics import monthly_columns, year_profile
from features.network import network_features
from features.queries import fetch, query
from features.settings import FeatureSettings
from features.window import Window
from registries.extracts.loading import Extracts


def pig_features(
    extracts: Extracts, window: Window, holdings: np.ndarray, settings: FeatureSettings
) -> Columns:
    def read(name: str) -> Columns:
        return spread(fetch(extracts.db, name, **window.values), holdings)

    flows = np.zeros((2, len(holdings), MONTHS + 1))
    months = query(extracts.db, "pig_months", **window.values).fetchnumpy()
    shown = months["months_back"] <= MONTHS
    holding, leaving, back, pigs = (values[shown] for values in months.values())
    flows[leaving.astype(int), np.searchsorted(holdings, holding), MONTHS - back] = pigs

    moves = fetch(extracts.db, "pig_moves", **window.values)
    columns = read("pig_inflow") | network_features(moves, holdings)
    columns |= year_profile("pigs_in", flows[0], window)
    outflow = read("pig_outflow") | read("pig_journeys")
    outflow |= year_profile("pigs_out", flows[1], window)
    for name in ("pigs_out_per_year", "loads_out_per_year"):
        outflow[name] = np.nan_to_num(outflow[name])
    outflow["pigs_out_per_pig_in"] = np.divide(
        outflow["pigs_out_per_year"],
        columns["pigs_in_per_year"],
        out=np.full(len(holdings), np.nan),
        where=columns["pigs_in_per_year"] > 0,
    )
    if _lacks_onward_moves(extracts, settings):
        outflow = {
            name: np.full(len(holdings), np.nan) for name in (*outflow, "buyers", "chain_out")
        }
        outflow["_partial"] = np.ones(len(holdings))
    return columns | outflow | monthly_columns(flows.sum(axis=0), window)


def _lacks_onward_moves(extracts: Extracts, settings: FeatureSettings) -> bool:
    """Receivers notify, so one canton's extract shows pigs coming from outside and none going."""
    if settings.onward_movements != "auto":
        return settings.onward_movements == "partial"
    [(entering, leaving)] = query(extracts.db, "pig_onward").fetchall()
    return entering >= 20 and leaving < entering / 20
