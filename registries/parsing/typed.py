"""Second stage, typed: SQL for each cell's value.

Every row gets the quick reading. Only where that fails is the text read with care.
"""

from datetime import date, timedelta
from typing import NamedTuple
from zlib import crc32

from registries.database import literal
from registries.parsing.cells import Cell, time_zone
from registries.parsing.rules import Rules
from registries.parsing.styles import Style
from registries.schema import DATES, NUMBERS, Column


class Reading(NamedTuple):
    quick: str
    value: str  # may refer to `Cell.quick`


def reading_of(cell: Cell, rules: Rules, style: Style, usual_format: str | None) -> Reading:
    if cell.column.name in style.codes:
        return _code(cell, style.codes[cell.column.name])
    if cell.column.kind in DATES:
        return _date(cell, rules, style, usual_format)
    if cell.column.kind in NUMBERS:
        return _number(cell, style.decimal)
    careful = f"read_{'id' if cell.column.kind == 'id' else 'text'}({cell.text})"
    value = f"""CASE WHEN {cell.quick} THEN {cell.text}
        WHEN {cell.text} IS NULL OR is_blank({cell.text}) THEN NULL ELSE {careful} END"""
    return Reading(f"is_plain({cell.text})", f"{cell.column.case or ''}({value})")


def spelling_of(cell: Cell, style: Style) -> str:
    """A number for the way in which a coded cell is written, whatever its letter case."""
    written = list(map(str.lower, style.codes[cell.column.name]))
    return f"({[crc32(text.encode()) for text in written]}::BIGINT[])[{cell.quick}]"


def _code(cell: Cell, meanings: dict[str, str]) -> Reading:
    spelled = ", ".join(map(literal, meanings))
    position = f"list_position([{spelled}]::VARCHAR[], {cell.text})"
    return Reading(position, f"({meant(meanings)})[{cell.quick}]")


def meant(meanings: dict[str, str]) -> str:
    """The list in which a coded cell's quick reading is a position."""
    return f"[{', '.join(map(literal, meanings.values()))}]::VARCHAR[]"


def _date(cell: Cell, rules: Rules, style: Style, usual_format: str | None) -> Reading:
    text, column = cell.text, cell.column
    first_part = literal(style.first_part) if style.first_part else "NULL"
    day_zero = f"DATE '{style.day_zero}'" if style.day_zero else "NULL::DATE"
    iso = f"iso_text({text}, {first_part}, {day_zero}, {_horizon(column)})"
    zone = time_zone(rules, column)
    careful = f"read_date({iso}, {zone})" if column.kind == "date" else f"read_timestamp({iso})"
    if given := rules.mapping.date_format:
        # Unambiguous dates may depart from the setting.
        if "%m.%d" in given:
            careful = f"if(starts_like_dotted_date({text}), NULL, {careful})"
        quick = _in_format(text, given, rules, column)
        careful = f"coalesce({_in_format(f'trimmed({text})', given, rules, column)}, {careful})"
    elif usual_format:
        quick = f"try_strptime({text}, '{usual_format}')::{column.sql_type}"
    elif column.kind == "timestamp":
        quick = f"if(has_offset({text}), NULL, try_cast({text} AS TIMESTAMP))"
    else:
        quick = f"if({_may_be_utc(text)}, NULL, try_cast({text} AS DATE))"
    if column.not_before:
        quick, careful = (f"if(is_open_end({text}), NULL, {way})" for way in (quick, careful))
    return _first_valid(cell, quick, careful)


def _may_be_utc(text: str) -> str:
    return f"CASE WHEN strlen({text}) > 16 THEN is_utc({text}) END"


def _horizon(column: Column) -> str:
    """The last day that a two-digit year can mean. A holding's opening may be a century ago."""
    ahead = 0 if column.name == "opened_on" else 20 * 365
    return f"DATE '{date.today() + timedelta(ahead)}'"


def _in_format(text: str, given: str, rules: Rules, column: Column) -> str:
    """One setting covers a column with and without times."""
    times = [""] if "%H" in given or "%I" in given else ["", " %H:%M:%S", " %H:%M"]
    patterns = ", ".join(literal(given + time) for time in times)
    parsed = f"try_strptime({text}, [{patterns}])"
    if "%y" in given:
        parsed = f"in_century({parsed}, {_horizon(column)})"
    if given.endswith("Z") and not given.endswith("%Z"):
        parsed = f"timezone('UTC', {parsed})"
    if "%z" in given.lower() or given.endswith("Z"):
        parsed = f"timezone({time_zone(rules, column)}, {parsed})"
    return f"{parsed}::{column.sql_type}"


def _number(cell: Cell, decimal: str | None) -> Reading:
    plain = f"replace({cell.text}, ',', '.')" if decimal == "," else cell.text
    if decimal != ".":  # a point may set off thousands
        plain = f"if(contains({cell.text}, '.'), NULL, {plain})"
    careful = f"read_number({cell.text}, {literal(decimal) if decimal else 'NULL'})"
    return _first_valid(cell, f"try_cast({plain} AS DOUBLE)", careful)


def _first_valid(cell: Cell, quick: str, careful: str) -> Reading:
    careful = f"list_filter([{careful}], lambda v: {_is_valid(cell.column, 'v')})[1]"
    value = f"""CASE WHEN {_is_valid(cell.column, cell.quick)} THEN {cell.quick}
        WHEN {cell.text} IS NULL THEN NULL ELSE {"NULL" if cell.typed else careful} END"""
    return Reading(cell.typed or quick, value)


def _is_valid(column: Column, value: str) -> str:
    if column.kind in DATES:
        return f"{value} BETWEEN '1900-01-02' AND '2200-01-01'"
    limit = 2**31 - 1 if column.kind == "integer" else 1e30
    low = -limit if column.low is None else column.low
    high = limit if column.high is None else column.high
    whole = f" AND {value} = trunc({value})" if column.kind == "integer" else ""
    return f"{value} BETWEEN {low:.10e} AND {high:.10e}{whole}"
