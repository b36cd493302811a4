"""The spans of time that one snapshot looks at."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from registries.extracts.loaded import Extracts


@cache
def add_months(day: date, months: int) -> date:
    """The same day of another month, or that month's last."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


@dataclass(frozen=True)
class Window:
    """[start, as_of), and the part of it from `covered` on in which one table has records."""

    as_of: date
    start: date
    covered: date
    years: float | None = None  # the length of the covered part; None if there is none

    def of(self, extracts: Extracts, table: str) -> Window:
        span = extracts.coverage(table, self.as_of) if extracts.has(table) else None
        if span is None:
            return Window(self.as_of, self.start, self.start)
        covered = max(span.start, self.start)
        # A table that ends a little early is merely lagging; one that stopped covers less.
        end = min(self.as_of, span.end + timedelta(days=32))
        days = (end - covered).days
        return Window(self.as_of, self.start, covered, days / 365.25 if days > 0 else None)

    @property
    def year_ago(self) -> date:
        return add_months(self.as_of, -12)

    @property
    def last_year(self) -> date:
        """Where the covered part of the last 12 months begins."""
        return max(self.year_ago, self.covered)

    @property
    def values(self) -> dict[str, object]:
        """What the SQL files bind."""
        return vars(self) | {"last_year": self.last_year, "year_ago": self.year_ago}


def window_before(as_of: date, years: int) -> Window:
    start = add_months(as_of, -12 * years)
    return Window(as_of, start, start)
