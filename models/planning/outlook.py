"""What the list gains, what other capacities would find, and what is owed in later years."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from features.snapshot import is_among
from features.window import add_months
from models.evaluation.metrics import Estimate
from models.planning.duties import basic_clocks
from models.planning.intervals import Holding
from models.planning.ledger import ADDITIONAL, OPEN_STATES, OUTSIDE, Ledger
from models.planning.matching import trips_of
from models.planning.settings import PlanSettings

YEARS_AHEAD = 4


@dataclass(frozen=True)
class Curve:
    """Violations expected, for each number of visits from those owed on."""

    owed: int
    planned: int
    by_list: np.ndarray
    by_lot: np.ndarray

    def change(self, visits: int) -> float:
        """From so many more than are planned, or fewer."""
        at = np.clip(np.array([0, visits]) + self.planned - self.owed, 0, len(self.by_list) - 1)
        return float(np.diff(self.by_list[at])[0])


@dataclass(frozen=True)
class OwedYear:
    first_day: date
    basic: int
    others: int  # as far as they are known


@dataclass(frozen=True)
class Outlook:
    risk_visits: int  # that have a risk
    gain: Estimate  # in violations found, over choosing those by lot
    curve: Curve | None
    years: list[OwedYear]


def outlook_of(
    ledger: Ledger,
    holdings: Mapping[str, Holding],
    farms: pd.DataFrame,
    tested_violations: int,
    settings: PlanSettings,
) -> Outlook:
    """`farms` is from `candidates`. The backtest found `tested_violations` near the top."""
    visits = [v for v in ledger.visits.values() if ledger.is_this_years(v) and v.ground != OUTSIDE]
    owed = [visit.holding_id for visit in visits if visit.ground not in ADDITIONAL]
    free = farms[~is_among(farms.index, owed)].dropna(subset="risk")
    picked = free[is_among(free.index, [v.holding_id for v in visits if v.ground == "risk"])]
    usual = picked["canton"].map(free.groupby("canton")["risk"].mean()).astype(float)
    curve = None
    if len(free):
        base = farms["risk"].reindex(owed).sum()
        curve = Curve(len(owed), len(visits), *(base + own for own in _expected(free, settings)))
    gain = _gain(picked["risk"].clip(upper=1), usual.clip(upper=1), tested_violations)
    return Outlook(len(picked), gain, curve, _owed_years(ledger, holdings, settings))


def _gain(chosen: pd.Series, usual: pd.Series, tested_violations: int) -> Estimate:
    """The range allows for luck on both sides, and for the error of the risks themselves."""
    luck = (chosen * (1 - chosen)).sum() + (usual * (1 - usual)).sum()
    error = 1.96 * np.sqrt(luck + chosen.sum() ** 2 / max(tested_violations, 1))
    gain = chosen.sum() - usual.sum()
    return Estimate(gain, max(gain - error, -usual.sum()), gain + error)


def _expected(free: pd.DataFrame, settings: PlanSettings) -> tuple[np.ndarray, np.ndarray]:
    """Cantons share the additional visits by size, and a share of them is drawn by lot."""
    places = free.groupby("canton").cumcount() / free.groupby("canton")["risk"].transform("size")
    risks = free["risk"].where(free["chooses"], free["risk"].mean()).to_numpy()
    top = np.concatenate([[0], risks[places.to_numpy().argsort(kind="stable")].cumsum()])
    visits = np.arange(len(free) + 1)
    picked = np.round((1 - settings.random_share) * visits).astype(int)
    mean_of_rest = (top[-1] - top[picked]) / np.maximum(len(free) - picked, 1)
    return top[picked] + (visits - picked) * mean_of_rest, visits * free["risk"].mean()


def _owed_years(
    ledger: Ledger, holdings: Mapping[str, Holding], settings: PlanSettings
) -> list[OwedYear]:
    """From this plan's year on, if each basic visit is made in the year that it falls due."""
    starts = [add_months(ledger.plan_from, 12 * year) for year in range(YEARS_AHEAD + 2)]

    def year_of(day: date) -> int:
        return sum(day >= start for start in starts[1:])

    basic, others = defaultdict(set), defaultdict(set)
    for duty, years in basic_clocks(
        ledger, holdings, trips_of(ledger, holdings, settings), settings
    ):
        for year in range(year_of(duty.due_on), len(starts), years):
            basic[year].add(duty.holding_id)
    for duty in ledger.duties:
        if duty.ground != "due" and duty.state in OPEN_STATES:
            others[year_of(duty.due_on)].add(duty.holding_id)
    return [
        OwedYear(start, len(basic[year]), len(others[year] - basic[year]))
        for year, start in enumerate(starts[:-1])
    ]
