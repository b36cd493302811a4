"""Describe a failure for Prefect and for a log, without what it may quote of a record."""

import traceback

from registries.errors import PassingFault


class StepFailed(Exception):
    """All that Prefect learns of a failure: the step and the type of error."""

    def __init__(self, step: str, error: Exception) -> None:
        super().__init__(f"{step}: {type(error).__name__}")
        self.error = error


def may_pass(error: Exception) -> bool:
    """Whether it comes from the disk, a share, memory or an unfinished delivery."""
    return isinstance(error, PassingFault | OSError | MemoryError)


def without_message(error: BaseException) -> str:
    """Where it happened and its type."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{frames}{type(error).__name__} (set FARMRISK_DEBUG=1 to see its message)"
