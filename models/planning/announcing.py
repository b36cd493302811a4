"""Keep the legal shares of unannounced visits, without changing any announcement once made."""

import math
from dataclasses import replace

from models.planning.ledger import DUTIES, OUTSIDE, Visit
from models.planning.settings import PlanSettings
from models.rules import lottery

_MARGIN = 0.02  # so that the shares still hold when a few visits fall away


def lacking(visits: list[Visit], settings: PlanSettings, margin: float = 0) -> int:
    """How many more of one canton's basic visits would have to be unannounced."""

    def short_of(share: float, among: list[Visit]) -> int:
        wanted = min(share + margin, 1) * len(among) if share else 0
        return math.ceil(wanted - 1e-9) - sum(not visit.announced for visit in among)

    basic = [visit for visit in visits if visit.basic]
    only_basic = [visit for visit in visits if visit.ground == "due"]
    basic_share = settings.unannounced_basic_share
    return max(
        short_of(basic_share, basic),
        short_of(basic_share, only_basic) if margin else 0,
        short_of(settings.unannounced_share, visits),
        0,
    )


def as_made(visits: list[Visit]) -> list[Visit]:
    """With the announcements that were recorded. An outside visit with none counts for nothing."""
    return [
        visit if visit.was_announced is None else replace(visit, announced=visit.was_announced)
        for visit in visits
        if visit.was_announced is not None or visit.ground != OUTSIDE
    ]


def announce(
    new: list[Visit], others: list[Visit], settings: PlanSettings, seed: int
) -> list[Visit]:
    """Announce the `new` basic visits, but for as many as the shares need, drawn by lot.

    Risk and random visits are the first to make way for others, so the shares do without them.
    """
    if not new:
        return []
    visits = [replace(visit, announced=True) for visit in new]
    owed = [visit for visit in others if visit.ground in DUTIES]
    needed = max(
        lacking(visits + owed, settings, _MARGIN), lacking(visits + as_made(others), settings)
    )
    tickets = lottery([visit.holding_id for visit in new], seed, new[0].plan_from.year, "announce")
    places = tickets.argsort().argsort()
    return [
        replace(v, announced=bool(place >= needed)) for v, place in zip(new, places, strict=True)
    ]
