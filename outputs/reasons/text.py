"""What `farmrisk explain` prints: one holding's reasons, or why it stands apart from another."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from features.catalogue import describe
from outputs.lists.farm_list import FarmList, cautions, disclaimer
from outputs.locale.translator import Translator
from outputs.reasons.sentences import between_two
from outputs.reasons.standing import Standing, for_the_farmer, standings

_TOPICS = 8


class Pair(NamedTuple):
    """Two holdings' rows of one species."""

    points: pd.DataFrame  # by topic
    shares: pd.DataFrame  # by feature
    features: pd.DataFrame


def holding_text(farm_list: FarmList, holding: str, _: Translator) -> str:
    lines = []
    for standing in standings(for_the_farmer(farm_list), holding, _):
        lines += [_heading(holding, standing, _), *_account(standing, _)]
        lines += [f"  {standing.note}", ""] if standing.note else [""]
    return "\n".join([*lines, *cautions(farm_list.of_canton_of(holding), _), disclaimer(_)])


def _heading(holding: str, standing: Standing, _: Translator) -> str:
    parts = [_("rank {rank} of {size}", rank=standing.rank, size=standing.size)]
    if standing.tied:
        parts.append(_("Tied with {count} more; a lottery decides among them", count=standing.tied))
    if not standing.by_rule:
        risk, usual = (_.value(risk, "share") for risk in (standing.risk, standing.usual_risk))
        parts.append(_("Risk {risk}; usual in this canton {usual}", risk=risk, usual=usual))
    return f"{holding}, {standing.species}, {standing.canton}: {'. '.join(parts)}"


def _account(standing: Standing, _: Translator) -> Iterator[str]:
    if standing.by_rule:
        yield from (f"  {reason.sentence}" for reason in standing.reasons)
        return
    yield f"  {standing.start:6.1f}  {_('Points of a usual farm')}"
    yield from (f"  {r.points:+6.1f}  {r.topic}. {r.sentence}" for r in standing.reasons)
    yield f"  {standing.rest:+6.1f}  {_('Everything else')}"
    yield f"  {standing.score:6.1f}  {_('Points of this farm')}"


def versus_text(
    farm_list: FarmList, one: str, other: str, tables: dict[str, Pair], _: Translator
) -> str:
    """`tables` has each species that both keep."""
    lines = []
    for species, (points, shares, features) in tables.items():
        pair = [
            next(s for s in standings(farm_list, h, _) if s.species == _.term(species))
            for h in (one, other)
        ]
        lines += [_heading(holding, s, _) for holding, s in zip((one, other), pair, strict=True)]
        gaps = (100 * (points.iloc[0] - points.iloc[1])).round(1)
        gaps = gaps[gaps != 0].sort_values(key=abs, ascending=False).head(_TOPICS)
        lines.append("  " + _("Points by which {one} stands above {other}", one=one, other=other))
        for topic, gap in gaps.items():
            names = [n for n in shares if n in features and describe(n).topic == topic]
            fact = _difference(names, (shares.iloc[0] - shares.iloc[1]) * gap, features, _)
            lines.append(f"  {gap:+6.1f}  {_.group(str(topic))}{fact}")
        whole = pair[0].score - pair[1].score
        lines += [
            f"  {whole - gaps.sum():+6.1f}  {_('Everything else')}",
            f"  {whole:+6.1f}  " + _("In all"),
            "",
        ]
    notes = (note for own in (one, other) for note in cautions(farm_list.of_canton_of(own), _))
    return "\n".join([*lines, *dict.fromkeys(notes), disclaimer(_)])


def _difference(names: list[str], weights: pd.Series, features: pd.DataFrame, _: Translator) -> str:
    strongest = sorted(names, key=lambda name: -weights[name])
    facts = (
        between_two(name, features[name].iloc[0], features[name].iloc[1], _) for name in strongest
    )
    return next((f". {fact}" for fact in facts if fact), "")
