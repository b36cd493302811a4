"""A holding's past visits, as features and as plain records."""

from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from features.columns import Columns
from features.inspections.known import gather_visits
from features.scope import Scope
from registries.database import fetch_sql, run_sql, value_of
from registries.extracts.loaded import Extracts

_SQL = Path(__file__).parent


def inspection_features(scope: Scope) -> tuple[Columns, bool]:
    """The features, and whether the inspections cover any time before the as-of date.

    The session has the day's `visits`.
    """
    window = replace(scope.window, start=date.min).of(scope.extracts, "inspections")
    days = timedelta(round((window.years or 0) * 365.25))
    columns = scope.columns(
        _SQL / "history.sql",
        first_day=window.covered,
        last_day=window.covered + days,
        years=window.years or 0,
        half_life=scope.settings.label_half_life_years,
    )
    if window.years is None:
        columns |= {name: v * np.nan for name, v in columns.items() if name.endswith("_per_year")}
    if scope.has("findings"):
        columns |= scope.columns(_SQL / "findings.sql")
    return columns, window.years is not None


def known_visits(extracts: Extracts, as_of: date) -> pd.DataFrame:
    """One row per holding, species and day. `violation` is missing while it is not known."""
    gather_visits(extracts.db, extracts, as_of)
    table = fetch_sql(extracts.db, _SQL / "visits.sql", as_of=as_of)
    visits = table.to_pandas()
    for name in ("kinds", "findings", "severities"):  # lists reach a worker faster than arrays
        visits[name] = pd.Series(table[name].to_pylist(), dtype=object)
    texts = dict.fromkeys(("severity", "visit_id", "inspector_id"), "str")
    return visits.astype({"violation": "boolean", **texts})


def all_visits(extracts: Extracts) -> pd.DataFrame:
    """`known_visits`, however late they were reported."""
    last = value_of(extracts.db, "SELECT max(known_on) FROM inspections")
    return known_visits(extracts, last + timedelta(1))


def recover_grounds(extracts: Extracts, grounds: pd.DataFrame) -> None:
    """`grounds` has the `holding_id`, `completed_on` and `ground` of the plan's made visits."""
    with extracts.db.cursor() as session:
        run_sql(session.register("grounds", grounds), _SQL / "grounds.sql")


def all_complaints(extracts: Extracts) -> pd.DataFrame:
    return fetch_sql(extracts.db, _SQL / "complaints.sql").to_pandas()
