"""Plain records that the plan and the lists need beside the features."""

from datetime import date

import pandas as pd

from features.queries import fetch
from registries.extracts.loading import Extracts


def known_visits(extracts: Extracts, as_of: date) -> pd.DataFrame:
    return fetch(extracts.db, "visits", as_of=as_of).to_pandas()


def places(extracts: Extracts) -> pd.DataFrame:
    return fetch(extracts.db, "places").to_pandas().set_index("holding_id")
