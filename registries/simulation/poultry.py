"""Poultry, which moves in batches: from the largest keepers to the others, and on to slaughter."""

import numpy as np

from registries.simulation.extract import Extract
from registries.simulation.farms import Farms, Kind
from registries.simulation.world import World

_LEAST_TRADED = 25  # birds; a smaller flock moves without a report


def write_poultry(extract: Extract, world: World, farms: Farms, flocks: np.ndarray) -> None:
    """Write `transports`. `flocks` has each holding's usual size."""
    rng = world.random("poultry")
    rearers = flocks**3 * farms.trading(world.month_start(0), world.end)
    usual = rng.random(len(farms))
    for year in range(world.years):
        trading = farms.trading(world.month_start(12 * year), world.month_start(12 * year + 12) - 1)
        loads = 3 * world.herd_scale * trading * (flocks >= _LEAST_TRADED) * rearers.any()
        surviving = 1 - np.minimum(0.08 * np.exp(0.7 * farms.habits["mortality"][year]), 0.6)
        for buys in (True, False):
            farm = np.repeat(np.arange(len(farms)), rng.poisson(loads))
            local = farms.habits["haulage"][year, farm] + 0.7 * rng.standard_normal(len(farm)) < 0.8
            partners = rearers if buys else farms.kind == Kind.ABATTOIR
            partner = farms.pick(partners, farm, local, usual[farm])
            origin, destination = (partner, farm) if buys else (farm, partner)
            day = world.days_in(year, len(farm), rng)
            extract.add(
                "transports",
                origin_id=origin,
                destination_id=destination,
                event_date=day,
                head_count=1 + rng.poisson(flocks[farm] / 3 * (1 if buys else surviving[farm])),
                notified_on=day + farms.delay(year, destination, rng),
                species="poultry",
            )
