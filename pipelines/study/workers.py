"""Run repeats on local cores or on a Dask cluster. Each runner yields as a repeat ends."""

import logging
import os
import socket
from collections import deque
from collections.abc import Iterator
from concurrent.futures import as_completed
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

from pipelines.study.checkpoints import Job, do_repeat, versions
from pipelines.workers import worker_processes
from registries.errors import UserError

Repeats = list[tuple[Job, int]]

_RESUME = "Finished repeats are kept: run the same command again to go on."
_PATIENCE_SECONDS = 10


def on_cores(repeats: Repeats, processes: int) -> Iterator[None]:
    if processes == 1:
        yield from (do_repeat(*repeat) for repeat in repeats)  # type: ignore[func-returns-value]
        return
    try:
        with worker_processes(processes) as pool:
            for future in as_completed([pool.submit(do_repeat, *repeat) for repeat in repeats]):
                yield future.result()
    except BrokenProcessPool:
        raise UserError(
            f"A worker process ended. If memory ran out, lower machine.threads. {_RESUME}"
        ) from None


def cluster_runner(address: str) -> Any:
    """Prefect's task runner for the scheduler at `address`."""
    from prefect_dask import DaskTaskRunner

    logging.getLogger("distributed.client").disabled = True  # its tracebacks repeat our messages
    return DaskTaskRunner(address=address, client_kwargs={"timeout": _PATIENCE_SECONDS})


def on_cluster(repeats: Repeats, shared_prefect: bool) -> Iterator[None]:
    """Submit each repeat as a task of the current flow. Dask reruns those of a lost worker."""
    import distributed
    from distributed.client import ClosedClientError
    from prefect import task
    from prefect.cache_policies import NO_CACHE
    from prefect.context import FlowRunContext

    runner: Any = FlowRunContext.get().task_runner  # type: ignore[union-attr]
    _check_workers(runner, repeats[0][0].data, shared_prefect)
    _keep_offline(runner.client)
    as_task = task(name="repeat", cache_policy=NO_CACHE, persist_result=False)
    repeat_task: Any = as_task(_repeat_on_worker)
    waiting = deque(repeats)
    running: dict[object, Any] = {}
    endings = distributed.as_completed(loop=runner.client.loop)
    lost = (distributed.KilledWorker, distributed.CancelledError, ClosedClientError, OSError)
    try:
        while waiting or running:
            # Submitting is slow, so stay just ahead of however many workers there are now.
            ahead = 2 * sum(runner.client.nthreads().values()) + 2
            while waiting and len(running) < ahead:
                future = repeat_task.submit(*waiting.popleft())
                running[future.wrapped_future.key] = future
                endings.add(future.wrapped_future)
            yield running.pop(next(endings).key).result()
    except (*lost, RepeatFailed) as error:
        cause = error if isinstance(error, RepeatFailed) else type(error).__name__
        raise UserError(f"The cluster failed to finish a repeat ({cause}). {_RESUME}") from None


class RepeatFailed(Exception):
    """Names only the type of a worker's error, since Prefect stores the text."""


def _repeat_on_worker(job: Job, repeat: int) -> None:
    try:
        return do_repeat(job, repeat)
    except Exception as error:
        failure = RepeatFailed(type(error).__name__)
    raise failure


def _keep_offline(client: Any) -> None:
    """Prefect calls home when imported in a terminal, and a task makes the cluster import it."""
    from distributed import WorkerPlugin

    def opt_out() -> None:
        os.environ["DO_NOT_TRACK"] = "1"

    class OptOut(WorkerPlugin):  # a plugin also reaches the workers that join later
        def setup(self, worker: object) -> None:
            opt_out()

    client.run_on_scheduler(opt_out)
    client.register_plugin(OptOut(), name="farmrisk-offline")


def _check_workers(runner: Any, data: Path, shared_prefect: bool) -> None:
    from distributed.exceptions import WorkerStartTimeoutError

    try:
        runner.client.wait_for_workers(1, timeout=6 * _PATIENCE_SECONDS)
    except WorkerStartTimeoutError:
        raise UserError(f"The Dask scheduler at {runner.address} has no workers.") from None
    except (OSError, ValueError):
        raise UserError(
            f"No Dask scheduler answers at {runner.address}. --cluster takes tcp://HOST:PORT."
        ) from None
    for worker, view in runner.client.run(_worker_view, data, on_error="return").items():
        if isinstance(view, Exception) or view[0] != versions():
            raise UserError(f"Install the same versions on the worker {worker}: {versions()}.")
        if not view[1]:
            raise UserError(
                f"The worker {worker} cannot read {data.parent.parent}. Put --out on a drive that "
                "the workers see at the same path, and run them as the same user."
            )
        if view[2] != socket.gethostname() and not shared_prefect:
            raise UserError(
                f"The worker {worker} is on another machine, and cannot reach this job's private "
                "Prefect server. Name one that it can reach in machine.prefect_url."
            )


def _worker_view(data: Path) -> tuple[dict[str, str], bool, str]:
    return versions(), os.access(data, os.R_OK), socket.gethostname()
