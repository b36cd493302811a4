"""The one exception family that means "the user can fix this"."""


class UserError(Exception):
    """Printed as a plain message, with exit status 2.

    The message may quote a cell, so it goes to the terminal and never to Prefect.
    """


class PassingFault(UserError):
    """One that may be gone in a while, so that the step is tried again."""
