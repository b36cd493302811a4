"""Load a folder of extracts into the tables that features are made from."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from registries.coverage import Span, covered_span
from registries.database import Database, run_sql
from registries.errors import UserError
from registries.quality import Quality
from registries.reading import TableReport, read_table
from registries.settings import InputSettings
from registries.tables import TABLES

SQL = Path(__file__).parent / "sql"
_COMPACT = (
    dict.fromkeys(("animal_id", "dam_id"), "animal_key({0})")
    | dict.fromkeys(("event", "arrival_event", "leaving_event"), "{}::event_kind")
    | {"name": "is_real_name({})"}
)


@dataclass(frozen=True)
class Extracts:
    db: Database
    files: list[Path]
    reports: dict[str, TableReport]

    def has(self, table: str, column: str | None = None) -> bool:
        if table == "cattle_events" and column is None and "cattle_stays" in self.reports:
            return True
        return table in self.reports and (column is None or column in self.reports[table].columns)

    def coverage(self, table: str, before: date | None = None) -> Span | None:
        query = "SELECT day, sum(records) FROM daily_counts WHERE source = ? AND known_on < ? GROUP BY day"
        return covered_span(dict(self.db.execute(query, [table, before or date.max]).fetchall()))

    def resolve_as_of(self, as_of: date | None) -> date:
        spans = [s for t in ("cattle_events", "pig_transports") if (s := self.coverage(t))] or [
            s for s in [self.coverage("inspections")] if s
        ]
        if not as_of and not spans:
            raise UserError("No table has dated records. Give --as-of.")
        return as_of or min(span.end for span in spans) + timedelta(1)

    def write_rejects(self, path: Path) -> None:
        self.db.execute("COPY rejects TO ? (FORMAT csv)", [str(path)])

    def quality(self, as_of: date | None) -> Quality:
        tables = [
            {
                "table": n,
                "files": 1,
                "rows_read": r.rows_read,
                "rows_used": r.rows_used,
                "rows_rejected": 0,
            }
            for n, r in self.reports.items()
        ]
        return Quality(tables, [], [], [], [], [], [n for n in TABLES if not self.has(n)], {}, [])


def load_extracts(
    db: Database,
    folder: Path,
    settings: InputSettings,
    required: tuple[str, ...] = ("holdings", "inspections"),
) -> Extracts:
    run_sql(db, SQL / "identifiers.sql")
    files, reports = [], {}
    for name, table in TABLES.items():
        paths = sorted([*folder.glob(f"{name}.*"), *folder.glob(f"{name}/*")])
        if not paths and name in required:
            raise UserError(f"{folder} has no {name} table.")
        report = read_table(db, table, paths, settings.mapping(name), _COMPACT)
        db.execute(f"ALTER TABLE {name} RENAME TO raw_{name}")
        if paths:
            files += paths
            reports[name] = report
    for step in ("keys", "holdings", "records", "cattle", "daily_counts"):
        run_sql(db, SQL / f"{step}.sql")
    for name in TABLES:
        db.execute(f"DROP TABLE IF EXISTS raw_{name}")
    return Extracts(db, files, reports)
