"""Read the sheets of an Excel workbook as text, so that they are checked like any CSV file."""

import re
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from registries.errors import UserError
from registries.sources.text import (
    MAX_TITLE_ROWS,
    HeaderScore,
    Source,
    check_width,
    header_position,
    tidy_source,
)

MAX_UNPACKED = 1_500_000_000  # bytes
MAX_CELLS = 60_000_000  # rows times columns of a sheet, which is held in memory whole

_FILLED_BEYOND_Z = re.compile(rb'<(?:\w+:)?c r="([A-Z]{2,3})\d+"[^>]*(?<!/)>')
_ROW = re.compile(rb'<(?:\w+:)?row r="(\d+)"[^>]*(?<!/)>')


def sheet_sources(
    path: Path, scratch: Path, score: HeaderScore, sheet: str | None
) -> dict[str, Source]:
    """The named sheet, or else every visible sheet that has most of the best header found."""
    try:
        _check_size(path)
        with CalamineWorkbook.from_path(path) as book:
            sources = {}
            for name in _sheet_names(book, sheet):
                cells = book.get_sheet_by_name(name, load_merged_cells=False)
                if cells.start is not None:
                    rows = ([_text(cell) for cell in row] for row in cells.iter_rows())
                    sources[name] = _source(rows, scratch, score)
    except (CalamineError, zipfile.BadZipFile):
        raise UserError(
            "it is damaged, has a password or is no XLSX workbook. Save it again as XLSX or CSV."
        ) from None
    if not sources:
        raise UserError("it is empty. Export it again, or remove it.")
    best = max(score(source.header) for source in sources.values())
    fitting = {name: s for name, s in sources.items() if score(s.header) > best / 2}
    return fitting or dict(islice(sources.items(), 1))


def _sheet_names(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    if wanted in (None, "*"):
        shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        return [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown]
    if wanted not in book.sheet_names:
        raise UserError(f"it has no sheet {wanted!r}, only {book.sheet_names}. Correct `sheet`.")
    return [wanted]


def _source(rows: Iterator[list[str]], scratch: Path, score: HeaderScore) -> Source:
    top = list(islice(rows, MAX_TITLE_ROWS + 1))
    above = header_position(top, score)
    return tidy_source(top[above], chain(top[above + 1 :], rows), above, scratch)


def _text(cell: object) -> str:
    if isinstance(cell, float):  # Excel keeps 15 digits, so a longer number is no identifier
        return f"{cell:.15g}" if cell.is_integer() else repr(cell)
    return str(cell)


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
