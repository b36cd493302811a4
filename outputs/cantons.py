"""Write one canton's lists and visit sheets, or one holding's reasons."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from outputs.browser import write_browser_page
from outputs.listing import Listing, cautions, disclaimer, sentences, worded_farms, worded_reasons
from outputs.names import file_name
from outputs.sheets import write_sheets
from outputs.tables import write_tables
from outputs.words import Words


def write_canton(run: Path, canton: str, listing: Listing, _: Words) -> None:
    """`listing` holds this canton alone."""
    folder = run / "cantons" / file_name(canton)
    farms = worded_farms(listing, _)
    reasons = worded_reasons(listing, farms, _)
    write_browser_page(folder / "priority.html", "priority.html", listing, farms, reasons, _)
    heading = f"{_('Priority list')} {canton}. {_('As of {day}', day=_.day(listing.as_of))}"
    write_tables(folder, farms, reasons, [heading, *cautions(listing, _), disclaimer(_)], _)
    write_sheets(run / "sheets" / file_name(canton), canton, listing, _)


def write_holding_page(path: Path, listing: Listing, _: Words) -> None:
    """For answering a farmer, so silent on planned visits and on how past ones came about."""
    listing = replace(listing, plan=listing.plan[:0], visits=listing.visits.assign(kind=None))
    farms = worded_farms(listing, _)
    write_browser_page(path, "holding.html", listing, farms, worded_reasons(listing, farms, _), _)


def holding_text(listing: Listing, _: Words) -> str:
    farms = worded_farms(listing, _)
    reasons = worded_reasons(listing, farms, _)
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
    return "\n".join([*lines, *cautions(listing, _), disclaimer(_)])
