"""Find the files of each table in a folder of extracts."""

import glob
import os
import re
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path

from registries.errors import UserError
from registries.settings import TableMapping, section
from registries.sources.csv_file import CsvFile
from registries.sources.excel import ExcelFile
from registries.sources.parquet import ParquetFile
from registries.sources.source import Source

READABLE = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".xlsx", ".parquet")
_LAST_DAY = Path("truth", "last_day.txt")
_OTHER_DATA = (".xls", ".xlsb", ".xlsm", ".ods", ".zip", ".gz", ".txt", ".json", ".xml")


def data_files(folder: Path) -> list[Path]:
    """What could be a table, at any depth. Hidden files and Excel's lock files are not."""
    return [
        path
        for path in _matching(folder, "**/*")
        if path.name.lower().endswith(READABLE + _OTHER_DATA) and path.stem.lower() != "readme"
    ]


def is_sqlite(path: Path) -> bool:
    """By its name. Such a file is read only by a query, and may change meanwhile."""
    return bool(re.search(r"\.(db|sqlite)3?(-wal|-shm|-journal)?$", path.name.lower()))


def is_synthetic(folder: Path) -> bool:
    """Only the simulator knows the truth about its farms."""
    return (folder / "truth" / "holdings.csv").is_file() or (folder / _LAST_DAY).is_file()


def mark_as_synthetic(folder: Path, last_day: date) -> None:
    (folder / _LAST_DAY).parent.mkdir(exist_ok=True)
    (folder / _LAST_DAY).write_text(str(last_day), encoding="utf-8")


def last_simulated_day(folder: Path) -> date:
    """A simulated world may lie in the future."""
    note = folder / _LAST_DAY
    return date.fromisoformat(note.read_text(encoding="utf-8")) if note.is_file() else date.min


def stray_copies(folder: Path, tables: Iterable[str]) -> list[Path]:
    """Files of any kind that are named after a table or lie in its folder, as `2024.csv.part`."""
    return [
        path
        for path in _matching(folder, "**/*")
        if path.relative_to(folder).parts[0].lower().startswith(tuple(tables))
        and path.stem.lower() != "readme"
    ]


def table_files(folder: Path, name: str, mapping: TableMapping) -> list[Path]:
    """The table's files in the order of their names; none if it is absent."""
    if mapping.files:
        found = {pattern: _matching(folder, pattern) for pattern in mapping.files}
        if vain := [pattern for pattern, paths in found.items() if not paths]:
            raise UserError(f"{name}: no file matches {vain}. Correct {section(name)}.")
        return sorted({path for paths in found.values() for path in paths})
    names = (name, *(name + suffix for suffix in READABLE))
    entries = sorted(entry for entry in folder.iterdir() if entry.name.lower() in names)
    if len(entries) > 1:
        raise UserError(
            f"{name}: {' and '.join(entry.name for entry in entries)} could each be the table. "
            f"Remove one, or set files under {section(name)}."
        )
    if not entries or not entries[0].is_dir():
        return entries
    parts = data_files(entries[0])
    if strange := [part.name for part in parts if not part.name.lower().endswith(READABLE)]:
        raise UserError(
            f"{name}/{strange[0]} is not CSV, XLSX or Parquet. Save it as one, or remove it."
        )
    if not parts:
        raise UserError(f"{name}: its folder holds no CSV, XLSX or Parquet file.")
    return parts


def file_sources(table: str, paths: list[Path]) -> dict[str, Source]:
    """By short names, which tell the files apart and say nothing of the machine."""
    if not paths:
        return {}
    shared = Path(os.path.commonpath([path.absolute().parent for path in paths]))
    root = shared.parent if shared.name.lower() == table else shared
    return {path.absolute().relative_to(root).as_posix(): file_source(path) for path in paths}


def file_source(path: Path) -> Source:
    kinds: dict[str, Callable[[Path], Source]] = {".parquet": ParquetFile, ".xlsx": ExcelFile}
    return kinds.get(path.suffix.lower(), CsvFile)(path)


def _matching(folder: Path, pattern: str) -> list[Path]:
    names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207 (skips hidden ones)
    paths = (folder / name for name in names)
    return sorted(path for path in paths if path.is_file() and not path.name.startswith("~$"))
