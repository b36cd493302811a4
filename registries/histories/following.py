"""Build each species' history once, and view it as it was known before any day."""

import math
from collections import Counter
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from registries.database import Database, fetch_sql, run_sql, two_at_a_time, value_of
from registries.histories.events import NEVER, NOWHERE
from registries.histories.lives import CONTRADICTIONS, IGNORED, OVERLAP, follow_lives
from registries.histories.same_day import LOOK_AHEAD_DAYS
from registries.species import CATTLE, SPECIES, Species

_SQL = Path(__file__).parent
_KEYS = 2**64  # animal keys are hashes, spread evenly below this
_PARTS_IN_MEMORY = 20


def build_histories(db: Database, events: dict[Species, str]) -> dict[str, int]:
    """Give each species a `herd` and a `history`: its events, with stays and moves worked out.

    `events` has SQL for them. Returns how often each rule for contradictions was needed.
    """
    known = [*SPECIES, *(species.name for species in events)]
    for species, rows in events.items():
        db.execute(f"CREATE SCHEMA IF NOT EXISTS {_schema(species)}")
        with _turn_to(db.cursor(), species) as session:
            session.execute(f"CREATE VIEW events AS FROM {rows}")
            run_sql(session, _SQL / "herd.sql", species=species.name, known_species=known)
    db.execute("DROP TABLE animals")
    counts = Counter[int]()
    for species in events:
        with _turn_to(db.cursor(), species) as session:
            counts.update(_build_history(session, species))
    db.execute("DROP TABLE cattle_events; DROP TABLE animal_events")
    return {rule: counts[code] for code, rule in CONTRADICTIONS.items() if code in counts}


def _schema(species: Species) -> str:
    return "main" if species.name == CATTLE.name else f"species_{species.name.encode().hex()}"


def _turn_to(session: Database, species: Species) -> Database:
    """Each species has a schema with the same tables, so that one query serves all."""
    session.execute(f"SET search_path = '{_schema(species)},main'")
    days = max(species.first_birth_days, species.growing_days) + 1
    return session.execute("SET VARIABLE mother_days = ?", [days])


def _build_history(db: Database, species: Species) -> dict[int, int]:
    run_sql(db, _SQL / "tables.sql")
    rows = value_of(db, "SELECT count(*) FROM events")
    parts = part_count(db, rows, bytes_per_row=900)

    def keys(first: int, count: int) -> dict[str, int]:
        return {
            "first": _KEYS * first // parts,
            "last": _KEYS * min(first + count, parts) // parts - 1,
        }

    def follow_part(source: str, part: int) -> None:
        with _turn_to(db.cursor(), species) as own:
            events = fetch_sql(own, _SQL / "timeline.sql", source=source, **keys(part, 1))
            _follow(
                own, events, fetch_sql(own, _SQL / "animals.sql", **keys(part, 1)), into="history"
            )

    # Every part scans its source. Once that has spilled, a batch of parts shares one scan of it.
    batch = parts if parts <= _PARTS_IN_MEMORY else _PARTS_IN_MEMORY // 2
    for first in range(0, parts, batch):
        source = "events"
        if batch < parts:
            run_sql(db, _SQL / "batch.sql", **keys(first, batch))
            source = "event_batch"
        own_parts = range(first, min(first + batch, parts))
        two_at_a_time(db, partial(follow_part, source), own_parts, "Animals' histories")
    db.execute("DROP VIEW events; DROP TABLE IF EXISTS event_batch")
    return dict(db.execute("SELECT flaw, count(*) FROM history GROUP BY ALL").fetchall())


def view_known_history(db: Database, species: Species, as_of: date) -> None:
    """Make this session's `known_history` hold what was notified before `as_of`.

    Only animals with an earlier event that was still unreported must be followed again.
    """
    _turn_to(db, species)
    run_sql(db, _SQL / "unsettled.sql", as_of=as_of, overlap=OVERLAP, look_ahead=LOOK_AHEAD_DAYS)
    events = fetch_sql(db, _SQL / "unsettled_timeline.sql")
    _follow(db, events, fetch_sql(db, _SQL / "unsettled_animals.sql"), into="resettled")
    run_sql(db, _SQL / "known.sql", ignored=list(IGNORED))


def part_count(db: Database, rows: int, bytes_per_row: int) -> int:
    """Into how many parts to cut work that cannot spill, for it to fit the memory limit."""
    limit = value_of(db, "SELECT parse_formatted_bytes(current_setting('memory_limit'))")
    return max(1, math.ceil(rows * bytes_per_row / limit))


def _follow(db: Database, events: pa.Table, herd: pa.Table, into: str) -> None:
    """Both tables are sorted by animal, which makes joining them here the cheapest way."""
    animal = np.array(events["animal"])
    keys = herd["animal"].to_numpy()
    rows = np.searchsorted(keys, animal)
    unlisted = np.append(keys, np.uint64(0))[rows] != animal
    about = herd.drop_columns("animal").take(pa.array(rows, mask=unlisted | (rows == len(keys))))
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
    followed = pa.table(dict(zip(events.column_names, events.columns, strict=True)) | worked_out)
    # By year, so that queries skip the years outside their window, and then by holding.
    db.register(
        "followed", followed.take(np.argsort((day // 365).astype(np.int64) << 32 | holding))
    )
    run_sql(db, _SQL / "followed.sql")
    db.table("followed_events").insert_into(into)
    db.unregister("followed")
