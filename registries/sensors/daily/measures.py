"""Declare sensor measures, health events and known factors, and read them by animal and day."""

from dataclasses import dataclass, replace
from pathlib import Path
from zoneinfo import available_timezones

import pandas as pd

from registries.database import Database, fetch_sql, value_of
from registries.errors import UserError, private
from registries.parsing.reading import read_table
from registries.schema import Column, Table

_ANIMAL = Column("animal_id", "id", "The animal; unique across holdings.", required=True)
_TIME = Column("time", "timestamp", "A date, or a time of day with it.", required=True)
MEASURES = Table(
    "measures",
    "One row per animal and time, with measures in any further numeric columns.",
    (
        _ANIMAL,
        _TIME,
        Column("holding_id", "id", "The holding, as in the extracts."),
        Column("group", "id", "Animals that are managed together. Absent means the holding."),
    ),
    open_ended=True,
)
HEALTH_EVENTS = Table(
    "health_events",
    "One row per recorded event. A numeric column `severity` may grade it.",
    (_ANIMAL, _TIME, Column("kind", "text", "Such as mastitis or calving.")),
    open_ended=True,
)
FACTORS = Table(
    "factors",
    "Known traits of animals or of days, in any further columns.",
    (replace(_ANIMAL, required=False), replace(_TIME, required=False)),
    open_ended=True,
    one_of=("animal_id", "time"),
)
MOST_MEASURES = 100
_SQL = Path(__file__).parent


@dataclass(frozen=True)
class Daily:
    """Three frames with one row per animal and day, in the same order."""

    rows: pd.DataFrame  # animal_id, time, and holding_id and group where given
    means: pd.DataFrame  # a column per measure
    hours: pd.DataFrame  # in how many hours of the day each measure was recorded


def read_daily(
    db: Database, path: Path, wanted: tuple[str, ...] = (), timezone: str | None = None
) -> Daily:
    """Daily means of the `wanted` measures, by default of every numeric column."""
    _read(db, MEASURES, path, timezone)
    measures = _measures(db, path, wanted)
    single = "SELECT count(DISTINCT hash(animal_id, time::DATE)) = count(*) FROM measures"
    query = "already_daily.sql" if value_of(db, single) else "measures.sql"
    frame = fetch_sql(db, _SQL / query, measures=measures).to_pandas()
    shared = frame.loc[frame["two_holdings"], "animal_id"].value_counts()
    if (shared > 3).any() and (shared / frame["animal_id"].value_counts()).max() > 0.25:
        raise UserError(
            f"{path.name}: animal {private(shared.index[0])} is on two holdings on "
            f"{shared.iloc[0]} days. Make animal_id unique across holdings, for instance by "
            "prefixing the holding."
        )
    places = [name for name in ("holding_id", "group") if frame[name].notna().any()]
    means, hours = (
        frame[[f"{part} {name}" for name in measures]].set_axis(measures, axis=1)
        for part in ("mean", "hours")
    )
    return Daily(frame[["animal_id", "time", *places]], means, hours.fillna(0).astype("int8"))


def read_days(db: Database, table: Table, path: Path, timezone: str | None) -> pd.DataFrame:
    """A small table, with `time` cut to its day."""
    _read(db, table, path, timezone)
    frame = db.table(table.name).df()
    return frame.assign(time=frame["time"].dt.floor("D"))


def other_columns(db: Database, measure: str) -> pd.DataFrame:
    """What else the file last given to `read_daily` says, where known factors may be found."""
    return fetch_sql(db, _SQL / "extremes.sql", measure=measure).to_pandas()


def _read(db: Database, table: Table, path: Path, timezone: str | None) -> None:
    """Read a file, and turn its times into local ones. No time zone moves plain dates."""
    if timezone and timezone not in available_timezones():
        raise UserError(f"Unknown time zone {timezone}. Give a name such as Europe/Zurich.")
    if not read_table(db, table, [path]).rows_used:
        raise UserError(f"{path.name} has no usable row.")
    if timezone and value_of(db, f"SELECT bool_or(time <> time::DATE) FROM {table.name}"):
        db.execute(f"UPDATE {table.name} SET time = timezone(?, timezone('UTC', time))", [timezone])


def _measures(db: Database, path: Path, wanted: tuple[str, ...]) -> list[str]:
    relation = db.table(MEASURES.name)
    kinds = dict(zip(relation.columns, map(str, relation.types), strict=True))
    further = [name for name in kinds if name not in MEASURES.column_names]
    numeric = [name for name in further if kinds[name] == "DOUBLE"]
    spelled = {name.casefold(): name for name in further}
    names = list(dict.fromkeys(spelled.get(name.casefold(), name) for name in wanted))
    if unknown := [name for name in names if name not in numeric]:
        raise UserError(
            f"{path.name} has no numeric column {unknown[0]}. "
            f"It has: {', '.join(numeric) or 'none'}."
        )
    names = names or numeric
    if not 0 < len(names) <= MOST_MEASURES:
        raise UserError(
            f"{path.name} has {len(names)} numeric measures beside animal_id and time; "
            f"1 to {MOST_MEASURES} are needed."
        )
    return names
