"""Share the visits that an authority can make among its cantons."""

import numpy as np
import pandas as pd

from models.planning.settings import PlanSettings
from registries.errors import UserError


def share_capacity(holdings: pd.Series, owed: pd.Series, settings: PlanSettings) -> pd.Series:
    """Visits per canton, given its numbers of holdings and of owed visits."""
    owed = owed.reindex(holdings.index, fill_value=0)
    if unknown := set(settings.canton_capacity) - set(holdings.index):
        raise UserError(
            f"plan.canton_capacity names {min(unknown)!r}, which has no holding to rank."
        )
    capacity = owed + np.floor(settings.extra_share * holdings + 0.5).astype(int)
    fixed = holdings.index.isin(list(settings.canton_capacity))
    capacity.update(pd.Series(settings.canton_capacity, dtype=int))
    if settings.capacity is not None:
        left = settings.capacity - capacity[fixed].sum()
        if left < 0:
            raise UserError("plan.canton_capacity adds up to more than the whole capacity.")
        owed, holdings_left = owed[~fixed], holdings[~fixed]
        first = _apportion(left, owed, limit=owed)
        capacity[~fixed] = first + _apportion(
            left - first.sum(), holdings_left, (holdings_left - first).clip(lower=0)
        )
    return capacity.clip(upper=np.maximum(holdings, owed))


def _apportion(total: int, weights: pd.Series, limit: pd.Series) -> pd.Series:
    """By largest remainders; what a canton cannot take goes to the others."""
    given = weights * 0
    while (left := min(total, limit.sum()) - given.sum()) > 0:
        room = weights[given < limit]
        whole, remainder = divmod(left * room, room.sum())
        whole[remainder.nlargest(left - whole.sum()).index] += 1
        given = given.add(whole, fill_value=0).clip(upper=limit).astype(int)
    return given
