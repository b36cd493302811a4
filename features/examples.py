"""What a model learns from: past snapshots, each with the label of the 12 months after it."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from features.inspections.labels import label_holdings
from features.measuring import main_table, take_snapshot
from features.settings import FeatureSettings
from features.snapshot import Snapshot, stack
from features.window import add_months
from registries.extracts.loading import Extracts
from registries.species import Species

_SLACK_DAYS = 14  # coverage starts with the first records, a little after the extract does


@dataclass(frozen=True)
class PastYear:
    as_of: date
    snapshot: Snapshot  # of the holdings visited in the 12 months from `as_of`
    labels: dict[date, pd.Series]  # `at_risk` as known before each later anniversary


def past_years(
    extracts: Extracts, as_of: date, species: Species, settings: FeatureSettings, most: int
) -> list[PastYear]:
    """The anniversaries of `as_of` that have 12 covered months behind them, oldest first."""
    years: list[PastYear] = []
    days = [add_months(as_of, -12 * back) for back in range(most + 1)]
    for back, day in enumerate(days[1:], 1):
        # Seen from before the extract's span, the births of its older cows pass for coverage.
        spans = [extracts.coverage(main_table(extracts, species), seen) for seen in (day, as_of)]
        if not all(span and (day - span.start).days >= 365 - _SLACK_DAYS for span in spans):
            break
        year = day, days[back - 1]
        labels = {
            later: label_holdings(extracts, species.name, year, later, settings)["at_risk"]
            for later in days[:back]
        }
        if len(labels[as_of]):
            snapshot = take_snapshot(extracts, day, species, settings, only=labels[as_of].index)
            years.append(PastYear(day, snapshot, labels))
    return [year for year in reversed(years) if len(year.snapshot)]


def examples_before(years: list[PastYear], day: date) -> tuple[Snapshot | None, pd.Series]:
    """Snapshots and labels known before `day`, stacked. A holding may have a row for each year."""
    snapshots, labels = [], []
    for year in years:
        if day in year.labels:
            labelled = year.snapshot.only(year.snapshot.holding_ids.isin(year.labels[day].index))
            snapshots.append(labelled)
            labels.append(year.labels[day].loc[labelled.holding_ids])
    return (stack(snapshots), pd.concat(labels)) if snapshots else (None, pd.Series(dtype=bool))
