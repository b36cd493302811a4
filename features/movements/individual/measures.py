"""Features from the known history of each animal."""

import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock

import numpy as np
import pyarrow as pa

from features.columns import Columns, counts_of, spread
from features.declaration import HERD_CLASSES
from features.movements.individual.census import Census
from features.movements.series import Series, shown_months, year_profile
from features.network.chains import network_features
from features.scope import Scope
from registries.database import value_of
from registries.histories.following import part_count, view_known_history

_SQL = Path(__file__).parent
_LOST_AFTER_DAYS = 30
_NEED_ONWARD_MOVES = ("lost_share", "lost_per_year", "buyers", "chain_out")
_NEWBORN = ("birth_age", "birth_heifer", "birth_cow")  # the same for every calf
_LEAST_HOLDINGS_PER_REASON = 5  # reasons are free text, and a rare one could name a farm
_ONE_AT_A_TIME = Lock()  # the parts are sized to have the memory to themselves


def keepers(scope: Scope) -> pa.Table:
    view_known_history(scope.db, scope.species, scope.window.as_of)
    return scope.fetch(_SQL / "keepers.sql")


def movement_features(scope: Scope) -> tuple[Columns, Series]:
    holdings, window = scope.holdings, scope.window
    census = Census(holdings, window.as_of, scope.species)
    # Compiled loops use the core that queries leave idle.
    with _ONE_AT_A_TIME, ThreadPoolExecutor(1) as aside:
        network = aside.submit(network_features, scope.fetch(_SQL / "moves.sql"), holdings)
        rates, notifications, breeds, reasons = _query_in_parts(scope, census, aside)
    by_event = spread(notifications, holdings)
    columns = (
        census.herd_features()
        | spread(rates, holdings)
        | {n: v for n, v in by_event.items() if not n.removeprefix("still").startswith(_NEWBORN)}
        | spread(breeds, holdings)
        | spread(reasons, holdings, _LEAST_HOLDINGS_PER_REASON)
        | network.result()
    )
    counts, herd = counts_of(rates, holdings), census.counts.sum(axis=2)
    profiles = {"herd": year_profile(herd, window)}
    if scope.has("animals", "sex"):
        for position, name in enumerate(HERD_CLASSES):
            profiles[name] = year_profile(census.counts[:, :, position], window)
    if partial := _lacks_onward_moves(scope):
        for values in (counts["lost_share"], *(columns[name] for name in _NEED_ONWARD_MOVES)):
            values[:] = np.nan
    return columns, Series(counts, profiles, shown_months(herd, window), partial)


def _query_in_parts(scope: Scope, census: Census, aside: ThreadPoolExecutor) -> list[pa.Table]:
    """Percentiles cannot spill, so a share of the holdings is taken at a time."""
    events = value_of(scope.db, "SELECT count(*) FROM history")
    share = len(scope.holdings) / max(value_of(scope.db, "SELECT count(*) FROM holdings"), 1)
    # Each part scans the history. Small parts keep it in memory; once it has spilled, few are best.
    spilled = part_count(scope.db, events, bytes_per_row=60) > 1
    parts = part_count(scope.db, int(events * share), bytes_per_row=85 if spilled else 200)
    queries = "rates.sql", "notifications.sql", "breeds.sql", "reasons.sql"
    results = []
    for part in range(parts):
        scope.run(_SQL / "recent.sql", part=part, parts=parts)
        counting = aside.submit(census.add, scope.fetch(_SQL / "stays.sql"))
        results.append([scope.fetch(_SQL / name, lost_after=_LOST_AFTER_DAYS) for name in queries])
        counting.result()
    scope.db.execute("DROP TABLE recent")
    return [pa.concat_tables(tables) for tables in zip(*results, strict=True)]


def _lacks_onward_moves(scope: Scope) -> bool:
    """A whole registry loses under 1% of departures. Clearly over 15% means a cut-off extract."""
    if scope.settings.onward_movements != "auto":
        return scope.settings.onward_movements == "partial"
    [(departures, lost)] = scope.run(_SQL / "onward.sql", lost_after=_LOST_AFTER_DAYS).fetchall()
    return departures >= 50 and lost > 0.15 * departures + 3 * math.sqrt(0.15 * 0.85 * departures)
