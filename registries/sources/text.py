"""Present a CSV, Excel or Parquet file to DuckDB as a header and columns `c0`, `c1`, ..."""

import codecs
import csv
import glob
import gzip
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import Any, TextIO
from uuid import uuid4

from registries.database import Database, literal
from registries.errors import UserError

MAX_LINE = 1_000_000  # characters
MAX_COLUMNS = 1_000
MAX_TITLE_ROWS = 50
MAX_GZIP_RATIO = 100
FREE_GZIP_SIZE = 100_000_000  # characters; the ratio counts only beyond this
SMALL_FILE = 500_000  # bytes; a file that a person may have edited is always gone through by row
_NO_QUOTE_OR_END = bytes(set(range(256)) - set(b'"\n'))

HeaderScore = Callable[[list[str]], int]  # how many declared columns a row names


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows_1252", _as_windows_1252)
csv.field_size_limit(MAX_LINE)


@dataclass(frozen=True)
class Source:
    header: list[str]
    relation: str  # SQL
    first_row: int  # the number that a spreadsheet shows for the first row of data
    types: dict[int, str] = field(default_factory=dict)  # of columns that are not text
    ragged: str = "false"  # SQL: the row's cells do not line up with the header
    delimiter: str = ""
    skips_blank_lines_of: Path | None = None


def parquet_source(db: Database, path: Path) -> Source:
    scan = f"read_parquet({_pattern(path)}, hive_partitioning = false)"
    described = db.execute(f"DESCRIBE FROM {scan}").fetchall()
    check_width(len(described))
    names = ", ".join(f"c{i}" for i in range(len(described)))
    types = {i: row[1] for i, row in enumerate(described) if row[1] != "VARCHAR"}
    return Source([row[0] for row in described], f"{scan} AS file({names})", 1, types)


def text_sources(path: Path, scratch: Path, score: HeaderScore) -> Iterator[Source]:
    """Ever more forgiving and slower readings of a CSV file. The caller stops at one that works."""
    delimiter, above, header = find_header(path, score)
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
    yield replace(tidy_source(header, rows, above, scratch), delimiter=delimiter)


def find_header(path: Path, score: HeaderScore) -> tuple[str, int, list[str]]:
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


def header_position(rows: list[list[str]], score: HeaderScore) -> int:
    """The first row that names most columns or, if none names any, that fills most cells."""
    rows = [row[: MAX_COLUMNS + 1] for row in rows]
    return max(range(len(rows)), key=lambda i: (score(rows[i]), sum(map(bool, rows[i]))))


def tidy_source(header: list[str], rows: Iterable[list[str]], above: int, scratch: Path) -> Source:
    """Write rows out at one width, each marked if it was too long or too short.

    Short rows are in order where the exporter always leaves out empty cells at the end.
    """
    rows = iter(rows)
    first = list(islice(rows, 100))
    width = len(header)
    named = max((i + 1 for i, name in enumerate(header) if name.strip()), default=width)
    widest = max(width, mode([len(row) for row in first if any(row)] or [0]))
    writes_empty_ends = False
    copy = scratch / f"{uuid4()}.csv"
    with copy.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
        for row in chain(first, rows):
            shape = ""
            if len(row) < named:
                shape = "short"
            elif len(row) > widest or "".join(row[width:]).strip():
                shape = "long"
            elif not row[named - 1] and any(row):
                writes_empty_ends = True
            writer.writerow([*row[:width], *[""] * (width - len(row)), shape])
    ragged = f"c{width} IS NOT NULL" if writes_empty_ends else f"c{width} = 'long'"
    return Source(header, _read_csv(copy, ",", 0, width + 1), above + 2, ragged=ragged)


def blank_lines(source: Source) -> list[int]:
    """For each blank line that DuckDB skipped, how many rows of data came before it."""
    path = source.skips_blank_lines_of
    if path is None or not any("\n\n" in chunk or chunk[0] == "\n" for chunk in _chunks(path)):
        return []
    rows = islice(_rows(path, source.delimiter, len(source.header)), source.first_row - 1, None)
    return [at - earlier for earlier, at in enumerate(i for i, row in enumerate(rows) if not row)]


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise UserError(f"it has over {MAX_COLUMNS:,} columns, the limit. Export fewer.")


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
            if b'"' in chunk and b'"' in chunk.translate(None, _NO_QUOTE_OR_END).replace(
                b'""', b""
            ):
                return False
    return len(endings) == 1


def _scan(path: Path, delimiter: str, above: int, header: list[str]) -> Source:
    relation = _read_csv(path, delimiter, above + 1, len(header))
    return Source(header, relation, above + 2, delimiter=delimiter, skips_blank_lines_of=path)


def _read_csv(path: Path, delimiter: str, skip: int, width: int) -> str:
    columns = ", ".join(f"c{i}: 'VARCHAR'" for i in range(width))
    return (
        f"read_csv({_pattern(path)}, auto_detect = false, header = false, skip = {skip}, "
        f"delim = {literal(delimiter)}, quote = '\"', escape = '\"', columns = {{{columns}}}, "
        f"max_line_size = {MAX_LINE}, buffer_size = {8 * MAX_LINE}, compression = 'none', "
        "hive_partitioning = false)"
    )


def _pattern(path: Path) -> str:
    return literal(glob.escape(str(path.absolute())))


def _bytes(path: Path) -> io.BufferedReader | gzip.GzipFile:
    return gzip.GzipFile(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _text(path: Path) -> TextIO:
    with _bytes(path) as stream:
        encoding = "utf-16" if stream.read(2) in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return io.TextIOWrapper(_bytes(path), encoding, errors="windows_1252")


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
