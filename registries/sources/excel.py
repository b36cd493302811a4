"""Read the sheets of an Excel workbook as text, so that they are checked like any CSV file."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, islice
from pathlib import Path
from typing import cast

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from registries.errors import UserError
from registries.sources.layout import MAX_TITLE_ROWS, header_position, lined_up
from registries.sources.source import RawRows, Request, Sheets, check_width

MAX_UNPACKED = 1_500_000_000  # bytes
MAX_CELLS = 60_000_000  # rows times columns of a sheet, which is held in memory whole

_FILLED_BEYOND_Z = re.compile(rb'<(?:\w+:)?c r="([A-Z]{2,3})\d+"[^>]*(?<!/)>')
_ROW = re.compile(rb'<(?:\w+:)?row r="(\d+)"[^>]*(?<!/)>')


@dataclass(frozen=True)
class ExcelFile:
    path: Path

    def open(self, request: Request) -> Sheets:
        """The named sheet, or else those that fit. Only `sheet = "*"` takes hidden ones."""
        try:
            _check_size(self.path)
            with CalamineWorkbook.from_path(self.path) as book:
                sheets, empty = {}, set()
                for name in _sheet_names(book, request.sheet):
                    cells = book.get_sheet_by_name(name, load_merged_cells=True)
                    if cells.start is None:
                        empty.add(name)
                    else:
                        sheets[name] = _below_header(_rows(cells), request)
                filled = tuple(name for name in _sheet_names(book, "*") if name not in empty)
            day_zero = date(1904, 1, 1) if _counts_from_1904(self.path) else RawRows.day_zero
        except CalamineError, zipfile.BadZipFile, KeyError:
            raise UserError(
                "it is damaged, has a password or is no XLSX workbook. "
                "Save it again as XLSX or CSV."
            ) from None
        if not sheets:
            raise UserError("it is empty. Export it again, or remove it.")
        scores = {name: request.score(sheet.header) for name, sheet in sheets.items()}
        fitting = [
            name
            for name, sheet in sheets.items()
            if scores[name] > max(scores.values()) / 2 or request.is_complete(sheet.header)
        ] or list(sheets)[:1]
        return {
            name if len(fitting) > 1 else "": [
                replace(sheets[name], day_zero=day_zero, sheet=name, sheets=filled)
            ]
            for name in fitting
        }


def _sheet_names(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    if wanted in (None, "*"):
        return [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
            and (wanted or sheet.visible == SheetVisibleEnum.Visible)
        ]
    if wanted not in book.sheet_names:
        raise UserError(f"it has no sheet {wanted!r}, only {book.sheet_names}. Correct `sheet`.")
    return [wanted]


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    """A cell merged over several rows stands in each of them."""
    left = sheet.start[1] if sheet.start else 0
    merged = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        if 0 <= column - left < sheet.width:
            merged[top].append((column - left, bottom))
    spanning: list[tuple[int, int, str]] = []
    for number, cells in enumerate(sheet.iter_rows(preserve_errors=True)):
        row = [_text(cell) for cell in cast("list[object]", cells)]
        if merged:
            spanning = [span for span in spanning if span[1] >= number]
            spanning += [(i, bottom, row[i]) for i, bottom in merged.get(number, ())]
            for i, _, text in spanning if any(row) else ():
                row[i] = text
        yield row


def _counts_from_1904(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return bool(re.search(rb"date1904=.(1|true)", archive.read("xl/workbook.xml")))


def _below_header(rows: Iterator[list[str]], request: Request) -> RawRows:
    top = list(islice(rows, MAX_TITLE_ROWS + 1))
    above = header_position(top, request.score)
    return lined_up(top[above], chain(top[above + 1 :], rows), above, request.scratch)


def _text(cell: object) -> str:
    if isinstance(cell, float):  # Excel keeps 15 digits, so a longer number is no identifier
        return f"{cell:.15g}" if cell.is_integer() else repr(cell)
    return cell.value if isinstance(cell, CellError) else str(cell)


def _check_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise UserError(
                f"it unpacks to over {MAX_UNPACKED:,} bytes, the limit. Save it as CSV."
            )
        for name in archive.namelist():
            rows, columns = 0, 26
            with archive.open(name) as stream:
                while "worksheets/" in name and (xml := stream.read(1 << 24)):
                    rows = max([rows, *map(int, _ROW.findall(xml))])
                    columns = max(
                        [columns, *map(_column_number, set(_FILLED_BEYOND_Z.findall(xml)))]
                    )
            check_width(columns)
            if rows * columns > MAX_CELLS:
                raise UserError(
                    f"a sheet spans over {MAX_CELLS:,} cells, the limit. Save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
