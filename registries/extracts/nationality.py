"""Whose codes the extracts use, where the settings do not say."""

from collections import Counter
from dataclasses import replace
from datetime import date
from pathlib import Path

from registries.countries import CH, NONE, Country
from registries.database import Database, run_sql
from registries.errors import UserError
from registries.parsing.reading import TableReport, survey_table
from registries.parsing.rules import Rules
from registries.parsing.vocabulary import fold, folded
from registries.settings import TableMapping
from registries.sources.files import file_sources, table_files
from registries.sources.source import Source
from registries.tables import HOLDINGS

_MOST_GUESTS = 0.1  # of the holdings, unless their places show the country
_MOST_NA = 0.01  # so few are gaps, and no region
_SHOWN = 6
# A registry's header has no second meaning, so it is understood while the country is open.
UNSETTLED = replace(
    NONE, is_guess=True, spellings={part: CH.spellings[part] for part in ("headers", "last_resort")}
)


def region_code(region: str, country: Country) -> str | None:
    """The country's code for a region given by code or by name."""
    for code, names in country.regions.items():
        if fold(region).removeprefix("kanton") in folded([code, *names.split(", ")]):
            return code
    return None


def choose_country(
    db: Database, sources: dict[str, Source], mapping: TableMapping, latest: date
) -> Country:
    """Switzerland if all regions are its cantons, and the holdings do not lie elsewhere."""
    rules = Rules(replace(HOLDINGS, key=()), mapping, UNSETTLED, latest=latest)
    survey_table(db, rules, sources)
    run_sql(db, CH.grid)
    found = run_sql(db, Path(__file__).with_suffix(".sql"), extent=CH.extent).fetchall()
    db.execute("DROP TABLE holdings")
    regions = Counter({region: holdings for region, holdings, _ in found})
    total = regions.total()
    if regions["NA"] <= _MOST_NA * total:
        del regions["NA"]
    guests = [regions.pop(code) for code in CH.guests if code in regions]
    inside = sum(balance for _, _, balance in found)
    swiss = (
        all(region_code(region, CH) for region in regions)
        and len(guests) <= 1
        and (sum(guests) <= _MOST_GUESTS * total or inside > 0)
        and inside >= 0
    )
    return CH if swiss else UNSETTLED


def country_of(db: Database, folder: Path) -> Country:
    """Before there is any mapping. Holdings that cannot be read yet pass for Swiss."""
    try:
        paths = table_files(folder, HOLDINGS.name, TableMapping())
    except UserError:
        paths = []
    return choose_country(db, file_sources(HOLDINGS.name, paths), TableMapping(), date.today())


def country_question(reports: dict[str, TableReport]) -> list[str]:
    """The stop, if Swiss meanings would change extracts that were read without them."""
    changes = [f"{name}: {m}" for name, report in reports.items() for m in report.rival_meanings]
    question = (
        "Whose codes are these? The regions or places of `holdings` are not plainly Swiss. Write "
        'country = "CH" or country = "none" as the first line of farmrisk.toml. Under "CH":'
    )
    return ["\n  ".join([question, *changes[:_SHOWN]])] if changes else []
