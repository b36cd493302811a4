"""Write a copy of the extracts that names no holding and no animal."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from registries.checks.joins import numbering_stops
from registries.countries import CH, Country
from registries.database import Database, literal, quoted, run_sql, value_of
from registries.errors import UserError
from registries.extracts.folder import read_folder
from registries.extracts.keys import link_holdings
from registries.parsing.reading import TableReport
from registries.schema import HOLDING_COLUMNS, Table
from registries.settings import InputSettings
from registries.tables import TABLES

MIN_KEY_LENGTH = 16

_DISGUISES = {
    **{name: f"pseudonym('H', {name})" for name in (*HOLDING_COLUMNS, "source_id")},
    **{name: f"pseudonym('A', ear_tag({name}))" for name in ("animal_id", "dam_id")},
    "inspection_id": "pseudonym('I', inspection_id)",
    "inspector_id": "pseudonym('P', inspector_id)",
    "name": "if(is_real_name(name), 'real', 'technical')",
    "east": "cell_centre(grid_east(east, north), 1000)::INTEGER",
    "north": "cell_centre(grid_north(east, north), 1000)::INTEGER",
    "lat": "if(lat = 0 AND lon = 0, NULL, cell_centre(lat, 0.01))",
    "lon": "if(lat = 0 AND lon = 0, NULL, cell_centre(lon, 0.01))",
    "cattle_events.reason": "if(reason IN (FROM common_reasons), reason, NULL)",
    "lab_results.reason": "if(reason <> 'abortion', 'other', reason)",
}


@dataclass(frozen=True)
class Pseudonymised:
    reports: dict[str, TableReport]
    dropped: dict[str, list[str]]  # headers, per table
    numbers: dict[str, str]  # pseudonym -> real holding number


def pseudonymise(
    db: Database,
    folder: Path,
    settings: InputSettings,
    key: bytes,
    out: Path,
    keep: tuple[str, ...] = (),
    country: Country = CH,
) -> Pseudonymised:
    """Write each table to `out` as plain CSV. `keep` names further columns of `indicators`."""
    if len(key) < MIN_KEY_LENGTH:
        raise UserError(
            f"The key must have at least {MIN_KEY_LENGTH} characters: whoever guesses it can try "
            "every farm number."
        )
    read = read_folder(db, folder, settings, country, (), {})
    link_holdings(db)
    if stops := read.stops + numbering_stops(db):
        raise UserError("\n".join(stops))
    if not read.reports:
        raise UserError(f"{folder} holds none of the tables. `farmrisk init` drafts a mapping.")
    if unknown := set(keep) - set(read.reports.get("indicators", TableReport()).columns):
        raise UserError(f"--keep names no column of indicators: {', '.join(sorted(unknown))}")
    block = (hashlib.sha256(key).digest() if len(key) > 64 else key).ljust(64, b"\0")
    inner, outer = (bytes(byte ^ pad for byte in block) for pad in (0x36, 0x5C))
    run_sql(db, Path(__file__).with_name("pseudonyms.sql"), inner_key=inner, outer_key=outer)
    dropped = {}
    for name, report in read.reports.items():
        table = TABLES[name]
        kept = [
            column
            for column in report.columns
            if column in (*table.column_names, *keep) or _is_measure(db, table, column)
        ]
        dropped[name] = [*report.unused_headers, *(c for c in report.columns if c not in kept)]
        # Sorted by pseudonym, since the order of the rows would give away the order of the numbers.
        db.execute(
            f"COPY ({_disguised(table, kept)} ORDER BY ALL) TO {literal(out / f'{name}.csv')}"
        )
    holdings = "(SELECT holding_id FROM holding_keys UNION SELECT holding_id FROM raw_id_links)"
    numbers = dict(
        db.execute(f"SELECT pseudonym('H', holding_id), holding_id FROM {holdings}").fetchall()
    )
    if len(numbers) < value_of(db, f"SELECT count(*) FROM {holdings}"):
        raise UserError("Two holdings got the same pseudonym. Use another key.")
    return Pseudonymised(read.reports, dropped, numbers)


def _is_measure(db: Database, table: Table, column: str) -> bool:
    """Whether a further column is a shared category or changes over time, as no identifier does."""
    rows, name = f"raw_{table.name} WHERE {quoted(column)} IS NOT NULL", quoted(column)
    if value_of(db, f"SELECT typeof(any_value({name})) FROM {rows}") == "VARCHAR":
        sharing = f"SELECT count(DISTINCT holding_id) AS holdings FROM {rows} GROUP BY {name}"
        return value_of(db, f"SELECT coalesce(min(holdings), 5) >= 5 FROM ({sharing})")
    varies = f"SELECT min({name}) < max({name}) AS varies FROM {rows} GROUP BY holding_id"
    return value_of(db, f"SELECT coalesce(avg(varies::INTEGER), 0) >= 0.25 FROM ({varies})")


def _disguised(table: Table, columns: list[str]) -> str:
    values = {name: quoted(name) for name in columns}
    for name in set(columns) & set(table.column_names):
        values[name] = _DISGUISES.get(f"{table.name}.{name}", _DISGUISES.get(name, values[name]))
    if table.summed:  # two codes of one category are spelled alike from here on
        totals = {
            "head_count": "list_sum(list_sort(list(head_count)))",
            "reported_on": "max(reported_on)",
        }
        values |= {name: total for name, total in totals.items() if name in values}
    cells = ", ".join(f"{value} AS {quoted(name)}" for name, value in values.items())
    return f"FROM (SELECT {cells} FROM raw_{table.name} {'GROUP BY ALL' * table.summed})"
