"""Tell which of a file's headers holds which declared column."""

import re
from difflib import get_close_matches
from functools import cache

from registries.countries import Country
from registries.errors import UserError, private
from registries.parsing.quoting import quote_header
from registries.parsing.rules import Rules
from registries.parsing.vocabulary import fold, folded, spellings
from registries.schema import Table
from registries.settings import section


def candidates(rules: Rules, header: list[str]) -> dict[str, list[int]]:
    """Column -> positions of the headers that fit it best. More than one is a tie."""
    table, mapping = rules.table, rules.mapping
    folded = [fold(name) for name in header]
    taken = {fold(name) for name in mapping.columns.values()}
    found = {}
    for name in table.column_names:
        if name in mapping.constants or mapping.columns.get(name) == "":
            continue
        if name in mapping.columns:
            exact = [i for i, text in enumerate(header) if text.strip() == mapping.columns[name]]
            ranks = [
                exact,
                [i for i, text in enumerate(folded) if text == fold(mapping.columns[name])],
            ]
        else:
            ranks = [
                [i for i, text in enumerate(folded) if text in words and text not in taken]
                for words in _usual_headers(table, rules.country, name)
            ]
        if best := next(filter(None, ranks), None):
            found[name] = best
    tells_species = table.name == "livestock" and rules.country.animal_codes
    if tells_species and "category" in found and "species" not in mapping.constants:
        found.setdefault("species", found["category"])
    return found


def match_header(rules: Rules, header: list[str]) -> dict[str, int]:
    """Column -> position. Raises UserError for missing and doubled columns, all at once."""
    found = candidates(rules, header)
    setting = section(rules.table.name, "columns")
    is_header = bool(found) and not any(re.fullmatch(r"\d[\d./: -]*", text) for text in header)
    problems = [
        f"{' and '.join(quote_header(header[i], is_header) for i in positions)} could each be "
        f"`{name}`. Name the right one under {setting}, or rename one if they are spelled alike."
        for name, positions in found.items()
        if len(positions) > 1
    ]
    used = {i for positions in found.values() for i in positions}
    spare = [text for i, text in enumerate(header) if i not in used and text.strip()]
    for column in rules.table.columns:
        wanted = rules.mapping.columns.get(column.name)
        if column.name not in found | rules.mapping.constants and (column.required or wanted):
            near = get_close_matches(wanted or column.name, spare, 1)
            guess = [text if is_header else private(text) for text in near] or ["its header"]
            problems.append(
                f"the column `{wanted or column.name}` is missing. Add it, or write "
                f'{column.name} = "{guess[0]}" under {setting}.'
            )
    if problems:
        shown = ", ".join(quote_header(text, is_header) for text in header[:30])
        raise UserError("\n  ".join([*problems, f"The headers found are {shown}."]))
    return {name: positions[0] for name, positions in found.items()}


@cache
def _usual_headers(table: Table, country: Country, name: str) -> list[set[str]]:
    ranks = [[name]]
    if not table.open_ended or name == "holding_id":  # a further column may have any name
        for known in (spellings(rank, country) for rank in ("headers", "last_resort")):
            ranks.append(known.get(name, []) + known.get(f"{table.name}.{name}", []))
    return list(map(folded, ranks))
