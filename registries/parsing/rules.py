"""All that decides how one table is read."""

from dataclasses import dataclass, field, replace
from datetime import date

import duckdb

from registries.countries import Country
from registries.database import Database, value_of
from registries.parsing.vocabulary import IGNORE, codes_of, fold, known_codes
from registries.schema import Column, Table
from registries.settings import TableMapping, section


@dataclass(frozen=True)
class Rules:
    table: Table
    mapping: TableMapping
    country: Country
    store: dict[str, str] = field(default_factory=dict)  # column -> SQL, with {0} for its value
    latest: date | None = None  # of a registry's export, which must also be whole
    rival: Country | None = None  # the report lists what this profile would read differently

    def column(self, name: str) -> Column:
        column = self.table.column(name)
        low, high = self.country.bounds.get(f"{self.table.name}.{name}", (column.low, column.high))
        return replace(column, low=low, high=high)


def mapping_mistakes(db: Database, rules: Rules) -> list[str]:
    table, mapping = rules.table, rules.mapping
    mistakes = [
        f"there is no column `{name}`, only {', '.join(table.column_names)}."
        for name in {**mapping.columns, **mapping.constants, **mapping.codes}
        if name not in table.column_names
    ]
    for column in table.columns:
        meanings = mapping.codes.get(column.name, {}).values()
        if meanings and column.kind not in ("code", "boolean", "text"):
            mistakes.append(f"`{column.name}` is no column of codes.")
        elif column.kind != "text":
            mistakes += [
                f"`{column.name}` has no code {ours!r}, only {', '.join(codes_of(column))}."
                for ours in meanings
                if ours not in (IGNORE, "") and fold(ours) not in known_codes(column, rules.country)
            ]
    if not 0 <= mapping.max_rejected_share <= 1:
        mistakes.append("max_rejected_share must lie between 0 and 1.")
    if mapping.date_format:
        try:
            value_of(db, "SELECT try_strptime('', ?)::VARCHAR", mapping.date_format)
            usable = "%y" in mapping.date_format.lower() and "d" in mapping.date_format
        except duckdb.Error:
            usable = False
        if not usable:
            mistakes.append(f'date_format {mapping.date_format!r} is no format like "%d/%m/%Y".')
    return [f"{section(table.name)}: {mistake}" for mistake in mistakes]
