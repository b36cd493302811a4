"""Events and animals as the numbers that compiled code works on. Days count from 1970."""

from datetime import date

import numpy as np

from registries.tables import EVENTS

BIRTH, STILLBIRTH = EVENTS.index("birth"), EVENTS.index("stillbirth")
ARRIVAL, DEPARTURE = EVENTS.index("arrival"), EVENTS.index("departure")
IMPORT, EXPORT = EVENTS.index("import"), EVENTS.index("export")
DEATH, SLAUGHTER = EVENTS.index("death"), EVENTS.index("slaughter")
DAY_STAY = EVENTS.index("day_stay")
OPENS_STAY = BIRTH, ARRIVAL, IMPORT

REPEATED = 1  # the first of the flaws
NEVER = 2_932_896  # 9999-12-31
NOWHERE = UNKNOWN = -1
NO_DELAY = -NEVER  # of an event without its day of notification
NEARBY = 16  # events searched around one event, so that a placeholder ear tag stays cheap

_NOTIFIED = [(name, "i4") for name in ("day", "delay", "holding", "reason", "kind")]
_DESCRIBED = [
    *((name, "i4") for name in ("born", "breed")),
    *((name, "i1") for name in ("female", "breed_type", "real_name")),
]
NOTIFICATION = np.dtype(_NOTIFIED)
ANIMAL = np.dtype(
    [
        *_DESCRIBED,
        ("calved", "i4"),  # the day on which her first calving became known
        *((name, "i4") for name in ("first", "end")),  # its range of notifications
    ],
    align=True,
)
EVENT = np.dtype(
    [
        *_NOTIFIED,
        *_DESCRIBED,
        ("animal", "i4"),  # a number that only tells it from the animals next to it
        ("until", "i4"),  # the end of its stay; for a departure, when the animal is next seen
        ("came_from", "i4"),
        ("cow_since", "i4"),
        ("flaw", "u1"),  # the code of its contradiction, or 0
        *((name, "?") for name in ("taken", "unreported")),  # marks of `follow_lives`
    ],
    align=True,
)


def day_number(day: date) -> int:
    return (day - date(1970, 1, 1)).days
