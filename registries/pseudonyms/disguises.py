"""What becomes of each column. One that is not known to be harmless is left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from registries.database import Database, literal, quoted, value_of
from registries.parsing.rules import Rules
from registries.parsing.vocabulary import breed_type, fold
from registries.schema import HOLDING_COLUMNS, Column
from registries.tables import INDICATORS

_SHARED_BY = 5  # holdings, for a text to be a category and no remark
_MEASURES_BELOW = 100  # a larger number could hold a farm's


@dataclass(frozen=True)
class Disguise:
    sql: str
    how: str = ""  # in words, unless the column is copied


_PSEUDONYMS = {
    **{name: f"pseudonym('H', {name})" for name in (*HOLDING_COLUMNS, "source_id")},
    **{name: f"pseudonym('A', ear_tag({name}))" for name in ("animal_id", "dam_id")},
    "inspection_id": "pseudonym('I', inspection_id)",
    "inspector_id": "pseudonym('P', inspector_id)",
    "barred": """(
        SELECT string_agg(pseudonym('H', k.holding_id), ',' ORDER BY pseudonym('H', k.holding_id))
        FROM holding_keys k WHERE list_contains(listed_numbers(barred), loose_number(k.holding_id))
    )""",
}
_COARSER = {
    "animals.name": "if(is_real_name(name), 'real', 'technical')",
    "east": "cell_centre(grid_east(east, north), 1000)::INTEGER",
    "north": "cell_centre(grid_north(east, north), 1000)::INTEGER",
    "lat": "if(lat = 0 AND lon = 0, NULL, cell_centre(lat, 0.01))",
    "lon": "if(lat = 0 AND lon = 0, NULL, cell_centre(lon, 0.01))",
    "lab_results.reason": "if(reason <> 'abortion', 'other', reason)",
}
_NAMED_IN_SETTINGS = ("canton", "species", "holding_type")
_CATEGORIES = ("zone", "category", "breed", "production_system", "programme", "disease", "topic")
_LEAVING_REASONS = (("cattle_events", "reason"), ("animal_events", "reason"))
_REASON_WORDS = """
    sale sold slaughter summering fertility infertility udder mastitis lameness lame claws legs age
    old accident injury illness disease metabolism yield low performance calving breeding fattening
    rearing export market show other unknown verkauf verkauft schlachtung sömmerung alpung
    fruchtbarkeit unfruchtbarkeit euter eutergesundheit klauen lahmheit gliedmassen alter unfall
    krankheit stoffwechsel leistung zucht mast aufzucht markt andere unbekannt vente vendu abattage
    estivage fertilité mamelle mammite boiterie onglons maladie élevage engraissement marché autre
    inconnu vendita macellazione alpeggio fertilità mastite zoppia età infortunio malattia altro"""
_USUAL_REASONS = frozenset(map(fold, _REASON_WORDS.split()))


def disguise(db: Database, rules: Rules, name: str, keep: bool) -> Disguise | None:
    """None for a column to leave out. `keep` copies text, but never undoes a pseudonym."""
    table, copy = rules.table, Disguise(quoted(name))
    if name not in table.column_names:
        return copy if keep or (table.name == INDICATORS.name and _is_measure(db, name)) else None
    column = table.column(name)
    if coarser := _COARSER.get(f"{table.name}.{name}", _COARSER.get(name)):
        return Disguise(coarser, "made coarser")
    if column.kind == "id" and name != "visit_id":  # which the analyst's own plan gave out
        return Disguise(_PSEUDONYMS.get(name, f"pseudonym('X', {copy.sql})"), "pseudonyms")
    if keep or column.kind != "text":
        return copy
    if name in (*_NAMED_IN_SETTINGS, *_CATEGORIES) or (table.name, name) in _LEAVING_REASONS:
        return _without_telling_values(db, rules, column)
    return None


def _is_measure(db: Database, name: str) -> bool:
    """Small numbers that move on each farm, as no farm's number, address or position does."""
    value = quoted(name)
    if value_of(db, f"SELECT typeof(any_value({value})) FROM raw_indicators") == "VARCHAR":
        return False
    return bool(
        value_of(
            db,
            f"""SELECT max(abs(v)) < {_MEASURES_BELOW}
                AND avg((spread > 0.05 * overall)::INTEGER) >= 0.25
                AND NOT bool_and(
                    coalesce(v IN (SELECT try_cast(number AS DOUBLE) FROM real_numbers), false)
                )
            FROM (
                SELECT {value} AS v, stddev_pop(v) OVER (PARTITION BY holding_id) AS spread,
                    stddev_pop(v) OVER () AS overall
                FROM raw_indicators WHERE {value} IS NOT NULL
            )""",
        )
    )


def _without_telling_values(db: Database, rules: Rules, column: Column) -> Disguise:
    """A value that may name someone gets a pseudonym, so that its rows still belong together."""
    name = quoted(column.name)
    telling = list(_telling_values(db, rules, column))
    if not telling:
        return Disguise(name)
    place = f"{rules.table.name}.{column.name}"
    db.execute("INSERT INTO telling SELECT ?, unnest(?::VARCHAR[])", [place, telling])
    listed = f"SELECT value FROM telling WHERE place = {literal(place)}"
    return Disguise(
        f"if({name} IN ({listed}), lower(pseudonym('T', {name})), {name})",
        f"pseudonyms for {len(telling):,} of its values",
    )


def _telling_values(db: Database, rules: Rules, column: Column) -> Iterator[str]:
    table, name = rules.table, column.name
    owner = "inspection_id" if table.name == "findings" else (*table.holding_columns, "NULL")[0]
    found = db.execute(
        f"SELECT {quoted(name)} AS value, count(DISTINCT {owner}) >= {_SHARED_BY} "
        f"FROM raw_{table.name} WHERE value IS NOT NULL GROUP BY value"
    ).fetchall()
    telltale = "SELECT lower(number) FROM real_numbers WHERE length(number) > 2"  # not by chance
    numbers = {number for (number,) in db.execute(telltale).fetchall()}
    known = {*column.codes, *rules.mapping.codes.get(name, {}).values()}
    for value, shared in found:
        words = re.findall(r"[^\W_]+", value.lower())
        numbered = re.search(r"\d{5}", value) or numbers & {*value.lower().split(), *words}
        if (table.name, name) in _LEAVING_REASONS:  # a dealer's name is shared by many
            harmless = all(fold(word) in _USUAL_REASONS for word in words)
        elif name in _NAMED_IN_SETTINGS:
            harmless = shared or not numbered
        elif name == "breed":
            harmless = bool(breed_type(value, rules.country)) or (len(words) < 2 and not numbered)
        else:
            harmless = (shared or len(value.split()) < 2) and not numbered
        if not harmless and value not in known:
            yield value
