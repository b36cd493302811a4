"""A canton's plan as visits.csv and visits.xlsx, for its inspection system."""

from pathlib import Path

import pandas as pd

from outputs.lists.farm_list import FarmList
from outputs.locale.translator import Translator
from outputs.sheets.sheet import kind_names, kinds_by_visit
from outputs.spreadsheets import SheetColumn, write_csv, write_workbook
from registries.settings import TableMapping

_COLUMNS = ["visit_id", "holding_id", "species", "ground", "kind", "announced", "due_on", "month"]
_COLUMNS += ["inspector_id", "scheduled_on", "stop", "completed_on", "remark"]
_YES_NO = ("true", "yes"), ("false", "no")


def write_visits(folder: Path, farm_list: FarmList, _: Translator) -> None:
    """Neither a value nor the order of the rows tells a risk visit from a random one."""
    plan, kinds = farm_list.plan, kinds_by_visit(farm_list.duties)
    visits = plan.assign(
        ground=plan["ground"].replace({"risk": "additional", "random": "additional"}),
        kind=pd.Series([kinds[key][0] for key in plan["visit_id"]], plan.index, "str"),
    )
    order = ["month", "scheduled_on", "inspector_id", "stop", "visit_id"]
    visits = visits.sort_values(order, ignore_index=True)[_COLUMNS]
    if farm_list.own_codes:
        own = farm_list.with_contacts(_in_own_codes(visits, farm_list.own_codes), visits)
        columns = [_as_it_is(str(name), values, _) for name, values in own.items()]
        write_csv(own, folder / "visits.csv", farm_list.own_codes.date_format)
    else:
        contacts = farm_list.with_contacts(visits[[]], visits)
        columns = _worded(visits, _) + [_as_it_is(str(n), v, _) for n, v in contacts.items()]
        write_csv(farm_list.with_contacts(visits, visits), folder / "visits.csv")
    notes = _("Notes"), farm_list.provenance(_)
    write_workbook(folder / "visits.xlsx", {_("Visits"): columns}, notes)


def _in_own_codes(visits: pd.DataFrame, mapping: TableMapping) -> pd.DataFrame:
    """The mapping of `inspections` in reverse. Of several codes for one meaning, the first."""
    own = visits.assign(announced=visits["announced"].map({True: "true", False: "false"}))
    for name in own.columns.intersection(list(mapping.codes)):
        theirs = {ours.lower(): code for code, ours in reversed(mapping.codes[name].items())}
        theirs |= {ours: theirs[word] for ours, word in _YES_NO if word in theirs}
        own[name] = own[name].map(theirs).fillna(own[name])
    headers = {name: header for name, header in mapping.columns.items() if header}
    day = {"scheduled_on": headers["inspected_on"]} if "inspected_on" in headers else {}
    return own.rename(columns=headers | day)


def _as_it_is(name: str, values: pd.Series, _: Translator) -> SheetColumn:
    formats = {"M": _.date_format, "i": "0"}
    return SheetColumn(name, values, 18, formats.get(values.dtype.kind))


def _worded(visits: pd.DataFrame, _: Translator) -> list[SheetColumn]:
    return [
        SheetColumn(_("Visit number"), visits["visit_id"], 14),
        SheetColumn(_("Holding"), visits["holding_id"], 18),
        SheetColumn(_("Species"), _.terms(visits["species"]), 11),
        SheetColumn(_("Purpose"), visits["kind"].map(kind_names(_)), 24),
        SheetColumn(_("Announced"), _.yes_or_no(visits["announced"]), 13),
        SheetColumn(_("Due on"), visits["due_on"], 12, _.date_format),
        SheetColumn(_("Month"), visits["month"], 10, "yyyy-mm"),
        SheetColumn(_("Inspector"), visits["inspector_id"], 16),
        SheetColumn(_("Day"), visits["scheduled_on"], 12, _.date_format),
        SheetColumn(_("Stop"), visits["stop"], 8, "0"),
        SheetColumn(_("Completed on"), visits["completed_on"], 14, _.date_format),
        SheetColumn(_("Note"), visits["remark"].map(_, na_action="ignore"), 40),
    ]
