"""The pig trade: breeders supply fatteners, and both supply abattoirs."""

import numpy as np

from registries.simulation.extract import NOTHING, Extract
from registries.simulation.farms import Farms, Kind
from registries.simulation.world import World


def write_pigs(extract: Extract, world: World, farms: Farms) -> dict[str, np.ndarray]:
    """Write `pig_transports` and `travel_times`; return head counts by category, year, holding."""
    rng, count, dense = world.random("pigs"), len(farms), world.shape == "dealers"
    size = farms.keeps_pigs * farms.size * np.where(farms.kind == Kind.PIGS_ONLY, 2.5, 0.5)
    breeds = rng.random(count) < 0.25
    steady = np.flatnonzero(farms.keeps_pigs & farms.trading(world.month_start(0), world.end))
    breeds[steady[0]] = True
    sows, places = 25 * size * breeds, 80 * size * (~breeds | (rng.random(count) < 0.3))
    abattoirs = (farms.kind == Kind.ABATTOIR) * farms.size**2
    usual, growth = rng.random((count, 3)), rng.normal(0, 0.06, count)
    year_round = np.zeros((world.years, count))
    pairs = []

    def trade(year: int, category: str, pigs: np.ndarray, partners: np.ndarray, buys: bool) -> None:
        """Move each farm's `pigs` of the year in loads, from or to one of the `partners`."""
        pigs = pigs * year_round[year]
        loads = np.sqrt(pigs) * (2 if dense else 0.55)
        farm = np.repeat(np.arange(count), rng.poisson(loads * world.herd_scale))
        rows = len(farm)
        loyal = rng.random(rows) < (0.2 if dense else 0.9)
        luck = np.where(loyal, usual[farm, rng.integers(3, size=rows)], rng.random(rows))
        local = farms.habits["haulage"][year, farm] + 0.7 * rng.standard_normal(rows) < 0.8
        partner = farms.pick(partners, farm, local, luck)
        partner[rng.random(rows) < 0.002] = NOTHING
        origin, destination = (partner, farm) if buys else (farm, partner)
        day = world.days_in(year, rows, rng)
        notified = day + farms.delay(
            year, np.where(destination == NOTHING, origin, destination), rng
        )
        cancelled = notified + rng.integers(1, 20, rows)
        extract.add(
            "pig_transports",
            origin_id=origin,
            destination_id=destination,
            event_date=day,
            head_count=1 + rng.poisson(np.maximum(pigs[farm] / loads[farm] - 1, 0)),
            notified_on=notified,
            category=category,
            cancelled_on=np.where(
                (rng.random(rows) < 0.01) & (cancelled < world.end), cancelled, NOTHING
            ),
        )
        pairs.append(np.unique((origin * count + destination)[partner != NOTHING]))

    for year in range(world.years):
        trading = farms.trading(world.month_start(12 * year), world.month_start(12 * year + 12) - 1)
        year_round[year] = trading * np.exp(growth * year)
        surviving = 1 - np.minimum(0.04 * np.exp(0.7 * farms.habits["mortality"][year]), 0.5)
        trade(year, "FeederPig", 3 * places * ~breeds, sows * trading, buys=True)
        trade(year, "Gilt", 0.4 * sows, sows**2 * trading, buys=True)
        trade(year, "PigForSlaughter", 3 * places * surviving, abattoirs, buys=False)
        trade(year, "Sow", 0.4 * sows, abattoirs, buys=False)
    _write_travel_times(extract, farms, np.unique(np.concatenate(pairs)), rng)
    kept = {"E1": 0.03 * sows, "E2": 0.75 * sows, "E3": 0.25 * sows, "E4": 3 * sows, "E5": places}
    return {name: world.herd_scale * year_round * heads for name, heads in kept.items()}


def _write_travel_times(
    extract: Extract, farms: Farms, pairs: np.ndarray, rng: np.random.Generator
) -> None:
    origin, destination = np.divmod(pairs[rng.random(len(pairs)) < 0.5], len(farms))
    km = 0.5 + farms.km(origin, destination) * rng.uniform(1.2, 1.6, len(origin))
    minutes = 4 + km * rng.uniform(0.9, 1.2, len(km)) * (1 + 0.1 * farms.zone[origin])
    extract.add(
        "travel_times",
        origin_id=origin,
        destination_id=destination,
        km=km.round(1),
        minutes=minutes.round(1),
    )
