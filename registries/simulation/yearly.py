"""What farms declare each year, their laboratory tests and the office's own indicators."""

import numpy as np

from registries.simulation.extract import Extract, coded
from registries.simulation.farms import Farms, Kind
from registries.simulation.world import World

_LIVESTOCK_UNITS = {
    "A1": 1.0, "A2": 1.0, "A3": 0.5, "A4": 0.33, "A5": 0.13, "A6": 0.6, "A7": 0.4, "A8": 0.33,
    "A9": 0.13, "E1": 0.25, "E2": 0.26, "E3": 0.55, "E4": 0.06, "E5": 0.17,
}  # fmt: skip
# The share of farms that keep the species, their usual number, and livestock units per head.
_OTHER_SPECIES = {
    "sheep": (0.14, 25, 0.17),
    "goats": (0.11, 8, 0.17),
    "horses": (0.18, 4, 0.7),
    "poultry": (0.28, 40, 0.01),
}
# A farm joins while its reluctance is under this. Categories that have no such programme follow.
_BY_CATEGORY = {"BTS": (0.2, ("A5", "A9", "E1")), "RAUS": (0.9, ())}
_WHOLE_FARM = {"OLN": 1.7, "GMF": 0.4, "biodiversity": 0.7, "landscape": 0.6}
_DISEASES = {"ibr": 0.0005, "bvd": 0.01, "brucellosis": 0.0005, "coxiellosis": 0.08}  # positive


def other_species(farms: Farms, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Each holding's usual number. These are the first draws of the stream "yearly"."""
    count, is_farm = len(farms), farms.kind <= Kind.PIGS_ONLY
    return {
        species: is_farm
        * (rng.random(count) < share)
        * np.ceil(usual * rng.lognormal(0, 0.9, count))
        for species, (share, usual, _) in _OTHER_SPECIES.items()
    }


def write_yearly(
    extract: Extract, world: World, farms: Farms, herds: dict[str, np.ndarray], violated: np.ndarray
) -> None:
    """`herds` holds each category's head count, and `violated` is, by year and holding."""
    rng, count = world.random("yearly"), len(farms)
    is_farm = farms.kind <= Kind.PIGS_ONLY
    others = other_species(farms, rng)
    land, states_workforce = rng.lognormal(0, 0.35, count), rng.random(count) < 0.7
    organic = farms.habits["reluctance"][0] + rng.standard_normal(count) < -1.4
    leanings = {name: rng.normal(0, 0.6, count) for name in (*_BY_CATEGORY, *_WHOLE_FARM)}
    if world.chance:
        barred = np.logical_or.accumulate(violated)
    else:
        barred = violated & (rng.random(violated.shape) < 0.4)

    for year in range(world.years):
        start, calendar_year = world.month_start(12 * year), world.first_day.year + year
        declares = (farms.kind <= Kind.DEALER) & (farms.opened <= start) & (farms.closed > start)
        heads = {name: declares * herd[year].round(1) for name, herd in herds.items()}
        units = sum(_LIVESTOCK_UNITS[name] * kept for name, kept in heads.items())
        for name, kept in heads.items():
            _write_kept(extract, calendar_year, "cattle" if name < "E" else "pigs", name, kept)
        for species, kept in others.items():
            _write_kept(extract, calendar_year, species, "", declares * kept)
            units = units + _OTHER_SPECIES[species][2] * kept

        holding = np.flatnonzero(declares & is_farm)
        staffing = np.exp(-0.3 * farms.habits["understaffing"][year])
        workforce = np.where(states_workforce, (0.3 + 0.04 * units) * staffing, np.nan)
        area = np.where(rng.random(count) < 0.98, (2 + 0.6 * units) * land, np.nan)
        extract.add(
            "farm_structure",
            holding_id=holding,
            year=calendar_year,
            area_ha=area[holding].round(1),
            workforce=workforce[holding].round(2),
            livestock_units=np.round(units, 1)[holding],
            production_system=coded(("conventional", "organic"), organic[holding].astype(int)),
        )
        reluctance = np.where(
            declares & is_farm & ~barred[year], farms.habits["reluctance"][year], np.inf
        )
        _write_programmes(extract, calendar_year, heads, reluctance, leanings)
        _write_tests(extract, world, farms, year, heads["A1"] + heads["A2"], rng)
        _write_indicators(extract, world, farms, year, holding, rng)


def _write_kept(extract: Extract, year: int, species: str, category: str, kept: np.ndarray) -> None:
    holding = np.flatnonzero(kept)
    extract.add(
        "livestock",
        holding_id=holding,
        year=year,
        species=species,
        head_count=kept[holding],
        category=category,
    )


def _write_programmes(
    extract: Extract,
    year: int,
    heads: dict[str, np.ndarray],
    reluctance: np.ndarray,
    leanings: dict[str, np.ndarray],
) -> None:
    members = {(name, ""): reluctance + leanings[name] < bar for name, bar in _WHOLE_FARM.items()}
    for name, (bar, excluded) in _BY_CATEGORY.items():
        for category in (c for c in heads if c not in excluded):
            harder = 0.12 * int(category[1])  # young stock is enrolled less often than cows
            joins = reluctance + leanings[name] + harder < bar
            members[name, category] = joins & (heads[category] > 0)
    for (name, category), joins in members.items():
        holding = np.flatnonzero(joins)
        extract.add("programmes", holding_id=holding, year=year, programme=name, category=category)


def _write_tests(
    extract: Extract,
    world: World,
    farms: Farms,
    year: int,
    cows: np.ndarray,
    rng: np.random.Generator,
) -> None:
    abortions = rng.poisson(0.008 * cows * np.exp(0.3 * farms.habits["mortality"][year]))
    holding = np.repeat(np.arange(len(farms)), abortions)
    day = world.days_in(year, len(holding), rng)
    for disease, positive in _DISEASES.items():
        result = rng.choice(3, len(day), p=(positive, 0.99 - positive, 0.01))
        extract.add(
            "lab_results",
            holding_id=holding,
            sampled_on=day,
            disease=disease,
            result=coded(("positive", "negative", "inconclusive"), result),
            reported_on=day + rng.integers(2, 12, len(day)),
            reason="abortion",
        )


def _write_indicators(
    extract: Extract,
    world: World,
    farms: Farms,
    year: int,
    holding: np.ndarray,
    rng: np.random.Generator,
) -> None:
    holding = holding[rng.random(len(holding)) < 0.8]
    habit, count = farms.habits["medication"][year, holding], len(holding)
    remarks = np.digitize(habit + rng.standard_normal(count), (0.6, 1.8))
    extract.add(
        "indicators",
        holding_id=holding,
        observed_on=world.days_in(year, count, rng),
        antibiotic_doses=np.exp(1 + 0.5 * habit + rng.normal(0, 0.25, count)).round(2),
        carcass_remarks=coded(("rare", "occasional", "frequent"), remarks),
    )
