"""Holding types, regions and species that have no known meaning, or look like one another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path

from registries.countries import CH
from registries.database import run_sql
from registries.extracts.loaded import Extracts
from registries.extracts.nationality import region_code
from registries.parsing.vocabulary import folded, known_codes
from registries.tables import HOLDINGS, TABLES

_COMPARED = 200  # of a column's values, the commonest
_ALIKE = 0.86  # "rabbit" and "rabbits" are; "Nordjylland" and "Midtjylland" are not


@dataclass(frozen=True)
class StrangeCodes:
    column: str
    twins: bool  # else each is unknown
    holdings: dict[str, int]  # by value


def strange_codes(extracts: Extracts) -> list[StrangeCodes]:
    query = Path(__file__).with_suffix(".sql")
    columns: dict[str, dict[str, int]] = {}
    for column, value, holdings in run_sql(extracts.db, query, most=_COMPARED).fetchall():
        if not extracts.farm_numbers.occur_in(value):
            columns.setdefault(column, {})[value] = holdings
    return [found for item in columns.items() for found in _of_column(extracts, *item)]


def _of_column(extracts: Extracts, column: str, holdings: dict[str, int]) -> Iterator[StrangeCodes]:
    if unknown := _unknown(extracts, column, holdings):
        yield StrangeCodes(column, False, {value: holdings[value] for value in unknown})
    spelled = {value: _spellings(column, value) for value in holdings}
    for pair in combinations(holdings, 2):
        if spelled[pair[0]] & spelled[pair[1]] or _look_alike(*pair):
            yield StrangeCodes(column, True, {value: holdings[value] for value in pair})


def _unknown(extracts: Extracts, column: str, holdings: dict[str, int]) -> list[str]:
    """What the user has named in the settings is known."""
    known = {
        ours
        for table in TABLES
        for ours in extracts.settings.mapping(table).codes.get(column, {}).values()
    }
    if column == "canton":
        others = [value for value in holdings if not region_code(value, CH)]
        mostly_swiss = sum(map(holdings.__getitem__, others)) < sum(holdings.values()) / 2
        judged = extracts.country is CH or (mostly_swiss and extracts.country.is_guess)
        return [value for value in others if judged and value not in known]
    known |= {*known_codes(HOLDINGS.column(column), extracts.country).values()}
    return [value for value in holdings if value not in {*known, *extracts.unranked_types}]


def _spellings(column: str, value: str) -> set[str]:
    return folded([value, (column == "canton" and region_code(value, CH)) or value])


def _look_alike(one: str, other: str) -> bool:
    """Numbered and lettered series, such as "Region 1" or "Zone B", are no slips of the pen."""
    series = (re.findall(r"\d+|\b[^\W\d]\b|\b[ivx]+\b", value.lower()) for value in (one, other))
    if next(series) != next(series):
        return False
    matcher = SequenceMatcher(None, one.lower(), other.lower())
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE
