"""What a model learns from: past snapshots, each with the visits of the 12 months after it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, partial
from itertools import takewhile

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from features.inspections.labels import UNBIASED_KINDS
from features.measuring import Day, main_table
from features.snapshot import Snapshot, is_among, stack
from features.window import add_months
from registries.database import two_at_a_time
from registries.species import Species

_SLACK_DAYS = 14  # coverage starts with the first records, a little after the extract does
_ANNOUNCED_WEIGHT = 0.8
# A risk visit is chosen by the features, which the model sees. A complaint knows more.
_TEACHING_KINDS = (*UNBIASED_KINDS, "risk")


@dataclass(frozen=True)
class TrainingRows:
    snapshot: Snapshot  # stacked: a holding may have a row for each year
    days: np.ndarray  # each row's anniversary
    visits: pd.DataFrame  # each with its `row` and `weight`


@dataclass(frozen=True)
class Past:
    """One species' past, up to the day `as_of`."""

    as_of: date
    snapshots: dict[date, Snapshot]  # at anniversaries, oldest first: of the holdings visited next
    visits: dict[date, pd.DataFrame]  # `judged_visits` of all species, as known before each day
    _years: dict[tuple[date, date], pd.DataFrame] = field(default_factory=dict, init=False)

    def year_from(self, day: date, known_by: date) -> pd.DataFrame:
        """The visits to learn from in the 12 months from `day`. `row` is the snapshot's."""
        if (day, known_by) not in self._years:
            snapshot, visits = self.snapshots[day], self._of_all_species(day, known_by)
            visits = visits[visits["species"] == snapshot.species.name]
            rows = snapshot.holding_ids.get_indexer(visits["holding_id"])
            self._years[day, known_by] = visits.assign(row=rows, as_of=day)[rows >= 0]
        return self._years[day, known_by].copy(deep=False)

    def before(self, day: date, half_life: float) -> TrainingRows | None:
        """What was known before `day`. A visit has the paper's weight: less if it was announced,
        and less than the holding's later visits of that year."""
        snapshots, days, years = [], list[date](), []
        for start, snapshot in self.snapshots.items():
            if start < day and len(year := self.year_from(start, day)):
                visited = self._of_all_species(start, day)["holding_id"]
                kept = is_among(snapshot.holding_ids, visited)
                snapshots.append(snapshot.only(kept))
                years.append(year.assign(row=len(days) + kept.cumsum()[year["row"]] - 1))
                days += [start] * int(kept.sum())
        if not years:
            return None
        visits = pd.concat(years, ignore_index=True)
        age = visits["years_ago"] - visits.groupby("row")["years_ago"].transform("min")
        weight = np.where(visits["announced"], _ANNOUNCED_WEIGHT, 1) * 0.5 ** (age / half_life)
        return TrainingRows(stack(snapshots), np.array(days), visits.assign(weight=weight))

    def with_feature(self, name: str, values: dict[date, pd.Series]) -> Past:
        """`values` are by anniversary and holding."""
        snapshots = {
            day: snapshot.with_feature(name, values.get(day, pd.Series(dtype=float)))
            for day, snapshot in self.snapshots.items()
        }
        return replace(self, snapshots=snapshots)

    def _of_all_species(self, day: date, known_by: date) -> pd.DataFrame:
        end = min(later for later in self.visits if later > day)
        return _teaching(self.visits[known_by], day, end)


def pasts(
    today: Day, kinds: list[Species], most: int, meanwhile: Callable[[], object] = list
) -> dict[str, Past]:
    """Each goes back at most `most` years, while 12 covered months lie behind the anniversary.

    `meanwhile` is done beside the past years, and has `today` to itself.
    """
    extracts, as_of = today.extracts, today.window.as_of
    days = [add_months(as_of, -12 * back) for back in range(most + 1)]
    names_a_farm = cache(extracts.farm_numbers.occur_in)

    def without_farm_numbers(categories: np.ndarray) -> list[str] | None:
        return [category for category in categories if not names_a_farm(category)] or None

    def to_learn_from(visits: pd.DataFrame) -> pd.DataFrame:
        named = visits["categories"].map(without_farm_numbers, na_action="ignore")
        return visits.assign(
            unbiased=visits["kind"].isin(UNBIASED_KINDS),
            categories=named.astype(object),
        )

    def is_covered(species: Species, day: date) -> bool:
        # Seen from before the extract's span, the births of its older cows pass for coverage.
        spans = [extracts.coverage(main_table(extracts, species), d) for d in (day, as_of)]
        return all(span and (day - span.start).days >= 365 - _SLACK_DAYS for span in spans)

    anniversaries = {kind: list(takewhile(partial(is_covered, kind), days[1:])) for kind in kinds}
    visits, taken = {as_of: to_learn_from(today.visits())}, dict[tuple[Species, date], Snapshot]()

    def look_back(start: date) -> None:
        visited = _teaching(visits[as_of], start, days[days.index(start) - 1])
        with Day(extracts, start, today.settings) as then:
            visits[start] = to_learn_from(then.visits())
            for kind in kinds:
                if start in anniversaries[kind] and (visited["species"] == kind.name).any():
                    # Also those visited for another species, whose index may want this score.
                    taken[kind, start] = then.snapshot(kind, only=visited["holding_id"])

    starts = sorted({day for own in anniversaries.values() for day in own}, reverse=True)
    with threadpool_limits(1):
        jobs: list[Callable[[], object]] = [
            meanwhile,
            *(partial(look_back, start) for start in starts),
        ]
        two_at_a_time(extracts.db, lambda job: job(), jobs, "Years")
    return {
        kind.name: Past(
            as_of,
            {day: taken[kind, day] for day in reversed(own) if taken.get((kind, day))},
            {day: visits[day] for day in (as_of, *own)},
        )
        for kind, own in anniversaries.items()
    }


def _teaching(visits: pd.DataFrame, start: date, end: date) -> pd.DataFrame:
    within = visits["inspected_on"].between(pd.Timestamp(start), pd.Timestamp(end), "left")
    return visits[within & visits["kind"].isin(_TEACHING_KINDS) & ~visits["in_gap"]]
