"""Worker processes that never outlive the command."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import TypeVar

import psutil

from registries.progress import with_progress

_MOST = 61  # that Windows allows

Job = TypeVar("Job")
Done = TypeVar("Done")


@contextmanager
def worker_processes(count: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(
        min(count, _MOST),
        multiprocessing.get_context("spawn"),
        _follow_parent,
        (gc.get_threshold(),),
    )
    others = set(multiprocessing.active_children())
    try:
        yield pool
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()  # before its folder is cleared away
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def shared_map(
    count: int, work: Callable[[Job], Done], jobs: Sequence[Job], what: str
) -> list[Done]:
    """In `count` processes, or in this one if that is under two."""
    if count < 2:
        return list(with_progress(map(work, jobs), what, len(jobs)))
    with worker_processes(count) as pool:
        return list(with_progress(pool.map(work, jobs), what, len(jobs)))


def wait_for_end(pid: int) -> None:
    """It polls, since on Windows a thread that waits on a pipe can hang the import of NumPy."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.3)


def _follow_parent(collect_as: tuple[int, int, int]) -> None:
    """End quietly on Ctrl-C, and when the parent ends, even if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    gc.set_threshold(*collect_as)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
