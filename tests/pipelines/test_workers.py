import multiprocessing
import os
import time

import pytest

from pipelines.workers import shared_map, under_way


def test_one_process_does_the_jobs_in_order_and_only_when_asked():
    done = []
    with under_way(1, lambda job: done.append(job) or -job, [1, 2, 3], "Jobs") as finish:
        assert not done
        assert finish() == finish() == [-1, -2, -3]
    assert done == [1, 2, 3]


def test_a_worker_begins_before_this_process_joins_in(tmp_path):
    folders = [tmp_path / name for name in "abc"]
    with under_way(2, os.mkdir, folders, "Jobs") as finish:
        deadline = time.monotonic() + 60
        while not folders[0].exists():
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert finish() == [None] * 3  # a second mkdir would have failed
    assert all(folder.is_dir() for folder in folders)


def test_the_job_of_a_killed_worker_is_done_here():
    with under_way(2, abs, [-1, -2, -3], "Jobs") as finish:
        while not (workers := multiprocessing.active_children()):
            time.sleep(0.001)
        workers[0].kill()
        assert finish() == [1, 2, 3]


def test_a_failure_is_raised_and_leaves_no_worker():
    with pytest.raises(ValueError, match="invalid literal"):
        shared_map(2, int, ["one", "2", "3"], "Jobs")
    assert not multiprocessing.active_children()
