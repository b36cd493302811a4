"""Draft farmrisk.toml from the files, headers and codes of a folder."""

import glob
import json
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import duckdb

from registries.database import Database
from registries.errors import UserError
from registries.parsing.headers import candidates
from registries.parsing.parts import damage_explained, readings_of
from registries.parsing.problems import describe
from registries.parsing.reading import survey_table
from registries.parsing.vocabulary import IGNORE, MISSING, codes_of, fold, recognise
from registries.schema import Column, Table
from registries.settings import TableMapping
from registries.sources.files import READABLE, data_files, table_files
from registries.sources.text import Source
from registries.tables import TABLES

_MOST_CODES = 40
_ANY_SHEET = TableMapping(sheet="*")
_OPENING = """\
# How farmrisk reads this folder. Lines that start with # do nothing: complete those you need,
# remove the #, and run `farmrisk check` until it has nothing to say.
"""


def draft_settings(db: Database, folder: Path) -> str:
    """Only what is certain is switched on; every guess is a comment."""
    with tempfile.TemporaryDirectory() as scratch:
        return _OPENING + "\n".join(_draft(db, folder, Path(scratch))) + "\n"


def _draft(db: Database, folder: Path, scratch: Path) -> list[str]:
    lines, files = [], {}
    for name in TABLES:
        try:
            files[name] = table_files(folder, name, TableMapping())
        except UserError as error:
            lines += ["", *_comment(str(error))]
    claimed = {path for paths in files.values() for path in paths}
    patterns: dict[str, list[str]] = {}
    for pattern, paths in _families(folder, claimed).items():
        first = _first_source(db, TABLES["holdings"], paths[0], scratch)
        fitting = _fitting_tables(paths[0], first.header) if first else []
        if len(fitting) == 1 and files.get(fitting[0]) == []:
            files[fitting[0]], patterns[fitting[0]] = paths, [pattern]
            continue
        lines += [
            "",
            f"# Not read: {_text(pattern)}. If it is a table, name it and map its headers.",
        ]
        lines += [f"# [input.tables.{(fitting or ['TABLE'])[0]}]", f"# files = [{_text(pattern)}]"]
        lines += _comment(f"Its headers: {_text(first.header)}" if first else "It cannot be read.")
    for name, paths in files.items():
        if paths:
            lines += ["", *_table(db, TABLES[name], paths, patterns.get(name), scratch)]
    lines += ["", "# Tables that were not found, with their required columns:"]
    for name, table in TABLES.items():
        if not files.get(name):
            lines.append(f"#   {name}: {', '.join(c.name for c in table.columns if c.required)}")
    return lines


def _families(folder: Path, claimed: set[Path]) -> dict[str, list[Path]]:
    """Unclaimed files by pattern, so that next year's part matches as well."""
    families = defaultdict(list)
    for path in data_files(folder):
        name = path.relative_to(folder).as_posix()
        if path not in claimed and name.lower().endswith(READABLE) and "truth/" not in name:
            families[re.sub(r"\d{4,}([-_]\d+)*", "[0-9]*", glob.escape(name))].append(path)
    return families


def _fitting_tables(path: Path, header: list[str]) -> list[str]:
    """By the file's name, or else those whose required columns it has and that use most of it."""
    if named := [name for name in TABLES if fold(path.name).startswith(fold(name))]:
        return named
    scores = {}
    for name, table in TABLES.items():
        found = candidates(table, TableMapping(), header)
        if all(column.name in found for column in table.columns if column.required):
            scores[name] = len(found)
    return [name for name, score in scores.items() if score == max(scores.values())]


def _first_source(db: Database, table: Table, path: Path, scratch: Path) -> Source | None:
    try:
        with damage_explained():
            sheets = readings_of(db, table, path, _ANY_SHEET, scratch)
            return next(iter(next(iter(sheets.values()))))
    except UserError:
        return None


def _table(
    db: Database, table: Table, paths: list[Path], patterns: list[str] | None, scratch: Path
) -> list[str]:
    lines = [f"[input.tables.{table.name}]", *([f"files = {_text(patterns)}"] if patterns else [])]
    report = survey_table(db, table, paths[:1], TableMapping(), {})
    db.execute(f"DROP TABLE {table.name}")
    lines += _comment("\n".join(report.stops or describe(report.problems)))
    lines += ['# date_format = "%d/%m/%Y"'] * any("date_format" in stop for stop in report.stops)
    source = _first_source(db, table, paths[0], scratch)
    if source is None:
        return lines
    found = {
        n: at[0]
        for n, at in candidates(table, TableMapping(), source.header).items()
        if len(at) == 1
    }
    lines.append(f"[input.tables.{table.name}.columns]")
    if spare := [text for i, text in enumerate(source.header) if i not in found.values() and text]:
        lines.append(
            f"# {'Further columns' if table.open_ended else 'Headers not used'}: {_text(spare)}"
        )
    for column in table.columns:
        if column.name in found:
            lines.append(
                f"# {column.name} = {_text(source.header[found[column.name]])}  # recognised"
            )
        else:
            need = "REQUIRED. " if column.required else ""
            lines.append(f'# {column.name} = ""  # {need}{column.description}')
    for name, position in found.items():
        lines += _unknown_codes(db, table, table.column(name), source, position)
    return lines


def _unknown_codes(
    db: Database, table: Table, column: Column, source: Source, position: int
) -> list[str]:
    if not codes_of(column):
        return []
    query = f"""SELECT trim(c{position}::VARCHAR) AS code, count(*) FROM {source.relation}
        WHERE code IS NOT NULL GROUP BY code ORDER BY 2 DESC, 1 LIMIT {_MOST_CODES}"""
    try:
        found = db.execute(query).fetchall()
    except duckdb.InvalidInputException:  # a large file that needs a more forgiving reading
        return []
    lines = [
        f'# {_text(code)} = "?"  # {rows:,} rows'
        for code, rows in found
        if code not in MISSING and recognise(column, code, {}) not in codes_of(column)
    ]
    other = "; others stay as they are" if column.kind == "text" and not column.selects else ""
    heading = f"[input.tables.{table.name}.codes.{column.name}]"
    choices = f"# To one of {', '.join((*codes_of(column), IGNORE))}{other}."
    return [heading, choices, *lines] if lines else []


def _text(value: object) -> str:
    """JSON's strings and lists are TOML's too, and stay on one line."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _comment(text: str) -> list[str]:
    return [f"# {''.join(filter(str.isprintable, line.strip()))}" for line in text.splitlines()]
