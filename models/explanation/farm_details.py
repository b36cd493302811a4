"""All that a list says about a holding, in one row."""

from datetime import date

import pandas as pd

from features.farm.declarations import FARM_FACTS
from features.snapshot import Snapshot
from models.index import Ranking

_LEAST_ANIMAL_YEARS = 10
_LEAST_LOADS = 2


def farm_details(
    ranking: Ranking,
    start: pd.Series,
    snapshot: Snapshot,
    places: pd.DataFrame,
    as_of: date,
) -> pd.DataFrame:
    """Scores and their start, herd facts, the herd by month, and where the data is thin."""
    day, place, feature = pd.Timestamp(as_of), places.loc[snapshot.holding_ids], snapshot.feature
    loads = feature("loads_in_per_year") + feature("loads_out_per_year").fillna(0)
    yearly = snapshot.features.filter(items=["declared_head_count", "livestock_units", "area_ha"])
    about = pd.DataFrame(
        {
            "as_of": day,
            "canton_size": ranking.scores.groupby("canton")["rank"].transform("size"),
            "holding_type": snapshot.holding_type,
            "lat": place["lat"],
            "lon": place["lon"],
            "last_visit_on": day - pd.to_timedelta(feature("days_since_visit"), "D"),
            "base_value": start,
            "thin_herd": (feature("animal_years") < _LEAST_ANIMAL_YEARS) | (loads < _LEAST_LOADS),
            "thin_age": place["opened_on"] > day - pd.DateOffset(years=1),
            "thin_census": yearly.isna().all(axis=1) & bool(yearly.shape[1]),
            "thin_visits": feature("days_since_visit").isna() & (feature("visits_per_year") == 0),
        }
    )
    facts = snapshot.features.filter(items=FARM_FACTS + snapshot.species.sheet_facts)
    months = pd.DataFrame(snapshot.series.months, snapshot.holding_ids).add_prefix("month_")
    parts = [ranking.scores, about, facts, months]
    return pd.concat(parts, axis=1).reset_index()
