"""Worker processes that never outlive the command."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress

import psutil

from registries.progress import with_progress

_MOST = 61  # that Windows allows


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


@contextmanager
def under_way[Job, Done](
    count: int, work: Callable[[Job], Done], jobs: Sequence[Job], what: str
) -> Iterator[Callable[[], list[Done]]]:
    """Share the jobs out among `count` processes, of which this one is the last to join in.

    It does so when the given function is called, and then also repeats what failed in another.
    """
    unclaimed, done = iter(range(len(jobs))), dict[int, Done]()

    def keep_busy(pool: ProcessPoolExecutor) -> None:
        for number in unclaimed:
            done[number] = pool.submit(work, jobs[number]).result()

    def finish() -> list[Done]:
        for least in with_progress(range(len(jobs)), what):
            if len(done) <= least and (number := next(unclaimed, None)) is not None:
                done[number] = work(jobs[number])
        wait(others)
        return [done[number] if number in done else work(job) for number, job in enumerate(jobs)]

    with ExitStack() as stack:
        others = []
        if count > 1:
            threads = stack.enter_context(ThreadPoolExecutor(count - 1))
            pool = stack.enter_context(worker_processes(count - 1))
            others = [threads.submit(keep_busy, pool) for _ in range(count - 1)]
        yield finish


def shared_map[Job, Done](
    count: int, work: Callable[[Job], Done], jobs: Sequence[Job], what: str
) -> list[Done]:
    with under_way(count, work, jobs, what) as finish:
        return finish()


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
