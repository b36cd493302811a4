"""Why a visit has no day, or one after its deadline."""

from datetime import date

from models.planning.tours.stops import Stop

SEASON = "Its season is over for this plan year"
NO_TEAM = "No inspector is listed for its canton"
NOBODY_MAY = "No inspector has its species and may visit it"
TOO_FAR = "The drive and the visit take longer than a day"
NO_DAY = "No inspector has a day free for it"
OVERDUE = "It is overdue already"
BEFORE_SEASON = "It falls due before its season"
NOT_IN_TIME = "No inspector has a day free before its deadline"

UNPLACED = (SEASON, NO_TEAM, NOBODY_MAY, TOO_FAR, NO_DAY)
ALL = (*UNPLACED, OVERDUE, BEFORE_SEASON, NOT_IN_TIME)


def if_late(stop: Stop, day: date) -> str | None:
    due_on = stop.visit.due_on
    if due_on is None or day <= due_on:
        return None
    if not stop.window.overdue:
        return NOT_IN_TIME
    return BEFORE_SEASON if stop.window.out_of_season else OVERDUE
