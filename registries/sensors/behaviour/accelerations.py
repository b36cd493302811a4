"""Accelerometer recordings: their declaration, their reading and their labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from registries.database import Database, run_sql
from registries.errors import UserError
from registries.parsing.reading import read_table
from registries.schema import Column, Table

TARGETS = ("behaviour", "posture")
UNLABELLED = -1
SECOND = 1_000_000  # times are in microseconds
PIECE = 6 * 3600 * SECOND  # divides a day, so that no piece crosses midnight
MAX_CLASSES = 40
_MINUTE = 60 * SECOND
_SLOT = 2 * _MINUTE  # divides a piece
_MOTIONLESS = {
    "least": 180 * _MINUTE,  # a resting animal shifts, chews or gets up sooner
    "slot": _SLOT,
    "longest_gap": 30 * _MINUTE,
    "tremor": 0.015,  # g within a slot: a sensor's own noise
    "turn": 0.02,  # g from one slot to the next
}

ACCELERATIONS = Table(
    "accelerations",
    "One row per animal and sample.",
    (
        Column("animal_id", "id", "The animal.", required=True),
        Column("time", "timestamp", "When the sample was taken.", required=True),
        *(Column(axis, "number", "In g, mg or m/s², with gravity.", True) for axis in "xyz"),
        Column("behaviour", "text", "What the animal was seen to do."),
        Column("posture", "text", "How the animal was seen to stand or lie."),
        Column("holding_id", "id", "Passed on to the time budgets."),
        Column("group", "text", "Passed on to the time budgets."),
    ),
)
_SQL = Path(__file__).parent


@dataclass(frozen=True)
class Recording:
    """One animal's samples within one quarter of a day, in order of time."""

    animal: int  # its number in the table `sensor_animals`
    time: np.ndarray
    xyz: np.ndarray
    labels: dict[str, np.ndarray]  # per target, a class number or UNLABELLED for each sample

    def where(self, keep: np.ndarray) -> Recording:
        if keep.all():
            return self
        labels = {target: codes[keep] for target, codes in self.labels.items()}
        return Recording(self.animal, self.time[keep], self.xyz[keep], labels)


def load_accelerations(db: Database, path: Path) -> tuple[str, ...]:
    """Read the file and number its animals. Returns the declared columns that it has."""
    narrow = dict.fromkeys("xyz", "coalesce(try_cast({0} AS FLOAT), 0)")
    report = read_table(db, ACCELERATIONS, [path], store=narrow)
    if not report.rows_used:
        raise UserError(f"{path.name} has no usable rows.")
    run_sql(db, _SQL / "slots.sql", slot=_SLOT)
    return report.columns


def drop_motionless(db: Database) -> list[tuple[int, int, int, int]]:
    """Delete what sensors recorded off the animal. Returns animal, start, end and samples."""
    return run_sql(db, _SQL / "motionless.sql", **_MOTIONLESS).fetchall()


def number_classes(db: Database, merges: Mapping[str, str]) -> dict[str, list[str]]:
    """Each labelled target's class names. Case is ignored; `merges` maps a label to its class."""
    found = run_sql(db, _SQL / "labels.sql", most=10 * MAX_CLASSES).fetchall()
    merges = {label.casefold(): name for label, name in merges.items()}
    if unknown := merges.keys() - {label.strip().casefold() for _, label in found}:
        raise UserError(f"--merge names labels that the file lacks: {', '.join(sorted(unknown))}.")
    classes = {}
    for target in TARGETS:
        spelling: dict[str, str] = {}
        name_of = {}
        for label in (label for of, label in found if of == target):
            name = merges.get(label.strip().casefold(), label.strip())
            name_of[label] = spelling.setdefault(name.casefold(), name)
        if len(spelling) > MAX_CLASSES:
            raise UserError(f"The column {target} has over {MAX_CLASSES} different labels.")
        if spelling:
            classes[target] = names = sorted(spelling.values())
            rows = [(target, label, names.index(name)) for label, name in name_of.items()]
            db.executemany("INSERT INTO sensor_labels VALUES (?, ?, ?)", rows)
    return classes
