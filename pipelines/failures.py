"""Describe an unexpected error for a log."""

import traceback


def without_message(error: BaseException) -> str:
    """Where it happened and its type. The message is left out, since it may quote a record."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{frames}{type(error).__name__} (set FARMRISK_DEBUG=1 to see its message)"
