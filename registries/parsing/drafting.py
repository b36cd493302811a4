"""Draft farmrisk.toml from the files, headers and codes of a folder."""

import glob
import json
import re
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import duckdb

from registries.countries import Country
from registries.database import Database
from registries.errors import UserError
from registries.parsing.headers import candidates
from registries.parsing.parts import damage_explained, open_sheets
from registries.parsing.problems import describe
from registries.parsing.reading import survey_table
from registries.parsing.rules import Rules
from registries.parsing.vocabulary import IGNORE, MISSING, codes_of, fold, recognise
from registries.schema import Column
from registries.settings import TableMapping
from registries.sources.files import READABLE, data_files, file_source, file_sources, table_files
from registries.sources.source import RawRows
from registries.tables import TABLES

_MOST_CODES = 40
_OPENING = """\
# How farmrisk reads this folder. Lines that start with # do nothing: complete those you need,
# remove the #, and run `farmrisk check` until it has nothing to say.

# A table can come from a database instead. In its section, in place of files:
#   database = "sqlite:///office.db"  # or "env:NAME", where that variable holds the URL
#   query = "SELECT * FROM visits"
"""
_COUNTRY = """
# The regions are not plainly Swiss. "CH" gives codes, coordinates and times their Swiss meanings.
# country = "none"
"""


def draft_settings(db: Database, folder: Path, country: Country) -> str:
    """Only what is certain is switched on; every guess is a comment."""
    rules = {name: Rules(table, TableMapping(), country) for name, table in TABLES.items()}
    with tempfile.TemporaryDirectory() as scratch:
        opening = _OPENING + _COUNTRY * country.is_guess
        return opening + "\n".join(_draft(db, rules, folder, Path(scratch))) + "\n"


def _draft(db: Database, rules: dict[str, Rules], folder: Path, scratch: Path) -> list[str]:
    lines, files = [], {}
    for name in TABLES:
        try:
            files[name] = table_files(folder, name, TableMapping())
        except UserError as error:
            lines += ["", *_comment(str(error))]
    claimed = {path for paths in files.values() for path in paths}
    patterns: dict[str, list[str]] = {}
    for pattern, paths in _families(folder, claimed).items():
        first = _first_rows(db, rules["holdings"], paths[0], scratch)
        fitting = _fitting_tables(rules, paths[0], first.header) if first else []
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
            lines += ["", *_table(db, rules[name], paths, patterns.get(name), scratch)]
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


def _fitting_tables(rules: dict[str, Rules], path: Path, header: list[str]) -> list[str]:
    """By the file's name, or else those whose required columns it has and that use most of it."""
    if named := [name for name in TABLES if fold(path.name).startswith(fold(name))]:
        return named
    scores = {}
    for name, table in TABLES.items():
        found = candidates(rules[name], header)
        if all(column.name in found for column in table.columns if column.required):
            scores[name] = len(found)
    return [name for name, score in scores.items() if score == max(scores.values())]


def _first_rows(db: Database, rules: Rules, path: Path, scratch: Path) -> RawRows | None:
    any_sheet = replace(rules, mapping=TableMapping(sheet="*"))
    try:
        with damage_explained():
            [readings, *_] = open_sheets(db, any_sheet, file_source(path), scratch).values()
            return next(iter(readings))
    except UserError:
        return None


def _table(
    db: Database, rules: Rules, paths: list[Path], patterns: list[str] | None, scratch: Path
) -> list[str]:
    table = rules.table
    lines = [f"[input.tables.{table.name}]", *([f"files = {_text(patterns)}"] if patterns else [])]
    report = survey_table(db, rules, file_sources(table.name, paths[:1]))
    db.execute(f"DROP TABLE {table.name}")
    lines += _comment("\n".join(report.stops or describe(report.problems)))
    lines += ['# date_format = "%d/%m/%Y"'] * any("date_format" in stop for stop in report.stops)
    raw = _first_rows(db, rules, paths[0], scratch)
    if raw is None:
        return lines
    found = {name: at[0] for name, at in candidates(rules, raw.header).items() if len(at) == 1}
    lines.append(f"[input.tables.{table.name}.columns]")
    if spare := [text for i, text in enumerate(raw.header) if i not in found.values() and text]:
        lines.append(
            f"# {'Further columns' if table.open_ended else 'Headers not used'}: {_text(spare)}"
        )
    for column in table.columns:
        if column.name in found:
            lines.append(f"# {column.name} = {_text(raw.header[found[column.name]])}  # recognised")
        else:
            need = "REQUIRED. " if column.required else ""
            lines.append(f'# {column.name} = ""  # {need}{column.description}')
    for name, position in found.items():
        lines += _unknown_codes(db, rules, table.column(name), raw, position)
    return lines


def _unknown_codes(
    db: Database, rules: Rules, column: Column, raw: RawRows, position: int
) -> list[str]:
    if not codes_of(column):
        return []
    query = f"""SELECT trim(c{position}::VARCHAR) AS code, count(*) FROM {raw.relation}
        WHERE code IS NOT NULL GROUP BY code ORDER BY 2 DESC, 1 LIMIT {_MOST_CODES}"""
    try:
        found = db.execute(query).fetchall()
    except duckdb.InvalidInputException:  # a large file that needs a more forgiving reading
        return []
    lines = [
        f'# {_text(code)} = "?"  # {rows:,} rows'
        for code, rows in found
        if code not in MISSING
        and recognise(column, code, {}, rules.country) not in codes_of(column)
    ]
    other = "; others stay as they are" if column.kind == "text" and not column.selects else ""
    heading = f"[input.tables.{rules.table.name}.codes.{column.name}]"
    choices = f"# To one of {', '.join((*codes_of(column), IGNORE))}{other}."
    return [heading, choices, *lines] if lines else []


def _text(value: object) -> str:
    """JSON's strings and lists are TOML's too, and stay on one line."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _comment(text: str) -> list[str]:
    return [f"# {''.join(filter(str.isprintable, line.strip()))}" for line in text.splitlines()]
