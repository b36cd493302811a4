"""Printable visit sheets. They carry no score, and do not tell a risk visit from a random one."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from features.catalogue import describe
from features.farm.declarations import FARM_FACTS
from outputs.lists.browser import visit_results
from outputs.lists.farm_list import FarmList
from outputs.locale.translator import Translator
from outputs.pages.rendering import write_page
from registries.species import species_named


def write_sheets(folder: Path, canton: str, farm_list: FarmList, _: Translator) -> None:
    plan = farm_list.plan[farm_list.plan["completed_on"].isna()].sort_values("holding_id")
    farms = farm_list.farms[farm_list.farms["holding_id"].isin(plan["holding_id"])]
    holdings = farms.drop_duplicates("holding_id")
    visits = farm_list.visits[farm_list.visits["holding_id"].isin(plan["holding_id"])]
    visits = visits.sort_values("inspected_on", ascending=False, kind="stable")

    history = defaultdict(list)
    kinds = visits["kind"].replace({"risk": "other", "random": "other"})
    columns = visits["inspected_on"].map(_.day), _.terms(visits["species"]), _.terms(kinds)
    for holding, *row in zip(visits["holding_id"], *columns, visit_results(visits, _), strict=True):
        history[holding].append(row)
    purposes = {"follow_up": _("Follow-up visit"), "due": _("Basic visit")}
    kind_of = dict(
        zip(holdings["holding_id"], _.terms(holdings["holding_type"]).fillna(""), strict=True)
    )
    facts = _facts(holdings, FARM_FACTS, _)
    herds = {
        _.term(str(species)): _facts(rows, species_named(str(species)).sheet_facts, _)
        for species, rows in farms.groupby("species")
    }
    sheets = [
        {
            "holding": visit.holding_id,
            "kind": kind_of[visit.holding_id],
            "purpose": purposes.get(visit.ground, _("Additional visit")),
            "announced": visit.announced,
            "due": "" if pd.isna(visit.due_on) else _.day(visit.due_on),
            "facts": facts[visit.holding_id],
            "herds": {
                name: herd[visit.holding_id]
                for name, herd in herds.items()
                if visit.holding_id in herd
            },
            "history": history[visit.holding_id],
        }
        for visit in plan.itertuples()
        if visit.holding_id in kind_of
    ]
    context = {"canton": canton, "farm_list": farm_list, "sheets": sheets}
    write_page(folder / "visits.html", "sheets/sheets.html", _=_, language=_.language, **context)


def _facts(
    farms: pd.DataFrame, names: tuple[str, ...], _: Translator
) -> dict[str, list[tuple[str, str]]]:
    facts: dict[str, list[tuple[str, str]]] = {holding: [] for holding in farms["holding_id"]}
    for name in farms.columns.intersection(names):
        known, label = farms[["holding_id", name]].dropna(), _.feature(name)
        values = _.values(known[name], pd.Series(describe(name).unit, known.index))
        for holding, value in zip(known["holding_id"].tolist(), values.tolist(), strict=True):
            facts[holding].append((label, value))
    return facts
