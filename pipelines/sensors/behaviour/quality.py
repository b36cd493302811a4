"""Account for what was wrong with a recording."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from pipelines.sensors.behaviour.recording import Job
from pipelines.sensors.rejects import list_rejects
from registries.database import value_of

_PROBLEMS = {
    "repeated_timestamp": "Repeated timestamps; the first sample of each was kept",
    "coarse_clock": "Timestamps coarser than the samples, which were spread in file order",
    "wrong_scale": "At a wrong scale, where gravity is not 1 g; left out",
    "other_unit": "In another unit than most of the file; converted",
    "motionless": "Without any movement for hours, as when a sensor has fallen off; left out",
    "no_window": "Too short or too sparse for a window; left out",
}


@dataclass(frozen=True)
class Quality:
    samples: int
    rejected: int
    unit: str
    rate: float
    problems: pd.DataFrame

    @property
    def faults(self) -> list[str]:
        totals = self.problems.groupby("problem")["samples"].sum()
        return [f"{_PROBLEMS[problem]}: {count:,} samples." for problem, count in totals.items()]

    @property
    def lines(self) -> list[str]:
        unread = f"Rows that could not be read, listed in rejects.parquet: {self.rejected:,}."
        return [unread, *self.faults] if self.rejected else self.faults


def write_quality(job: Job, rate: float) -> Quality:
    """Write what was found wrong, once every piece has been seen."""
    samples: Counter[str] = Counter()
    for _, unit, (*_, count) in sorted(job.units):
        samples[unit] += count
    usual = samples.most_common(1)[0][0]
    found = job.problems + [(animal, span) for animal, unit, span in job.units if unit != usual]
    names = dict(job.db.execute("FROM sensor_animals").fetchall())
    kinds = {"animal_id": "str", "problem": "str", "start": "M8[us]", "end": "M8[us]"}
    rows = [(names[animal], *problem) for animal, problem in sorted(found)]
    problems = pd.DataFrame(rows, columns=[*kinds, "samples"]).astype(kinds | {"samples": int})
    problems.to_parquet(job.draft / "problems.parquet")
    rejected = list_rejects(job.db, job.draft / "rejects.parquet")
    read = value_of(job.db, "SELECT count(*) FROM accelerations")
    read += int(problems.loc[problems["problem"] == "motionless", "samples"].sum())
    return Quality(read, rejected, usual, rate, problems)
