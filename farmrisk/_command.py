"""Call the `farmrisk` command in a child process."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from datetime import date
from pathlib import Path

StrPath = str | os.PathLike[str]

_COMPLAINT = re.compile(r"^(?:farmrisk|Error): (.*)", re.MULTILINE | re.DOTALL)  # ours, or click's
_LAST_WORDS = ("farmrisk: ", "Usage: ", "Traceback ", '  File "')
_SECONDS_TO_TIDY_UP = 5


class UserError(Exception):
    """Bad input, settings or arguments, with the command's message."""

    __module__ = "farmrisk"


def call(command: str, folder: StrPath, show_progress: bool = False, **options: object) -> str:
    """Return what the command prints. Options that are None are not given."""
    given = [
        f"--{name.replace('_', '-')}={_as_text(value)}"
        for name, value in options.items()
        if value is not None
    ]
    arguments = [sys.executable, "-P", "-m", "pipelines", command, *given, "--", os.fspath(folder)]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        child = subprocess.Popen(
            arguments,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env=_environment(),
        )
        messages = _follow(child, show_progress)
        output.seek(0)
        printed = output.read()
    if child.returncode == 0:
        return printed
    if child.returncode == 2 and (complaint := _COMPLAINT.search(messages)):
        error = UserError(complaint[1].strip())
        if printed:
            error.add_note(f"\n{printed}")
        raise error
    raise RuntimeError(f"farmrisk {command} ended with status {child.returncode}:\n{messages}")


def _as_text(value: object) -> str:
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def _environment() -> dict[str, str]:
    """Our packages come before any of the same name on the caller's path."""
    paths = [str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    own = {"PYTHONPATH": os.pathsep.join(paths), "PYTHONIOENCODING": "utf-8", "MPLBACKEND": "agg"}
    at_terminal = sys.stderr is not None and sys.stderr.isatty()
    return dict(os.environ) | own | ({"FARMRISK_DEBUG": "1"} if at_terminal else {})


def _follow(child: subprocess.Popen[str], show_progress: bool) -> str:
    """Return its messages once it has ended. An interrupt ends it too."""
    lines = []
    with child:
        try:
            for line in child.stderr or ():
                lines.append(line)
                show_progress = show_progress and not line.startswith(_LAST_WORDS)
                if show_progress:
                    print(line, end="", file=sys.stderr, flush=True)
        except BaseException:
            with suppress(subprocess.TimeoutExpired):
                child.wait(_SECONDS_TO_TIDY_UP)  # it may have had the same interrupt
            child.terminate()
            child.wait()
            raise
    return "".join(lines)
