"""Build the cattle history once, and view it as it was known before any day."""

from datetime import date

import numpy as np
import pyarrow as pa

from features.lives import CONTRADICTIONS, follow_lives
from features.queries import fetch, part_count, query
from registries.database import Database
from registries.extracts import Extracts


def build_history(db: Database) -> None:
    """Replace `cattle_events` by `history`: the same rows, with stays and moves worked out."""
    if db.execute("FROM duckdb_tables() WHERE table_name = 'history'").fetchall():
        return
    query(db, "history_tables")
    [(rows,)] = db.execute("SELECT count(*) FROM cattle_events").fetchall()
    parts = part_count(db, rows, bytes_per_row=600)
    for part in range(parts):
        _follow(db, "cattle_events", part, parts)
        db.execute("INSERT INTO history BY NAME FROM followed_events")
        db.unregister("followed")
    db.execute("DROP TABLE cattle_events")


def view_known_history(db: Database, as_of: date) -> None:
    """Make `known_history` hold what was notified before `as_of`.

    Only animals with an earlier event that was still unreported must be followed again.
    """
    build_history(db)
    query(db, "history_unsettled", as_of=as_of)
    _follow(db, "unsettled_events")
    query(db, "history_known")
    db.unregister("followed")


def count_contradictions(extracts: Extracts) -> dict[str, int]:
    """How often each rule for contradictory histories was needed."""
    build_history(extracts.db)
    counts = dict(extracts.db.execute("SELECT flaw, count(*) FROM history GROUP BY ALL").fetchall())
    return {rule: counts[code] for code, rule in CONTRADICTIONS.items() if code in counts}


def _follow(db: Database, source: str, part: int = 0, parts: int = 1) -> None:
    events = fetch(db, "history_timeline", source=source, part=part, parts=parts)
    inputs = ("animal", "day", "event_code", "holding", "born")
    results = follow_lives(*(np.array(events[name]) for name in inputs))
    for name, values in zip(("until", "came_from", "birthday", "flaw"), results, strict=True):
        events = events.append_column(name, pa.array(values))
    db.register("followed", events)
    query(db, "history_followed")
