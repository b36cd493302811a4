"""Cattle lives, a month at a time: each animal does at most one thing a month."""

import math

import numpy as np

from registries.progress import with_progress
from registries.simulation import animals
from registries.simulation.animals import Herd
from registries.simulation.extract import NOTHING, Extract, coded
from registries.simulation.farms import NEVER, Farms, Kind
from registries.simulation.world import World
from registries.species import CATTLE

_COWS = {Kind.DAIRY: 22, Kind.SUCKLER: 14}  # on a holding of size 1
_REASONS = ("sale", "slaughter", "summering", "fertility", "udder", "lameness")
_SALE, _SLAUGHTER, _SUMMERING = range(3)
_JUNE, _SEPTEMBER = 5, 8
_HOLDINGS_AT_ONCE = 60_000  # times the herd scale; more are simulated in several cohorts


def write_cattle(extract: Extract, world: World, farms: Farms) -> dict[str, np.ndarray]:
    """Write `animals` and `cattle_events`; return each category's mean by year and holding.

    Larger herds are independent cohorts on the same holdings, which keeps memory flat.
    """
    cohorts = math.ceil(world.herd_scale * min(1, world.holdings / _HOLDINGS_AT_ONCE))
    heads = np.zeros((world.years, len(farms), len(CATTLE.categories)))
    next_id = 0
    for number in range(cohorts):
        cohort = _Cohort(extract, world, farms, number, world.herd_scale / cohorts, next_id)
        for month in with_progress(range(12 * world.years), "Months"):
            cohort.live(month)
            counts = animals.head_counts(cohort.herd, farms, world.month_start(month + 1))
            heads[month // 12] += counts / 12
        next_id = cohort.next_id
    return {name: heads[:, :, i] for i, name in enumerate(CATTLE.categories)}


class _Cohort:
    def __init__(
        self, extract: Extract, world: World, farms: Farms, number: int, scale: float, next_id: int
    ) -> None:
        self.extract, self.world, self.farms, self.next_id = extract, world, farms, next_id
        self.rng, self.year = world.random(f"cattle {number}"), 0
        self.dense = world.shape == "dealers"
        self.room = scale * farms.size * sum(n * (farms.kind == k) for k, n in _COWS.items())
        ways, count = world.random("cattle keeping"), len(farms)
        self.growth = ways.normal(0, 0.05, count)
        self.alp_share = (ways.random(count) < 0.3 + 0.2 * farms.zone) * ways.uniform(0.4, 1, count)
        self.usual_partners = ways.random((count, 4))
        self.herd = self._founders(scale)

    def live(self, month: int) -> None:
        herd, farms, rng = self.herd, self.farms, self.rng
        first, end = self.world.month_start(month), self.world.month_start(month + 1)
        self.year, count = month // 12, len(herd["id"])
        self.day = day = rng.integers(first, end, count, dtype=np.int32)
        self.gone = np.zeros(count, bool)
        idle, home = day > herd["busy_until"], herd["home"].copy()
        away, age = herd["place"] != home, day - herd["born"]

        def those(condition: np.ndarray, chance: float | np.ndarray = 1.0) -> np.ndarray:
            who = np.flatnonzero(idle & condition & (rng.random(count, np.float32) < chance))
            idle[who] = False
            return who

        trading = farms.trading(first, end)
        room = self.room * np.exp(self.growth * month / 12)
        cows = np.bincount(home[herd["cow"]], minlength=len(farms))
        breeders = trading * (np.maximum(room - cows, 0) + 0.1 * room)
        fatteners = trading * (farms.kind == Kind.FATTENER) * farms.size
        mortality = np.exp(0.55 * farms.habits["mortality"][self.year])
        culling = 0.02 * np.clip((cows / np.maximum(room, 0.01)) ** 4, 0.3, 6)

        dying = those(idle, np.where(age < 120, 0.007, 0.0011) * mortality[herd["place"]])
        self._notify("death", herd["id"][dying], herd["place"][dying], day[dying])
        self.gone[dying] = True
        if month % 12 >= _SEPTEMBER:
            returning = those(away)
            self._move(returning, home[returning], _SUMMERING)
        self._slaughter(those(~away & (herd["slaughter_on"] <= day)))
        self._slaughter(those(~away & herd["cow"], culling[home]))
        must_go = (~trading | (farms.kind == Kind.DEALER))[home] | herd["for_sale"]
        sold = np.concatenate([those(~away & must_go), those(~away, 0.2 if self.dense else 0.012)])
        for_meat = herd["calves_on"][sold] == NEVER
        self._sell(sold[for_meat], fatteners)
        self._sell(sold[~for_meat], breeders)
        if month % 12 == _JUNE:
            climbing = those(
                ~away & (herd["calves_on"] < NEVER) & (age > 150), self.alp_share[home]
            )
            luck = self.usual_partners[home[climbing], rng.integers(2, size=len(climbing))]
            alps = farms.pick(self._all(Kind.SUMMERING), home[climbing], True, luck)
            self._move(climbing, alps, _SUMMERING)
        calves = self._calve(those(herd["calves_on"] <= day), mortality)
        imports = self._import(first, end, breeders)
        stay = np.flatnonzero(~self.gone)
        self.herd = {k: np.concatenate([herd[k][stay], calves[k], imports[k]]) for k in herd}

    def _all(self, kind: Kind) -> np.ndarray:
        return (self.farms.kind == kind) * self.farms.size

    def _chance(self, count: int, chance: float | np.ndarray) -> np.ndarray:
        return self.rng.random(count) < chance

    def _partner(self, weights: np.ndarray, seller: np.ndarray) -> np.ndarray:
        """Mostly one of the seller's few usual partners nearby, else anyone."""
        count = len(seller)
        loyal = self._chance(count, 0.1 if self.dense else 0.8)
        usual = self.usual_partners[seller, self.rng.integers(4, size=count)]
        habitual = loyal & (self.farms.kind[seller] != Kind.DEALER)
        luck = np.where(habitual, usual, self.rng.random(count))
        return self.farms.pick(weights, seller, loyal, luck)

    def _notify(
        self,
        event: str,
        ids: np.ndarray,
        holding: np.ndarray,
        day: np.ndarray,
        notified: np.ndarray | None = None,
        reason: np.ndarray | None = None,
    ) -> None:
        if notified is None:
            notified = day + self.farms.delay(self.year, holding, self.rng)
        self.extract.add(
            "cattle_events",
            animal_id=animals.ear_tags(ids),
            holding_id=holding,
            event=event,
            event_date=day,
            notified_on=notified,
            reason="" if reason is None else coded(_REASONS, reason),
        )

    def _depart(self, who: np.ndarray, reason: int | np.ndarray) -> np.ndarray:
        """Notify departures, a few of them dated late. Return which animals are not lost."""
        count, place = len(who), self.herd["place"][who]
        day = self.day[who] + self._chance(count, 0.01) * self.rng.integers(1, 4, count)
        given = np.where(self._chance(count, 0.4), reason, NOTHING)
        self._notify("departure", self.herd["id"][who], place, day, reason=given)
        self.herd["busy_until"][who] = day
        lost = self._chance(
            count, 0.002 * np.exp(0.8 * self.farms.habits["lateness"][self.year, place])
        )
        self.gone[who[lost]] = True
        return ~lost

    def _move(self, who: np.ndarray, destination: np.ndarray, reason: int) -> np.ndarray:
        arrives = self._depart(who, reason)
        who, destination = who[arrives], destination[arrives]
        if reason == _SALE:
            shown = who[self._chance(len(who), 0.08)]
            market = self._partner(self._all(Kind.MARKET), self.herd["place"][shown])
            self._notify("day_stay", self.herd["id"][shown], market, self.day[shown])
        self._notify("arrival", self.herd["id"][who], destination, self.day[who])
        self.herd["place"][who] = destination
        return who

    def _sell(self, who: np.ndarray, buyers: np.ndarray) -> None:
        herd = self.herd
        exported = self._chance(len(who), 0.003)
        abroad, who = who[exported], who[~exported]
        self._notify("export", herd["id"][abroad], herd["place"][abroad], self.day[abroad])
        self.gone[abroad] = True
        seller = herd["home"][who]
        dealt = self._chance(len(who), 0.7 if self.dense else 0.15)
        dealt &= self.farms.kind[seller] != Kind.DEALER
        dealer = self._partner(self._all(Kind.DEALER), seller)
        buyer = np.where(dealt, dealer, self._partner(buyers, seller))
        who = self._move(who[buyer != seller], buyer[buyer != seller], _SALE)
        herd["home"][who], herd["for_sale"][who] = herd["place"][who], False

    def _slaughter(self, who: np.ndarray) -> None:
        ailment = self.rng.integers(_SUMMERING + 1, len(_REASONS), len(who))
        self.gone[who] = True
        who = who[self._depart(who, np.where(self.herd["cow"][who], ailment, _SLAUGHTER))]
        abattoir = self._partner(self._all(Kind.ABATTOIR) ** 2, self.herd["place"][who])
        self._notify("slaughter", self.herd["id"][who], abattoir, self.day[who])

    def _new(
        self, home: np.ndarray, born: np.ndarray, breed: np.ndarray, breeding: np.ndarray
    ) -> Herd:
        female = breeding | self._chance(len(home), 0.2)
        new = animals.new_animals(self.next_id, home, born, breed, female, breeding, self.rng)
        self.next_id += len(home)
        return new

    def _enter(self, event: str, new: Herd, day: np.ndarray, dam_ids: np.ndarray) -> None:
        """Notify first events. An animal goes nowhere until the registry knows it."""
        delay = self.farms.delay(self.year, new["place"], self.rng)
        new["busy_until"] = day + (np.minimum(2 * delay + 1, 90) if event == "birth" else delay)
        self._notify(event, new["id"], new["place"], day, new["busy_until"])
        known = new["busy_until"] < self.world.end
        rows = {name: values[known] for name, values in new.items()}
        numbering = self.farms.habits["numbering"][self.year]
        animals.register(self.extract, rows, dam_ids[known], numbering, self.rng)

    def _calve(self, dams: np.ndarray, mortality: np.ndarray) -> Herd:
        herd, count, day = self.herd, len(dams), self.day[dams]
        herd["cow"][dams] = True
        herd["calves_on"][dams] = day + self.rng.integers(325, 400, count)
        breed = animals.calf_breed(herd["breed"][dams], self.rng)
        calves = self._new(herd["home"][dams], day, breed, self._chance(count, 0.36))
        calves["place"] = herd["place"][dams]
        from_dairy = self.farms.kind[calves["home"]] == Kind.DAIRY
        calves["for_sale"] = from_dairy & (calves["calves_on"] == NEVER) & self._chance(count, 0.75)
        dead = self._chance(count, 0.028 * mortality[calves["place"]])
        stillborn, living = ({k: v[rows] for k, v in calves.items()} for rows in (dead, ~dead))
        self._enter("stillbirth", stillborn, day[dead], herd["id"][dams[dead]])
        self._enter("birth", living, day[~dead], herd["id"][dams[~dead]])
        return living

    def _import(self, first: int, end: int, buyers: np.ndarray) -> Herd:
        count = self.rng.poisson(0.0005 * self.room.sum())
        home = self.rng.choice(len(buyers), count, p=buyers / buyers.sum())
        day = self.rng.integers(first, end, count, dtype=np.int32)
        breed = animals.usual_breed(self.farms, home, self.rng)
        new = self._new(home, day - self.rng.integers(400, 700, count), breed, np.ones(count, bool))
        self._enter("import", new, day, np.full(count, NOTHING))
        return new

    def _founders(self, scale: float) -> Herd:
        """The animals alive on the first day, each born on its holding."""
        farms, rng, start = self.farms, self.rng, self.world.month_start(0)
        stalls = scale * 30 * self._all(Kind.FATTENER) + 0.15 * self.room
        counts = rng.poisson(
            np.stack([self.room, 0.8 * self.room, stalls]) * (farms.opened < start)
        )
        role, home = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(farms))
        count, cow, breeding = len(home), role == 0, role < 2
        cow_age = np.minimum(850 + rng.exponential(1100, count), 5000)
        age = np.where(cow, cow_age, rng.uniform(1, np.where(breeding, 850, 400))).astype(np.int32)
        herd = self._new(home, start - age, animals.usual_breed(farms, home, rng), breeding)
        herd["cow"] = cow
        herd["calves_on"][cow] = start + rng.integers(365, size=cow.sum())
        overdue = herd["slaughter_on"] < start
        herd["slaughter_on"][overdue] = start + rng.integers(240, size=overdue.sum())

        # The nth youngster of a holding is the calf of its nth cow, where their ages allow it.
        nth = np.arange(count) - (np.cumsum(counts) - counts.ravel())[role * len(farms) + home]
        dam = np.minimum((np.cumsum(counts[0]) - counts[0])[home] + nth, max(count - 1, 0))
        has_dam = (role == 1) & (nth < counts[0, home]) & (age[dam] - age > 740)
        self._enter("birth", herd, herd["born"], np.where(has_dam, herd["id"][dam], NOTHING))
        return herd
