"""Judge each dated and yearly table by canton, from the records known before a day."""

from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from registries.checks.coverage import Span
from registries.checks.gaps import Gap, Rhythm, thin_cantons, thin_runs
from registries.database import Database, fetch_sql, literal, value_of
from registries.species import CATTLE, WITH_OWN_TABLE, table_and_species
from registries.tables import TABLES, YEARLY_TABLES

_SQL = Path(__file__).parent
_YEARLY = Rhythm(periods=1, seasons=1, least_years=0)
_MOVEMENTS = Rhythm(periods=12, seasons=12, least_years=0.13)
_OCCASIONAL = Rhythm(periods=12, seasons=12, least_years=0.45)  # these pause, and are entered late
_FINDINGS = Rhythm(periods=12, seasons=1, least_years=0.2)
_MOVED = {kind.movement_table: name for name, kind in WITH_OWN_TABLE.items()}
_TESTED = {"lab_results": CATTLE.name}
_LAG_DAYS = 330  # a whole table that ends earlier than the run by less is merely lagging
_SPECIES_LAG_DAYS = 31  # one species of a table has no reason to lag behind the others

_OPEN = """SELECT canton::VARCHAR AS canton,
    coalesce(year(opened_on) * 12 + month(opened_on), 0) AS first,
    coalesce(year(closed_on) * 12 + month(closed_on) - 1, 99999) AS stop, count(*) AS holdings
    FROM holdings GROUP BY ALL"""


def note_presence(db: Database, dated: dict[str, str]) -> None:
    """`presence`: one row per table, column that names holdings, holding, and month or year.

    `dated` has SQL for the rows of each dated table.
    """
    queries = []
    for name, rows in (dated | {name: name for name in YEARLY_TABLES}).items():
        table = TABLES[table_and_species(name)[0]]
        day = table.dated_by
        period = f"year({day}) * 12 + month({day}) - 1" if day else "year"
        known_on = day if table.open_ended else "known_on"
        for side, column in enumerate(table.holding_columns):
            queries.append(
                f"""SELECT {literal(name)}, {side}, {column.removesuffix("_id")},
                ({period})::INTEGER, min({known_on}) FROM {rows} GROUP BY ALL"""
            )
    db.execute(
        "CREATE TABLE presence (source TEXT, side TINYINT, holding INT, period INT, known_on DATE)"
    )
    for query in queries:
        db.execute(f"INSERT INTO presence {query}")


def dated_gaps(db: Database, table: str, span: Span, before: date, lagging: bool) -> list[Gap]:
    """Within the table's span. Unless it may be `lagging`, the time after that counts too."""
    _, species = table_and_species(table)
    late = not lagging and (before - span.end).days > (_SPECIES_LAG_DAYS if species else _LAG_DAYS)
    months = range(_month(span.start - timedelta(1)) + 1, _month(span.end + timedelta(7)))
    rhythm = _MOVEMENTS if species or table in _MOVED else _OCCASIONAL
    present = _presence(db, table, before)
    gaps = _absent(db, table, present, span, before)
    for _, counts in present.groupby("side") if months else ():
        records = _grid(counts, "records", months)
        exposure = _open_holdings(db, records.index, np.array(months))
        for gap in _gaps(table, records, exposure, rhythm):
            to_the_end = _month(gap.end) == months[-1]  # and so through the unfinished month
            gaps.append(replace(gap, end=max(gap.end, span.end)) if to_the_end else gap)
        if late:  # a table that stopped altogether
            longer = range(months.start, _month(before))
            total = _grid(counts, "records", longer).sum().to_numpy()
            runs = thin_runs(total, np.ones(len(longer)), rhythm, 1e-4)
            if any(stop == len(longer) for _, stop in runs):
                gaps.append(Gap(table, None, span.end + timedelta(1), before - timedelta(1)))
    return _merged(gaps)


def yearly_gaps(db: Database, table: str, before: date) -> list[Gap]:
    """From the table's first year to its last, leaving out what a canton does not owe yet."""
    counts = _presence(db, table, before)
    counts = counts[counts["period"].between(before.year - 30, before.year)]
    totals = counts.groupby("period")["records"].sum()
    if totals.empty:
        return []
    usual = totals.index[totals >= totals.max() / 50]  # stray years open no span
    years = range(usual.min(), usual.max() + 1)
    records = _grid(counts, "records", years)
    due = _fetch(db, "due_years.sql", source=table, before=before).set_index("canton")["year"]
    owed = np.array(years) <= due[records.index].to_numpy()[:, None]
    exposure = owed * _open_holdings(db, records.index, np.array(years) * 12 + 6)
    span = Span(date(years[0], 1, 1), date(years[-1], 12, 31))
    absent = _absent(db, table, counts, span, before)
    return absent + _gaps(table, records * owed, exposure, _YEARLY)


def findings_gaps(db: Database, before: date) -> list[Gap]:
    """Where far too few visits have a finding."""
    counts = _fetch(db, "itemised.sql", before=before)
    if counts.empty:
        return []
    months = range(counts["period"].min(), counts["period"].max() + 1)
    records, exposure = (_grid(counts, name, months) for name in ("records", "exposure"))
    gaps = _gaps("findings", records, exposure.to_numpy(), _FINDINGS)
    found, visits = records.sum(axis=1), exposure.sum(axis=1)
    silent = found == 0
    rate = found.sum() / (visits[~silent].sum() + 2)
    whole = _first_day(months.start), _first_day(months.stop) - timedelta(1)
    unlikely = silent & ((1 - rate / 2) ** visits < 1e-4)
    gaps += [Gap("findings", canton, *whole) for canton in found.index[unlikely]]
    # An export that begins late or ends early is likelier than a hole, so less evidence will do.
    total, exposed = records.sum().to_numpy(), exposure.sum().to_numpy()
    for start, stop in thin_runs(total, exposed, replace(_FINDINGS, least_years=0.9), 2e-3):
        if start == 0 or stop == len(months):
            end = _first_day(months.start + stop) - timedelta(1)
            gaps.append(Gap("findings", None, _first_day(months[start]), end))
    return _merged(gaps)


def goes_on(db: Database, table: str, span: Span, before: date, last: date) -> bool:
    """Whether a table with records up to `last` only seems to end, as a large canton's do."""
    end = _month(span.end) + 1
    counts = _presence(db, table, before)
    months = min(12, _month(last) + 1 - end)
    after, usual = (
        _grid(counts, "records", range(first, first + months)).sum(axis=1)
        for first in (end, end - 12)
    )
    return bool(((after >= 5) & (after > usual / 2)).any() and (after < usual / 5).any())


def _fetch(db: Database, query: str, **values: object) -> pd.DataFrame:
    return fetch_sql(db, _SQL / query, **values).to_pandas()


def _presence(db: Database, table: str, before: date) -> pd.DataFrame:
    return _fetch(db, "presence.sql", source=table, before=before, yearly=table in YEARLY_TABLES)


def _absent(db: Database, table: str, counts: pd.DataFrame, span: Span, before: date) -> list[Gap]:
    whole, species = table_and_species(table)
    side = len(TABLES[whole].holding_columns) - 1  # of a transport, the receiver, who reports it
    everyone = value_of(db, "SELECT count(DISTINCT canton) FROM holdings")
    if counts.loc[counts["side"] == side, "canton"].nunique() == everyone:
        return []
    values = {"source": table, "side": side, "species": species or (_MOVED | _TESTED).get(table)}
    cantons = _fetch(db, "absent.sql", before=before, **values)["canton"]
    return [Gap(table, canton, span.start, span.end) for canton in cantons]


def _grid(counts: pd.DataFrame, name: str, periods: range) -> pd.DataFrame:
    """A row per canton and a column per period."""
    rows, cantons = pd.factorize(counts["canton"], sort=True)
    columns = counts["period"].to_numpy(int) - periods.start
    inside = (columns >= 0) & (columns < len(periods))
    grid = np.zeros((len(cantons), len(periods)))
    np.add.at(grid, (rows[inside], columns[inside]), counts[name].to_numpy(float)[inside])
    return pd.DataFrame(grid, cantons, periods)


def _open_holdings(db: Database, cantons: pd.Index, months: np.ndarray) -> np.ndarray:
    found = db.execute(_OPEN).fetchnumpy()
    rows = cantons.get_indexer(pd.Index(found["canton"]))
    changes = np.zeros((len(cantons) + 1, len(months) + 1))  # the last row takes other cantons
    for edge, sign in (("first", 1), ("stop", -1)):
        np.add.at(changes, (rows, np.searchsorted(months, found[edge])), sign * found["holdings"])
    return changes.cumsum(axis=1)[:-1, :-1].clip(0)


def _gaps(table: str, records: pd.DataFrame, exposure: np.ndarray, rhythm: Rhythm) -> list[Gap]:
    def day(position: int) -> date:
        return _first_day((int(records.columns[0]) + position) * 12 // rhythm.periods)

    if records.empty:
        return []
    return [
        Gap(
            table, None if row is None else records.index[row], day(start), day(stop) - timedelta(1)
        )
        for row, (start, stop) in thin_cantons(records.to_numpy(), exposure, rhythm)
    ]


def _merged(gaps: list[Gap]) -> list[Gap]:
    merged: list[Gap] = []
    for gap in sorted(gaps, key=lambda gap: (gap.canton or "", gap.start)):
        if merged and merged[-1].canton == gap.canton and (gap.start - merged[-1].end).days <= 1:
            merged[-1] = replace(merged[-1], end=max(merged[-1].end, gap.end))
        else:
            merged.append(gap)
    return merged


def _month(day: date) -> int:
    return day.year * 12 + day.month - 1


def _first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)
