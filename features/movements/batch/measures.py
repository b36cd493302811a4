"""Features from the known loads."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from features.columns import Columns, counts_of, spread
from features.movements.series import MONTHS, Series, shown_months, year_profile
from features.network.chains import network_features
from features.network.moves import MOVE
from features.scope import Scope
from registries.species import table_and_species

_SQL = Path(__file__).parent


def keepers(scope: Scope) -> pa.Table:
    table, _ = table_and_species(scope.species.movement_table or "")
    scope.run(_SQL / "loads.sql", transports=table)
    return scope.fetch(_SQL / "keepers.sql")


def movement_features(scope: Scope) -> tuple[Columns, Series, np.ndarray]:
    """Also returns the moves of the window."""
    holdings, window = scope.holdings, scope.window
    inflow = scope.fetch(_SQL / "inflow.sql")
    moves = np.rec.fromarrays(scope.fetch(_SQL / "moves.sql").columns, MOVE)
    columns = spread(inflow, holdings) | network_features(moves, holdings)
    outflow = scope.columns(_SQL / "outflow.sql") | scope.columns(_SQL / "journeys.sql")
    for name in ("pigs_out_per_year", "loads_out_per_year"):
        outflow[name] = np.nan_to_num(outflow[name])
    received = np.where(columns["pigs_in_per_year"] > 0, columns["pigs_in_per_year"], np.nan)
    outflow["pigs_out_per_pig_in"] = outflow["pigs_out_per_year"] / received

    arriving, leaving = _monthly_flows(scope)
    profiles = {
        "pigs_in": year_profile(arriving, window),
        "pigs_out": year_profile(leaving, window),
    }
    if partial := _lacks_onward_moves(scope):
        outflow = {n: np.full(len(holdings), np.nan) for n in (*outflow, "buyers", "chain_out")}
        profiles["pigs_out"][:] = np.nan
    months = shown_months(arriving + leaving, window)
    series = Series(counts_of(inflow, holdings), profiles, months, partial)
    return columns | outflow, series, moves


def _monthly_flows(scope: Scope) -> np.ndarray:
    """Animals by direction (arriving, leaving), holding and month, the latest last."""
    flows = np.zeros((2, len(scope.holdings), MONTHS + 1))
    found = scope.run(_SQL / "months.sql", months=MONTHS).fetchnumpy()
    rows = np.searchsorted(scope.holdings, found["holding"])
    flows[found["leaving"].astype(int), rows, MONTHS - found["months_back"]] = found["animals"]
    return flows


def _lacks_onward_moves(scope: Scope) -> bool:
    """Receivers notify, so one canton's extract shows loads coming from outside and none going."""
    if scope.settings.onward_movements != "auto":
        return scope.settings.onward_movements == "partial"
    [(entering, leaving)] = scope.run(_SQL / "onward.sql").fetchall()
    return entering >= 20 and leaving < entering / 20
