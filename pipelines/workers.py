"""Worker processes that never outlive the command."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

_MOST = 61  # that Windows allows


@contextmanager
def worker_processes(count: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(
        min(count, _MOST), multiprocessing.get_context("spawn"), _follow_parent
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


def _follow_parent() -> None:
    """End quietly on Ctrl-C, and when the parent ends, even if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
