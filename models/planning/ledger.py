"""What each run hands to the next: every duty, visit and decision since the first plan."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Literal, Protocol

from features.window import add_months

DUTIES = ("complaint", "follow_up", "added", "due")  # a visit has the first of its duties' grounds
ADDITIONAL = ("random", "risk")  # which inspectors cannot tell apart
GROUNDS = DUTIES + ADDITIONAL
OUTSIDE = "outside"  # the ground of a visit that was made without being planned
BY_THE_OFFICE = "Withdrawn by the office"

# A follow-up waits as "later" while its deadline lies beyond the plan year.
State = Literal["met", "planned", "withdrawn", "unplanned", "later"]
OPEN_STATES = ("planned", "unplanned", "later")


@dataclass(frozen=True)
class Record:
    """What the inspections say of one holding, species and day."""

    holding_id: str
    species: str
    inspected_on: date
    kinds: list[str]
    announced: bool | None
    violation: bool | None
    severity: str | None
    visit_id: str | None


@dataclass(frozen=True)
class Decision:
    """A row of the overrides, from the run that first saw it."""

    holding_id: str
    action: str
    reason: str
    decided_on: date
    plan_from: date  # the last plan year in which the overrides had it

    @property
    def cause(self) -> str:
        return f"{BY_THE_OFFICE}: {self.reason}"


@dataclass(frozen=True)
class Duty:
    holding_id: str
    ground: str
    species: str | None  # None for the whole holding
    arose_on: date
    due_on: date
    first_plan: date  # the plan year in which it was first known
    severity: str | None = None  # of a violation, or a complaint's urgency
    note: str | None = None  # a complaint's, for the canton alone
    canton: str | None = None
    state: State = "unplanned"
    visit_id: str | None = None
    met_on: date | None = None
    reason: str | None = None  # why it is withdrawn or unplanned

    @property
    def key(self) -> tuple[str, str, str, date]:
        return self.holding_id, self.ground, self.species or "", self.arose_on


@dataclass(frozen=True)
class Visit:
    visit_id: str
    holding_id: str
    canton: str
    ground: str
    species: str | None
    plan_from: date
    planned_on: date
    announced: bool = False
    due_on: date | None = None
    basic: bool = False  # it is a basic visit, whatever else
    carried_over: bool = False  # for a duty of an earlier plan year
    selection_probability: float = 1.0
    dropped_on: date | None = None
    completed_on: date | None = None
    was_announced: bool | None = None
    violation: bool | None = None
    entered_on: date | None = field(default=None, compare=False)
    cause: str = field(default="", compare=False)  # of this entry

    @property
    def is_open(self) -> bool:
        return self.completed_on is None and self.dropped_on is None

    def dropped(self, day: date, cause: str) -> Visit:
        return replace(self, dropped_on=day, cause=cause)


@dataclass(frozen=True)
class Booking:
    """A visit's place in the calendar. Without inspectors, it has only a month."""

    visit_id: str
    month: date | None = None  # its first day
    inspector_id: str | None = None
    scheduled_on: date | None = None
    stop: int | None = None  # 1 is the day's first
    drive_minutes: int | None = None  # to get there
    visit_minutes: int | None = None
    home_minutes: int | None = None  # from the day's last stop
    due_on: date | None = None  # when it was booked
    remark: str | None = None  # why it has no day, or a late one


@dataclass(frozen=True)
class Capacity:
    by_canton: dict[str, int] = field(default_factory=dict)
    asked: int | None = None  # the total that the office named for this plan year
    fixed: dict[str, int] = field(default_factory=dict)  # its other settings at the time
    extra_share: float = 0

    def follows_days(self, canton: str) -> bool:
        """Whether the canton's inspectors set it, if it has any."""
        return self.asked is None and canton not in self.fixed


@dataclass(frozen=True)
class Ledger:
    as_of: date
    plan_from: date
    began_on: date  # the first plan's first day
    capacity: Capacity = Capacity()
    records_from: dict[str, date] = field(default_factory=dict)  # by canton
    records: list[Record] = field(default_factory=list)  # kept even if a delivery loses them
    decisions: list[Decision] = field(default_factory=list)
    duties: list[Duty] = field(default_factory=list)
    entries: list[Visit] = field(default_factory=list)  # only ever appended to
    bookings: dict[str, Booking] = field(default_factory=dict)  # by visit

    @property
    def plan_end(self) -> date:
        return add_months(self.plan_from, 12)

    @property
    def days_ahead(self) -> tuple[date, date]:
        """The first and the last day that are left of the plan year."""
        return max(self.as_of, self.plan_from), self.plan_end - timedelta(1)

    def coming_bookings(self, within: timedelta = timedelta(366)) -> list[Booking]:
        """Of open visits that have a day ahead, `within` this time of the as-of date."""
        first, end = self.days_ahead[0], self.as_of + within
        return [
            booking
            for key, booking in self.bookings.items()
            if booking.scheduled_on and first <= booking.scheduled_on < end
            if self.visits[key].is_open
        ]

    @cached_property
    def visits(self) -> dict[str, Visit]:
        """Each visit as its latest entry has it."""
        return {entry.visit_id: entry for entry in self.entries}

    @cached_property
    def open_by_canton(self) -> dict[str, list[Visit]]:
        cantons = defaultdict(list)
        for visit in self.visits.values():
            if visit.is_open:
                cantons[visit.canton].append(visit)
        return dict(cantons)

    def is_this_years(self, visit: Visit) -> bool:
        """Whether it takes up this plan year's capacity."""
        if visit.completed_on:
            return self.plan_from <= visit.completed_on < self.plan_end
        return visit.is_open and visit.plan_from == self.plan_from

    def assumes_made(self, visit: Visit) -> bool:
        """A draft of the next plan year counts on the open visits of this one."""
        return visit.is_open and self.as_of < self.plan_from and visit.plan_from < self.plan_from

    def entering(self, visits: Iterable[Visit]) -> Ledger:
        """With a new entry for each of `visits` that has changed."""
        changed = [visit for visit in visits if visit != self.visits.get(visit.visit_id)]
        changed.sort(key=lambda visit: (visit.holding_id, visit.visit_id))
        entered = [replace(visit, entered_on=self.as_of) for visit in changed]
        return replace(self, entries=self.entries + entered)


class _OfHolding(Protocol):
    @property
    def holding_id(self) -> str: ...


def by_holding[Row: _OfHolding](rows: Iterable[Row]) -> dict[str, list[Row]]:
    """A holding without rows has an empty list."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.holding_id].append(row)
    return groups
