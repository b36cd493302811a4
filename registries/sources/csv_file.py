"""A CSV file, plain or packed with gzip."""

import codecs
import csv
import gzip
import io
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO
from uuid import uuid4

from registries.errors import UserError
from registries.sources.endings import ending_of, tail_of
from registries.sources.layout import (
    MAX_LINE,
    MAX_TITLE_ROWS,
    csv_relation,
    header_position,
    lined_up,
)
from registries.sources.source import HeaderScore, RawRows, Request, Sheets, check_width

MAX_GZIP_RATIO = 100
FREE_GZIP_SIZE = 100_000_000  # characters; the ratio counts only beyond this
SMALL_FILE = 500_000  # bytes; a file that a person may have edited is always gone through by row
_NO_QUOTE_OR_END = bytes(set(range(256)) - set(b'"\n'))


@dataclass(frozen=True)
class CsvFile:
    path: Path

    def open(self, request: Request) -> Sheets:
        return {"": _readings(self.path, request.scratch, request.score)}


def _readings(path: Path, scratch: Path, score: HeaderScore) -> Iterator[RawRows]:
    """Ever more forgiving and slower readings."""
    csv.field_size_limit(MAX_LINE)  # for good, since another thread may be reading too
    delimiter, above, header = _find_header(path, score)
    if path.stat().st_size > SMALL_FILE:
        if above == 0 and _is_plain(path):
            yield _scan(path, delimiter, above, header)
        copy = scratch / f"{uuid4()}.csv"
        with copy.open("w", encoding="utf-8", newline="") as out:
            out.writelines(_chunks(path))
        if _is_plain(copy):
            yield _scan(copy, delimiter, above, header)
        copy.unlink()
    rows = islice(_rows(path, delimiter, len(header)), above + 1, None)
    tidy = lined_up(header, rows, above, scratch)
    ending = ending_of("".join(deque(_chunks(path), 2)), delimiter, header)
    yield replace(tidy, delimiter=delimiter, ending=ending)


def _find_header(path: Path, score: HeaderScore) -> tuple[str, int, list[str]]:
    """The delimiter, the number of rows above the header, and the header."""
    lines = list(islice(_lines(path), MAX_TITLE_ROWS + 1))
    if any("\0" in line for line in lines):
        raise UserError("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")
    if not any(line.strip() for line in lines):
        raise UserError("it is empty. Export it again, or remove it.")
    options = []
    for delimiter in ",;\t|":
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        above = header_position(rows, score)
        options.append((delimiter, above, rows[above]))
    best = max(options, key=lambda option: (score(option[2]), len(option[2])))
    check_width(len(best[2]))
    return best


def _is_plain(path: Path) -> bool:
    """Whether each line is one row to DuckDB.

    It goes by the first line's ending and skips lines that end otherwise, and two stray quotation
    marks make one cell of the rows between them.
    """
    with _text(path) as stream:
        if stream.encoding == "utf-16" or path.suffix.lower() == ".gz":
            return False
    endings = set()
    with path.open("rb") as file:
        while chunk := file.read(MAX_LINE) + file.readline(MAX_LINE):
            if b"\r" not in chunk:
                endings |= {"\n"} if b"\n" in chunk else set()
            elif chunk.count(b"\r") == chunk.count(b"\r\n") == chunk.count(b"\n"):
                endings.add("\r\n")
            else:
                return False
            marks = chunk.translate(None, _NO_QUOTE_OR_END) if b'"' in chunk else b""
            if b'"' in marks.replace(b'""', b""):
                return False
    return len(endings) == 1


def _scan(path: Path, delimiter: str, above: int, header: list[str]) -> RawRows:
    def blank_lines() -> list[int]:
        if not any("\n\n" in chunk or chunk[0] == "\n" for chunk in _chunks(path)):
            return []
        rows = islice(_rows(path, delimiter, len(header)), above + 1, None)
        blank = (position for position, row in enumerate(rows) if not row)
        return [position - earlier for earlier, position in enumerate(blank)]

    relation = csv_relation(path, delimiter, above + 1, len(header))
    ending = ending_of(tail_of(path), delimiter, header)
    return RawRows(
        header, relation, above + 2, delimiter=delimiter, skipped_lines=blank_lines, ending=ending
    )


def _bytes(path: Path) -> io.BufferedReader | gzip.GzipFile:
    return gzip.GzipFile(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _text(path: Path) -> TextIO:
    with _bytes(path) as stream:
        encoding = "utf-16" if stream.read(2) in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    codecs.register_error("farmrisk_windows_1252", _as_windows_1252)
    return io.TextIOWrapper(_bytes(path), encoding, errors="farmrisk_windows_1252")


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


def _chunks(path: Path) -> Iterator[str]:
    """The file's text in pieces of whole lines, within the limits."""
    allowed = max(FREE_GZIP_SIZE, MAX_GZIP_RATIO * path.stat().st_size)
    with _text(path) as stream:
        while chunk := stream.read(MAX_LINE):
            chunk += stream.readline(MAX_LINE)
            allowed -= len(chunk)
            if len(chunk) - chunk.rfind("\n", 0, -1) > MAX_LINE:
                raise UserError(f"a line has over {MAX_LINE:,} characters, the limit.")
            if allowed < 0:
                raise UserError(
                    f"it unpacks to over {MAX_GZIP_RATIO} times its size, the limit. "
                    "If it is sound, unpack it yourself."
                )
            yield chunk


def _lines(path: Path) -> Iterator[str]:
    return chain.from_iterable(map(io.StringIO, _chunks(path)))


def _rows(path: Path, delimiter: str, width: int) -> Iterator[list[str]]:
    reader = csv.reader(_lines(path), delimiter=delimiter, skipinitialspace=True)
    line = number = 0
    try:
        for number, row in enumerate(reader, 1):
            if reader.line_num > line + 1 and any(
                text.count(delimiter) >= max(1, width - 1)
                for cell in row
                for text in cell.split("\n")[1:]
            ):
                number -= 1
                raise csv.Error
            line = reader.line_num
            yield row
    except csv.Error:
        raise UserError(
            f"row {number + 1} opens a quotation mark that swallows the rows after it. "
            "Close or remove it."
        ) from None
