"""The strongest rival that we could write with plain pandas, scikit-learn and XGBoost.

One row per routine visit, with fading counts, neighbours and indicators as of the last anniversary
before it. The score is the mean log odds of a logistic regression, boosted trees and extra trees.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer
from xgboost import XGBClassifier

HALF_LIVES = (0.5, 1.5, 5)
Tables = dict[str, pd.DataFrame]


def read_tables(folder: Path) -> Tables:
    tables = {}
    for path in folder.glob("*.csv*"):
        table = pd.read_csv(path, dtype={"holding_id": str})
        days = {name: pd.to_datetime(table[name]) for name in table if name.endswith("_on")}
        tables[path.name.split(".")[0]] = table.assign(**days)
    return tables


def visits_from(tables: Tables, species: str, day: pd.Timestamp) -> pd.DataFrame:
    """Of the next 12 months. All visits of these data sets are routine ones."""
    visits = tables["inspections"].query("species == @species")
    return visits[visits["inspected_on"].between(day, day + pd.DateOffset(years=1), "left")]


def plain_scores(tables: Tables, species: str, as_of: pd.Timestamp) -> pd.Series:
    first = tables["inspections"]["inspected_on"].min() + pd.DateOffset(months=3)
    days = [day for back in range(1, 9) if (day := as_of - pd.DateOffset(years=back)) > first]
    visits = [visits_from(tables, species, day) for day in days]
    rows = [
        _features(tables, species, day).loc[own["holding_id"]]
        for day, own in zip(days, visits, strict=True)
    ]
    today = _features(tables, species, as_of)
    table = pd.get_dummies(pd.concat([*rows, today]), dtype=float).dropna(axis=1, how="all")
    x, new, y = table[: -len(today)], table[-len(today) :], pd.concat(visits)["violation"]
    models = (
        make_pipeline(
            QuantileTransformer(n_quantiles=100, output_distribution="normal", random_state=0),
            SimpleImputer(add_indicator=True, keep_empty_features=True),
            LogisticRegression(alpha=100, max_iter=1000),
        ),
        XGBClassifier(
            n_estimators=300, learning_rate=0.02, max_depth=3, subsample=0.7, colsample_bytree=0.5
        ),
        ExtraTreesClassifier(300, min_samples_leaf=10, max_features=0.3, random_state=0),
    )
    chances = [m.fit(x.to_numpy(), y).predict_proba(new.to_numpy())[:, 1] for m in models]
    return pd.Series(logit(np.clip(chances, 1e-3, 1 - 1e-3)).mean(axis=0), today.index)


def _features(tables: Tables, species: str, day: pd.Timestamp) -> pd.DataFrame:
    holdings = tables["holdings"].set_index("holding_id")
    farms = holdings.filter(items=["canton", "holding_type", "lat", "lon"])
    visits = tables["inspections"].query("species == @species and inspected_on < @day")
    age, holding = (day - visits["inspected_on"]).dt.days / 365.25, visits["holding_id"]
    rate = visits["violation"].mean()
    farms["since_visit"] = age.groupby(holding).min()
    farms["since_violation"] = age[visits["violation"]].groupby(holding).min()
    farms["since_pass"] = age[~visits["violation"]].groupby(holding).min()
    for years in HALF_LIVES:
        weight = 0.5 ** (age / years)
        made, failed = (
            w.groupby(holding).sum().reindex(farms.index, fill_value=0)
            for w in (weight, weight * visits["violation"])
        )
        farms[f"visits_{years}"], farms[f"rate_{years}"] = made, (failed + rate) / (made + 1)
    if "lat" in farms:
        placed = farms[["lat", "lon"]].dropna()
        seen = farms.loc[placed.index].dropna(subset="since_visit")
        nearest = NearestNeighbors(n_neighbors=30).fit(seen[["lat", "lon"]]).kneighbors(placed)[1]
        farms.loc[placed.index, "neighbours"] = seen["rate_5"].to_numpy()[nearest].mean(axis=1)
    if "findings" in tables:
        found = tables["findings"].merge(visits.assign(weight=0.5 ** (age / 1.5)))
        sums = found.pivot_table("weight", "holding_id", "category", "sum", fill_value=0)
        farms = farms.join(sums.assign(all=sums.sum(axis=1)).div(farms["visits_1.5"] + 1, axis=0))
    if "indicators" in tables:
        rows = tables["indicators"].query("observed_on < @day").sort_values("observed_on")
        age, holding = (day - rows.pop("observed_on")).dt.days / 365.25, rows.pop("holding_id")
        farms, numbers = farms.join(rows.groupby(holding).last()), rows.select_dtypes("number")
        for years in HALF_LIVES:
            weight = numbers.notna().mul(0.5 ** (age / years), axis=0)
            means = (numbers * weight).groupby(holding).sum() / weight.groupby(holding).sum()
            farms = farms.join(means.add_suffix(f"_{years}"))
    return farms
