"""CSV and Excel files in which text stays text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
lazy import xlsxwriter

from registries.spreadsheet_text import FORMULA


def write_csv(frame: pd.DataFrame, path: Path, date_format: str | None = None) -> None:
    """UTF-8 that Excel recognises. Text that it would take for a formula gets an apostrophe."""
    safe = frame.rename(
        columns=dict(zip(frame.columns, _defused(frame.columns.to_series()), strict=True))
    )
    for name in safe.select_dtypes(["object", "str", "category"]):
        safe[name] = _defused(safe[name])
    safe.to_csv(
        path, index=False, encoding="utf-8-sig", lineterminator="\r\n", date_format=date_format
    )


def _defused(values: pd.Series) -> pd.Series:
    text = values.astype("str")
    formulas = text.str.contains(FORMULA, na=False)
    return text.mask(formulas, "'" + text) if formulas.any() else text


@dataclass(frozen=True)
class SheetColumn:
    title: str
    values: pd.Series
    width: int
    number_format: str | None = None  # None for text


def write_workbook(
    path: Path, sheets: Mapping[str, Sequence[SheetColumn]], notes: tuple[str, Sequence[str]]
) -> None:
    """Tables with filters, a frozen header and a print set-up, then a sheet of notes."""
    buffer = BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        for name, columns in sheets.items():
            _write_table(book, book.add_worksheet(name), columns)
        about = book.add_worksheet(notes[0])
        about.set_column(0, 0, 110, book.add_format({"text_wrap": True, "valign": "top"}))
        about.fit_to_pages(1, 0)
        for row, note in enumerate(notes[1]):
            about.write_string(row, 0, note)
    path.write_bytes(buffer.getvalue())


def _write_table(book: Any, sheet: Any, columns: Sequence[SheetColumn]) -> None:
    heading = book.add_format({"bold": True, "bottom": 2, "text_wrap": True, "valign": "top"})
    for position, column in enumerate(columns):
        style = {"num_format": column.number_format or "@", "valign": "top"}
        sheet.set_column(
            position,
            position,
            column.width,
            book.add_format(style | {"text_wrap": column.width >= 30}),
        )
        sheet.write_string(0, position, column.title, heading)
        values = column.values.reset_index(drop=True).dropna()
        if column.number_format is None:
            write = sheet.write_string
        else:
            write = sheet.write_datetime if values.dtype.kind == "M" else sheet.write_number
        for row, value in zip(values.index.tolist(), values.tolist(), strict=True):
            write(row + 1, position, value)
    sheet.autofilter(0, 0, len(columns[0].values), len(columns) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:A1048576"})
    sheet.freeze_panes(1, 1)
    sheet.set_landscape()
    sheet.set_paper(9)  # A4
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    sheet.set_footer("&R&P / &N")
