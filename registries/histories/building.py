"""Sort each species' notifications by animal, once, into its history."""

import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from registries.database import (
    Database,
    fetch_sql,
    part_count,
    run_sql,
    spill_folder,
    two_at_a_time,
    value_of,
)
from registries.histories.events import ANIMAL, NEVER, NO_DELAY, NOTIFICATION, UNKNOWN
from registries.histories.history import History, count_contradictions
from registries.histories.lives import CONTRADICTIONS
from registries.species import SPECIES, Species
from registries.tables import EVENTS

_SQL = Path(__file__).parent
_KEYS = 2**64  # animal keys are hashes, spread evenly below this
_PARTS_IN_MEMORY = 20


def build_histories(
    db: Database, events: dict[Species, str]
) -> tuple[dict[str, History], dict[str, int]]:
    """By species, from SQL for its `events`, and how often each contradiction occurs."""
    known = [*SPECIES, *(species.name for species in events)]
    histories, counts = {}, Counter[int]()
    for species, rows in events.items():
        db.execute(f"CREATE OR REPLACE VIEW events AS FROM {rows}")
        run_sql(db, _SQL / "herd.sql", species=species.name, known_species=known)
        parts, total = _sorted_parts(db), value_of(db, "SELECT count(*) FROM events")
        histories[species.name] = History(list(parts), total)
        for flaws in parts.values():
            counts.update(dict(enumerate(flaws.tolist())))
    db.execute("DROP VIEW events; DROP TABLE herd; DROP TABLE animals")
    db.execute("DROP TABLE cattle_events; DROP TABLE animal_events")
    return histories, {rule: counts[code] for code, rule in CONTRADICTIONS.items() if counts[code]}


def _sorted_parts(db: Database) -> dict[tuple[Path, Path], np.ndarray]:
    """Each part's files, and its contradictions counted by code."""
    folder = Path(tempfile.mkdtemp(dir=spill_folder(db)))
    parts = part_count(db, value_of(db, "SELECT count(*) FROM events"), bytes_per_row=900)

    done: dict[tuple[Path, Path], np.ndarray] = {}

    def keys(first: int, count: int) -> dict[str, int]:
        return {
            "first": _KEYS * first // parts,
            "last": _KEYS * min(first + count, parts) // parts - 1,
        }

    def sort_part(source: str, part: int) -> None:
        with db.cursor() as own:
            told = fetch_sql(own, _SQL / "notifications.sql", source=source, **keys(part, 1))
            herd = fetch_sql(own, _SQL / "animals.sql", **keys(part, 1))
        if len(told):
            files = folder / f"notifications-{part}", folder / f"animals-{part}"
            for file, rows in zip(files, _by_animal(told, herd), strict=True):
                file.write_bytes(rows.view(np.uint8).data)
            done[files] = count_contradictions(files)

    # Every part scans its source. Once that has spilled, a batch of parts shares one scan of it.
    batch = parts if parts <= _PARTS_IN_MEMORY else _PARTS_IN_MEMORY // 2
    for first in range(0, parts, batch):
        source = "events"
        if batch < parts:
            run_sql(db, _SQL / "batch.sql", **keys(first, batch))
            source = "event_batch"
        own_parts = range(first, min(first + batch, parts))
        two_at_a_time(db, partial(sort_part, source), own_parts, "Animals' histories")
    db.execute("DROP TABLE IF EXISTS event_batch")
    return dict(sorted(done.items()))


def _by_animal(told: pa.Table, herd: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """The NOTIFICATIONs in the order that `follow_lives` needs, and their ANIMALs."""
    numbered = told["animal"].combine_chunks().dictionary_encode()
    animal = numbered.indices.to_numpy()
    notifications = _records(told, NOTIFICATION, {"delay": NO_DELAY})
    animals = _records(
        herd.take(pc.index_in(numbered.dictionary, herd["animal"])),
        ANIMAL,
        {"born": NEVER, "calved": NEVER},
    )
    lengths = np.bincount(animal, minlength=len(animals))
    animals["end"] = lengths.cumsum()
    animals["first"] = animals["end"] - lengths
    return notifications.take(_in_order(animal, notifications)), animals


def _records(table: pa.Table, kind: np.dtype, if_missing: dict[str, int]) -> np.ndarray:
    records = np.empty(len(table), kind)
    for name in set(table.column_names).intersection(kind.names or ()):
        records[name] = table[name].cast(pa.int32()).fill_null(if_missing.get(name, UNKNOWN))
    return records


def _in_order(animal: np.ndarray, notifications: np.ndarray) -> np.ndarray:
    """By animal, day, kind and holding. Of repeats, the first to be known comes first."""
    key = (animal.astype(np.int64) * 2 * NEVER + notifications["day"]) * len(EVENTS)
    key += notifications["kind"]
    order = key.argsort()
    key, tied = key[order], np.zeros(len(key), bool)
    tied[1:] = key[1:] == key[:-1]
    tied[:-1] |= tied[1:]
    alike = notifications[order[tied]]
    within = np.lexsort((alike["reason"], alike["delay"], alike["holding"], key[tied]))
    order[tied] = order[tied][within]
    return order
