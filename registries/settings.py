"""The `[input]` section of farmrisk.toml."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated, Literal

from pydantic import Field, PositiveInt, SecretStr

from registries.countries import NONE
from registries.parsing.vocabulary import recognise
from registries.species import WITH_OWN_TABLE, Species, species_named
from registries.tables import INSPECTIONS, TABLES

Days = Annotated[int, Field(ge=0, le=36_500)]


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
class SpeciesSettings:
    """A further species, or other figures for a declared one: `[input.species.<name>]`."""

    names: dict[Literal["en", "de", "fr", "it"], str] = field(default_factory=dict)
    size_bands: tuple[PositiveInt, ...] | None = None
    suckling_days: Days | None = None
    growing_days: Days | None = None
    days_to_notify: Days | None = None
    days_to_notify_birth: Days | None = None


@dataclass(frozen=True)
class InputSettings:
    species: dict[str, SpeciesSettings] = field(default_factory=dict, kw_only=True)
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
        for name in self.species:
            _check_species(self.species_named(name))

    def species_named(self, name: str) -> Species:
        own = vars(self.species.get(name, SpeciesSettings()))
        given = {key: value for key, value in own.items() if key != "names" and value is not None}
        return replace(species_named(name), **given)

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
        codes = own.codes
        if self.species and table in TABLES and "species" in TABLES[table].column_names:
            spelled = {w: n for n, kind in self.species.items() for w in (n, *kind.names.values())}
            theirs = codes.get("species", {})  # they win, and come first in an export
            codes = codes | {"species": theirs | spelled | theirs}
        return replace(own, codes=codes, **shared)


def _check_species(species: Species) -> None:
    name, bands = species.name, list(species.size_bands)
    read_as = recognise(INSPECTIONS.column("species"), name, {}, NONE)
    if read_as != name:
        raise ValueError(f"the species {name!r} must be written {read_as or 'as one plain name'}")
    if name in WITH_OWN_TABLE:
        raise ValueError(f"{name} cannot be declared anew")
    if not bands or bands != sorted(set(bands)):
        raise ValueError(f"the size_bands of {name} must rise")
    if species.suckling_days >= species.growing_days:
        raise ValueError(f"the suckling_days of {name} must be fewer than its growing_days")


_SHARED = ("date_format", "decimal")


def section(table: str, *within: str) -> str:
    """Where a message sends the user to change how a table is read."""
    return f"[{'.'.join(('input.tables', table, *within))}] in farmrisk.toml"
