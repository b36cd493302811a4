"""The manual's page of the input tables, which `make docs` writes."""

import sys
from pathlib import Path

from registries.countries import CH
from registries.parsing.vocabulary import spellings
from registries.schema import Column, Table
from registries.tables import TABLES

_OPENING = """\
# Input tables

Generated from the declarations in `registries/tables.py`, `registries/parsing/vocabulary.toml` and
`registries/countries/CH.toml`.

Only `holdings` and `inspections` must exist. **Bold** columns are required; an absent table or
column drops its features. Identifiers are opaque text. A `code` column takes only its codes, and a
`text` column with codes takes other values too. [Reading extracts](reading.md) covers file formats
and mappings. The Swiss spellings come from public documents, not from a real extract.
"""


def reference_page() -> str:
    lines = [_OPENING]
    for table in TABLES.values():
        key = f" Key: {_names(table.key)}." if table.key else ""
        lines += [f"## `{table.name}`\n\n{table.description}{key}\n"]
        lines += ["| Column | Type | Meaning | Other headers |", "|---|---|---|---|"]
        lines += [*(_row(table, column) for column in table.columns), ""]
    for title, section in (("Spellings of codes", "codes"), ("Types of breeds", "breeds")):
        lines += [f"## {title}\n", "| Code | Also read from |", "|---|---|"]
        lines += [
            f"| `{code}` | {', '.join(words)} |" for code, words in spellings(section, CH).items()
        ]
        lines.append("")
    return "\n".join(lines)


def _row(table: Table, column: Column) -> str:
    name = f"**`{column.name}`**" if column.required else f"`{column.name}`"
    codes = f" Codes: {_names(column.codes)}." if column.codes else ""
    headers = [
        header
        for section in ("headers", "last_resort")
        for owner in (column.name, f"{table.name}.{column.name}")
        for header in spellings(section, CH).get(owner, [])
    ]
    return f"| {name} | {column.kind} | {column.description}{codes} | {', '.join(headers)} |"


def _names(names: tuple[str, ...]) -> str:
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference_page(), encoding="utf-8", newline="\n")
