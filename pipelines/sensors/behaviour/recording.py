"""The steps that training and classifying share: open a recording, repair it, cut it."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from threadpoolctl import threadpool_limits

from features.sensors.behaviour.repairs import Problem, problem_stretches, repair
from features.sensors.behaviour.windows import Windows, cut_windows
from pipelines.database import scratch_database
from pipelines.folders import new_folder
from pipelines.settings import MachineSettings, Settings
from registries.database import Database, value_of
from registries.errors import UserError
from registries.sensors.behaviour.accelerations import (
    Recording,
    drop_motionless,
    load_accelerations,
)
from registries.sensors.behaviour.pieces import recordings

_WORKERS = min(MachineSettings().thread_count, 4)
_SETTINGS = Settings(machine=MachineSettings(memory_mb=700, threads=_WORKERS))


@dataclass(frozen=True)
class Job:
    """An open recording, the folder to fill, and what has been found wrong so far."""

    db: Database
    columns: tuple[str, ...]
    draft: Path
    pool: ThreadPoolExecutor
    problems: list[tuple[int, Problem]] = field(default_factory=list)
    units: list[tuple[int, str, Problem]] = field(default_factory=list)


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


def map_windows[Result](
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
