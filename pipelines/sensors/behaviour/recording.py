"""The steps that training and classifying share: open a recording, repair it, cut it."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import pandas as pd
from threadpoolctl import threadpool_limits

from features.sensors.behaviour.repairs import Problem, problem_stretches, repair
from features.sensors.behaviour.windows import Windows, cut_windows
from pipelines.folders import new_folder
from pipelines.loading import scratch_database
from pipelines.sensors.rejects import list_rejects
from pipelines.settings import MachineSettings, Settings
from registries.database import Database, value_of
from registries.errors import UserError
from registries.sensors.behaviour.accelerations import (
    Recording,
    drop_motionless,
    load_accelerations,
)
from registries.sensors.behaviour.pieces import recordings

Result = TypeVar("Result")
_WORKERS = min(MachineSettings().thread_count, 4)
_SETTINGS = Settings(machine=MachineSettings(memory_mb=700, threads=_WORKERS))
_PROBLEMS = {
    "repeated_timestamp": "Repeated timestamps; the first sample of each was kept",
    "coarse_clock": "Timestamps coarser than the samples, which were spread in file order",
    "wrong_scale": "At a wrong scale, where gravity is not 1 g; left out",
    "other_unit": "In another unit than most of the file; converted",
    "motionless": "Without any movement for hours, as when a sensor has fallen off; left out",
    "no_window": "Too short or too sparse for a window; left out",
}


@dataclass(frozen=True)
class Job:
    """An open recording, the folder to fill, and what has been found wrong so far."""

    db: Database
    columns: tuple[str, ...]
    draft: Path
    pool: ThreadPoolExecutor
    problems: list[tuple[int, Problem]] = field(default_factory=list)
    units: list[tuple[int, str, Problem]] = field(default_factory=list)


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


@contextmanager
def open_job(file: Path, out: Path) -> Iterator[Job]:
    with new_folder(out) as draft, scratch_database(_SETTINGS, draft) as db, threadpool_limits(1):
        pool = ThreadPoolExecutor(_WORKERS, initializer=threadpool_limits, initargs=(1, "openmp"))
        try:
            yield Job(db, load_accelerations(db, file), draft, pool)
        finally:
            pool.shutdown(cancel_futures=True)


def leave_out_motionless(job: Job) -> None:
    """A sensor that has fallen off would pass for an animal at rest."""
    for animal, start, end, samples in drop_motionless(job.db):
        job.problems.append((animal, ("motionless", start, end, samples)))
    if not value_of(job.db, "SELECT count(*) FROM accelerations"):
        raise UserError("No sensor in this recording ever moves. Were they on the animals?")


def map_windows(
    job: Job, rate: float, targets: tuple[str, ...], work: Callable[[int, Windows], Result]
) -> Iterator[Result]:
    """Apply `work` to the animal and windows of each piece, in order and a few pieces at a time."""

    def process(raw: Recording) -> list[Result]:
        repaired, animal = repair(raw), raw.animal
        time = repaired.recording.time
        job.problems.extend((animal, problem) for problem in repaired.problems)
        if not len(time):
            return []
        job.units.append((animal, repaired.unit, ("other_unit", time[0], time[-1], len(time))))
        windows = cut_windows(repaired.recording, rate)
        lost = problem_stretches("no_window", time, ~windows.covers(time))
        job.problems.extend((animal, problem) for problem in lost)
        return [work(animal, windows)] if len(windows.first) else []

    running: deque[Future[list[Result]]] = deque()
    for raw in recordings(job.db, targets):
        running.append(job.pool.submit(process, raw))
        if len(running) > _WORKERS:
            yield from running.popleft().result()
    for future in running:
        yield from future.result()
    if not job.units:
        raise no_gravity()


def no_gravity() -> UserError:
    return UserError(
        "x, y and z nowhere add up to gravity. Give them unfiltered, in g, mg or m/s²."
    )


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
