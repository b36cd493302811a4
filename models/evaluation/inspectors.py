"""How far inspectors differ, without naming any."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit


@dataclass(frozen=True)
class InspectorSpread:
    """How often they would find a violation at the same, usual farm."""

    inspectors: int
    visits_named: float  # the share of visits whose inspector is one of them
    quartiles: list[float]  # the most lenient, the three quartiles and the strictest


def inspector_spread(visits: pd.DataFrame, species: str) -> InspectorSpread | None:
    """`visits` are `judged_visits`."""
    own = visits[visits["species"] == species]
    strictness = own.groupby("inspector")["strictness"].first()
    if len(strictness) < 2:
        return None
    rates = expit(own["usual"].mean() + np.quantile(strictness, np.linspace(0, 1, 5)))
    return InspectorSpread(len(strictness), float(own["inspector"].notna().mean()), rates.tolist())
