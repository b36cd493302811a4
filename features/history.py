"""Build the cattle history once, and view it as it was known before any day."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import partial

import numpy as np
import pyarrow as pa

from features.lives import CONTRADICTIONS, LOOK_AHEAD_DAYS, NEVER, NOWHERE, OVERLAP, follow_lives
from features.queries import fetch, part_count, query
from registries.database import Database
from registries.extracts.loading import Extracts

_KEYS = 2**64  # animal keys are hashes, spread evenly below this
_PARTS_IN_MEMORY = 20


def build_history(db: Database) -> None:
    """Replace `cattle_events` by `history`: the same rows, with stays and moves worked out."""
    if db.execute("FROM duckdb_tables() WHERE table_name = 'history'").fetchall():
        return
    query(db, "history_tables")
    [(rows,)] = db.execute("SELECT count(*) FROM cattle_events").fetchall()
    parts = part_count(db, rows, bytes_per_row=900)

    def keys(first: int, count: int) -> dict[str, int]:
        return {
            "first": _KEYS * first // parts,
            "last": _KEYS * min(first + count, parts) // parts - 1,
        }

    def follow_part(source: str, part: int) -> None:
        with db.cursor() as own:
            events = fetch(own, "history_timeline", source=source, **keys(part, 1))
            _follow(own, events, fetch(own, "history_cattle", **keys(part, 1)), into="history")

    # Every part scans its source. Once that has spilled, a batch of parts shares one scan of it.
    batch = parts if parts <= _PARTS_IN_MEMORY else _PARTS_IN_MEMORY // 2
    with ThreadPoolExecutor(2) as pool:  # one part is sorted while the other is followed
        for first in range(0, parts, batch):
            source = "cattle_events"
            if batch < parts:
                query(db, "history_batch", **keys(first, batch))
                source = "event_batch"
            list(pool.map(partial(follow_part, source), range(first, min(first + batch, parts))))
    db.execute("DROP TABLE cattle_events; DROP TABLE IF EXISTS event_batch")


def view_known_history(db: Database, as_of: date) -> None:
    """Make `known_history` hold what was notified before `as_of`.

    Only animals with an earlier event that was still unreported must be followed again.
    """
    build_history(db)
    query(db, "history_unsettled", as_of=as_of, overlap=OVERLAP, look_ahead=LOOK_AHEAD_DAYS)
    _follow(db, fetch(db, "unsettled_timeline"), fetch(db, "unsettled_cattle"), into="resettled")
    query(db, "history_known")


def count_contradictions(extracts: Extracts) -> dict[str, int]:
    """How often each rule for contradictory histories was needed."""
    build_history(extracts.db)
    counts = dict(extracts.db.execute("SELECT flaw, count(*) FROM history GROUP BY ALL").fetchall())
    return {rule: counts[code] for code, rule in CONTRADICTIONS.items() if code in counts}


def _follow(db: Database, events: pa.Table, cattle: pa.Table, into: str) -> None:
    """Both tables are sorted by animal, which makes joining them here the cheapest way."""
    animal = np.array(events["animal"])
    keys = cattle["animal"].to_numpy()
    rows = np.searchsorted(keys, animal)
    unlisted = np.append(keys, np.uint64(0))[rows] != animal
    about = cattle.drop_columns("animal").take(pa.array(rows, mask=unlisted | (rows == len(keys))))
    days = (
        np.array(c.cast(pa.int32()).fill_null(NEVER))
        for c in (events["event_date"], about["born_on"])
    )
    until, came_from, born, flaw = follow_lives(
        animal, next(days), np.array(events["event_code"]), np.array(events["holding"]), next(days)
    )
    worked_out = {
        "female": about["female"],
        "calved_on": about["calved_on"],
        "born_on": pa.array(born, pa.date32(), mask=born == NEVER),
        "until": pa.array(until, pa.date32()),
        "came_from": pa.array(came_from, mask=came_from == NOWHERE),
        "flaw": pa.array(flaw),
    }
    db.register(
        "followed",
        pa.table(dict(zip(events.column_names, events.columns, strict=True)) | worked_out),
    )
    query(db, "history_followed")
    db.table("followed_events").insert_into(into)
    db.unregister("followed")
