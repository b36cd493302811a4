"""What one visit's sheet says. It has no score, and tells no risk visit from a random one."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

from features.catalogue import describe
from features.farm.declarations import FARM_FACTS
from features.snapshot import is_among
from models.defects import open_defects
from models.focus import LOOK_AT
from outputs.lists.farm_list import FarmList, complaint_text, visit_results
from outputs.locale.translator import Translator
from registries.species import species_named

Facts = list[tuple[str, str]]

_PAST_VISITS = 5  # that fit on the page
_KINDS = {"due": "routine", "complaint": "suspicion", "follow_up": "follow_up"}


@dataclass(frozen=True)
class Sheet:
    visit: Any  # its row of the plan
    holding_type: str
    position: tuple[float, float] | None  # latitude and longitude
    contacts: Facts
    purpose: str
    record_as: str
    tasks: list[str]
    overdue: bool
    facts: Facts
    herds: dict[str, Facts]
    history: list[list[str]]
    look_at: Facts  # by species
    defects: list[list[str]]


def kinds_by_visit(duties: pd.DataFrame) -> dict[str, list[str]]:
    """What each trip is for. A record of the first kind meets all its duties."""
    grounds = defaultdict(set)
    for visit_id, ground in zip(duties["visit_id"], duties["ground"], strict=True):
        grounds[visit_id].add(ground)
    kinds = {key: [k for g, k in _KINDS.items() if g in own] for key, own in grounds.items()}
    return defaultdict(lambda: ["other"], {key: own for key, own in kinds.items() if own})


def kind_names(_: Translator) -> dict[str, str]:
    return {
        "routine": _("Basic visit"),
        "suspicion": _("Visit on suspicion"),
        "follow_up": _("Follow-up visit"),
        "other": _("Additional visit"),
    }


def open_sheets(farm_list: FarmList, _: Translator) -> list[Sheet]:
    """By holding."""
    plan = farm_list.plan[farm_list.plan["completed_on"].isna()]
    plan = plan.sort_values(["holding_id", "visit_id"])
    farms = farm_list.farms[is_among(farm_list.farms["holding_id"], plan["holding_id"])]
    holdings = farms.drop_duplicates("holding_id").set_index("holding_id")
    types = _.terms(holdings["holding_type"]).dropna().to_dict()
    located = holdings[["lat", "lon"]].dropna()
    positions = {holding: (lat, lon) for holding, lat, lon in located.itertuples()}
    facts, herds = _facts(holdings, FARM_FACTS, _), _herds(farms, _)
    visits = farm_list.visits[is_among(farm_list.visits["holding_id"], plan["holding_id"])]
    visits = visits.sort_values("inspected_on", ascending=False, kind="stable")
    look_at, defects = _look_at(farms, _), _defects(visits, _)
    history, contacts = _history(visits, _), farm_list.contacts_by_holding()
    planned = farm_list.duties[farm_list.duties["state"] == "planned"]
    kinds, names = kinds_by_visit(planned), kind_names(_)
    tasks: dict[str, list[str]] = defaultdict(list)
    for duty in planned.itertuples():
        tasks[duty.visit_id] += filter(None, [_task(duty, _)])
    return [
        Sheet(
            visit,
            types.get(visit.holding_id, ""),
            positions.get(visit.holding_id),
            contacts.get(visit.holding_id, []),
            " + ".join(names[kind] for kind in kinds[visit.visit_id]),
            names[kinds[visit.visit_id][0]],
            tasks[visit.visit_id],
            visit.due_on < pd.Timestamp(farm_list.as_of),
            facts[visit.holding_id],
            herds[visit.holding_id],
            history[visit.holding_id][:_PAST_VISITS],
            look_at[visit.holding_id],
            defects[visit.holding_id],
        )
        for visit in plan.itertuples()
    ]


def _history(visits: pd.DataFrame, _: Translator) -> dict[str, list[list[str]]]:
    kinds = visits["kind"].replace({"risk": "other", "random": "other"})
    columns = _.days(visits["inspected_on"]), _.terms(visits["species"]), _.terms(kinds)
    history = defaultdict(list)
    for holding, *row in zip(visits["holding_id"], *columns, visit_results(visits, _), strict=True):
        history[holding].append(row)
    return history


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


def _task(duty: Any, _: Translator) -> str | None:
    species = "" if pd.isna(duty.species) else f"{_.term(duty.species).capitalize()}. "
    if duty.ground == "complaint":
        return species + complaint_text(duty.arose_on, duty.note, _)
    if duty.ground == "follow_up":
        severity = "" if pd.isna(duty.severity) else f" ({_.term(duty.severity)})"
        again = _("Check again the violation of {day}", day=_.day(duty.arose_on))
        return species + again + severity
    return species + _("Basic visit") if species else None


def _herds(farms: pd.DataFrame, _: Translator) -> dict[str, dict[str, Facts]]:
    """By holding and species. The classes of a herd add up to its head count."""
    herds: dict[str, dict[str, Facts]] = defaultdict(dict)
    for species, rows in farms.set_index("holding_id").groupby("species"):
        names = species_named(str(species)).sheet_facts
        classes = rows.filter(names).filter(regex="^count_of_").dropna(axis=1, how="all")
        whole = _facts(rows, [name for name in names if name == "head_count"], _)
        parts = _facts(rows, list(classes), _)
        more = _facts(rows, [name for name in names if name not in ("head_count", *classes)], _)
        rest = rows["head_count"] - classes.sum(axis=1) if classes.shape[1] else pd.Series()
        for holding, count in rest[rest > 0].items():
            parts[str(holding)].append((_("Head count: others"), _.value(count, "count")))
        for holding in rows.index:
            herds[holding][_.term(str(species))] = whole[holding] + parts[holding] + more[holding]
    return herds


def _facts(
    farms: pd.DataFrame, names: list[str] | tuple[str, ...], _: Translator
) -> dict[str, Facts]:
    facts: dict[str, Facts] = defaultdict(list)
    for name in filter(farms.__contains__, names):
        known, label = farms[name].dropna(), _.feature(name)
        values = _.values(known, pd.Series(describe(name).unit, known.index))
        for holding, value in zip(known.index.tolist(), values.tolist(), strict=True):
            facts[holding].append((label, value))
    return facts
