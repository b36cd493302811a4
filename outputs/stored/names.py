"""File names for users' own codes."""

import hashlib
import re

_PLAIN = re.compile(r"\w[\w -]{0,59}(?<! )")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def file_name(code: str) -> str:
    """The code itself if it is safe on every system, else a stand-in that no other code has."""
    if _PLAIN.fullmatch(code) and not _WINDOWS_DEVICE.fullmatch(code):
        return code
    readable = re.sub(r"\W+", "_", code)[:40].strip("_")
    return f"{readable}~{hashlib.sha256(code.encode()).hexdigest()[:8]}"
