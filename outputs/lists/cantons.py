"""Write one canton's lists, tables and sheets."""

from pathlib import Path

from outputs.lists.farm_list import FarmList
from outputs.lists.planner.page import write_planners_page
from outputs.lists.tables import write_tables
from outputs.lists.visits import write_visits
from outputs.locale.translator import Translator
from outputs.reasons.sentences import worded
from outputs.sheets.packs import write_sheets
from outputs.spreadsheets import write_csv
from outputs.stored.names import file_name

_OPEN_DUTIES = ["holding_id", "species", "ground", "severity", "arose_on", "due_on", "state"]
_OPEN_DUTIES += ["visit_id", "reason", "note"]


def write_canton(run: Path, canton: str, farm_list: FarmList, _: Translator) -> None:
    """`farm_list` holds this canton alone."""
    folder = run / "cantons" / file_name(canton)
    folder.mkdir(parents=True, exist_ok=True)
    write_csv(farm_list.open_duties[_OPEN_DUTIES], folder / "obligations.csv")
    write_visits(folder, farm_list, _)
    write_sheets(run / "sheets" / file_name(canton), canton, farm_list, _)
    if farm_list.farms.empty:  # a canton that this delivery lacks
        return
    reasons = worded(farm_list.reasons, _)
    write_planners_page(folder / "priority.html", canton, farm_list, reasons, _)
    write_tables(folder, canton, farm_list, reasons, _)
