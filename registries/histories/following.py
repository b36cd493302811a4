"""Build the cattle history once, and view it as it was known before any day."""

import math
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from registries.database import Database, fetch_sql, run_sql, value_of
from registries.histories.events import NEVER, NOWHERE
from registries.histories.lives import CONTRADICTIONS, IGNORED, OVERLAP, follow_lives
from registries.histories.same_day import LOOK_AHEAD_DAYS

_SQL = Path(__file__).parent
_KEYS = 2**64  # animal keys are hashes, spread evenly below this
_PARTS_IN_MEMORY = 20


def build_history(db: Database) -> dict[str, int]:
    """Replace `cattle_events` by `history`: the same rows, with stays and moves worked out.

    Returns how often each rule for contradictory histories was needed.
    """
    run_sql(db, _SQL / "tables.sql")
    rows = value_of(db, "SELECT count(*) FROM cattle_events")
    parts = part_count(db, rows, bytes_per_row=900)

    def keys(first: int, count: int) -> dict[str, int]:
        return {
            "first": _KEYS * first // parts,
            "last": _KEYS * min(first + count, parts) // parts - 1,
        }

    def follow_part(source: str, part: int) -> None:
        with db.cursor() as own:
            events = fetch_sql(own, _SQL / "timeline.sql", source=source, **keys(part, 1))
            _follow(
                own, events, fetch_sql(own, _SQL / "cattle.sql", **keys(part, 1)), into="history"
            )

    # Every part scans its source. Once that has spilled, a batch of parts shares one scan of it.
    batch = parts if parts <= _PARTS_IN_MEMORY else _PARTS_IN_MEMORY // 2
    with ThreadPoolExecutor(2) as pool:  # one part is sorted while the other is followed
        for first in range(0, parts, batch):
            source = "cattle_events"
            if batch < parts:
                run_sql(db, _SQL / "batch.sql", **keys(first, batch))
                source = "event_batch"
            list(pool.map(partial(follow_part, source), range(first, min(first + batch, parts))))
    db.execute("DROP TABLE cattle_events; DROP TABLE IF EXISTS event_batch")
    counts = dict(db.execute("SELECT flaw, count(*) FROM history GROUP BY ALL").fetchall())
    return {rule: counts[code] for code, rule in CONTRADICTIONS.items() if code in counts}


def view_known_history(db: Database, as_of: date) -> None:
    """Make this session's `known_history` hold what was notified before `as_of`.

    Only animals with an earlier event that was still unreported must be followed again.
    """
    run_sql(db, _SQL / "unsettled.sql", as_of=as_of, overlap=OVERLAP, look_ahead=LOOK_AHEAD_DAYS)
    events = fetch_sql(db, _SQL / "unsettled_timeline.sql")
    _follow(db, events, fetch_sql(db, _SQL / "unsettled_cattle.sql"), into="resettled")
    run_sql(db, _SQL / "known.sql", ignored=list(IGNORED))


def part_count(db: Database, rows: int, bytes_per_row: int) -> int:
    """Into how many parts to cut work that cannot spill, for it to fit the memory limit."""
    limit = value_of(db, "SELECT parse_formatted_bytes(current_setting('memory_limit'))")
    return max(1, math.ceil(rows * bytes_per_row / limit))


def _follow(db: Database, events: pa.Table, cattle: pa.Table, into: str) -> None:
    """Both tables are sorted by animal, which makes joining them here the cheapest way."""
    animal = np.array(events["animal"])
    keys = cattle["animal"].to_numpy()
    rows = np.searchsorted(keys, animal)
    unlisted = np.append(keys, np.uint64(0))[rows] != animal
    about = cattle.drop_columns("animal").take(pa.array(rows, mask=unlisted | (rows == len(keys))))
    day, born = (
        np.array(days.cast(pa.int32()).fill_null(NEVER))
        for days in (events["event_date"], about["born_on"])
    )
    event, holding = np.array(events["event_code"]), np.array(events["holding"])
    until, came_from, born, flaw = follow_lives(animal, day, event, holding, born)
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
    run_sql(db, _SQL / "followed.sql")
    db.table("followed_events").insert_into(into)
    db.unregister("followed")
