"""Run repeats on local cores or on a Dask cluster. Each runner yields as a repeat ends."""

import logging
import os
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


def on_cluster(repeats: Repeats, address: str) -> Iterator[None]:
    """Dask reruns the repeats of a lost worker.

    They are plain Dask tasks, since a Prefect task would carry the server's password with it.
    """
    import distributed
    from distributed.client import ClosedClientError

    from pipelines.prefect_setup.steps import as_task

    record = as_task("repeat", lambda: None)
    lost = (distributed.KilledWorker, distributed.CancelledError, ClosedClientError, OSError)
    with _connect(address) as client:
        _check_workers(client, address, repeats[0][0].data)
        try:
            futures = [client.submit(_repeat_on_worker, *repeat, pure=False) for repeat in repeats]
            for future in distributed.as_completed(futures, loop=client.loop):
                future.result()
                yield record()
        except (*lost, RepeatFailed) as error:
            cause = error if isinstance(error, RepeatFailed) else type(error).__name__
            raise UserError(f"The cluster failed to finish a repeat ({cause}). {_RESUME}") from None


class RepeatFailed(Exception):
    """Names only the type of a worker's error, since the cluster logs the text."""


def _repeat_on_worker(job: Job, repeat: int) -> None:
    try:
        return do_repeat(job, repeat)
    except Exception as error:
        failure = RepeatFailed(type(error).__name__)
    raise failure


def _connect(address: str) -> Any:
    from distributed import Client

    logging.getLogger("distributed.client").disabled = True  # its tracebacks repeat our messages
    try:
        return Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except OSError, ValueError:
        raise UserError(
            f"No Dask scheduler answers at {address}. --cluster takes tcp://HOST:PORT."
        ) from None


def _check_workers(client: Any, address: str, data: Path) -> None:
    from distributed.exceptions import WorkerStartTimeoutError

    try:
        client.wait_for_workers(1, timeout=6 * _PATIENCE_SECONDS)
    except WorkerStartTimeoutError:
        raise UserError(f"The Dask scheduler at {address} has no workers.") from None
    for worker, view in client.run(_worker_view, data, on_error="return").items():
        if isinstance(view, Exception) or view[0] != versions():
            raise UserError(f"Install the same versions on the worker {worker}: {versions()}.")
        if not view[1]:
            raise UserError(
                f"The worker {worker} cannot read {data.parent.parent}. Put --out on a drive that "
                "the workers see at the same path, and run them as the same user."
            )


def _worker_view(data: Path) -> tuple[dict[str, str], bool]:
    return versions(), os.access(data, os.R_OK)
