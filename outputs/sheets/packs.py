"""Write a canton's sheets, and each inspector's pack for the coming weeks."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby
from pathlib import Path

import pandas as pd
lazy import icalendar

from outputs.lists.farm_list import FarmList
from outputs.locale.translator import Translator
from outputs.pages.rendering import write_page
from outputs.sheets.sheet import Sheet, open_sheets
from outputs.spreadsheets import SheetColumn, write_workbook
from outputs.stored.names import file_name


@dataclass(frozen=True)
class Call:
    sheet: Sheet
    arrives: datetime
    leaves: datetime


@dataclass(frozen=True)
class Tour:
    day: date
    calls: list[Call]
    starts: datetime
    ends: datetime
    drive_minutes: int


def write_sheets(folder: Path, canton: str, farm_list: FarmList, _: Translator) -> None:
    sheets = open_sheets(farm_list, _)
    context = {"_": _, "language": _.language, "canton": canton, "farm_list": farm_list}
    write_page(folder / "visits.html", "sheets/sheets.html", sheets=sheets, **context)
    first = max(farm_list.as_of, farm_list.plan_from)
    last = first + farm_list.tours.fixed - timedelta(1)
    weeks = _("Visits from {first} to {last}", first=_.day(first), last=_.day(last))
    coming = [sheet for sheet in sheets if sheet.visit.scheduled_on <= pd.Timestamp(last)]
    for inspector in farm_list.plan["inspector_id"].dropna().unique():
        own = [sheet for sheet in coming if sheet.visit.inspector_id == inspector]
        tours, pack = _tours(own, farm_list.tours.day_starts), folder / file_name(inspector)
        title = f"{inspector}: {weeks}"
        write_page(pack / "visits.html", "sheets/pack.html", title=title, tours=tours, **context)
        calls = [call for tour in tours for call in tour.calls]
        _write_workbook(pack / "visits.xlsx", calls, title, farm_list, _)
        (pack / "visits.ics").write_bytes(_calendar(calls, farm_list.as_of, _))


def _tours(sheets: list[Sheet], day_starts: time) -> list[Tour]:
    tours = []
    in_order = sorted(sheets, key=lambda sheet: (sheet.visit.scheduled_on, sheet.visit.stop))
    for day, own in groupby(in_order, lambda sheet: sheet.visit.scheduled_on.date()):
        clock = starts = datetime.combine(day, day_starts)
        calls, drive = [], 0
        for sheet in own:
            arrives = clock + timedelta(minutes=int(sheet.visit.drive_minutes))
            clock = arrives + timedelta(minutes=int(sheet.visit.visit_minutes))
            calls.append(Call(sheet, arrives, clock))
            drive += sheet.visit.drive_minutes + sheet.visit.home_minutes
        ends = clock + timedelta(minutes=int(calls[-1].sheet.visit.home_minutes))
        tours.append(Tour(day, calls, starts, ends, drive))
    return tours


def _write_workbook(
    path: Path, calls: list[Call], title: str, farm_list: FarmList, _: Translator
) -> None:
    sheets = [call.sheet for call in calls]
    plan = farm_list.plan.set_index("visit_id").loc[[sheet.visit.visit_id for sheet in sheets]]
    contacts = farm_list.contacts.set_index("holding_id").reindex(plan["holding_id"])
    columns = [
        SheetColumn(_("Day"), plan["scheduled_on"], 12, _.date_format),
        SheetColumn(_("Time"), pd.Series([f"{call.arrives:%H:%M}" for call in calls]), 8),
        SheetColumn(_("Holding"), plan["holding_id"], 18),
        *(SheetColumn(name, values, 22) for name, values in contacts.items()),
        SheetColumn(_("Purpose"), pd.Series([sheet.purpose for sheet in sheets]), 30),
        SheetColumn(_("Announced"), _.yes_or_no(plan["announced"]), 13),
        SheetColumn(_("Due on"), plan["due_on"], 12, _.date_format),
        SheetColumn(_("Visit number"), plan.index.to_series(), 14),
        SheetColumn(_("Note"), pd.Series([" ".join(s.tasks) or None for s in sheets]), 50),
    ]
    write_workbook(path, {_("Visits"): columns}, (_("Notes"), [title, *farm_list.provenance(_)]))


def _calendar(calls: list[Call], as_of: date, _: Translator) -> bytes:
    """Calendars are often shared, so an entry does not say what the visit is for."""
    calendar = icalendar.Calendar(version="2.0", prodid="-//farmrisk//visits//EN")
    for call in calls:
        sheet, event = call.sheet, icalendar.Event()
        entries = {
            "uid": f"{sheet.visit.visit_id}@farmrisk",
            "dtstamp": datetime.combine(as_of, time(), UTC),
            "sequence": as_of.toordinal(),  # so that a later pack's entry replaces this one
            "dtstart": call.arrives,
            "dtend": call.leaves,
            "summary": f"{_('Holding')} {sheet.visit.holding_id}",
            "description": _("announced") if sheet.visit.announced else _("unannounced"),
            "location": ", ".join(value for __, value in sheet.contacts),
            "geo": sheet.position and tuple(round(degrees, 5) for degrees in sheet.position),
            "class": "CONFIDENTIAL",
        }
        for name, value in entries.items():
            if value:
                event.add(name, value)
        calendar.add_component(event)
    return calendar.to_ical()
