"""Describe a failure for Prefect and for a log, without what it may quote of a record."""

import traceback
from concurrent.futures import BrokenExecutor

lazy import duckdb
lazy import httpx

from registries.errors import PassingFault

MAIN_JOB = "Main job"  # the step that is named for a failure between the others


class StepFailed(Exception):
    """All that Prefect learns of a failure: the step and the type of error."""

    def __init__(self, step: str, error: Exception) -> None:
        super().__init__(f"{step}: {type(error).__name__}")
        self.step, self.error = step, error


def may_pass(error: Exception) -> bool:
    """Whether it comes from the disk, a share, memory or an unfinished delivery."""
    machine = OSError | MemoryError | BrokenExecutor  # the last: a worker killed for its memory
    return isinstance(
        error, PassingFault | machine | duckdb.IOException | duckdb.OutOfMemoryException
    )


def is_outage(error: BaseException) -> bool:
    """Whether Prefect's server gave no answer, or said that it cannot serve for now."""
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.is_server_error
    earlier = error.__cause__ or error.__context__
    return isinstance(error, httpx.TransportError) or bool(earlier and is_outage(earlier))


def without_message(error: BaseException) -> str:
    """Where it happened and its type."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{frames}{type(error).__name__} (set FARMRISK_DEBUG=1 to see its message)"
