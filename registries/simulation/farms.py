"""The holdings: where they are, what they keep, and how well they are run."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa
from scipy.spatial import KDTree

from registries.simulation.extract import NOTHING, Extract, coded
from registries.simulation.world import World

# Code, rough centre in LV95 kilometres, and relative number of farms.
CANTONS = (
    ("BE", 2605, 1188, 100), ("LU", 2651, 1214, 48), ("SG", 2738, 1236, 44),
    ("FR", 2572, 1173, 32), ("ZH", 2691, 1253, 28), ("VD", 2535, 1160, 30),
    ("AG", 2654, 1251, 26), ("GR", 2765, 1170, 26), ("TG", 2724, 1270, 23),
    ("VS", 2610, 1118, 17), ("SZ", 2700, 1213, 17), ("SO", 2615, 1239, 13),
    ("JU", 2579, 1244, 10), ("NE", 2550, 1205, 9), ("BL", 2620, 1255, 8),
    ("AR", 2745, 1248, 8), ("OW", 2661, 1190, 8), ("UR", 2691, 1181, 7),
    ("TI", 2706, 1128, 6), ("ZG", 2683, 1223, 6), ("AI", 2750, 1242, 6),
    ("NW", 2674, 1198, 5), ("GL", 2724, 1204, 5), ("SH", 2687, 1285, 4),
    ("GE", 2499, 1119, 2), ("BS", 2613, 1268, 1),
)  # fmt: skip
ZONES = ("valley", "hill", "mountain", "summering")
NEVER = 10**6  # as a day: later than any

# How closely each habit follows the hidden neglect; the rest of it is the farm's own way.
_HABITS = {
    "lateness": 0.68,
    "mortality": 0.68,
    "numbering": 0.5,
    "reluctance": 0.73,
    "understaffing": 0.3,
    "medication": 0.55,
    "haulage": 0.6,
}
_PERSISTENCE = 0.96  # correlation of neglect from one year to the next


class Kind(IntEnum):
    DAIRY = 0
    SUCKLER = 1
    FATTENER = 2
    PIGS_ONLY = 3
    SUMMERING = 4
    DEALER = 5
    MARKET = 6
    ABATTOIR = 7


_TYPES = ("all_year",) * 4 + ("summering", "dealer", "market", "abattoir")
_SHARES = (0.46, 0.19, 0.11, 0.109, 0.118, 0.007, 0.002, 0.004)


@dataclass(frozen=True)
class Farms:
    """One entry per holding, ordered by canton."""

    ids: pa.Array
    kind: np.ndarray
    canton: np.ndarray
    zone: np.ndarray
    village: np.ndarray
    east: np.ndarray
    north: np.ndarray
    located: np.ndarray  # the registry has its coordinates
    size: np.ndarray  # about 1 for a usual holding of its kind
    keeps_pigs: np.ndarray
    opened: np.ndarray
    winds_down: np.ndarray  # from this day it sells its animals and buys none
    closed: np.ndarray
    neglect: np.ndarray  # by year and holding, standard normal; one year more than the extract
    habits: dict[str, np.ndarray]  # shaped and scaled like `neglect`

    def __len__(self) -> int:
        return len(self.kind)

    @property
    def keeps_cattle(self) -> np.ndarray:
        return (self.kind != Kind.PIGS_ONLY) & (self.kind <= Kind.DEALER)

    def trading(self, first: int, last: int) -> np.ndarray:
        return (self.opened <= first) & (self.winds_down > last)

    def km(self, origin: np.ndarray, destination: np.ndarray) -> np.ndarray:
        east, north = (axis[origin] - axis[destination] for axis in (self.east, self.north))
        return np.hypot(east, north) / 1000

    def pick(
        self, weights: np.ndarray, near: np.ndarray, local: np.ndarray | bool, luck: np.ndarray
    ) -> np.ndarray:
        """A holding for each of `near`, by weight; where `local`, of its canton if there is one.

        `luck` is uniform from 0 to 1. The same luck finds the same partner again.
        """
        total = np.concatenate([[0], np.cumsum(weights, dtype=float)])
        edges = total[np.searchsorted(self.canton, np.arange(len(CANTONS) + 1))]
        low, high = edges[self.canton[near]], edges[self.canton[near] + 1]
        point = np.where(local & (high > low), low + luck * (high - low), luck * total[-1])
        return np.searchsorted(total, point, side="right") - 1

    def delay(self, year: int, holding: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Days until a holding notifies a movement. Abattoirs and markets are prompt."""
        habit = np.where(
            self.kind[holding] > Kind.DEALER, -1, self.habits["lateness"][year, holding]
        )
        days = np.exp(0.8 + 0.55 * habit + 0.8 * rng.standard_normal(len(holding)))
        return np.minimum(days, 90).astype(np.int32)


def draw_farms(world: World) -> Farms:
    rng, count = world.random("farms"), world.holdings
    kind = _kinds(world, rng)
    cantons = np.array([row[1:] for row in CANTONS[: world.cantons or max(2, count // 750)]])
    canton = np.sort(rng.choice(len(cantons), count, p=cantons[:, 2] / cantons[:, 2].sum()))
    spread = 1800 * np.sqrt(cantons[canton, 2])
    east, north = (
        1000 * cantons[canton, i] + spread * rng.uniform(-1.5, 1.5, count) for i in (0, 1)
    )
    village, east, north = _in_villages(canton, east, north, world.random("villages"))
    zone = np.where(kind == Kind.SUMMERING, 3, rng.choice(3, count, p=(0.45, 0.17, 0.38)))
    size = np.exp(rng.normal(-0.2, 0.65, count))
    size[rng.random(count) < 0.07] *= 0.15  # hobby herds
    if world.shape == "dealers":
        size[kind <= Kind.FATTENER] *= 0.2

    # The first holdings of each kind stay open, so that every animal has somewhere to go.
    may_change = kind <= Kind.PIGS_ONLY
    may_change[np.unique(kind, return_index=True)[1]] = False
    change, year = rng.random(count), rng.integers(world.years, size=count)
    new_years = np.array([world.month_start(12 * y) for y in range(world.years)])
    opens = may_change & (change < 0.1) & (kind >= Kind.FATTENER)
    winds_down = np.where(may_change & (change > 0.95), new_years[year], NEVER)
    long_ago = new_years[0] - rng.integers(15 * 365, 30 * 365, count)

    neglect = _drifting(rng, world)
    return Farms(
        ids=pa.array(1_000_000 + rng.choice(2_000_000, count, replace=False)).cast(pa.string()),
        kind=kind,
        canton=canton,
        zone=zone,
        village=village,
        east=east.round(),
        north=north.round(),
        located=rng.random(count) > 0.03,
        size=size,
        keeps_pigs=(kind == Kind.PIGS_ONLY)
        | ((kind <= Kind.FATTENER) & (rng.random(count) < 0.235)),
        opened=np.where(opens, new_years[year], long_ago),
        winds_down=winds_down,
        closed=np.minimum(winds_down + rng.integers(180, 300, count), NEVER),
        neglect=neglect,
        habits={
            name: link * neglect + np.sqrt(1 - link**2) * _drifting(rng, world)
            for name, link in _HABITS.items()
        },
    )


def _in_villages(
    canton: np.ndarray, east: np.ndarray, north: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Some holdings' places become villages, and each holding moves to its canton's nearest."""
    founders = np.flatnonzero(np.r_[True, np.diff(canton) > 0] | (rng.random(len(canton)) < 1 / 30))
    places = np.column_stack([east, north, 1e7 * canton])
    _, village = KDTree(places[founders]).query(places)
    east, north = (places[founders[village], :2] + rng.normal(0, 900, (len(canton), 2))).T
    return village, east, north


def _kinds(world: World, rng: np.random.Generator) -> np.ndarray:
    counts = np.maximum(np.round(np.array(_SHARES) * world.holdings), 2).astype(int)
    if world.shape == "dealers":
        counts[Kind.DEALER] = 5
    counts[Kind.DAIRY] += world.holdings - counts.sum()
    return rng.permutation(np.repeat(np.arange(len(Kind)), counts))


def _drifting(rng: np.random.Generator, world: World) -> np.ndarray:
    values = rng.standard_normal((world.years + 1, world.holdings))
    for year in range(1, len(values)):
        values[year] = _PERSISTENCE * values[year - 1] + np.sqrt(1 - _PERSISTENCE**2) * values[year]
    return values


def write_holdings(extract: Extract, farms: Farms) -> None:
    extract.add(
        "holdings",
        holding_id=np.arange(len(farms)),
        canton=coded([row[0] for row in CANTONS], farms.canton),
        holding_type=coded(_TYPES, farms.kind),
        zone=coded(ZONES, farms.zone),
        east=np.where(farms.located, farms.east, np.nan),
        north=np.where(farms.located, farms.north, np.nan),
        opened_on=farms.opened,
        closed_on=np.where(farms.closed == NEVER, NOTHING, farms.closed),
    )
