"""The one exception family that means "the user can fix this", and the private parts of a message.

Wrap every identifier or free text that a message quotes in `private`, and print the message with
`say` or `tell` of `pipelines.commands.options`. The marks survive joining and prefixing.
"""

import re

_OPEN, _CLOSE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"  # both invisible
_PRIVATE = re.compile(f"{_OPEN}[^{_CLOSE}]*{_CLOSE}?")


class UserError(Exception):
    """Printed as a plain message, with exit status 2. The message never goes to Prefect."""


class PassingFault(UserError):
    """One that may be gone in a while, so that the step is tried again."""


def private(text: object) -> str:
    """Mark text that only a person at a terminal may see."""
    return f"{_OPEN}{in_full(str(text))}{_CLOSE}"


def in_full(message: str) -> str:
    return message.replace(_OPEN, "").replace(_CLOSE, "")


def for_a_log(message: str) -> str:
    return _PRIVATE.sub("...", message)
