"""The events as the numbers that compiled code works on."""

from registries.tables import EVENTS

BIRTH, STILLBIRTH = EVENTS.index("birth"), EVENTS.index("stillbirth")
ARRIVAL, DEPARTURE = EVENTS.index("arrival"), EVENTS.index("departure")
IMPORT, EXPORT = EVENTS.index("import"), EVENTS.index("export")
DEATH, SLAUGHTER = EVENTS.index("death"), EVENTS.index("slaughter")
DAY_STAY = EVENTS.index("day_stay")

NEVER = 2_932_896  # 9999-12-31, in days since 1970
NOWHERE = -1
NEARBY = 16  # events searched around one event, so that a placeholder ear tag stays cheap
