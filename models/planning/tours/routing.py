"""Join visits into day tours with PyVRP.

Its vehicles are an inspector's days of one month. On its clock, so long a night lies between two
days that no tour spans it: visits share a tour only if there is a day that suits them all.
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import pyvrp
from pyvrp.exceptions import PenaltyBoundWarning
from pyvrp.search import NeighbourhoodParams
from pyvrp.stop import MaxIterations

from models.planning.tours.diary import Diary, Shifts
from models.planning.tours.roads import Place
from models.planning.tours.stops import NOT_OWED, Stop

_DAY_COST = 30  # in minutes of driving
_FORBIDDEN = 1e7  # for each minute or visit against the rules: more than any visit is worth
_SEARCH = pyvrp.SolveParams(
    pyvrp.IteratedLocalSearchParams(history_length=1, exhaustive_on_best=False),
    pyvrp.PenaltyParams(min_penalty=_FORBIDDEN, max_penalty=_FORBIDDEN),
    NeighbourhoodParams(weight_wait_time=1, num_neighbours=25),
)

Tours = list[tuple[Shifts, list[Stop]]]


@dataclass(frozen=True)
class Choice:
    """What the solver may do with a visit."""

    first_day: date
    last_day: date
    inspectors: frozenset[str]
    last_chance: bool = False  # to be in time


def route(
    choices: Mapping[Stop, Choice],
    shifts: list[Shifts],
    start: Tours,
    diary: Diary,
    iterations: int,
    seed: int,
) -> Tours:
    """Improved from `start`. A visit that fits nowhere is in no tour."""
    if not choices or not shifts:
        return []
    stops, problem = list(choices), _problem(choices, shifts, diary)
    clients, vehicles = ({item: at for at, item in enumerate(own)} for own in (stops, shifts))
    routes = [
        pyvrp.Route(problem, [clients[s] for s in tour], vehicles[own]) for own, tour in start
    ]
    first = pyvrp.Solution(problem, routes) if routes else None
    with warnings.catch_warnings(action="ignore", category=PenaltyBoundWarning):
        result = pyvrp.solve(problem, MaxIterations(iterations), seed, False, False, _SEARCH, first)
    return [
        (shifts[tour.vehicle_type()], [stops[call.idx] for call in tour if call.is_client()])
        for tour in result.best.routes()
        if tour.is_feasible()
    ]


def _problem(
    choices: Mapping[Stop, Choice], shifts: list[Shifts], diary: Diary
) -> pyvrp.ProblemData:
    """Each inspector has no room for one kind of load: that of the visits they may not make."""
    team, length = sorted({own.inspector_id for own in shifts}), diary.settings.day_minutes
    choosy = [who for who in team if any(who not in c.inspectors for c in choices.values())]

    def dawn(day: date) -> int:
        return (2 * length + 1) * day.toordinal()

    depots: list[Place] = [diary.team[who] for who in team]
    vehicles = []
    for own in shifts:
        who = own.inspector_id
        begun = diary.tours.get((who, own.days[0]), [])  # it goes on from its last stop
        used = (
            diary.length(who, begun) - diary.roads.legs(diary.team[who], begun)[-1] if begun else 0
        )
        depots += begun[-1:]
        vehicle = pyvrp.VehicleType(
            own.count,
            capacity=[0 if other == who else length for other in choosy],
            start_depot=len(depots) - 1 if begun else team.index(who),
            end_depot=team.index(who),
            fixed_cost=0 if begun else _DAY_COST,
            tw_early=dawn(own.days[0]),
            tw_late=dawn(own.days[-1]) + length,
            shift_duration=max(length - used, 0),
        )
        vehicles.append(vehicle)
    clients = [
        pyvrp.Client(
            len(depots) + number,
            delivery=[int(who not in choice.inspectors) for who in choosy],
            service_duration=stop.minutes,
            tw_early=dawn(choice.first_day),
            tw_late=dawn(choice.last_day) + length,
            prize=length * _worth(stop, choice),
            required=False,
        )
        for number, (stop, choice) in enumerate(choices.items())
    ]
    places = [*depots, *choices]
    minutes: Any = diary.roads.minutes(places, places)
    locations = [pyvrp.Location(*point) for point in diary.roads.positions(places).tolist()]
    bases = list(map(pyvrp.Depot, range(len(depots))))
    return pyvrp.ProblemData(locations, clients, bases, vehicles, [minutes], [minutes])


def _worth(stop: Stop, choice: Choice) -> int:
    """In days of driving. One visit that is owed is worth a whole day of others."""
    if stop.gravity == NOT_OWED:
        return round(11 - 10 * stop.standing)
    return round(100 * (1 + NOT_OWED - stop.gravity + 3 * choice.last_chance - stop.standing / 2))
