"""Write one canton's lists and visit sheets, or one holding's reasons."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from features.catalogue import describe
from features.inspections.declarations import ON_SUSPICION
from outputs.lists.browser import write_browser_page
from outputs.lists.farm_list import (
    FarmList,
    cautions,
    disclaimer,
    sentences,
    worded_farms,
    worded_reasons,
)
from outputs.lists.tables import write_tables
from outputs.lists.visits import write_visits
from outputs.locale.translator import Translator
from outputs.sheets.packs import write_sheets
from outputs.spreadsheets import write_csv
from outputs.stored.names import file_name

_OPEN_DUTIES = ["holding_id", "species", "ground", "severity", "arose_on", "due_on", "state"]
_OPEN_DUTIES += ["visit_id", "reason", "note"]


def write_canton(run: Path, canton: str, farm_list: FarmList, _: Translator) -> None:
    """`farm_list` holds this canton alone."""
    folder = run / "cantons" / file_name(canton)
    folder.mkdir(parents=True, exist_ok=True)
    duties = farm_list.duties[farm_list.duties["state"].isin(["planned", "unplanned", "later"])]
    write_csv(
        duties.sort_values(["due_on", "holding_id"])[_OPEN_DUTIES], folder / "obligations.csv"
    )
    write_visits(folder, farm_list, _)
    write_sheets(run / "sheets" / file_name(canton), canton, farm_list, _)
    if farm_list.farms.empty:  # a canton that this delivery lacks
        return
    farms = worded_farms(farm_list, _)
    reasons = worded_reasons(farm_list, farms, _)
    write_browser_page(
        folder / "priority.html", "lists/priority.html", farm_list, farms, reasons, _
    )
    heading = f"{_('Priority list')} {canton}. {_('As of {day}', day=_.day(farm_list.as_of))}"
    write_tables(
        folder, farm_list, farms, reasons, [heading, *cautions(farm_list, _), disclaimer(_)], _
    )


def _for_the_farmer(farm_list: FarmList) -> FarmList:
    """Silent on planned visits, and on how past ones came about, whatever model ranked."""
    keys, group = ["holding_id", "species"], f"group_{describe(ON_SUSPICION).group}"
    farms, telling = farm_list.farms, farm_list.reasons["feature"] == ON_SUSPICION
    if telling.any():
        points = farms[keys].merge(farm_list.reasons[telling], how="left")["contribution"]
        farms = farms.assign(**{group: farms[group] - points.fillna(0).to_numpy()})
    return replace(
        farm_list.without_plan(),
        farms=farms,
        reasons=farm_list.reasons[~telling],
        visits=farm_list.visits.assign(kind=None),
    )


def write_holding_page(path: Path, farm_list: FarmList, _: Translator) -> None:
    farm_list = _for_the_farmer(farm_list)
    farms = worded_farms(farm_list, _)
    write_browser_page(
        path, "lists/holding.html", farm_list, farms, worded_reasons(farm_list, farms, _), _
    )


def holding_text(farm_list: FarmList, _: Translator) -> str:
    farm_list = _for_the_farmer(farm_list)
    farms = worded_farms(farm_list, _)
    reasons = worded_reasons(farm_list, farms, _)
    reasons["sentence"] = sentences(reasons, _)
    lines = []
    for row, farm in farms.iterrows():
        place = _("rank {rank} of {size}", rank=farm["canton_rank"], size=farm["canton_size"])
        risk = "" if pd.isna(farm["risk"]) else f". {_('Risk')}: {_.value(farm['risk'], 'share')}"
        lines += [
            f"{farm['holding_id']}, {_.term(farm['species'])}, {farm['canton']}: {place}{risk}"
        ]
        own = reasons[reasons["row"] == row]
        totals = farm.filter(regex="^group_").dropna().sort_values(key=abs, ascending=False).head(6)
        groups = [_.group(str(name).removeprefix("group_")) for name in totals.index]
        for title, points, texts in (
            (_("Main reasons"), own["contribution"], own["sentence"]),
            (_("Totals by feature group"), totals, groups),
        ):
            lines += [f"  {title} ({_('points of the score')})"]
            lines += [f"  {100 * p:+6.1f}  {text}" for p, text in zip(points, texts, strict=True)]
        lines += [f"  {farm['note']}", ""] if farm["note"] else [""]
    return "\n".join([*lines, *cautions(farm_list, _), disclaimer(_)])
