"""Is a group near the top of the list more often than its violations explain?"""

from dataclasses import dataclass
from math import isnan

from models.evaluation.audit import LISTED_SHARE, GroupAudit


@dataclass(frozen=True)
class Times:
    """A group's rates, as multiples of the average farm's."""

    listed: float
    found: float
    clearly_more: bool


def over_listed(groups: dict[str, GroupAudit | None]) -> dict[str, Times | None]:
    """None for a group with too few farms or tested visits.

    A good list lifts a group by more than its ratio of violations. So one that is listed clearly
    above average counts only if its risk clearly overstates what visits found, or if they found
    no more there than elsewhere.
    """
    known = {name: g for name, g in groups.items() if g and not isnan(g.errors.found.value)}
    farms = sum(group.holdings for group in known.values())
    usual = sum(g.holdings * g.errors.found.value for g in known.values()) / max(farms, 1)

    def times(group: GroupAudit) -> Times:
        found = group.errors.found
        unexplained = group.errors.mean_risk > found.high or found.value <= usual
        clearly = group.listed.low > LISTED_SHARE and unexplained
        return Times(group.listed.value / LISTED_SHARE, found.value / usual, clearly)

    return {name: times(known[name]) if name in known and usual else None for name in groups}
