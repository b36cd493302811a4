"""Inspections, what they find, and the true chance of a violation."""

import numpy as np
import pyarrow as pa

from registries.simulation.extract import TRUTH, Extract, coded
from registries.simulation.farms import CANTONS, Farms, Kind
from registries.simulation.world import World

_SHARED_DEFECTS = (
    "injuries_and_care", "dimensions", "floors", "water", "stocking", "light", "air_and_noise",
    "outdoor_keeping", "interventions", "steering_devices", "training", "other",
)  # fmt: skip
_DEFECTS = {
    "cattle": ("exercise", "calves", "tethering", "lying_area", "feeding_area", "calving_pen"),
    "pigs": ("enrichment", "individual_housing", "temperature"),
    "sheep": ("lying_area", "shearing"),
    "poultry": ("perches", "nests", "litter"),
}
_KINDS = ("routine", "random", "suspicion", "follow_up")
_ROUTINE, _RANDOM, _SUSPICION, _FOLLOW_UP = range(4)
_ANNOUNCED = np.array([0.75, 0.5, 0.1, 0.2])
_ODDS = np.array([1, 1, 5, 1.5])  # a complaint knows something that no registry does

# Standard deviations on the log-odds of a violation.
_NEGLECT, _UNRECORDED, _STRICTNESS, _INSPECTORS = 1.6, 0.3, 0.3, 0.4

_HOLDINGS_PER_INSPECTOR = 250
_OWN_DISTRICT = 0.7  # of a holding's visits; any inspector of the canton makes the others
_OF_DAIRY_BARNS = ("exercise", "tethering", "calving_pen")


def inspectors(farms: Farms) -> tuple[list[str], np.ndarray]:
    """Each inspector's id, such as "BE-1", and the position of their canton in `CANTONS`."""
    holdings = np.bincount(farms.canton)
    staff = np.where(holdings > 0, np.maximum(holdings // _HOLDINGS_PER_INSPECTOR, 2), 0)
    ids = [f"{CANTONS[c][0]}-{n + 1}" for c, count in enumerate(staff) for n in range(count)]
    return ids, np.repeat(np.arange(len(staff)), staff)


class _Staff:
    """Who makes a visit. A canton is cut from west to east into a district for each inspector."""

    def __init__(self, world: World, farms: Farms) -> None:
        self._rng = world.random("inspectors")
        self.ids, canton = inspectors(farms)
        staff = np.bincount(canton)
        self._first, self._count = np.searchsorted(canton, farms.canton), staff[farms.canton]
        from_west = np.argsort(np.lexsort((farms.east, farms.canton)))
        from_west -= np.searchsorted(farms.canton, farms.canton)
        self._district = from_west * self._count // np.bincount(farms.canton)[farms.canton]
        odds = np.exp(self._rng.normal(0, _INSPECTORS, len(canton)))
        self.odds = odds * staff[canton] / np.bincount(canton, odds)[canton]  # 1 on average

    def sent_to(self, holding: np.ndarray) -> np.ndarray:
        usual = self._rng.random(len(holding)) < _OWN_DISTRICT
        anyone = self._rng.integers(self._count[holding])
        return self._first[holding] + np.where(usual, self._district[holding], anyone)


def write_visits(
    extract: Extract, world: World, farms: Farms, flocks: dict[str, np.ndarray]
) -> np.ndarray:
    """Write `inspections`, `findings` and the truth; return violations by year and holding.

    `flocks` are further species. They change nothing about cattle and pigs.
    """
    rng, count = world.random("visits"), len(farms)
    keepers = {"cattle": farms.keeps_cattle, "pigs": farms.keeps_pigs}
    luck = dict.fromkeys(keepers, rng) | {name: world.random(f"visits {name}") for name in flocks}
    kept_flocks = {name: heads > 0 for name, heads in flocks.items() if heads.any()}
    keepers |= kept_flocks
    risks = {name: _risk(world, farms, keeps, luck[name]) for name, keeps in keepers.items()}
    flocks_to_revisit = []
    staff, weak_points = _Staff(world, farms), _weak_points(world, farms)
    interval = np.where(farms.kind == Kind.SUMMERING, 8, 4)
    turn = rng.integers(8, size=count)
    violated = np.zeros((world.years, count), bool)
    next_id = 1

    def visit(
        kind: int, holding: np.ndarray, day: np.ndarray, kept: dict[str, np.ndarray] = keepers
    ) -> tuple[np.ndarray, np.ndarray]:
        """Inspect the holdings that are open; return the visits that cattle or pigs failed."""
        nonlocal next_id
        held = (farms.opened[holding] <= day) & (day < np.minimum(farms.closed[holding], world.end))
        holding, day = holding[held], day[held]
        ids, rows = next_id + np.arange(len(day)), len(day)
        next_id += rows
        year = day.astype("M8[D]").astype("M8[Y]").astype(int) + 1970 - world.first_day.year
        announced, reported = rng.random(rows) < _ANNOUNCED[kind], day + rng.geometric(0.15, rows)
        (failed, flock_failed), inspector = np.zeros((2, rows), bool), staff.sent_to(holding)
        for species, keeps in kept.items():
            risk, seen = risks[species][year, holding], keeps[holding]
            odds = risk / (1 - risk) * (1 if world.chance else _ODDS[kind] * staff.odds[inspector])
            violation = seen & (luck[species].random(rows) < odds / (1 + odds))
            (flock_failed if species in flocks else failed)[violation] = True
            extract.add(
                "inspections",
                holding_id=holding[seen],
                species=species,
                inspected_on=day[seen],
                inspection_id=_inspection_ids(ids[seen]),
                violation=violation[seen],
                kind=_KINDS[kind],
                announced=announced[seen],
                topic="welfare",
                reported_on=reported[seen],
                inspector_id=coded(staff.ids, inspector[seen]),
            )
            known = violation & (reported < world.end)
            shares = weak_points[species][holding[known]]
            _write_findings(extract, species, ids[known], shares, luck[species])
        flocks_to_revisit.append(np.stack([holding, day])[:, flock_failed & ~failed])
        violated[year[failed], holding[failed]] = True
        return holding[failed], day[failed]

    for year in range(world.years):
        chances = {
            _ROUTINE: np.where((year + turn) % interval == 0, 0.96, 0.01),
            _RANDOM: np.full(count, 0.025),
            _SUSPICION: 0.008 * np.exp(farms.neglect[year]),
        }
        for kind, chance in chances.items():
            holding = np.flatnonzero((farms.kind <= Kind.DEALER) & (rng.random(count) < chance))
            holding, day = visit(kind, holding, world.days_in(year, len(holding), rng))
            again = rng.random(len(day)) < 0.75
            visit(_FOLLOW_UP, holding[again], day[again] + rng.integers(30, 300, again.sum()))
    holding, day = np.hstack(flocks_to_revisit)
    visit(_FOLLOW_UP, holding, day + rng.integers(30, 300, len(day)), kept_flocks)

    for species, keeps in keepers.items():
        holding = np.flatnonzero(keeps & (farms.closed >= world.end))
        risk = risks[species][-1, holding].round(6)
        extract.add(TRUTH.name, holding_id=holding, species=species, violation_probability=risk)
    return violated


def _risk(world: World, farms: Farms, keeps: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The chance that a routine visit finds a violation, by year and holding."""
    if world.chance:
        return np.full(farms.neglect.shape, world.violation_rate)
    strictness = world.random("cantons").normal(0, _STRICTNESS, len(CANTONS))[farms.canton]
    habitat = 0.25 * (farms.kind == Kind.DAIRY) - 0.5 * (farms.kind == Kind.SUMMERING)
    unrecorded = rng.normal(0, _UNRECORDED, len(farms))
    odds = np.exp(_NEGLECT * farms.neglect + strictness + habitat + unrecorded)
    visits = np.where(farms.kind == Kind.SUMMERING, 0.5, 1) * keeps
    for _ in range(40):  # scale the odds until routine visits fail at the chosen rate
        odds *= world.violation_rate / np.average((odds / (1 + odds)).mean(axis=0), weights=visits)
    return odds / (1 + odds)


def _inspection_ids(numbers: np.ndarray) -> pa.Array:
    return pa.array([f"K{number:07}" for number in numbers], pa.string())


def _weak_points(world: World, farms: Farms) -> dict[str, np.ndarray]:
    """By species, holding and defect: its share of the holding's findings."""
    rng, shares = world.random("weak points"), {}
    keepers = rng.gamma(0.5, size=(len(farms), len(_SHARED_DEFECTS)))
    for species, own in _DEFECTS.items():
        defects = own + _SHARED_DEFECTS
        leaning = np.column_stack([rng.gamma(0.5, size=(len(farms), len(own))), keepers])
        leaning[np.ix_(farms.kind != Kind.DAIRY, np.isin(defects, _OF_DAIRY_BARNS))] *= 0.2
        weights = np.where(world.chance, 1, leaning) / np.arange(2, len(defects) + 2)
        shares[species] = weights / weights.sum(axis=1, keepdims=True)
    return shares


def _write_findings(
    extract: Extract, species: str, visits: np.ndarray, shares: np.ndarray, rng: np.random.Generator
) -> None:
    defects = _DEFECTS[species] + _SHARED_DEFECTS
    found = rng.random(shares.shape) < 0.7 * shares
    main = (shares.cumsum(axis=1)[:, :-1] < rng.random((len(visits), 1))).sum(axis=1)
    found[np.arange(len(visits)), main] = True
    visit, defect = np.nonzero(found)
    severity = rng.choice(3, len(visit), p=(0.6, 0.33, 0.07))
    extract.add(
        "findings",
        inspection_id=_inspection_ids(visits[visit]),
        category=coded(defects, defect),
        species=species,
        severity=coded(("minor", "substantial", "severe"), severity),
    )
