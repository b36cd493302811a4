"""A canton's list as priority.csv and priority.xlsx."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from models.index import MODELS
from outputs.lists.farm_list import FarmList, cautions, complaint_text, disclaimer, thin_notes, ties
from outputs.locale.translator import Translator
from outputs.reasons.sentences import sentences
from outputs.spreadsheets import SheetColumn, write_csv, write_workbook

REASONS = ["reason_1", "reason_2", "reason_3"]
_VISIT = ["ground", "announced", "due_on", "completed_on"]
_CSV = ["holding_id", "species", "canton", "canton_rank", "rank", "ranker", "risk", *_VISIT]
_CSV += [*REASONS, "groups", "note", "tied"]


def write_tables(
    folder: Path, canton: str, farm_list: FarmList, reasons: pd.DataFrame, _: Translator
) -> None:
    """`reasons` are `worded`."""
    farms = _with_reasons(_with_next_visit(farm_list, _), reasons)
    write_csv(farm_list.with_contacts(farms[_CSV], farms), folder / "priority.csv")

    ranked_by = _.terms(farms["ranker"]).radd(_("simple rule") + ": ")
    dates = _.date_format
    columns = [
        SheetColumn(_("Holding"), farms["holding_id"], 18),
        SheetColumn(_("Species"), _.terms(farms["species"]), 11),
        SheetColumn(_("Rank in canton"), farms["canton_rank"], 10, "0"),
        SheetColumn(_("Risk"), farms["risk"], 9, "0.0%"),
        SheetColumn(_("Planned visit"), _.terms(farms["ground"]), 15),
        SheetColumn(_("Announced"), _.yes_or_no(farms["announced"]), 14),
        SheetColumn(_("Due on"), farms["due_on"], 12, dates),
        *(SheetColumn(f"{_('Reason')} {k}", farms[name], 42) for k, name in enumerate(REASONS, 1)),
        SheetColumn(_("Topics that raise the score most, in points"), farms["groups"], 36),
        SheetColumn(_("Note"), farms["note"].replace("", None), 30),
        *(SheetColumn(str(n), v, 22) for n, v in farm_list.with_contacts(farms[[]], farms).items()),
    ]
    if farms["completed_on"].notna().any():
        columns.insert(7, SheetColumn(_("Completed on"), farms["completed_on"], 13, dates))
    if (by_rule := ~farms["ranker"].isin(MODELS)).any():
        columns.insert(4, SheetColumn(_("Ranked by"), ranked_by.where(by_rule), 30))
    if farms["tied"].any():
        columns.insert(
            3, SheetColumn(_("Tied, by lottery"), farms["tied"].map({True: _("yes")}), 11)
        )
    heading = f"{_('Priority list')} {canton}. {_('As of {day}', day=_.day(farm_list.as_of))}"
    notes = [heading, *cautions(farm_list, _), disclaimer(_)]
    write_workbook(folder / "priority.xlsx", {_("Priority list"): columns}, (_("Notes"), notes))


def _with_next_visit(farm_list: FarmList, _: Translator) -> pd.DataFrame:
    """The farms in list order, with their next visit or else their last, and a `note`."""
    order = {"by": ["completed_on", "due_on"], "ascending": [False, True], "na_position": "first"}
    visits = farm_list.plan.sort_values(**order).drop_duplicates("holding_id")
    farms = farm_list.farms.merge(visits[["holding_id", *_VISIT]], how="left")
    farms = farms.sort_values(["species", "canton_rank"], ignore_index=True)
    owed = _duty_notes(farm_list.duties, _)
    notes = pd.Series([owed.get(key, "") for key in farms["holding_id"]], dtype="str")
    notes = (notes + thin_notes(farms, _)).str.strip()
    return farms.assign(note=notes, tied=ties(farms), risk=farms["risk"].round(5))


def _duty_notes(duties: pd.DataFrame, _: Translator) -> dict[str, str]:
    notes: dict[str, str] = defaultdict(str)
    for duty in duties[duties["state"].isin(["planned", "unplanned"])].itertuples():
        if duty.ground == "complaint":
            notes[duty.holding_id] += f"{complaint_text(duty.arose_on, duty.note, _)} "
        if duty.state == "unplanned":
            owed = {"ground": _.term(duty.ground), "day": _.day(duty.due_on)}
            notes[duty.holding_id] += (
                _("Owed by {day}, but not in the plan: {ground}.", **owed) + " "
            )
    return dict(notes)


def _with_reasons(farms: pd.DataFrame, reasons: pd.DataFrame) -> pd.DataFrame:
    """Those that raise the score most, and the points of the first two topics."""
    rows = farms[["holding_id", "species", "risk"]].reset_index(names="row").merge(reasons)
    rows = rows[(rows["contribution"] > 0) | rows["risk"].isna()].set_index("row")
    place = rows.groupby("row").cumcount()
    texts = {name: sentences(rows[place == k]) for k, name in enumerate(REASONS)}
    points = rows["topic"] + " +" + (100 * rows["contribution"]).round(1).astype("str")
    first, second = (points[(place == k) & rows["risk"].notna()] for k in (0, 1))
    groups = first + ("; " + second).reindex(first.index, fill_value="")
    return farms.assign(**texts, groups=groups)
