"""The workbook of a year's visits and results. It names no holding."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from models.planning.statistics import ALL, NOT_KNOWN
from outputs.locale.translator import Translator
from outputs.spreadsheets import SheetColumn, write_workbook


@dataclass(frozen=True)
class Period:
    """The part of the year that the records cover."""

    first: date
    last: date
    intervals_on: date
    synthetic: bool


def write_statistics(
    path: Path,
    visits: dict[str, pd.DataFrame],
    shares: pd.DataFrame,
    intervals: pd.DataFrame,
    period: Period,
    _: Translator,
) -> None:
    titles = {
        "whole": _("Visits"),
        "species": _("Species"),
        "kind": _("Purpose"),
        "announcement": _("Announced"),
        "severity": _("Severity"),
        "category": _("Category"),
    }
    sheets = {titles[by]: _visit_columns(rows, by, titles[by], _) for by, rows in visits.items()}
    reached = _.yes_or_no(shares["share"] >= shares["required"] - 1e-9)
    among = shares["among"].map({"basic": _("basic visits"), "all": _("all visits")})
    sheets[_("Legal shares")] = [
        _cantons(shares, _),
        SheetColumn(_("Among"), among, 22),
        _count(_("Visits"), shares["visits"]),
        _count(_("unannounced").capitalize(), shares["unannounced"]),
        SheetColumn(_("Share"), shares["share"], 12, "0.0%"),
        SheetColumn(_("Required"), shares["required"], 14, "0.0%"),
        SheetColumn(_("Reached"), reached, 12),
    ]
    sheets[_("Intervals")] = [
        _cantons(intervals, _),
        _count(_("Holdings"), intervals["holdings"]),
        _count(_("Within their interval"), intervals["within"]),
        _count(_("No basic visit on record, and not yet due"), intervals["unproven"]),
        _count(_("overdue").capitalize(), intervals["overdue"]),
        SheetColumn(
            _("Share not overdue"), 1 - intervals["overdue"] / intervals["holdings"], 16, "0.0%"
        ),
    ]
    method = _(
        "One holding on one day is one visit. It counts once for each species and each category, "
        "and under its gravest finding. Shares leave out visits whose result or announcement is "
        "not known."
    )
    notes = [
        _("Visits from {first} to {last}", first=_.day(period.first), last=_.day(period.last)),
        f"{_('Intervals')}: {_('As of {day}', day=_.day(period.intervals_on))}",
        *[_("Synthetic data: these farms do not exist.")] * period.synthetic,
    ]
    write_workbook(path, sheets, (_("Notes"), [*notes, method]))


def _visit_columns(rows: pd.DataFrame, by: str, title: str, _: Translator) -> list[SheetColumn]:
    own = {NOT_KNOWN: _("not known"), "announced": _("yes"), "unannounced": _("no")}
    names = SheetColumn(title, rows[by].map(lambda code: own.get(code) or _.term(code)), 28)
    found = _count(_("With a violation"), rows["violations"])
    if by in ("severity", "category"):
        return [_cantons(rows, _), names, found]
    known = rows["visits"] - rows["pending"]
    return [
        _cantons(rows, _),
        *([names] if by != "whole" else []),
        _count(_("Visits"), rows["visits"]),
        found,
        _count(_("result not known").capitalize(), rows["pending"]),
        SheetColumn(
            _("Share with a violation"), rows["violations"] / known.where(known > 0), 16, "0.0%"
        ),
    ]


def _cantons(rows: pd.DataFrame, _: Translator) -> SheetColumn:
    return SheetColumn(_("Canton"), rows["canton"].replace(ALL, _("all")), 12)


def _count(title: str, values: pd.Series) -> SheetColumn:
    return SheetColumn(title, values, 16, "#,##0")
