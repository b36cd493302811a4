"""The stretches in which a canton's records, or everyone's, are all but absent."""

from dataclasses import dataclass
from datetime import date

import numpy as np
lazy from scipy.special import betainc

_THIN = 0.2  # a gap has at most this share of the expected records
_FALSE_ALARMS = 0.005  # per table, shared out among its cantons and periods
_ATTEMPTS = 6

Run = tuple[int, int]  # of periods, half-open


@dataclass(frozen=True)
class Gap:
    table: str
    canton: str | None  # None for all
    start: date
    end: date  # inclusive

    def concerns(self, canton: str) -> bool:
        return self.canton in (None, canton)

    def __str__(self) -> str:
        place = "all cantons" if self.canton is None else f"canton {self.canton}"
        return f"{self.table} has a gap in {place} from {self.start} to {self.end}"


@dataclass(frozen=True)
class Rhythm:
    """How a table's records are expected to run."""

    periods: int  # in a year
    seasons: int  # a period is compared with those a multiple of this away
    least_years: float  # a gap lacks at least this share of a year's records


def thin_cantons(
    records: np.ndarray, exposure: np.ndarray, rhythm: Rhythm
) -> list[tuple[int | None, Run]]:
    """The gaps of a table with a row per canton and a column per period; None is every canton.

    `exposure` is what the records should be in proportion to, such as the open holdings.
    """
    chance = _FALSE_ALARMS / records.size
    found: list[tuple[int | None, Run]] = []
    exposure = exposure.astype(float)
    for start, stop in thin_runs(records.sum(axis=0), exposure.sum(axis=0), rhythm, chance):
        # A large canton's gap thins the total too, while the others go on.
        inside = records[:, start:stop].sum(axis=1)
        usual = [
            _expected(*canton, (start, stop), rhythm)[0]
            for canton in zip(records, exposure, strict=True)
        ]
        if not ((inside >= 5) & (inside > 0.5 * np.array(usual))).any():
            found.append((None if len(records) > 1 else 0, (start, stop)))
            exposure[:, start:stop] = 0
    if len(records) > 1:
        for canton, own in enumerate(zip(records, exposure, strict=True)):
            found += [(canton, run) for run in thin_runs(*own, rhythm, chance)]
    return found


def thin_runs(
    records: np.ndarray, exposure: np.ndarray, rhythm: Rhythm, chance: float
) -> list[Run]:
    """Runs with far fewer records than the same seasons of other years, beyond `chance`."""
    runs: list[Run] = []
    exposure, tried = exposure.astype(float), np.zeros(len(records), bool)
    for _ in range(_ATTEMPTS):
        records = np.where(exposure > 0, records, 0)
        usual = _usual(records, exposure, rhythm)
        lack = np.cumsum([0, *np.where(tried, -usual.sum(), 1.5 * _THIN * usual - records)])
        stop = int(np.argmax(lack - np.minimum.accumulate(lack)))
        start = int(np.argmin(lack[: stop + 1]))
        if start == stop:
            break
        while start > 0 and not records[start - 1] and not tried[start - 1]:
            start -= 1
        while stop < len(records) and not records[stop] and not tried[stop]:
            stop += 1
        tried[start:stop] = True
        if _is_gap(records, exposure, (start, stop), rhythm, chance):
            exposed = start + np.flatnonzero(exposure[start:stop])
            runs.append((int(exposed[0]), int(exposed[-1]) + 1))
            exposure[start:stop] = 0
    return sorted(runs)


def _usual(records: np.ndarray, exposure: np.ndarray, rhythm: Rhythm) -> np.ndarray:
    """Each period's records at the rate of the other periods of its season."""
    season = np.arange(len(records)) % rhythm.seasons
    others = np.bincount(season, records)[season] - records
    exposed = np.bincount(season, exposure)[season] - exposure
    return exposure * np.divide(others, exposed, out=np.zeros(len(records)), where=exposed > 0)


def _expected(
    records: np.ndarray, exposure: np.ndarray, run: Run, rhythm: Rhythm
) -> tuple[float, float, np.ndarray]:
    """The run's expected records, the records that say so, and each period's at that rate."""
    season = np.arange(len(records)) % rhythm.seasons
    outside = exposure > 0
    outside[slice(*run)] = False
    seen, exposed = (np.bincount(season, values * outside) for values in (records, exposure))
    usual = exposure * np.divide(seen, exposed, out=np.zeros(len(seen)), where=exposed > 0)[season]
    return usual[slice(*run)].sum(), seen[np.unique(season[slice(*run)])].sum(), usual


def _is_gap(
    records: np.ndarray, exposure: np.ndarray, run: Run, rhythm: Rhythm, chance: float
) -> bool:
    expected, evidence, usual = _expected(records, exposure, run, rhythm)
    found = records[slice(*run)].sum()
    a_year = usual.sum() * rhythm.periods / np.count_nonzero(exposure)
    if not expected or found > _THIN * expected or expected < rhythm.least_years * a_year:
        return False
    # A campaign that came early or late leaves no deficit in the months around it.
    around = slice(max(run[0] - rhythm.periods // 2, 0), run[1] + rhythm.periods // 2)
    if (usual - records)[around].sum() < expected / 2:
        return False
    # Of all the records in these seasons, would so few fall into the run by chance?
    return betainc(evidence, found + 1, evidence / (evidence + expected)) < chance
