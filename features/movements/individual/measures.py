"""Features from the known history of each animal."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from features.columns import Columns, counts_of, spread
from features.declaration import HERD_CLASSES
from features.movements.individual.census import Census
from features.movements.individual.tally import Tally
from features.movements.individual.trade import Trade
from features.movements.series import Series, shown_months, year_profile
from features.network.chains import network_features
from features.scope import Scope
from registries.database import part_count, value_of
from registries.histories.events import OPENS_STAY, day_number
from registries.histories.history import ANYWHERE

_SQL = Path(__file__).parent
_NEED_ONWARD_MOVES = ("lost_share", "lost_per_year", "buyers", "chain_out")
_NEWBORN = ("birth_age", "birth_heifer", "birth_cow")  # the same for every calf
_LEAST_HOLDINGS_PER_REASON = 5  # reasons are free text, and a rare one could name a farm


def keepers(scope: Scope) -> pa.Table:
    """The holdings with an event in the window, or a stay that reaches into it."""
    unseen, start = np.ones(_holding_count(scope), bool), day_number(scope.window.start)
    for events in scope.lives(at=unseen):  # and so ever fewer animals
        stays_on = np.isin(events["kind"], OPENS_STAY) & (events["until"] > start)
        unseen[events["holding"][stays_on | (events["day"] >= start)]] = False
    return pa.table({"holding": np.flatnonzero(~unseen).astype(np.int32)})


def movement_features(scope: Scope) -> tuple[Columns, Series, np.ndarray]:
    """Also returns the moves of the last 12 months."""
    holdings, window = scope.holdings, scope.window
    census = Census(len(holdings), window.as_of, scope.species)
    trade = Trade(window)
    rates, notifications, breeds, reasons = _measure_in_shares(scope, census, trade)
    moves = trade.moves()
    by_event = spread(notifications, holdings)
    columns = (
        census.herd_features()
        | spread(rates, holdings)
        | {n: v for n, v in by_event.items() if not n.removeprefix("still").startswith(_NEWBORN)}
        | spread(breeds, holdings)
        | spread(reasons, holdings, _LEAST_HOLDINGS_PER_REASON)
        | network_features(moves, holdings)
    )
    counts, by_class = counts_of(rates, holdings), census.by_month()
    herd = by_class.sum(axis=1)
    profiles = {"herd": year_profile(herd, window)}
    if scope.has("animals", "sex"):
        for position, name in enumerate(HERD_CLASSES):
            profiles[name] = year_profile(by_class[:, position], window)
    stated = scope.settings.onward_movements
    if partial := trade.is_cut_off() if stated == "auto" else stated == "partial":
        for values in (counts["lost_share"], *(columns[name] for name in _NEED_ONWARD_MOVES)):
            values[:] = np.nan
    return columns, Series(counts, profiles, shown_months(herd, window), partial), moves


def _holding_count(scope: Scope) -> int:
    return value_of(scope.db, "SELECT count(*) FROM holding_keys")


def _measure_in_shares(scope: Scope, census: Census, trade: Trade) -> list[pa.Table]:
    """Percentiles need all their values at once, so a share of the holdings is taken at a time."""
    history, results = scope.extracts.histories[scope.species.name], []
    wanted = len(scope.holdings) / max(value_of(scope.db, "SELECT count(*) FROM holdings"), 1)
    shares = part_count(scope.db, int(history.notifications * wanted), bytes_per_row=60)
    for share in range(shares):
        rows = np.arange(share, len(scope.holdings), shares)
        row_of = np.full(_holding_count(scope), -1, np.int32)
        row_of[scope.holdings[rows]] = rows
        tally = Tally(scope, row_of)
        is_first = share == 0  # it follows all animals, for the trade between all holdings
        for events in scope.lives(ANYWHERE if is_first else row_of >= 0):
            tally.add(events)
            census.add(events, row_of)
            if is_first:
                trade.add(events)
        tables = tally.tables()
        for name, table in tables.items():
            scope.db.register(name, table)
        queries = "rates.sql", "notifications.sql", "breeds.sql", "reasons.sql"
        results.append([scope.fetch(_SQL / name) for name in queries])
        for name in tables:
            scope.db.unregister(name)
    return [pa.concat_tables(tables) for tables in zip(*results, strict=True)]
