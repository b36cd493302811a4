"""Synthetic registry extracts, for the demo, the tests and the benchmarks."""

from datetime import timedelta
from pathlib import Path

import numpy as np

from registries.simulation.cattle import write_cattle
from registries.simulation.extract import Extract
from registries.simulation.farms import Farms, draw_farms, write_holdings
from registries.simulation.office import write_office
from registries.simulation.pigs import write_pigs
from registries.simulation.poultry import write_poultry
from registries.simulation.sheep import write_sheep
from registries.simulation.visits import write_visits
from registries.simulation.world import World
from registries.simulation.yearly import other_species, write_yearly
from registries.sources.files import mark_as_synthetic

__all__ = ["World", "simulate"]


def simulate(folder: Path, world: World) -> None:
    """Write the world's extracts, and `truth/holdings.csv`, as CSV files in `folder`."""
    farms = draw_farms(world)
    with Extract(folder, farms.ids, world.end) as extract:
        write_holdings(extract, farms)
        herds = write_cattle(extract, world, farms) | write_pigs(extract, world, farms)
        flocks = {} if world.only_cattle_and_pigs else _write_flocks(extract, world, farms)
        violated = write_visits(extract, world, farms, flocks)
        write_yearly(extract, world, farms, herds, violated)
        write_office(extract, world, farms)
    mark_as_synthetic(folder, world.as_of - timedelta(1))


def _write_flocks(extract: Extract, world: World, farms: Farms) -> dict[str, np.ndarray]:
    declared = other_species(farms, world.random("yearly"))
    write_sheep(extract, world, farms, declared["sheep"])
    write_poultry(extract, world, farms, declared["poultry"])
    return {name: declared[name] for name in ("sheep", "poultry")}
