"""Who gained or lost a risk visit since an earlier run."""

import pandas as pd

from features.declaration import GROUPS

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
