"""What changed since an earlier run: the list, and the features behind it."""

import numpy as np
import pandas as pd

from features.catalogue import describe
from features.declaration import GROUPS

DRIFT = 0.1  # the usual line for the population stability index
_KEYS = ["holding_id", "species"]


def list_changes(
    plan: pd.DataFrame, farms: pd.DataFrame, old_plan: pd.DataFrame, old_farms: pd.DataFrame
) -> pd.DataFrame:
    """Holdings that gained or lost a `risk` visit, and why.

    Both `farms` have a row per holding and species, with `canton_rank`, `days_since_visit` and a
    `group_<name>` column for each feature group's SHAP total.
    """
    grounds = plan.set_index("holding_id")["ground"]
    old_grounds = old_plan.set_index("holding_id")["ground"]
    now, before = farms.set_index(_KEYS), old_farms.set_index(_KEYS)
    rows = []
    for change, visits, other, sign in (
        ("entered", plan, old_grounds, 1),
        ("left", old_plan, grounds, -1),
    ):
        visits = visits[(visits["ground"] == "risk") & (visits["holding_id"].map(other) != "risk")]
        keys = pd.MultiIndex.from_frame(visits[_KEYS])
        new, old = now.reindex(keys), before.reindex(keys)
        moved = sign * new.filter(like="group_").sub(old.filter(like="group_"), fill_value=0)
        for k, visit in enumerate(visits.itertuples()):
            why = _why(sign, other.get(visit.holding_id), new.iloc[k], old.iloc[k], moved.iloc[k])
            ranks = old["canton_rank"].iloc[k], new["canton_rank"].iloc[k]
            rows.append((visit.holding_id, visit.canton, visit.species, change, *ranks, why))
    columns = ["holding_id", "canton", "species", "change", "rank_before", "rank_now", "why"]
    return pd.DataFrame(rows, columns=columns)


def _why(
    sign: int, other_ground: str | None, new: pd.Series, old: pd.Series, moved: pd.Series
) -> str:
    if pd.isna(old["canton_rank"]):
        return "Newly ranked"
    if pd.isna(new["canton_rank"]):
        return "No longer ranked"
    if other_ground:
        return f"{'Was' if sign > 0 else 'Now'} planned on the ground {other_ground}"
    if sign < 0 and new["last_visit_on"] > old["as_of"] - pd.Timedelta(days=1):
        return "Visited since"
    if sign * (old["canton_rank"] - new["canton_rank"]) <= 0 or not moved.max() > 0:
        return "The number of risk visits, or other holdings, changed"
    group = GROUPS[moved.idxmax().removeprefix("group_")].label
    return f"Score {'rose' if sign > 0 else 'fell'}, most through: {group}"


def drifted(features: pd.DataFrame, old_features: pd.DataFrame) -> list[dict]:
    """Features whose distribution moved by a population stability index over 0.1.

    Patterns are left out: each model has its own.
    """
    rows = []
    for name in features.columns.intersection(old_features.columns):
        now, before = features[name], old_features[name]
        if describe(name).group == "dynamics" or (now.dtype == float) != (before.dtype == float):
            continue
        both = pd.concat([before, now], ignore_index=True)
        if both.dtype == float:
            cuts = np.unique(both.quantile(np.arange(1, 10) / 10).dropna())
            bins = np.where(both.isna(), 0, np.searchsorted(cuts, both) + 1)
        else:
            bins = pd.factorize(both)[0] + 1
        old, new = (
            np.bincount(part, minlength=bins.max() + 1) + 0.5
            for part in np.split(bins, [len(before)])
        )
        old, new = old / old.sum(), new / new.sum()
        chance = (len(old) - 1) * (1 / len(now) + 1 / len(before))  # what sampling alone gives
        if (index := float(((new - old) * np.log(new / old)).sum())) > DRIFT + chance:
            rows.append(
                {
                    "label": describe(name).text,
                    "index": index,
                    "median_before": before.median() if before.dtype == float else np.nan,
                    "median_now": now.median() if now.dtype == float else np.nan,
                    "missing_before": before.isna().mean(),
                    "missing_now": now.isna().mean(),
                }
            )
    return sorted(rows, key=lambda row: -row["index"])
