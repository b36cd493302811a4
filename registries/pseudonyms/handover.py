"""Write a copy of the extracts that names no holding and no animal."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from registries.checks.joins import numbering_stops
from registries.countries import Country
from registries.database import Database, literal, quoted, run_sql, value_of
from registries.errors import UserError
from registries.extracts.folder import read_folder
from registries.extracts.keys import link_holdings
from registries.parsing.reading import TableReport
from registries.parsing.rules import Rules
from registries.progress import with_progress
from registries.pseudonyms.disguises import Disguise, disguise
from registries.schema import Table
from registries.settings import InputSettings
from registries.sources.files import is_synthetic, last_simulated_day, mark_as_synthetic
from registries.tables import TABLES

MIN_KEY_LENGTH = 16


@dataclass(frozen=True)
class Pseudonymised:
    reports: dict[str, TableReport]
    columns: dict[str, dict[str, Disguise]]  # those handed over, per table
    dropped: dict[str, list[str]]  # headers, per table
    numbers: dict[str, str]  # pseudonym -> real number of a holding or inspector
    unread: list[str]  # files and sheets


def pseudonymise(
    db: Database,
    folder: Path,
    settings: InputSettings,
    key: bytes,
    out: Path,
    keep: tuple[str, ...] = (),
    country: Country | None = None,
) -> Pseudonymised:
    """Write each table to `out` as plain CSV. `keep` names columns to copy as they are."""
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
    present = [(name, column) for name, report in read.reports.items() for column in report.columns]
    if unknown := set(keep) - {n for pair in present for n in (pair[1], ".".join(pair))}:
        raise UserError(f"--keep names no column that is read: {', '.join(sorted(unknown))}")
    block = (hashlib.sha256(key).digest() if len(key) > 64 else key).ljust(64, b"\0")
    inner, outer = (bytes(byte ^ pad for byte in block) for pad in (0x36, 0x5C))
    run_sql(db, Path(__file__).with_name("pseudonyms.sql"), inner_key=inner, outer_key=outer)
    columns: dict[str, dict[str, Disguise]] = {}
    dropped = {}
    for name, report in with_progress(read.reports.items(), "Tables"):
        if TABLES[name].personal:
            columns[name], dropped[name] = {}, list(report.columns)
            continue
        rules = Rules(TABLES[name], settings.mapping(name), read.country)
        found = {
            column: disguise(db, rules, column, bool({column, f"{name}.{column}"} & set(keep)))
            for column in report.columns
        }
        columns[name] = kept = {column: how for column, how in found.items() if how}
        dropped[name] = [*report.unused_headers, *(c for c in found if c not in kept)]
        # Sorted by pseudonym, since the order of the rows would give away the order of the numbers.
        rows = f"{_disguised(rules.table, kept)} ORDER BY ALL"
        db.execute(f"COPY ({rows}) TO {literal(out / f'{name}.csv')}")
    if is_synthetic(folder):
        mark_as_synthetic(out, last_simulated_day(folder))
    holdings = "(SELECT holding_id FROM holding_keys UNION SELECT holding_id FROM raw_id_links)"
    numbers = dict(
        db.execute(f"SELECT pseudonym('H', holding_id), holding_id FROM {holdings}").fetchall()
    )
    if len(numbers) < value_of(db, f"SELECT count(*) FROM {holdings}"):
        raise UserError("Two holdings got the same pseudonym. Use another key.")
    named = """SELECT pseudonym('P', inspector_id), inspector_id
        FROM (FROM raw_inspectors UNION BY NAME SELECT inspector_id FROM raw_inspections)
        WHERE inspector_id IS NOT NULL"""
    numbers |= dict(db.execute(named).fetchall())
    return Pseudonymised(read.reports, columns, dropped, numbers, read.unread)


def _disguised(table: Table, columns: dict[str, Disguise]) -> str:
    values = {name: column.sql for name, column in columns.items()}
    if table.summed:  # two codes of one category are spelled alike from here on
        totals = {
            "head_count": "list_sum(list_sort(list(head_count)))",
            "reported_on": "max(reported_on)",
        }
        values |= {name: total for name, total in totals.items() if name in values}
    cells = ", ".join(f"{value} AS {quoted(name)}" for name, value in values.items())
    return f"FROM (SELECT {cells} FROM raw_{table.name} {'GROUP BY ALL' * table.summed})"
