"""Run a job's steps as Prefect tasks. Prefect learns names, times and counts, and no record.

Import this inside `prefect_session`.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any

import httpx
from prefect import Task, task
from prefect.artifacts import create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.runtime import flow_run
from prefect.utilities.annotations import opaque

from pipelines.failures import StepFailed, may_pass


def sealed[**P, R](name: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Let an error out only as a `StepFailed`, since Prefect stores its message."""

    def seal(work: Callable[P, R]) -> Callable[P, R]:
        @wraps(work)
        def sealed_work(*args: P.args, **kwargs: P.kwargs) -> R:
            try:
                return work(*args, **kwargs)
            except StepFailed:
                raise
            except Exception as error:
                failure = StepFailed(name, error)
            raise failure  # outside the handler, so that the error is not chained to it

        return sealed_work

    return seal


def as_task[**P, R](name: str, work: Callable[P, R]) -> Task[P, R]:
    """Its arguments and its result stay in this process."""
    declare = task(name=name, cache_policy=NO_CACHE, persist_result=False)
    return declare(sealed(name)(work))


@dataclass(frozen=True)
class Steps:
    """Announces, times and retries the tasks of one flow run."""

    say: Callable[[str], None]
    retries: int = 0
    retry_seconds: float = 0
    subject: str = ""
    seconds: dict[str, float] = field(default_factory=dict)

    def __call__[**P, R](self, step: Task[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        name, start = step.name + self.subject, time.perf_counter()
        self.say(name)
        result = self.run(step, name)(*args, **kwargs)
        self.seconds[name] = round(time.perf_counter() - start, 2)
        return result

    def of(self, species: str) -> Steps:
        return replace(self, subject=f": {species}")

    def run[**P, R](self, step: Task[P, R], name: str) -> Callable[P, R]:
        own: Any = step.with_options(
            task_run_name=lambda: name,
            retries=self.retries,
            retry_delay_seconds=self.retry_seconds,
            retry_condition_fn=_may_pass,
        )

        def unsearched(*args: P.args, **kwargs: P.kwargs) -> R:
            """Or Prefect would walk through every row of the ledger, in search of futures."""
            return own(*map(opaque, args), **{key: opaque(value) for key, value in kwargs.items()})

        return unsearched

    def show(self, counts: dict[str, int]) -> None:
        """Leave the counts and timings with the flow run, as an artifact."""
        figures = counts | {f"Seconds: {name}": value for name, value in self.seconds.items()}
        rows = [{"figure": name, "value": value} for name, value in figures.items()]
        with suppress(httpx.HTTPError):  # an outage must not cost a finished run
            create_table_artifact(rows, key="farmrisk-run", description=flow_run.name)


def _may_pass(_task: Any, _run: Any, state: Any) -> bool:
    failure = state.result(raise_on_failure=False)
    return isinstance(failure, StepFailed) and may_pass(failure.error)
