"""Features that every species has: structure, livestock, programmes, visits and indicators."""

from dataclasses import replace
from datetime import date

import numpy as np

from features.columns import Columns, spread
from features.indicators import indicator_features
from features.queries import fetch, query
from features.settings import FeatureSettings
from features.window import Window
from registries.extracts.loading import Extracts


def general_features(
    extracts: Extracts,
    window: Window,
    species: str,
    holdings: np.ndarray,
    settings: FeatureSettings,
) -> Columns:
    db, columns = extracts.db, Columns()

    def add(name: str, span: Window = window, **values: object) -> None:
        result = fetch(db, name, species=species, **span.values, **values)
        columns.update(spread(result, holdings))

    if extracts.has("farm_structure"):
        add("structure")
    if extracts.has("livestock"):
        add("livestock_categories")
        add("other_species")
    if extracts.has("programmes"):
        [(year,)] = query(db, "programme_year", **window.values).fetchall()
        columns["_programme_year"] = np.full(len(holdings), year, float)
        query(db, "programmes_joined", year=year, as_of=window.as_of)
        add("programmes")
        add("welfare_programmes")
        add("other_programmes")
    if extracts.has("inspections"):
        ever = replace(window, start=date.min).of(extracts, "inspections")
        columns["_inspected_years"] = np.full(len(holdings), ever.years, float)
        years = max(ever.years or 0, 1)
        add(
            "inspection_history",
            replace(ever, years=years),
            half_life=settings.label_half_life_years,
        )
    if extracts.has("findings"):
        add("past_findings")
    if extracts.has("indicators") and len(db.table("indicators").columns) > 2:
        columns |= indicator_features(db, window, holdings)
    return columns
