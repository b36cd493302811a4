"""Cut a very large region into parts that are toured apart, which keeps time and memory linear."""

from collections.abc import Iterator

from models.planning.tours.diary import Diary
from models.planning.tours.stops import Stop

_MOST_AT_ONCE = 4000  # the solver's tables of minutes grow with the square


def districts(
    stops: list[Stop], team: list[str], diary: Diary
) -> Iterator[tuple[list[Stop], list[str]]]:
    """Halved across its length: the inspectors, and the visits by their days."""
    if len(stops) <= _MOST_AT_ONCE:
        yield stops, team
        return
    if len(team) == 1:  # whose days cannot hold more
        yield sorted(stops, key=lambda stop: stop.priority)[:_MOST_AT_ONCE], team
        return
    points = diary.roads.positions(stops)
    axis = points.std(axis=0).argmax()
    team = sorted(team, key=lambda who: diary.roads.positions([diary.team[who]])[0, axis])
    halves = team[: len(team) // 2], team[len(team) // 2 :]
    days = [sum(diary.team[who].days_per_month for who in half) for half in halves]
    border = len(stops) * days[0] / max(sum(days), 1)
    shares: tuple[list[Stop], list[Stop]] = [], []
    for stop, place in zip(stops, points[:, axis].argsort(kind="stable").argsort(), strict=True):
        side = int(place >= border)
        shares[side if stop.inspectors.intersection(halves[side]) else 1 - side].append(stop)
    for share, half in zip(shares, halves, strict=True):
        yield from districts(share, half, diary)
