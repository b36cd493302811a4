"""Third stage, faults: SQL for the list of what is wrong with a row."""

from collections.abc import Iterator

from registries.database import literal
from registries.parsing import problems
from registries.parsing.cells import Cell
from registries.parsing.rules import Rules
from registries.parsing.styles import Style
from registries.parsing.vocabulary import IGNORE, fold
from registries.schema import DATES, NUMBERS

_NEVER = "(never|not yet|(noch )?nie|noch nicht|jamais|pas encore)( [a-zäé]+)?|not inspected|mai"
_FREELY_NAMED = ("category", "programme")  # "Total floor space" may be a finding


def faults_of(cells: list[Cell], rules: Rules, style: Style, ragged: str) -> str:
    """NULL for a sound row. A fault of the whole row hides those of its cells."""
    in_source = [cell for cell in cells if cell.header is not None]
    blank = " AND ".join(f"coalesce(trimmed({cell.text}), '') = ''" for cell in in_source)
    header = " AND ".join(
        f"trimmed({c.text}) = trimmed({literal(c.header)})" for c in in_source[:3]
    )
    left_out = " ".join(
        f"WHEN {c.value} = '{IGNORE}' THEN [{_fault(problems.LEFT_OUT, c.column.name, c.text)}]"
        for c in cells
        if style.ignores(c)
    )
    return f"""CASE WHEN {_is_sound(cells, rules, style, ragged)} THEN NULL
        WHEN {blank or "false"} THEN [{_fault(problems.BLANK)}]
        WHEN {header or "false"} THEN [{_fault(problems.HEADER)}]
        WHEN {_is_total(_labels(cells, rules))} THEN [{_fault(problems.TOTAL)}]
        WHEN {ragged} THEN [{_fault(problems.RAGGED)}]
        {left_out}
        WHEN {_is_placeholder(cells, rules)} THEN NULL
        ELSE faults_among([{", ".join(_cell_faults(cells, rules))}]) END"""


def _is_sound(cells: list[Cell], rules: Rules, style: Style, ragged: str) -> str:
    """A cheap test that spares nearly every row all the others."""
    tests = [f"NOT coalesce({ragged}, false)"]
    tests += [f"({test}) IS NOT TRUE" for _, _, test in _impossible_dates(cells, rules)]
    if not any(c.column.required and c.column.kind in DATES for c in cells):  # else it has failed
        telling = [
            cell
            for cell in _labels(cells, rules)
            if cell.column.name not in _FREELY_NAMED and cell.column.kind not in NUMBERS
        ]
        tests.append(f"NOT ({_is_total(telling)})")
    for cell in cells:
        or_empty = "" if _is_needed(cell, rules) else f" OR {cell.text} IS NULL"
        tests.append(f"{cell.value} IS NOT NULL{or_empty}")
        if style.ignores(cell):
            tests.append(f"{cell.value} IS DISTINCT FROM '{IGNORE}'")
    if either := [cell for cell in cells if cell.column.name in rules.table.one_of]:
        tests.append(" OR ".join(f"{cell.value} IS NOT NULL" for cell in either))
    in_source = [cell for cell in cells if cell.header is not None]
    if in_source and not any(c.column.required for c in in_source):  # else a blank row has failed
        tests.append(" OR ".join(f"{cell.text} IS NOT NULL" for cell in in_source))
    return " AND ".join(f"({test})" for test in tests)


def _cell_faults(cells: list[Cell], rules: Rules) -> list[str]:
    faults = [
        f"CASE WHEN {test} THEN {_fault(problem, cell.column.name, cell.text)} END"
        for cell, problem, test in _impossible_dates(cells, rules)
    ]
    for cell in cells:
        name = cell.column.name
        empty = _fault(problems.EMPTY, name, cell.text) if _is_needed(cell, rules) else "NULL"
        faults.append(
            f"""CASE WHEN {cell.value} IS NOT NULL THEN NULL
            WHEN {_is_unset(cell, rules)} THEN {empty}
            ELSE {_fault(problems.unreadable(cell.column), name, cell.text)} END"""
        )
    if either := [cell for cell in cells if cell.column.name in rules.table.one_of]:
        names = " or ".join(cell.column.name for cell in either)
        unset = " AND ".join(_is_unset(cell, rules) for cell in either)
        faults.append(f"CASE WHEN {unset} THEN {_fault(problems.EMPTY, names)} END")
    return faults


def _impossible_dates(cells: list[Cell], rules: Rules) -> Iterator[tuple[Cell, str, str]]:
    """Each as its cell, the problem and the test for it."""
    values = {cell.column.name: cell.value for cell in cells}
    for cell in cells:
        column = cell.column
        if column.not_before in values:
            yield cell, problems.REVERSED, f"{cell.value} < {values[column.not_before]}"
        if rules.latest is None or column.may_lie_ahead:
            continue
        if column.kind == "date":
            open_end = f" AND {cell.value} < '2099-01-01'" * column.filled_later
            yield cell, problems.FUTURE, f"{cell.value} > '{rules.latest}'{open_end}"
        elif column.name == "year":  # farms enrol for the coming year
            yield cell, problems.FUTURE, f"{cell.value} > {rules.latest.year + 1}"


def _labels(cells: list[Cell], rules: Rules) -> list[Cell]:
    """Where a row of totals has its label."""
    in_source = [cell for cell in cells if cell.header is not None]
    return [c for c in in_source if c.column.required and not c.typed] if rules.latest else []


def _is_total(labels: list[Cell]) -> str:
    tests = [f"{'is_tally' if c.column.kind == 'id' else 'is_total'}({c.text})" for c in labels]
    return " OR ".join(tests) or "false"


def _is_needed(cell: Cell, rules: Rules) -> bool:
    column = cell.column
    return column.required and not column.pending and column.name not in rules.table.one_of


def _is_placeholder(cells: list[Cell], rules: Rules) -> str:
    """The row by which an export says "never inspected"."""
    named = {cell.column.name: cell for cell in cells}
    if not rules.table.outcome or rules.table.dated_by not in named:
        return "false"
    day, outcome = named[rules.table.dated_by].text, named.get(rules.table.outcome)
    in_words = f"regexp_full_match(lower(trimmed({day})), {literal(_NEVER)})"
    never = f"is_no_date({day}) OR is_zero({day}) OR {in_words}"
    if outcome:
        never = f"({never}) AND {outcome.value} IS DISTINCT FROM 'true'"
    traces = [cell for cell in cells if cell is outcome or cell.column.name == "inspection_id"]
    untouched = [f"is_blank({day})", *(_is_unset(cell, rules) for cell in traces)]
    return f"({never}) OR ({' AND '.join(untouched)})"


def _is_unset(cell: Cell, rules: Rules) -> str:
    tests = [f"is_blank({cell.text})"]
    if cell.column.kind in DATES:
        tests.append(f"is_no_date({cell.text})")
    if cell.column.not_before:
        tests.append(f"is_open_end({cell.text})")
    if words := ", ".join(map(literal, cell.column.pending)):
        tests.append(f"lower(trimmed({cell.text})) IN ({words})")
    if cell.column.zero_is_missing:
        tests.append(f"is_zero({cell.text})")
    for theirs, ours in rules.mapping.codes.get(cell.column.name, {}).items():
        if not fold(ours):
            tests.append(f"lower(trimmed({cell.text})) = lower({literal(theirs)})")
    return f"({' OR '.join(tests)})"


def _fault(problem: str, column: str = "", text: str = "''") -> str:
    return f"fault({literal(column)}, {literal(problem)}, {text})"
