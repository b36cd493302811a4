"""A holding's own record, the history of its indicators, and the records of those around it."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from features.columns import Columns
from features.farm.indicators import indicator_rows, without_farm_numbers
from features.history.declarations import HALF_LIVES
from features.history.judged import excess_log_odds
from features.history.strictness import strictness_in_values
from features.history.surroundings import neighbours_record, partners_record
from features.scope import Scope

_SQL = Path(__file__).parent
_FARMS_SPREAD = 1.2  # of log odds
_RULE_HALF_LIFE = 3
_OTHER_SPECIES_WEIGHT = 0.5
_INDICATOR_YEARS = 12
_AFTER_A_VISIT = pd.Timedelta(days=7)
_PRIOR_ROWS = 0.1  # of the usual value, in each fading mean
# How the names begin of the features that count what inspectors recorded, as they recorded it.
_AS_RECORDED = (
    *("violations_per_year", "other_violations_per_year", "violation_share"),
    *("last_visit_violation", "days_since_violation", "findings_", "grave_findings_"),
)


def history_features(
    scope: Scope, measured: Columns, visits: pd.DataFrame | None, moves: np.ndarray | None
) -> tuple[Columns, frozenset[str]]:
    """The features, and those of the `measured` ones in which inspectors' strictness remains."""
    columns, unfair = Columns(), set()
    if visits is not None:
        own = visits[visits["species"] == scope.species.name]
        columns |= _records(scope, visits)
        if scope.has("findings"):
            found = own["findings"].to_numpy()
            fair = own.assign(value=found - strictness_in_values(own, found))
            columns["recent_findings"] = _fading_mean(scope, fair, HALF_LIVES["medium"]).clip(0)
        places = scope.fetch(_SQL / "places.sql").to_pandas()
        if places["lat"].notna().any():
            columns["neighbours_record"] = neighbours_record(own, places)
        if moves is not None:
            columns["partners_record"] = partners_record(own, moves, scope.holdings)
        if visits["strictness"].any():
            unfair |= {name for name in measured if name.startswith(_AS_RECORDED)}
    if any(name.startswith("indicator_") for name in measured):
        means, given_at_visits = _indicator_means(scope, visits)
        columns, unfair = columns | means, unfair | given_at_visits
    return columns, frozenset(unfair)


def _records(scope: Scope, visits: pd.DataFrame) -> Columns:
    """Odds of a violation against the usual, shrunk towards 1 where visits are few or old."""
    latest = visits[visits["species"] == scope.species.name].nlargest(1, "year")["usual"].mean()
    visits = visits[visits["holding"].isin(scope.holdings)]
    rows, count = np.searchsorted(scope.holdings, visits["holding"]), len(scope.holdings)
    own, age = (visits["species"] == scope.species.name).to_numpy(), visits["years_ago"].to_numpy()

    def excess(weight: np.ndarray, half_life: float) -> np.ndarray:
        faded = weight * 0.5 ** (age / half_life)
        return excess_log_odds(visits, rows, faded, _FARMS_SPREAD, count)

    records = {f"record_{span}": np.exp(excess(own, years)) for span, years in HALF_LIVES.items()}
    of_the_keeper = excess(np.where(own, 1, _OTHER_SPECIES_WEIGHT), _RULE_HALF_LIFE)
    return records | {
        "record_other_species": np.exp(excess(~own, _RULE_HALF_LIFE)),
        "violation_rate": expit(latest + of_the_keeper),
    }


def _indicator_means(scope: Scope, visits: pd.DataFrame | None) -> tuple[Columns, set[str]]:
    """An indicator that mostly dates from just after a visit is taken to be its inspector's."""
    numbers = indicator_rows(scope, 12 * _INDICATOR_YEARS).select_dtypes("number")
    rows = numbers.index.to_frame(index=False).astype({"observed_on": "datetime64[us]"})
    rows["years_ago"] = (pd.Timestamp(scope.window.as_of) - rows["observed_on"]).dt.days / 365.25
    rows = _with_visit(rows, visits)
    columns, given_at_visits = Columns(), set()
    for name, column in numbers.items():
        latest = column.dropna().groupby("holding").first()
        if without_farm_numbers(latest, scope.extracts.farm_numbers).isna().all():
            continue
        values = column.to_numpy(float)
        if rows.loc[~np.isnan(values), "inspector"].notna().mean() > 0.5:
            strictness = strictness_in_values(rows, values)
            values = values - strictness
            given_at_visits |= {f"indicator_{name}"} if strictness.any() else set()
        for span, years in HALF_LIVES.items():
            columns[f"mean_{span}_{name}"] = _fading_mean(scope, rows.assign(value=values), years)
    return columns, given_at_visits


def _with_visit(rows: pd.DataFrame, visits: pd.DataFrame | None) -> pd.DataFrame:
    if visits is None or visits["inspector"].isna().all():
        return rows.assign(inspector=None)
    made = visits[["holding", "inspected_on", "inspector", "period", "canton"]]
    by_day = rows.sort_values("observed_on", kind="stable")
    joined = pd.merge_asof(
        by_day,
        made.sort_values("inspected_on", kind="stable"),
        left_on="observed_on",
        right_on="inspected_on",
        by="holding",
        tolerance=_AFTER_A_VISIT,
    )
    return joined.set_axis(by_day.index).sort_index()


def _fading_mean(scope: Scope, rows: pd.DataFrame, half_life: float) -> np.ndarray:
    """Of `value`, drawn a little towards that of all holdings. Missing without any row."""
    known = rows["value"].notna().to_numpy()
    holding, value, age = (rows[n].to_numpy()[known] for n in ("holding", "value", "years_ago"))
    if not known.any():
        return np.full(len(scope.holdings), np.nan)
    weight, size = 0.5 ** (age / half_life), scope.holdings.max(initial=0) + 1
    total, weights = (
        np.bincount(holding, w, size)[scope.holdings] for w in (weight * value, weight)
    )
    means = (total + _PRIOR_ROWS * np.median(value)) / (weights + _PRIOR_ROWS)
    return np.where(weights > 0, means, np.nan)
