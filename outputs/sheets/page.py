"""Printable visit sheets. They carry no score, and do not tell a risk visit from a random one."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from features.catalogue import describe
from features.farm.declarations import FARM_FACTS
from models.defects import open_defects
from models.focus import LOOK_AT
from outputs.lists.browser import visit_results
from outputs.lists.farm_list import FarmList, complaint_text
from outputs.locale.translator import Translator
from outputs.pages.rendering import write_page
from registries.species import species_named

Facts = list[tuple[str, str]]


@dataclass(frozen=True)
class Sheet:
    visit_id: str
    holding: str
    kind: str
    purpose: str
    record_as: str
    tasks: list[str]
    announced: bool
    due: str
    facts: Facts
    herds: dict[str, Facts]
    history: list[list[str]]
    look_at: Facts  # by species
    defects: list[list[str]]


def write_sheets(folder: Path, canton: str, farm_list: FarmList, _: Translator) -> None:
    plan = farm_list.plan[farm_list.plan["completed_on"].isna()].sort_values(
        ["holding_id", "visit_id"]
    )
    farms = farm_list.farms[farm_list.farms["holding_id"].isin(plan["holding_id"])]
    holdings = farms.drop_duplicates("holding_id")
    visits = farm_list.visits[farm_list.visits["holding_id"].isin(plan["holding_id"])]
    visits = visits.sort_values("inspected_on", ascending=False, kind="stable")

    history = defaultdict(list)
    kinds = visits["kind"].replace({"risk": "other", "random": "other"})
    columns = visits["inspected_on"].map(_.day), _.terms(visits["species"]), _.terms(kinds)
    for holding, *row in zip(visits["holding_id"], *columns, visit_results(visits, _), strict=True):
        history[holding].append(row)
    tasks = defaultdict(list)
    for duty in farm_list.duties[farm_list.duties["state"] == "planned"].itertuples():
        tasks[duty.visit_id].append(duty)
    kind_of = dict(
        zip(holdings["holding_id"], _.terms(holdings["holding_type"]).fillna(""), strict=True)
    )
    facts = _facts(holdings, FARM_FACTS, _)
    herds = {
        _.term(str(species)): _facts(rows, species_named(str(species)).sheet_facts, _)
        for species, rows in farms.groupby("species")
    }
    look_at, defects = _look_at(farms, _), _defects(visits, _)
    sheets = [
        Sheet(
            visit.visit_id,
            visit.holding_id,
            kind_of.get(visit.holding_id, ""),
            *_purpose({duty.ground for duty in tasks[visit.visit_id]}, _),
            [text for duty in tasks[visit.visit_id] if (text := _task(duty, _))],
            visit.announced,
            "" if pd.isna(visit.due_on) else _.day(visit.due_on),
            facts.get(visit.holding_id, []),
            {
                name: herd[visit.holding_id]
                for name, herd in herds.items()
                if visit.holding_id in herd
            },
            history[visit.holding_id],
            look_at[visit.holding_id],
            defects[visit.holding_id],
        )
        for visit in plan.itertuples()
    ]
    context = {"canton": canton, "farm_list": farm_list, "sheets": sheets}
    write_page(folder / "visits.html", "sheets/sheets.html", _=_, language=_.language, **context)


def _look_at(farms: pd.DataFrame, _: Translator) -> dict[str, Facts]:
    """In the order of the alphabet, which says nothing of how likely each is."""
    herds = defaultdict(list)
    for holding, species, *categories in farms[["holding_id", "species", *LOOK_AT]].to_numpy():
        if named := sorted(_.term(category) for category in categories if pd.notna(category)):
            herds[holding].append((_.term(species), ", ".join(named)))
    return herds


def _defects(visits: pd.DataFrame, _: Translator) -> dict[str, list[list[str]]]:
    rows = defaultdict(list)
    for holding, species, day, category, severity in open_defects(visits).to_numpy():
        what = _("violation") if pd.isna(category) else _.term(category)
        how_bad = "" if pd.isna(severity) else _.term(severity)
        rows[holding].append([_.day(day), _.term(species), what, how_bad])
    return rows


def _purpose(grounds: set[str], _: Translator) -> tuple[str, str]:
    """What the trip is for, and the one kind of visit whose record meets all its duties."""
    kinds = {
        "due": _("Basic visit"),
        "complaint": _("Visit on suspicion"),
        "follow_up": _("Follow-up visit"),
    }
    named = [kind for ground, kind in kinds.items() if ground in grounds] or [_("Additional visit")]
    return " + ".join(named), named[0]


def _task(duty: Any, _: Translator) -> str | None:
    species = "" if pd.isna(duty.species) else f"{_.term(duty.species).capitalize()}. "
    if duty.ground == "complaint":
        return species + complaint_text(duty.arose_on, duty.note, _)
    if duty.ground == "follow_up":
        severity = "" if pd.isna(duty.severity) else f" ({_.term(duty.severity)})"
        return (
            species + _("Check again the violation of {day}", day=_.day(duty.arose_on)) + severity
        )
    return species + _("Basic visit") if species else None


def _facts(farms: pd.DataFrame, names: tuple[str, ...], _: Translator) -> dict[str, Facts]:
    facts: dict[str, Facts] = {holding: [] for holding in farms["holding_id"]}
    for name in farms.columns.intersection(names):
        known, label = farms[["holding_id", name]].dropna(), _.feature(name)
        values = _.values(known[name], pd.Series(describe(name).unit, known.index))
        for holding, value in zip(known["holding_id"].tolist(), values.tolist(), strict=True):
            facts[holding].append((label, value))
    return facts
