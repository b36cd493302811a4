"""Between which days a visit may be made: by its deadline, in its season, and not too early."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from features.window import add_months
from models.planning.intervals import Holding
from models.planning.ledger import Duty
from models.planning.settings import PlanSettings

Span = tuple[date, date]  # the first and the last day


@dataclass(frozen=True)
class Window:
    first_day: date
    last_day: date  # to be in time, or else `limit`
    limit: date  # the end of its season or plan year
    overdue: bool = False
    out_of_season: bool = False  # which is why it is overdue


def cannot_wait(duty: Duty) -> bool:
    """Then no season holds it back."""
    return duty.ground in ("complaint", "added") or duty.severity == "severe"


def earliest_day(duty: Duty, settings: PlanSettings) -> date:
    """Were basic visits made early, the intervals would shrink year by year."""
    early = duty.ground == "due"
    return add_months(duty.due_on, -settings.basic_early_months) if early else date.min


def season_of(holding: Holding | None, species: str | None, settings: PlanSettings) -> list[int]:
    """Its months, for the one species or for the whole holding."""
    kept = [species] if species else holding.species if holding else []
    for row in settings.seasons:
        if row.holding_type in (None, holding and holding.holding_type) and (
            row.species is None or row.species in kept
        ):
            length = (row.last_month - row.first_month) % 12 + 1
            return [(row.first_month + step - 1) % 12 + 1 for step in range(length)]
    return list(range(1, 13))


@cache
def open_spans(season: frozenset[int], ahead: Span) -> tuple[Span, ...]:
    """The unbroken parts of `ahead` that lie in the season."""
    spans: list[Span] = []
    day, last = ahead
    while day <= last:
        following = add_months(day.replace(day=1), 1)
        if day.month in season:
            unbroken = spans and spans[-1][1] + timedelta(1) == day
            spans.append((spans.pop()[0] if unbroken else day, min(following - timedelta(1), last)))
        day = following
    return tuple(spans)


def window_of(
    duties: list[Duty], season: Collection[int], ahead: Span, settings: PlanSettings
) -> Window | None:
    """None if what is left of the plan year has no day in the season."""
    due_on = min((duty.due_on for duty in duties), default=None)
    if due_on and any(map(cannot_wait, duties)):
        return Window(ahead[0], max(due_on, ahead[0]), ahead[1], due_on < ahead[0])
    spans = open_spans(frozenset(season), ahead)
    if not spans:
        return None
    if due_on is None:
        first, last = max(spans, key=lambda span: span[1] - span[0])
        return Window(first, last, last)
    in_time = [span for span in spans if span[0] <= due_on]
    if not in_time:
        return Window(*spans[0], spans[0][1], overdue=True, out_of_season=due_on >= ahead[0])
    first, limit = in_time[-1]
    last, earliest = min(due_on, limit), max(earliest_day(duty, settings) for duty in duties)
    # Where the season ends long before the deadline, its last month is the best that there is.
    return Window(max(first, earliest if earliest <= last else last.replace(day=1)), last, limit)
