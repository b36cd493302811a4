"""The paper's label: is the weighted share of visits with a violation at least a half?"""

from datetime import date
from pathlib import Path

import pandas as pd

from features.inspections.known import gather_visits
from features.scope import MACROS
from features.settings import FeatureSettings
from registries.database import fetch_sql, run_sql
from registries.extracts.loaded import Extracts

# Trained on suspicion or risk visits, a model would learn who gets reported or picked.
UNBIASED_KINDS = ("routine", "random")


def label_holdings(
    extracts: Extracts,
    species: str,
    span: tuple[date, date],
    known_by: date,
    settings: FeatureSettings,
    kinds: tuple[str, ...] = UNBIASED_KINDS,
) -> pd.DataFrame:
    """`violation_share` and `at_risk` of each holding visited in the half-open `span`."""
    run_sql(extracts.db, MACROS)
    gather_visits(extracts.db, extracts, known_by)
    labels = fetch_sql(
        extracts.db,
        Path(__file__).with_suffix(".sql"),
        species=species,
        kinds=list(kinds),
        start=span[0],
        end=span[1],
        half_life=settings.label_half_life_years,
    )
    return labels.to_pandas().set_index("holding_id")
