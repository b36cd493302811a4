"""Spend the capacity that duties leave on risk and random visits.

Both kinds come and go together, in their usual shares, so that no comparison of runs tells an
inspector which is which. That is also why a new ranking replaces no open visit.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass

from models.planning.ledger import Ledger, Visit
from models.planning.numbers import VisitNumbers
from models.rules import lottery

_CAUSES = {"random": "Drawn by lot for free capacity", "risk": "Next on the list for free capacity"}


@dataclass(frozen=True)
class Pool:
    canton: str
    species: dict[str, str]  # of the holdings that may get such a visit, the most urgent first
    by_lot_only: set[str]  # their lists did worse than chance
    ledger: Ledger
    numbers: VisitNumbers
    random_share: float
    seed: int

    def by_lot(self) -> list[str]:
        holdings = list(self.species)
        tickets = lottery(holdings, self.seed, self.ledger.plan_from.year, "random")
        return [holdings[place] for place in tickets.argsort()]

    def rounded_by_lot(self, count: float) -> int:
        """So that even a single visit that comes or goes can be a random one."""
        [chance] = lottery([self.canton], self.seed, self.ledger.as_of, "rounding")
        return math.floor(count + chance)


def fit_additional(
    visits: list[Visit], room: int, pool: Pool, fixed: Collection[str]
) -> list[Visit]:
    """The open `visits`, with as many dropped or added as it takes to fill `room`."""
    if room < len(visits):
        kept = [visit for visit in visits if visit.visit_id in fixed]
        kept = kept if len(kept) <= room else []
        return kept + _fewer([v for v in visits if v not in kept], len(visits) - room, pool)
    return visits + _more(visits, min(room, len(pool.species)) - len(visits), pool)


def _fewer(visits: list[Visit], surplus: int, pool: Pool) -> list[Visit]:
    drawn, picked = ({v.holding_id for v in visits if v.ground == g} for g in ("random", "risk"))
    count = pool.rounded_by_lot(surplus * len(drawn) / len(visits))
    leaving = {
        *[holding for holding in reversed(pool.by_lot()) if holding in drawn][:count],
        *[holding for holding in reversed(pool.species) if holding in picked][: surplus - count],
    }
    cause = "Other visits have taken up the capacity"
    return [v.dropped(pool.ledger.as_of, cause) if v.holding_id in leaving else v for v in visits]


def _more(visits: list[Visit], wanted: int, pool: Pool) -> list[Visit]:
    ledger, taken = pool.ledger, {visit.holding_id for visit in visits}
    count = pool.random_share * wanted
    count = pool.rounded_by_lot(count) if visits else math.floor(count + 0.5)
    in_the_draw = [holding for holding in pool.by_lot() if holding not in taken]
    taken.update(drawn := in_the_draw[:count])
    passed_over = taken | pool.by_lot_only
    picked = [holding for holding in pool.species if holding not in passed_over][: wanted - count]
    taken.update(picked)
    unfilled = wanted - count - len(picked)
    drawn += [holding for holding in in_the_draw if holding not in taken][:unfilled]
    dropped = {
        (visit.holding_id, visit.ground): visit
        for visit in ledger.visits.values()
        if visit.dropped_on and visit.plan_from == ledger.plan_from
    }

    def planned(holding: str, ground: str) -> Visit:
        """One that was dropped this year comes back under its number."""
        earlier = dropped.get((holding, ground))
        return Visit(
            earlier.visit_id if earlier else pool.numbers.new(holding),
            holding,
            pool.canton,
            ground,
            pool.species[holding],
            ledger.plan_from,
            earlier.planned_on if earlier else ledger.as_of,
            selection_probability=len(drawn) / len(in_the_draw) if ground == "random" else 1.0,
            cause=_CAUSES[ground],
        )

    return [planned(h, "random") for h in drawn] + [planned(h, "risk") for h in picked]
