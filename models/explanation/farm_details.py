"""All that a list says about a holding, in one row."""

from datetime import date

import pandas as pd

from features.catalogue import FARM_FACTS, HERD_FACTS
from models.index import Ranking

_LEAST_ANIMAL_YEARS = 10
_LEAST_LOADS = 2


def farm_details(
    ranking: Ranking,
    totals: pd.DataFrame,
    snapshot: pd.DataFrame,
    places: pd.DataFrame,
    as_of: date,
) -> pd.DataFrame:
    """Scores, SHAP totals by group, herd facts, the herd by month and where the data is thin."""
    day, place = pd.Timestamp(as_of), places.reindex(snapshot.index)
    known = snapshot.reindex(columns=["animal_years", "loads_in_per_year", "loads_out_per_year"])
    loads = known["loads_in_per_year"] + known["loads_out_per_year"].fillna(0)
    yearly = snapshot.filter(items=["declared_head_count", "livestock_units", "area_ha"])
    about = pd.DataFrame(
        {
            "as_of": day,
            "canton_size": ranking.scores.groupby("canton")["rank"].transform("size"),
            "holding_type": snapshot["_holding_type"],
            "lat": place["lat"],
            "lon": place["lon"],
            "last_visit_on": day - pd.to_timedelta(snapshot["days_since_visit"], "D"),
            "base_value": ranking.explanations["base_value"],
            "thin_herd": (known["animal_years"] < _LEAST_ANIMAL_YEARS) | (loads < _LEAST_LOADS),
            "thin_age": place["opened_on"] > day - pd.DateOffset(years=1),
            "thin_census": yearly.isna().all(axis=1) & bool(yearly.shape[1]),
            "thin_visits": snapshot["days_since_visit"].isna(),
        }
    )
    months = snapshot.filter(regex="^_month_").rename(columns=lambda name: name[1:])
    parts = [
        ranking.scores,
        about,
        totals.add_prefix("group_"),
        snapshot.filter(items=FARM_FACTS + HERD_FACTS),
        months,
    ]
    return pd.concat(parts, axis=1).reset_index()
