"""Explained priority lists and yearly plans for farm animal welfare inspections.

The work is done in a child process. This package imports none of the five that do it, so their
names stay free for the caller's own modules, and the caller's process stays as it was.
"""

from farmrisk._command import UserError
from farmrisk._jobs import Check, check, run
from farmrisk._run import Run, open_run

__all__ = ["Check", "Run", "UserError", "check", "open_run", "run"]
