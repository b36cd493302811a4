"""A canton's list as priority.csv and priority.xlsx."""

from pathlib import Path

import numpy as np
import pandas as pd

from models.index import MODELS
from outputs.lists.farm_list import FarmList, sentences
from outputs.locale.translator import Translator
from outputs.spreadsheets import SheetColumn, write_csv, write_workbook

REASONS = ["reason_1", "reason_2", "reason_3"]
_CSV = ["holding_id", "species", "canton", "canton_rank", "rank", "ranker", "risk", "ground"]
_CSV += ["announced", "due_on", "completed_on", *REASONS, "groups", "note"]


def write_tables(
    folder: Path,
    farm_list: FarmList,
    farms: pd.DataFrame,
    reasons: pd.DataFrame,
    notes: list[str],
    _: Translator,
) -> None:
    raising = reasons[reasons["contribution"] > 0]
    place = raising.groupby("row").cumcount()
    farms = farms.assign(groups=_main_groups(farms, _), risk=farms["risk"].round(5))
    for k, name in enumerate(REASONS):
        nth = raising[place == k]
        farms[name] = sentences(nth, _).set_axis(nth["row"])
    write_csv(farm_list.with_contacts(farms[_CSV], farms), folder / "priority.csv")

    ranked_by = _.terms(farms["ranker"]).radd(_("simple rule") + ": ")
    yes_no = {True: _("yes"), False: _("no")}
    dates = _.date_format
    columns = [
        SheetColumn(_("Holding"), farms["holding_id"], 18),
        SheetColumn(_("Species"), _.terms(farms["species"]), 11),
        SheetColumn(_("Rank in canton"), farms["canton_rank"], 10, "0"),
        SheetColumn(_("Risk"), farms["risk"], 9, "0.0%"),
        SheetColumn(_("Planned visit"), _.terms(farms["ground"]), 15),
        SheetColumn(_("Announced"), farms["announced"].map(yes_no), 14),
        SheetColumn(_("Due on"), farms["due_on"], 12, dates),
        *(SheetColumn(f"{_('Reason')} {k}", farms[name], 42) for k, name in enumerate(REASONS, 1)),
        SheetColumn(_("Feature groups that raise the score most"), farms["groups"], 36),
        SheetColumn(_("Note"), farms["note"].replace("", None), 30),
        *(SheetColumn(str(n), v, 22) for n, v in farm_list.with_contacts(farms[[]], farms).items()),
    ]
    if farms["completed_on"].notna().any():
        columns.insert(7, SheetColumn(_("Completed on"), farms["completed_on"], 13, dates))
    if (by_rule := ~farms["ranker"].isin(MODELS)).any():
        columns.insert(4, SheetColumn(_("Ranked by"), ranked_by.where(by_rule), 30))
    write_workbook(folder / "priority.xlsx", {_("Priority list"): columns}, (_("Notes"), notes))


def _main_groups(farms: pd.DataFrame, _: Translator) -> pd.Series:
    """The two largest SHAP totals, in points of the score from 0 to 100."""
    totals = farms.filter(regex="^group_")
    labels = [_.group(name.removeprefix("group_")) for name in totals]
    points = np.nan_to_num(100 * totals.to_numpy())
    top = np.argsort(-points, axis=1, kind="stable")[:, :2]
    texts = [
        "; ".join(f"{labels[k]} +{p:.1f}" for k, p in zip(ks, ps, strict=True) if p >= 0.05) or None
        for ks, ps in zip(top.tolist(), np.take_along_axis(points, top, 1).tolist(), strict=True)
    ]
    return pd.Series(texts, farms.index, "str")
