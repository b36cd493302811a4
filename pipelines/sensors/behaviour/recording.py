"""The steps that training and classifying share: open a recording, repair it, cut it."""

import os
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
from outputs.sensors.behaviour.report import PROBLEMS
from pipelines.folders import new_folder, work_folder
from registries.database import Database, connect, value_of
from registries.errors import UserError
from registries.sensors.behaviour.accelerations import Recording, load_accelerations, recordings

Result = TypeVar("Result")
_WORKERS = min(os.cpu_count() or 1, 4)
_DATABASE_MB = 700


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
    totals: dict[str, int]  # samples by problem

    @property
    def lines(self) -> list[str]:
        lines = [
            f"{PROBLEMS[problem]}: {count:,} samples." for problem, count in self.totals.items()
        ]
        unread = f"Rows that could not be read, listed in rejects.parquet: {self.rejected:,}."
        return [unread, *lines] if self.rejected else lines


@contextmanager
def open_job(file: Path, out: Path) -> Iterator[Job]:
    with (
        new_folder(out) as draft,
        work_folder(out.resolve().parent) as spill,
        connect(spill, _DATABASE_MB, _WORKERS) as db,
        threadpool_limits(1),
    ):
        pool = ThreadPoolExecutor(_WORKERS, initializer=threadpool_limits, initargs=(1, "openmp"))
        try:
            yield Job(db, load_accelerations(db, file), draft, pool)
        finally:
            pool.shutdown(cancel_futures=True)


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
    if rejected := value_of(job.db, "SELECT count(DISTINCT row) FROM rejects"):
        job.db.table("rejects").order("row").write_parquet(str(job.draft / "rejects.parquet"))
    totals = problems.groupby("problem")["samples"].sum().to_dict()
    read = value_of(job.db, "SELECT count(*) FROM accelerations")
    return Quality(read, rejected, usual, rate, problems, totals)
