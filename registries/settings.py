"""The `[input]` section of farmrisk.toml."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from pydantic import SecretStr


@dataclass(frozen=True)
class TableMapping:
    """How one office writes one table: `[input.tables.<name>]`."""

    files: tuple[str, ...] = ()  # patterns within the extracts folder
    database: SecretStr | None = None  # a URL, or "env:NAME"
    query: SecretStr | None = None  # may hold a password too, for a link to another server
    sheet: str | None = None
    columns: dict[str, str] = field(default_factory=dict)  # our name -> their header, "" for none
    constants: dict[str, str] = field(default_factory=dict)  # our name -> the value of every row
    codes: dict[str, dict[str, str]] = field(default_factory=dict)  # our name -> theirs -> ours
    text_columns: tuple[str, ...] = ()  # further columns that only look like numbers
    date_format: str | None = None
    decimal: Literal[".", ","] | None = None
    coverage_start: date | None = None
    coverage_end: date | None = None
    accept_gaps: bool = False  # plan although a canton or a year is missing
    max_rejected_share: float = 0.01


@dataclass(frozen=True)
class InputSettings:
    tables: dict[str, TableMapping] = field(default_factory=dict)
    database: SecretStr | None = None  # for queries that name none
    date_format: str | None = None  # for tables that name none
    decimal: Literal[".", ","] | None = None
    min_matched_share: float = 0.5
    latest_date: date | None = None  # of any record; today if not given
    unranked_types: tuple[str, ...] = ()  # of holdings, besides abattoirs and markets

    def __post_init__(self) -> None:
        for name, own in self.tables.items():
            if own.query and (own.files or own.sheet):
                raise ValueError(f"{name} comes from a query or from files, not from both")
            if own.query and not (own.database or self.database):
                raise ValueError(f"the query of {name} needs a database")
            if own.database and not own.query:
                raise ValueError(f"the database of {name} needs a query")

    @property
    def queries(self) -> dict[str, tuple[str, str]]:
        """The database and the query of each table that has one."""
        return {
            name: (database.get_secret_value(), own.query.get_secret_value())
            for name, own in self.tables.items()
            if own.query and (database := own.database or self.database)
        }

    def mapping(self, table: str) -> TableMapping:
        own = self.tables.get(table, TableMapping())
        shared = {name: getattr(own, name) or getattr(self, name) for name in _SHARED}
        return TableMapping(**vars(own) | shared)


_SHARED = ("date_format", "decimal")


def section(table: str, *within: str) -> str:
    """Where a message sends the user to change how a table is read."""
    return f"[{'.'.join(('input.tables', table, *within))}] in farmrisk.toml"
