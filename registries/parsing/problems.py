"""Why a row is not used, and what the user can do about it."""

from dataclasses import dataclass

from registries.parsing.quoting import quote_cells
from registries.parsing.vocabulary import IGNORE, codes_of
from registries.schema import Column, Table
from registries.settings import section

BLANK = "blank row"  # neither used nor counted
EMPTY = "required value is empty"
RAGGED = "more or fewer cells than the header"
CONFLICT = "conflicting duplicate of a key"
REPEAT = "duplicate of another row"
HEADER = "repeats the header"
LEFT_OUT = "left out by its code"
TOTAL = "row of totals"
FUTURE = "date in the future"
REVERSED = "ends before it begins"
HARMLESS = (REPEAT, HEADER, LEFT_OUT, TOTAL)  # no information is lost, so they stop nothing

_SHOWN = 12  # kinds of problem per table


@dataclass(frozen=True)
class Problem:
    """Rows of one file that share a fault."""

    file: str
    column: str
    problem: str
    rows: int
    examples: tuple[tuple[int, str], ...]  # row and value
    remedy: str

    def __str__(self) -> str:
        place = f"{self.file}, column `{self.column}`" if self.column else self.file
        examples = ", ".join(
            f"row {row}" + (f" ({value})" if value else "") for row, value in self.examples
        )
        count = f"{self.rows:,} row{'s' * (self.rows != 1)}"
        return f"{place}: {self.problem} in {count}: {examples}. {self.remedy}".strip()


def examples_of(
    table: Table, column: str, found: list[tuple[int, str]]
) -> tuple[tuple[int, str], ...]:
    """Mark what is private. A value is a cell in quotation marks, or points to another row."""
    kind = table.column(column).kind if column in table.column_names else "text"
    cells = [value for _, value in found if value.startswith("'")]
    shown = dict(zip(cells, quote_cells(kind, [cell[1:-1] for cell in cells]), strict=True))
    return tuple((row, shown.get(value, value)) for row, value in sorted(found))


def describe(problems: tuple[Problem, ...]) -> list[str]:
    lines = [str(problem) for problem in problems[:_SHOWN]]
    if len(problems) > _SHOWN:
        lines.append("`farmrisk check --rejects FILE` lists the rest.")
    return lines


def unreadable(column: Column) -> str:
    if column.kind in ("number", "integer"):
        noun = "a whole number" if column.kind == "integer" else "a number"
        low = "" if column.low is None else f" from {column.low:.0f}"
        high = "" if column.high is None else f" to {column.high:.0f}"
        return f"not {noun}{low}{high or ' up' * bool(low)}"
    return {
        "id": "damaged identifier",
        "text": "not a usable name",
        "code": "unknown code",
        "boolean": "neither yes nor no",
    }.get(column.kind, f"not a {column.kind}")


def remedy(table: Table, name: str, problem: str) -> str:
    if problem in HARMLESS:
        return ""
    if problem == EMPTY:
        return "Fill it in, or remove the row."
    if problem == RAGGED:
        return "Look for a cut-off row, or a delimiter inside a cell without quotation marks."
    if problem == FUTURE:
        return "Correct the date, or remove the row. For test data, set latest_date under [input]."
    if problem == REVERSED:
        return f"Correct it or `{table.column(name).not_before}`; empty it if the holding reopened."
    if problem == CONFLICT:
        return f"Keep one row per {', '.join(table.key)}."
    if name not in table.column_names:
        return f"Correct it, or list the column in text_columns under {section(table.name)}."
    column = table.column(name)
    if column.kind in ("code", "boolean"):
        choices = ", ".join((*codes_of(column), IGNORE))
        return f"Map it under {section(table.name, 'codes', name)} to one of {choices}."
    if column.kind == "text":
        return f"Give one plain name, or map it under {section(table.name, 'codes', name)}."
    if column.kind == "id":
        return "A spreadsheet may have rounded it. Export the column as text."
    if column.kind in ("date", "timestamp"):
        return f'Correct it, or set date_format (such as "%d/%m/%y") under {section(table.name)}.'
    return "Correct it, and leave out any unit."
