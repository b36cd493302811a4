"""Cattle features from the known history."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa

from features.catalogue import CATTLE_CLASSES
from features.census import Census
from features.columns import Columns, spread
from features.dynamics import monthly_columns, year_profile
from features.network import network_features
from features.queries import fetch, part_count, query
from features.settings import FeatureSettings
from features.window import Window
from registries.extracts.loading import Extracts

_NEED_ONWARD_MOVES = (
    "lost_share",
    "lost_per_year",
    "_lost_share_cases",
    "_lost_share_exposure",
    "buyers",
    "chain_out",
)
_NEWBORN = ("birth_age", "birth_heifer", "birth_cow")  # the same for every calf


def cattle_features(
    extracts: Extracts, window: Window, holdings: np.ndarray, settings: FeatureSettings
) -> Columns:
    db, values = extracts.db, window.values
    census = Census(holdings, window.as_of)
    results: dict[str, list[pa.Table]] = {
        name: []
        for name in ("cattle_rates", "cattle_notifications", "cattle_breeds", "cattle_reasons")
    }
    [(events, everyone)] = db.execute(
        "SELECT (SELECT count(*) FROM history), (SELECT count(*) FROM holdings)"
    ).fetchall()
    # Each part scans the history. Small parts keep it in memory; once it has spilled, few are best.
    spilled = part_count(db, events, bytes_per_row=60) > 1
    parts = part_count(db, events * len(holdings) // max(everyone, 1), 85 if spilled else 200)
    with ThreadPoolExecutor(1) as aside:  # compiled loops use the core that queries leave idle
        network = aside.submit(network_features, fetch(db, "cattle_moves", **values), holdings)
        for part in range(parts):  # percentiles cannot spill
            query(db, "cattle_recent", part=part, parts=parts, **values)
            counting = aside.submit(census.add, fetch(db, "cattle_stays"))
            for name, tables in results.items():
                tables.append(fetch(db, name, **values))
            counting.result()
    db.execute("DROP TABLE recent")

    columns = census.herd_features()
    for name, tables in results.items():
        # Reasons are free text. One that few farms give could name a farm.
        columns |= spread(pa.concat_tables(tables), holdings, 5 if name == "cattle_reasons" else 1)
    columns = {k: v for k, v in columns.items() if not k.removeprefix("still").startswith(_NEWBORN)}
    columns |= network.result()
    herd = census.counts.sum(axis=2)
    columns |= monthly_columns(herd, window) | year_profile("herd", herd, window)
    for k, name in enumerate(CATTLE_CLASSES):
        columns |= year_profile(name, census.counts[:, :, k], window)
    if _lacks_onward_moves(extracts, window, settings):
        columns |= {name: np.full(len(holdings), np.nan) for name in _NEED_ONWARD_MOVES}
        columns["_partial"] = np.ones(len(holdings))
    return columns


def abortion_features(extracts: Extracts, window: Window, holdings: np.ndarray) -> Columns:
    window = window.of(extracts, "lab_results")
    tests = fetch(extracts.db, "abortion_tests", **window.values)
    return spread(tests, holdings) | {"_tested_years": np.full(len(holdings), window.years, float)}


def _lacks_onward_moves(extracts: Extracts, window: Window, settings: FeatureSettings) -> bool:
    """A whole registry loses under 1% of departures. Clearly over 15% means a cut-off extract."""
    if settings.onward_movements != "auto":
        return settings.onward_movements == "partial"
    [(departures, lost)] = query(extracts.db, "cattle_onward", **window.values).fetchall()
    return departures >= 50 and lost > 0.15 * departures + 3 * math.sqrt(0.15 * 0.85 * departures)
