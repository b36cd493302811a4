"""Find rows that repeat or contradict another row of their table."""

from registries.database import Database, literal, quoted, value_of
from registries.parsing.problems import CONFLICT, REPEAT
from registries.schema import Table


def mark_repeats(db: Database, table: Table, parts: int) -> None:
    """Add them to `unused`. Of rows that are alike, the first stands."""
    if table.key:
        _mark_by_key(db, table)
    always_keyed = bool(table.key) and table.column(table.key[0]).required
    if parts > 1 and not always_keyed and not table.open_ended:
        _mark_across_parts(db, table)


def _mark_by_key(db: Database, table: Table) -> None:
    key = ", ".join(map(quoted, table.key))
    rows = f"{quoted(table.name)} WHERE _faults IS NULL AND {quoted(table.key[0])} IS NOT NULL"
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE suspects AS
        SELECT hash({key}) AS digest FROM {rows} GROUP BY digest HAVING count(*) > 1"""
    )
    if value_of(db, "SELECT count(*) FROM suspects"):
        # Sources with columns of their own may report on the same day.
        unlike = "<> first({} IGNORE NULLS)" if table.open_ended else "IS DISTINCT FROM first({})"
        differs = " ".join(
            f"WHEN {quoted(c.name)} {unlike.format(quoted(c.name))} OVER same_key "
            f"THEN {literal(c.name)}"
            for c in table.columns
            if not c.several
        )
        # Two codes of one category in one file are two herds, each with a key of its own.
        herd = f"dense_rank() OVER (PARTITION BY {key}, _part ORDER BY _spelling)"
        db.execute(
            f"""INSERT INTO unused
            SELECT _id, 1, coalesce(_differs, ''),
                if(_differs IS NULL, '{REPEAT}', '{CONFLICT}'), '', _first
            FROM (
                SELECT _id, CASE {differs} END AS _differs, first(_id) OVER same_key AS _first,
                    row_number() OVER (PARTITION BY {_names(table)}, _herd ORDER BY _id) AS _copy
                FROM (
                    SELECT rowid AS _id, *, {herd if table.summed else 1} AS _herd
                    FROM {rows} AND hash({key}) IN (FROM suspects)
                )
                WINDOW same_key AS (PARTITION BY {key}, _herd ORDER BY _id)
            )
            WHERE _differs IS NOT NULL OR _copy > 1"""
        )
    db.execute("DROP TABLE suspects")


def _mark_across_parts(db: Database, table: Table) -> None:
    """Alike rows within one file all count, so a row occurs as often as in the part with most."""
    rows = f"{quoted(table.name)} WHERE _faults IS NULL"
    if table.key:
        rows += f" AND {quoted(table.key[0])} IS NULL"
    # Yearly parts share few days, which spares comparing nearly all their rows.
    for day in [quoted(c.name) for c in table.columns if c.required and c.kind == "date"][:1]:
        rows += (
            f" AND {day} IN (SELECT {day} FROM {rows} GROUP BY 1 HAVING min(_part) < max(_part))"
        )
    same = ", ".join(quoted(c.name) for c in table.columns if not c.filled_later)
    fullest = "".join(f"{quoted(c.name)} NULLS LAST, " for c in table.columns if c.filled_later)
    db.execute(
        f"""INSERT INTO unused
        SELECT _id, 1, '', '{REPEAT}', '', first(_id) OVER alike
        FROM (
            SELECT rowid AS _id, *,
                row_number() OVER (PARTITION BY {same}, _part ORDER BY {fullest} rowid) AS _copy
            FROM {rows} AND hash({same}) IN (
                SELECT hash({same}) FROM {rows} GROUP BY 1 HAVING min(_part) < max(_part)
            )
        )
        WINDOW alike AS (PARTITION BY {same}, _copy ORDER BY {fullest} _id)
        QUALIFY row_number() OVER alike > 1"""
    )


def _names(table: Table) -> str:
    return ", ".join(map(quoted, table.column_names))
