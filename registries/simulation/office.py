"""The office's own tables: inspectors and their holidays, complaints, and invented contacts."""

import numpy as np
import pyarrow as pa

from registries.simulation.extract import Extract, coded
from registries.simulation.farms import CANTONS, Farms, Kind
from registries.simulation.visits import inspectors
from registries.simulation.world import World

_VISITED_SHARE, _VISITS_A_DAY = 0.33, 4.2  # of holdings a year; they set the inspectors' days
_NOTES = (
    "Invented: animals look thin",
    "Invented: no water on the pasture",
    "Invented: a lame cow",
)


def write_office(extract: Extract, world: World, farms: Farms) -> None:
    rng = world.random("office")
    _write_inspectors(extract, world, farms, rng)
    kept = np.flatnonzero((farms.kind <= Kind.DEALER) & (farms.closed >= world.end))
    extract.add(
        "contacts",
        holding_id=kept,
        name=pa.array([f"Example Farm {number + 1}" for number in kept], pa.string()),
        street=pa.array([f"Sample Lane {number % 40 + 1}" for number in kept], pa.string()),
        village=pa.array([f"Madeupton {farms.village[n] + 1}" for n in kept], pa.string()),
    )
    # Those of the last month. Earlier ones have become visits on suspicion.
    neglect = np.exp(farms.neglect[-1, kept])
    count = 1 + rng.poisson(0.001 * len(kept))
    extract.add(
        "complaints",
        holding_id=rng.choice(kept, count, replace=False, p=neglect / neglect.sum()),
        received_on=world.end - (days_ago := rng.integers(1, 25, count)),
        urgency=coded(("normal", "urgent"), (days_ago < 4).astype(int)),
        note=coded(_NOTES, rng.integers(len(_NOTES), size=count)),
    )


def _write_inspectors(
    extract: Extract, world: World, farms: Farms, rng: np.random.Generator
) -> None:
    """Each lives in the middle of their district, and takes two weeks off next year."""
    ids, canton = inspectors(farms)
    districts = []
    for number, staff in zip(*np.unique(canton, return_counts=True), strict=True):
        own = np.flatnonzero(farms.canton == number)
        from_west = own[farms.east[own].argsort()]
        districts += [part if len(part) else own for part in np.array_split(from_west, staff)]
    days = np.array([len(own) for own in districts]) * _VISITED_SHARE / _VISITS_A_DAY / 12
    extract.add(
        "inspectors",
        inspector_id=pa.array(ids),
        canton=coded([row[0] for row in CANTONS], canton),
        east=np.array([farms.east[own].mean() for own in districts]).round(),
        north=np.array([farms.north[own].mean() for own in districts]).round(),
        days_per_month=np.maximum(days, 0.5).round(1),
    )
    first_day = world.end + rng.integers(330, size=len(ids))
    extract.add(
        "absences", inspector_id=pa.array(ids), first_day=first_day, last_day=first_day + 13
    )
