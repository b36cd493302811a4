"""The loaded extracts: which tables they have, the time that these cover, and their gaps."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from registries.checks.coverage import Span, covered_span
from registries.checks.delivery import dated_gaps, findings_gaps, goes_on, yearly_gaps
from registries.checks.gaps import Gap
from registries.checks.joins import Match
from registries.countries import Country
from registries.database import Database
from registries.errors import UserError
from registries.extracts.farm_numbers import FarmNumbers
from registries.extracts.parts import is_moved, species_in
from registries.parsing.reading import TableReport
from registries.parsing.vocabulary import recognise
from registries.settings import InputSettings, TableMapping, section
from registries.species import MOVEMENT_TABLES, Species, table_and_species
from registries.tables import DATED_TABLES, TABLES, YEARLY_TABLES

if TYPE_CHECKING:
    from registries.histories.history import History

STALE_AFTER_DAYS = dict.fromkeys(MOVEMENT_TABLES, 31) | {"inspections": 366}

_ALSO_FROM = {
    ("holdings", "lat"): [("holdings", "north")],
    ("holdings", "lon"): [("holdings", "east")],
    ("animals", "breed_type"): [("animals", "breed")],
    ("inspections", "violation"): [("findings", "inspection_id")],
    ("cattle_events", "notified_on"): [
        ("cattle_stays", "arrival_notified_on"),
        ("cattle_stays", "leaving_notified_on"),
    ],
} | {
    ("cattle_events", column): [("cattle_stays", "animal_id")]
    for column in (None, "animal_id", "holding_id", "event", "event_date")
}


@dataclass(frozen=True)
class Extracts:
    """Its methods open cursors of their own, so that threads can share it."""

    db: Database
    files: list[Path]
    query_hashes: dict[str, str]
    reports: dict[str, TableReport]
    settings: InputSettings
    matches: list[Match]
    unread: list[str]  # files and sheets that look like data and belong to no table
    country: Country
    histories: dict[str, History]  # by species
    contradictions: dict[str, int]  # in the animals' histories, by the rule that settled them
    parts: list[str]  # of the shared tables, one per species; they are judged as tables are
    _spans: dict[tuple[str, date | None], Span | None] = field(default_factory=dict)
    _gaps: dict[tuple[str, date], list[Gap]] = field(default_factory=dict)

    def has(self, table: str, column: str | None = None) -> bool:
        """By the headers, whatever the cells hold."""
        table, _ = table_and_species(table)
        if table in self.reports and (column is None or column in self.reports[table].columns):
            return True
        if column in ("lat", "lon") and not self.country.extent:  # the grid is unknown
            return False
        return any(self.has(*other) for other in _ALSO_FROM.get((table, column), []))

    @property
    def dated_tables(self) -> list[str]:
        return sorted([*DATED_TABLES, *self.parts], key=lambda name: not is_moved(name))

    def traced_species(self, as_of: date) -> dict[str, Species]:
        """Those whose movements before `as_of` are in the shared tables."""
        known = (part for part in self.parts if self.daily_counts(part, as_of))
        return {kind.name: kind for kind in (species_in(part, self.settings) for part in known)}

    @cached_property
    def farm_numbers(self) -> FarmNumbers:
        listed = self.db.cursor().execute("SELECT holding_id FROM holdings").fetchall()
        return FarmNumbers.of(number for (number,) in listed)

    @property
    def unranked_types(self) -> list[str]:
        """The user may name a type by any of its spellings."""
        column = TABLES["holdings"].column("holding_type")
        own = self.settings.mapping("holdings").codes.get(column.name, {})
        named = self.settings.unranked_types
        meant = (recognise(column, name, own, self.country) or name for name in named)
        return ["abattoir", "market", *meant]

    def daily_counts(self, table: str, before: date | None) -> dict[date, int]:
        query = """SELECT day, sum(records) FROM daily_counts
            WHERE source = ? AND known_on < ? GROUP BY day"""
        return dict(self.db.cursor().execute(query, [table, before or date.max]).fetchall())

    def coverage(self, table: str, before: date | None = None) -> Span | None:
        """With `before`, from the records known before that day alone."""
        if (table, before) not in self._spans:
            counts = self.daily_counts(table, before)
            if span := covered_span(counts):
                tail = {day: records for day, records in counts.items() if day > span.end}
                limit = before or date.max
                if len(tail) >= 10 and goes_on(self.db.cursor(), table, span, limit, max(tail)):
                    span = replace(span, end=(covered_span(tail) or span).end)
                stated = self._stated(table)
                start = stated.coverage_start or span.start
                end = min(stated.coverage_end or span.end, limit - timedelta(1))
                span = Span(start, end) if start <= end else None
            self._spans[table, before] = span
        return self._spans[table, before]

    def gaps(self, table: str, before: date) -> list[Gap]:
        """Judged from the records known before that day alone."""
        if (table, before) not in self._gaps:
            found = self._find_gaps(table, before) if self.has(table) else []
            self._gaps[table, before] = [replace(gap, table=self.read_as(table)) for gap in found]
        return self._gaps[table, before]

    def _stated(self, table: str) -> TableMapping:
        return self.settings.mapping(self.read_as(table_and_species(table)[0]))

    def _find_gaps(self, table: str, before: date) -> list[Gap]:
        db, stated = self.db.cursor(), self._stated(table)
        if table in YEARLY_TABLES:
            return yearly_gaps(db, table, before)
        span = self.coverage("inspections" if table == "findings" else table, before)
        if span is None:
            return []
        if table != "findings":
            return dated_gaps(db, table, span, before, lagging=bool(stated.coverage_end))
        gaps = findings_gaps(db, before)
        if stated.coverage_start and stated.coverage_start > span.start:
            first = min(self.daily_counts("inspections", before))
            gaps.append(Gap(table, None, first, stated.coverage_start - timedelta(1)))
        if stated.coverage_end and stated.coverage_end < span.end:
            gaps.append(Gap(table, None, stated.coverage_end + timedelta(1), before - timedelta(1)))
        return gaps

    def require_whole_inspections(self, as_of: date) -> None:
        """Visits missing from the records would be planned again, and follow-ups lost."""
        gaps = self.gaps("inspections", as_of)
        if gaps and not self.settings.mapping("inspections").accept_gaps:
            raise UserError(
                f"{'; '.join(map(str, gaps))}. A plan would repeat the visits made then, and miss "
                "their follow-ups. Export the table again, or set accept_gaps = true under "
                f"{section('inspections')}."
            )

    @property
    def last_days(self) -> dict[str, date]:
        """Of the tables that date a run. A shared one ends with its last species."""
        ends: dict[str, date] = {}
        for part in self.dated_tables:
            table, _ = table_and_species(part)
            if table in STALE_AFTER_DAYS and (span := self.coverage(part)):
                ends[table] = max(span.end, ends.get(table, date.min))
        return ends

    def resolve_as_of(self, as_of: date | None) -> date:
        """The day of the run. A stale extract must never pass for a quiet herd."""
        ends = self.last_days
        if as_of is None:
            if not ends:
                raise UserError(
                    "There are no movements or inspections to date the run. Give --as-of."
                )
            as_of = min([ends[t] for t in MOVEMENT_TABLES if t in ends] or ends.values())
            as_of += timedelta(1)
        stale = [
            f"{self.read_as(table)} ends on {end}, {(as_of - end).days:,} days before the as-of "
            f"date {as_of}. Export it again, or give an earlier --as-of. If it is complete, set "
            f"coverage_end under {section(self.read_as(table))}."
            for table, end in ends.items()
            if (as_of - end).days > STALE_AFTER_DAYS[table]
        ]
        if stale:
            raise UserError("\n".join(stale))
        return as_of

    def read_as(self, table: str) -> str:
        """The name under which the office delivered the table."""
        from_stays = table == "cattle_events" and table not in self.reports
        return "cattle_stays" if from_stays else table
