"""Read every table as it stands in its files or database, gathering the reasons to stop."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from registries.countries import CH, Country
from registries.database import Database, run_sql, scratch_folder
from registries.extracts.nationality import choose_country, country_question
from registries.parsing.reading import TableReport, survey_tables
from registries.parsing.rules import Rules
from registries.parsing.vocabulary import fold
from registries.schema import Table
from registries.settings import InputSettings, section
from registries.sources.files import (
    data_files,
    is_sqlite,
    last_simulated_day,
    stray_copies,
)
from registries.sources.gathering import Sources, gather_sources
from registries.tables import TABLES

_MOST_NAMED = 40


@dataclass(frozen=True)
class Folder:
    files: list[Path]
    query_hashes: dict[str, str]  # of what each query returned
    unread: list[str]  # files and sheets that look like data and belong to no table
    country: Country
    reports: dict[str, TableReport]  # of the tables that are present
    stops: list[str]


def read_folder(
    db: Database,
    folder: Path,
    settings: InputSettings,
    country: Country | None,
    required: tuple[str, ...],
    store: dict[str, str],
) -> Folder:
    """Create `raw_<name>` for every declared table, empty where it is absent.

    Without a `country`, the holdings decide.
    """
    run_sql(db, Path(__file__).with_name("identifiers.sql"))
    with scratch_folder(db) as scratch:
        found = gather_sources(folder, settings, scratch)
        return _read_sources(db, folder, found, settings, country, required, store)


def _read_sources(
    db: Database,
    folder: Path,
    found: Sources,
    settings: InputSettings,
    country: Country | None,
    required: tuple[str, ...],
    store: dict[str, str],
) -> Folder:
    sources, files, stops = found.by_table, found.files, list(found.stops)
    simulated = folder / "truth"  # the simulator's answers, which no run may see
    unread = sorted(p for p in set(data_files(folder)) - set(files) if p.parent != simulated)
    tomorrow = date.today() + timedelta(1)  # which it already is in some time zones
    latest = settings.latest_date or max(tomorrow, last_simulated_day(folder))
    rival = None
    if country is None:
        country = choose_country(
            db, sources.get("holdings", {}), settings.mapping("holdings"), latest
        )
        rival = None if country is CH else CH
    run_sql(db, country.grid)
    tables, reports = [], {}
    for name in TABLES:
        table = _as_needed(TABLES[name], findings=sources.get("findings") != {})
        own = {} if table.open_ended else store
        rules = Rules(table, settings.mapping(name), country, own, latest, rival)
        tables.append((rules, sources.get(name, {})))
    for name, report in zip(TABLES, survey_tables(db, tables), strict=True):
        db.execute(f"ALTER TABLE {name} RENAME TO raw_{name}")
        stops += report.stops
        if sources.get(name):
            reports[name] = report
            if name in required and not report.rows_used and not report.stops:
                stops.append(
                    " ".join([f"{name}: it has no rows to use.", *map(str, report.problems)])
                )
        elif name in sources:
            near = [
                p.name for p in unread if p.parent == folder and fold(p.name).startswith(fold(name))
            ]
            if near or name in required:
                though = f", though there is {near[0]}" if near else ""
                stops.append(
                    f"{name}: the table is missing{though}. Save it as {name}.csv, .xlsx or "
                    f".parquet, or set files under {section(name)}, which `farmrisk init` drafts."
                )
    run_sql(db, Path(__file__).with_name("never_inspected.sql"))
    headers = reports.get("inspections", TableReport()).columns
    if "findings" in reports and headers and "inspection_id" not in headers:
        stops.append("inspections: the column `inspection_id` is missing, which findings refer to.")
    passed_over = sorted({*unread, *stray_copies(folder, TABLES)} - set(files))
    passed_over = [path for path in passed_over if not is_sqlite(path)]
    names = [path.relative_to(folder).as_posix() for path in passed_over]
    stops = country_question(reports) + stops
    not_read = _shortened(_unread_sheets(reports) + names)
    return Folder(files, found.query_hashes, not_read, country, reports, stops)


def _shortened(names: list[str]) -> list[str]:
    more = len(names) - _MOST_NAMED
    return [*names[:_MOST_NAMED], f"and {more:,} more"] if more > 1 else names


def _unread_sheets(reports: dict[str, TableReport]) -> list[str]:
    """Several tables may share a workbook."""
    sheets = [item for report in reports.values() for item in report.sheets.items()]
    unread = {sheet for sheet, _ in sheets} - {sheet for sheet, read in sheets if read}
    return [f"{file} [{sheet}]" for file, sheet in sorted(unread)]


def _as_needed(table: Table, findings: bool) -> Table:
    """Without findings, only the visit's own row can say how it went."""
    if table.name != "inspections" or findings:
        return table
    columns = (replace(c, required=True) if c.name == "violation" else c for c in table.columns)
    return replace(table, columns=tuple(columns))
