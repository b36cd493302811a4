"""What a model learns from: past snapshots, each with the visits of the 12 months after it."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cache, partial
from itertools import takewhile

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from features.history.judged import judged_visits
from features.inspections.known import gather_visits
from features.inspections.labels import UNBIASED_KINDS
from features.measuring import main_table, take_snapshot
from features.settings import FeatureSettings
from features.snapshot import Snapshot, is_among, stack
from features.window import add_months
from registries.database import two_at_a_time
from registries.extracts.loading import Extracts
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

    def year_from(self, day: date, known_by: date) -> pd.DataFrame:
        """The visits to learn from in the 12 months from `day`. `row` is the snapshot's."""
        snapshot, visits = self.snapshots[day], self._of_all_species(day, known_by)
        visits = visits[visits["species"] == snapshot.species.name]
        rows = snapshot.holding_ids.get_indexer(visits["holding_id"])
        return visits.assign(row=rows, as_of=day)[rows >= 0]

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

    def with_feature(self, name: str, values: dict[date, pd.Series]) -> "Past":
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
    extracts: Extracts, as_of: date, kinds: list[Species], settings: FeatureSettings, most: int
) -> dict[str, Past]:
    """Each goes back at most `most` years, while 12 covered months lie behind the anniversary."""
    days = [add_months(as_of, -12 * back) for back in range(most + 1)]
    names_a_farm = cache(extracts.farm_numbers.occur_in)

    def without_farm_numbers(categories: np.ndarray) -> list[str] | None:
        return [category for category in categories if not names_a_farm(category)] or None

    def known(day: date) -> pd.DataFrame:
        with extracts.db.cursor() as session:
            gather_visits(session, extracts, day)
            visits = judged_visits(session, day)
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
    today = known(as_of)

    def year(start_and_end: tuple[date, date]) -> tuple[pd.DataFrame, dict[str, Snapshot]]:
        day, _ = start_and_end
        visits, visited = known(day), _teaching(today, *start_and_end)
        # Also those visited for another species, whose index may want this one's score.
        only = visited["holding_id"].unique()
        return visits, {
            kind.name: take_snapshot(extracts, day, kind, settings, only, visits)
            for kind in kinds
            if day in anniversaries[kind] and (visited["species"] == kind.name).any()
        }

    longest = max(map(len, anniversaries.values()))
    spans = list(zip(days[1 : longest + 1], days, strict=False))
    with threadpool_limits(1):
        found = two_at_a_time(extracts.db, year, spans, "Past years")
    visits = {day: own for (day, _), (own, _) in zip(spans, found, strict=True)}
    taken = {day: own for (day, _), (_, own) in zip(spans, found, strict=True)}
    return {
        kind.name: Past(
            as_of,
            {day: taken[day][kind.name] for day in back[::-1] if taken[day].get(kind.name)},
            {as_of: today} | {day: visits[day] for day in back},
        )
        for kind, back in anniversaries.items()
    }


def _teaching(visits: pd.DataFrame, start: date, end: date) -> pd.DataFrame:
    within = visits["inspected_on"].between(pd.Timestamp(start), pd.Timestamp(end), "left")
    return visits[within & visits["kind"].isin(_TEACHING_KINDS) & ~visits["in_gap"]]
