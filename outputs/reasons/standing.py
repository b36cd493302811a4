"""One holding's place on each of its lists, with the reasons in words."""

from dataclasses import dataclass, replace

import pandas as pd

from features.inspections.declarations import ON_SUSPICION
from outputs.lists.farm_list import FarmList, thin_notes
from outputs.locale.translator import Translator
from outputs.reasons.sentences import sentences, worded


@dataclass(frozen=True)
class Reason:
    topic: str
    sentence: str
    points: float


@dataclass(frozen=True)
class Standing:
    species: str
    canton: str
    rank: int
    size: int  # of the list
    tied: int  # other farms with the same score, among which a lottery decides
    above: float  # the share of the list with a lower score
    risk: float
    usual_risk: float
    start: float  # in points, as is the score
    score: float
    reasons: list[Reason]
    note: str

    @property
    def by_rule(self) -> bool:
        return bool(pd.isna(self.risk))

    @property
    def rest(self) -> float:
        """As the figures are shown, so that a reader's sum comes out."""
        return self.score - self.start - sum(reason.points for reason in self.reasons)


def for_the_farmer(farm_list: FarmList) -> FarmList:
    """Silent on planned visits, on complaints, and on how past visits came about."""
    return replace(
        farm_list,
        reasons=farm_list.reasons[farm_list.reasons["feature"] != ON_SUSPICION],
        visits=farm_list.visits.assign(kind=None),
        plan=farm_list.plan[:0],
        duties=farm_list.duties[:0],
    )


def standings(farm_list: FarmList, holding: str, _: Translator) -> list[Standing]:
    """`farm_list.farms` has the holding's whole canton, or more."""
    farms, found = farm_list.farms, []
    own = farms[farms["holding_id"] == holding]
    reasons = worded(farm_list.reasons[farm_list.reasons["holding_id"] == holding], _)
    reasons = reasons.assign(
        sentence=sentences(reasons), points=(100 * reasons["contribution"]).round(1)
    )
    for farm, note in zip(own.itertuples(), thin_notes(own, _), strict=True):
        others = farms[(farms["canton"] == farm.canton) & (farms["species"] == farm.species)]
        rows = reasons.loc[reasons["species"] == farm.species, ["topic", "sentence", "points"]]
        standing = Standing(
            _.term(farm.species),
            farm.canton,
            farm.canton_rank,
            farm.canton_size,
            tied=int((others["score"] == farm.score).sum()) - 1,
            above=(others["score"] < farm.score).mean(),
            risk=farm.risk,
            usual_risk=others["risk"].mean(),
            start=round(100 * farm.base_value, 1),
            score=round(100 * farm.score, 1),
            reasons=[Reason(*row) for row in rows.to_numpy()],
            note=note,
        )
        found.append(standing)
    return found
