"""Write the query that turns a file's rows into typed values and a list of each row's faults."""

from dataclasses import dataclass
from datetime import date

from registries.database import literal, quoted
from registries.parsing import problems
from registries.parsing.styles import DATES, NUMBERS, Cell, Style
from registries.parsing.vocabulary import IGNORE, MISSING, fold
from registries.schema import Column, Table
from registries.settings import TableMapping
from registries.sources.text import Source

_TYPES = {
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "integer": "INTEGER",
    "number": "DOUBLE",
    "boolean": "BOOLEAN",
}
_NUMERIC = ("DOUBLE", "FLOAT", "DECIMAL", "TINYINT", "SMALLINT", "INTEGER", "BIGINT")
_MISSING = ", ".join(map(literal, MISSING))


@dataclass(frozen=True)
class _Reading:
    """SQL for one cell. `quick` is worked out for every row, and `value` refers to it."""

    quick: str
    value: str


def locate(column: Column, source: Source, position: int) -> Cell:
    name, kind = f"c{position}", source.types.get(position, "")
    typed = None
    if column.kind in NUMBERS and kind.removeprefix("U").startswith(_NUMERIC):
        typed = f"{name}::DOUBLE"
    elif column.kind in DATES and kind == "TIMESTAMP WITH TIME ZONE":
        # Parquet keeps the instant but not the day that was meant.
        zone = "Europe/Zurich" if column.kind == "date" else "UTC"
        typed = f"timezone('{zone}', {name})::{_TYPES[column.kind]}"
    elif column.kind in DATES and kind.startswith(("DATE", "TIMESTAMP")):
        typed = f"{name}::{_TYPES[column.kind]}"
    return Cell(column, f"{name}::VARCHAR" if kind else name, source.header[position], typed)


def stored(column: Column, value: str, store: dict[str, str]) -> str:
    typed = f"{value}::{_TYPES.get(column.kind, 'VARCHAR')}"
    return f"{store.get(column.name, '{0}').format(typed)} AS {quoted(column.name)}"


def is_blank(text: str) -> str:
    return f"list_contains([{_MISSING}], coalesce(trimmed({text}), ''))"


def typed_rows(
    table: Table,
    source: Source,
    cells: list[Cell],
    style: Style,
    formats: dict[str, str | None],
    mapping: TableMapping,
    store: dict[str, str],
) -> str:
    """A query with one row per row of the file: its columns, `_faults` and `_spelling`."""
    readings = [
        _reading(cell, f"q{i}", style, formats.get(cell.column.name), mapping)
        for i, cell in enumerate(cells)
    ]
    quick = ", ".join(f"{reading.quick} AS q{i}" for i, reading in enumerate(readings))
    values = ", ".join(f"{reading.value} AS v{i}" for i, reading in enumerate(readings))
    columns = ", ".join(
        stored(
            cell.column, f"nullif(v{i}, '{IGNORE}')" if _ignores(cell, style) else f"v{i}", store
        )
        for i, cell in enumerate(cells)
    )
    coded = [c.text for c in cells if c.column.name in style.codes and table.summed]
    spelling = (
        f", hash(lower(trimmed([{', '.join(coded)}]::VARCHAR))) AS _spelling" if coded else ""
    )
    faults = _faults(table, source, cells, style, mapping)
    return f"""SELECT {columns}, {faults} AS _faults{spelling}
        FROM (SELECT *, {values} FROM (SELECT *, {quick} FROM {source.relation}))"""


def _reading(
    cell: Cell, quick: str, style: Style, usual: str | None, mapping: TableMapping
) -> _Reading:
    column, text = cell.column, cell.text
    if column.name in style.codes:
        spelled, meant = (
            f"[{', '.join(map(literal, words))}]::VARCHAR[]"
            for words in (style.codes[column.name], style.codes[column.name].values())
        )
        return _Reading(f"list_position({spelled}, {text})", f"({meant})[{quick}]")
    if column.kind in DATES:
        fast, slow = _date(cell, style, usual, mapping.date_format)
        valid = "{0} BETWEEN '1900-01-02' AND '2200-01-01'"
    elif column.kind in NUMBERS:
        fast, slow = _number(text, style.decimal)
        valid = _in_bounds(column)
    else:
        slow = f"read_{'id' if column.kind == 'id' else 'text'}({text})"
        value = f"""CASE WHEN {quick} THEN {text} WHEN {text} IS NULL OR {is_blank(text)} THEN NULL
            ELSE {slow} END"""
        missing = f"if(strlen({text}) > 4, false, list_contains([{_MISSING}], {text}))"
        plain = f"is_plain({text}) AND NOT {missing}"
        return _Reading(plain, f"{column.case or ''}({value})")
    otherwise = f"list_filter([{slow}], lambda v: {valid.format('v')})[1]"
    return _Reading(
        cell.typed or fast,
        f"""CASE WHEN {valid.format(quick)} THEN {quick} WHEN {text} IS NULL THEN NULL
        ELSE {"NULL" if cell.typed else otherwise} END""",
    )


def _date(cell: Cell, style: Style, usual: str | None, given: str | None) -> tuple[str, str]:
    text, kind = cell.text, cell.column.kind
    first_part = literal(style.first_part) if style.first_part else "NULL"
    iso = f"iso_text({text}, {first_part}, {style.excel_days}, '{date.today().year + 1}')"
    slow = f"read_{kind}({iso})"
    if given:
        # One setting covers a column with and without times. Unambiguous dates may depart from it.
        timed = [] if "%H" in given or "%I" in given else [" %H:%M:%S", " %H:%M"]
        patterns = ", ".join(literal(given + time) for time in ["", *timed])
        parsed = f"try_strptime({{0}}, [{patterns}])"
        if "%z" in given.lower():
            parsed = f"timezone('{'Europe/Zurich' if kind == 'date' else 'UTC'}', {parsed})"
        as_given = f"{parsed}::{_TYPES[kind]}"
        unlike = f"regexp_matches({text}, '^\\s*\\d\\d?\\.')" if "%m.%d" in given else "false"
        return as_given.replace("{0}", text), (
            f"coalesce({as_given.replace('{0}', f'trimmed({text})')}, if({unlike}, NULL, {slow}))"
        )
    if usual:
        return f"try_strptime({text}, '{usual}')::{_TYPES[kind]}", slow
    if kind == "timestamp":
        return f"if(has_offset({text}), NULL, try_cast({text} AS TIMESTAMP))", slow
    return f"try_cast({text} AS DATE)", slow


def _number(text: str, decimal: str | None) -> tuple[str, str]:
    plain = {
        ".": text,
        ",": f"if(contains({text}, '.'), NULL, replace({text}, ',', '.'))",
        None: f"if(contains({text}, '.'), NULL, {text})",
    }[decimal]
    mark = literal(decimal) if decimal else "NULL"
    return f"try_cast({plain} AS DOUBLE)", f"read_number({text}, {mark})"


def _in_bounds(column: Column) -> str:
    limit = 2**31 - 1 if column.kind == "integer" else 1e30
    low = -limit if column.low is None else column.low
    high = limit if column.high is None else column.high
    whole = " AND {0} = trunc({0})" if column.kind == "integer" else ""
    return f"{{0}} BETWEEN {low:.10e} AND {high:.10e}{whole}"


def _ignores(cell: Cell, style: Style) -> bool:
    return IGNORE in style.codes.get(cell.column.name, {}).values()


def _faults(
    table: Table, source: Source, cells: list[Cell], style: Style, mapping: TableMapping
) -> str:
    """NULL for a sound row. The cheap first test spares it all the others."""
    sound, faults, ignored = [f"NOT coalesce({source.ragged}, false)"], [], []
    for i, cell in enumerate(cells):
        column, text = cell.column, cell.text
        needed = column.required and column.name not in table.one_of
        sound.append(f"v{i} IS NOT NULL" + ("" if needed else f" OR {text} IS NULL"))
        empty = _fault(column.name, problems.EMPTY, text) if needed else "NULL"
        faults.append(
            f"""CASE WHEN v{i} IS NOT NULL THEN NULL WHEN {_is_unset(cell, mapping)} THEN {empty}
            ELSE {_fault(column.name, problems.unreadable(column), text)} END"""
        )
        if _ignores(cell, style):
            sound.append(f"v{i} IS DISTINCT FROM '{IGNORE}'")
            ignored.append(
                f"WHEN v{i} = '{IGNORE}' THEN {_fault(column.name, problems.LEFT_OUT, text)}"
            )
    if either := {i: cell for i, cell in enumerate(cells) if cell.column.name in table.one_of}:
        sound.append(" OR ".join(f"v{i} IS NOT NULL" for i in either))
        names = " or ".join(cell.column.name for cell in either.values())
        unset = " AND ".join(_is_unset(cell, mapping) for cell in either.values())
        faults.append(f"CASE WHEN {unset} THEN {_fault(names, problems.EMPTY)} END")
    in_file = [cell for cell in cells if cell.header is not None]
    if not any(cell.column.required for cell in in_file):  # else a blank row is unsound anyway
        sound.append(" OR ".join(f"{cell.text} IS NOT NULL" for cell in in_file) or "true")
    blank = " AND ".join(f"coalesce(trimmed({c.text}), '') = ''" for c in in_file) or "false"
    header = " AND ".join(f"trimmed({c.text}) = trimmed({literal(c.header)})" for c in in_file[:3])
    return f"""CASE WHEN ({") AND (".join(sound)}) THEN NULL
        WHEN {blank} THEN ''
        WHEN {header or "false"} THEN {_fault("", problems.HEADER)}
        WHEN {source.ragged} THEN {_fault("", problems.RAGGED)}
        {" ".join(ignored)}
        ELSE nullif(concat_ws(chr(30), {", ".join(faults)}), '') END"""


def _is_unset(cell: Cell, mapping: TableMapping) -> str:
    tests = [is_blank(cell.text)]
    if cell.column.kind in DATES:
        tests.append(f"is_no_date({cell.text})")
    if cell.column.zero_is_missing:
        tests.append(f"regexp_full_match({cell.text}, '\\s*0([.,]0+)?\\s*')")
    for theirs, ours in mapping.codes.get(cell.column.name, {}).items():
        if not fold(ours):
            tests.append(f"lower(trimmed({cell.text})) = lower({literal(theirs)})")
    return f"({' OR '.join(tests)})"


def _fault(column: str, problem: str, text: str = "NULL") -> str:
    shown = f"regexp_replace(left({text}, 60), '\\pC', '?', 'g')"
    return f"concat({literal(column)}, chr(31), {literal(problem)}, chr(31), {shown})"
