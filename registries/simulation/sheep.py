"""Sheep, traced singly. Each one's whole life is drawn when it is born."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from registries.simulation.extract import Extract, coded
from registries.simulation.farms import Farms, Kind
from registries.simulation.world import World

_BREEDS = ("White Alpine", "Brown-headed", "Black-brown Mountain", "Valais Blacknose", "Lacaune")
_OLDEST = 7  # years
_LAMBS_PER_HEAD = 0.8  # a year; with these lives, a flock stays near its declared size


def write_sheep(extract: Extract, world: World, farms: Farms, flocks: np.ndarray) -> None:
    """Write `animal_events`, and the sheep of `animals`. `flocks` has each holding's usual size."""
    rng, first_id = world.random("sheep"), 0
    for year in range(-_OLDEST, world.years):
        start = world.month_start(12 * year)
        lambs = _LAMBS_PER_HEAD * world.herd_scale * flocks * farms.trading(start, start + 365)
        home = np.repeat(np.arange(len(farms)), rng.poisson(lambs))
        _write_lives(
            extract, world, farms, flocks, year, first_id + np.arange(len(home)), home, rng
        )
        first_id += len(home)


def _write_lives(
    extract: Extract,
    world: World,
    farms: Farms,
    flocks: np.ndarray,
    year: int,
    ids: np.ndarray,
    home: np.ndarray,
    rng: np.random.Generator,
) -> None:
    count, habits_of = len(ids), max(year, 0)
    in_spring = world.month_start(12 * year) + rng.integers(20, 120, count)
    born = np.where(rng.random(count) < 0.5, in_spring, world.days_in(year, count, rng))
    female, frailty = (
        rng.random(count) < 0.5,
        np.exp(0.6 * farms.habits["mortality"][habits_of, home]),
    )
    stillborn, dies = rng.random(count) < 0.03 * frailty, rng.random(count) < 0.07 * frailty
    breeds = rng.random(count) < np.where(female, 0.35, 0.02)
    life = np.where(breeds, rng.integers(700, 365 * _OLDEST, count), rng.integers(120, 260, count))
    life = np.where(dies & ~breeds, rng.integers(1, 90, count), life)
    end = np.where(stillborn, born, np.minimum(born + life, farms.winds_down[home] + 100))

    sold_on = born + rng.integers(90, 120, count)
    buyers = flocks * farms.trading(world.month_start(0), world.end + 365)
    sold = (rng.random(count) < 0.2) & (sold_on < end) & buyers.any()
    buyer = np.where(sold, farms.pick(buyers, home, True, rng.random(count)), home)
    sold &= buyer != home
    abattoir = farms.pick(farms.kind == Kind.ABATTOIR, buyer, True, rng.random(count))
    lost = rng.random(count) < 0.01 * np.exp(0.6 * farms.habits["lateness"][habits_of, buyer])
    listed, slaughtered = end >= world.month_start(0), ~stillborn & ~dies
    tags = pc.binary_join_element_wise("CH", pa.array(10_000_000 + ids).cast(pa.string()), "")

    for event, happens, holding, day in (
        ("stillbirth", stillborn, home, born),
        ("birth", ~stillborn, home, born),
        ("departure", sold, home, sold_on),
        ("arrival", sold, buyer, sold_on),
        ("death", dies & ~stillborn, buyer, end),
        ("departure", slaughtered, buyer, end),
        ("slaughter", slaughtered & ~lost, abattoir, end),
    ):
        rows = np.flatnonzero(listed & happens)
        extract.add(
            "animal_events",
            animal_id=tags.take(rows),
            holding_id=holding[rows],
            event=event,
            event_date=day[rows],
            notified_on=day[rows] + farms.delay(habits_of, holding[rows], rng),
            species="sheep",
        )
    rows = np.flatnonzero(listed)
    extract.add(
        "animals",
        animal_id=tags.take(rows),
        sex=coded(("male", "female"), female[rows].astype(int)),
        born_on=born[rows],
        breed=coded(_BREEDS, home[rows] % len(_BREEDS)),
        **dict.fromkeys(("breed_type", "name", "dam_id"), ""),
        species="sheep",
    )
