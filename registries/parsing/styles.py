"""Learn how one file writes its dates, numbers and codes."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

from registries.database import Database
from registries.parsing.cells import Cell
from registries.parsing.quoting import quote_cells
from registries.parsing.rules import Rules
from registries.parsing.vocabulary import (
    IGNORE,
    codes_of,
    fold,
    known_codes,
    recognise,
    species_of_code,
)
from registries.schema import DATES, NUMBERS
from registries.sources.source import RawRows

MAX_CODES = 5_000  # distinct spellings in a coded column; the rarest beyond this are rejected


@dataclass(frozen=True)
class Style:
    codes: dict[str, dict[str, str]]  # column -> cell -> meaning
    first_part: str | None  # of a date with slashes: "day" or "month"
    day_zero: date | None  # if it has Excel's day numbers
    decimal: str | None
    doubts: tuple[str, ...]  # what only a setting can resolve

    def ignores(self, cell: Cell) -> bool:
        return IGNORE in self.codes.get(cell.column.name, {}).values()


def learn_style(db: Database, raw: RawRows, rows: str, cells: list[Cell], rules: Rules) -> Style:
    """Weigh the evidence in `rows`, which is the source or its first rows."""
    mapping = rules.mapping
    as_text = [cell for cell in cells if not cell.typed]
    dates = [cell for cell in as_text if cell.column.kind in DATES]
    numbers = [cell for cell in as_text if cell.column.kind in NUMBERS]
    date_forms = _forms(db, rows, dates, _DATE_FORM)
    number_forms = _forms(db, rows, numbers, _NUMBER_FORM)
    doubts = []

    orders = [] if mapping.date_format else [f for f in ("day", "month") if f in date_forms]
    if len(orders) == 2:
        doubts.append(
            f"{date_forms['day']} has the day first, but {date_forms['month']} the month. "
            "Correct one, or set date_format"
        )
    elif "either" in date_forms and not orders and not mapping.date_format:
        doubts.append(
            f"{date_forms['either']} is ambiguous: the day or the month could come first. "
            'Set date_format = "%d/%m/%Y" or "%m/%d/%Y"'
        )

    marks = [mark for mark in ".," if mark in number_forms]
    decimal = mapping.decimal or (marks[0] if len(marks) == 1 else None)
    if "?," not in number_forms and (
        not raw.delimiter or (raw.delimiter == "," and not decimal and not marks)
    ):
        decimal = "."  # how spreadsheets store numbers, and comma-separated files write them
    if not decimal and (example := number_forms.get("?,") or number_forms.get("?.")):
        doubts.append(
            f"{example} is ambiguous: the mark could set off decimals or thousands. "
            'Set decimal = "." or decimal = ","'
        )

    codes = learn_codes(db, rows, cells, rules)
    first_part = orders[0] if len(orders) == 1 else None
    day_zero = raw.day_zero if "excel" in date_forms else None
    return Style(codes, first_part, day_zero, decimal, tuple(doubts))


def learn_codes(
    db: Database, rows: str, cells: list[Cell], rules: Rules
) -> dict[str, dict[str, str]]:
    coded = [
        cell
        for cell in cells
        if known_codes(cell.column, rules.country)
        or cell.column.name in (*rules.mapping.codes, "canton")
    ]
    return {
        cell.column.name: _codes(texts, cell, rules, _stands_in(cell, cells))
        for cell, texts in zip(coded, _spellings(db, rows, coded), strict=True)
    }


def _spellings(db: Database, rows: str, cells: list[Cell]) -> list[list[str]]:
    """Each cell's, the commonest first, from one pass through the rows."""
    if not cells:
        return []
    names = [f"t{i}" for i in range(len(cells))]
    texts = ", ".join(f"{cell.text} AS {name}" for cell, name in zip(cells, names, strict=True))
    commonest = (f"min_by({n}, (-rows, {n}), {MAX_CODES}) FILTER ({n} IS NOT NULL)" for n in names)
    [found] = db.execute(
        f"""SELECT {", ".join(commonest)} FROM (
            SELECT *, count(*) AS rows FROM (SELECT {texts} FROM {rows})
            GROUP BY GROUPING SETS ({", ".join(names)})
        )"""
    ).fetchall()
    return [own or [] for own in found]


def _stands_in(cell: Cell, cells: list[Cell]) -> bool:
    """Whether the species is told from the category."""
    categories = [other.text for other in cells if other.column.name == "category"]
    return cell.column.name == "species" and cell.text in categories


def usual_format(db: Database, rows: str, cell: Cell, first_part: str | None) -> str | None:
    """The format of the column's first date, unless it is ISO. It only picks the fast path."""
    found = db.execute(f"SELECT {cell.text} AS t FROM {rows} WHERE t <> '' LIMIT 1").fetchall()
    slashes = {"day": ["%d/%m/%Y"], "month": ["%m/%d/%Y"]}.get(first_part or "", [])
    for day in ("%d.%m.%Y", *slashes) if found else ():
        for time in ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f"):
            with suppress(ValueError):
                datetime.strptime(found[0][0], day + time)
                return day + time
    return None


_DATE_FORM = """CASE WHEN t LIKE '____-%' OR t LIKE '__.__.%' THEN NULL
    WHEN is_excel_day(t) THEN 'excel' ELSE first_part_of(t) END"""
_NUMBER_FORM = """CASE WHEN NOT (contains(t, '.') OR contains(t, ',')) THEN NULL
    WHEN is_doubtful_number(t) THEN if(contains(t, ','), '?,', '?.') ELSE decimal_mark_of(t) END"""


def _forms(db: Database, rows: str, cells: list[Cell], form: str) -> dict[str, str]:
    """Each telling form that occurs in the cells, with an example."""
    if not cells:
        return {}
    texts = ", ".join(cell.text for cell in cells)
    found = db.execute(
        f"""SELECT {form} AS form, min(t), arg_min(i, t)
        FROM (SELECT unnest([{texts}]) AS t, unnest(range({len(cells)})) AS i FROM {rows})
        WHERE form IS NOT NULL GROUP BY form"""
    ).fetchall()
    return {
        name: f"{quote_cells(cells[i].column.kind, [text])[0]} in `{cells[i].column.name}`"
        for name, text, i in found
    }


def _codes(written: list[str], cell: Cell, rules: Rules, by_category: bool) -> dict[str, str]:
    texts = [*written, *codes_of(cell.column)]
    own = rules.mapping.codes.get(cell.column.name, {})
    if by_category:
        for theirs, ours in rules.mapping.codes.get("category", {}).items():
            if species := species_of_code(ours, rules.country):
                own = {theirs: species} | own
    codes = {t: code for t in texts if (code := recognise(cell.column, t, own, rules.country))}
    return _counts(texts, own) | codes if cell.column.counts else codes


def _counts(texts: list[str], own: dict[str, str]) -> dict[str, str]:
    """Numbers that say how many. Without a 0, or with only nines beyond 1, they may be codes."""
    numbers = {text: fold(text) for text in texts if fold(text).isdecimal()}
    several = set(numbers.values()) - {"0", "1", "9", "99", "999"}
    if "0" not in numbers.values() or not several:
        return {}
    return {text: "true" for text, n in numbers.items() if n not in ("0", *map(fold, own))}
