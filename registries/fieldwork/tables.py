"""The tables behind tours and sheets. None of them reaches a feature or a score."""

from registries.schema import Column, Table
from registries.species import SPECIES

_INSPECTOR = Column("inspector_id", "id", "As in `inspections`.", required=True)

INSPECTORS = Table(
    "inspectors",
    "One row per inspector, who serves one canton. Without a base, a day starts in its middle.",
    (
        _INSPECTOR,
        Column("canton", "text", "As in `holdings`.", required=True),
        Column("east", "number", "Of the base, where a day starts and ends.", zero_is_missing=True),
        Column("north", "number", "Of the base.", zero_is_missing=True),
        Column("lat", "number", "Of the base.", low=-90, high=90),
        Column("lon", "number", "Of the base.", low=-180, high=180),
        Column("days_per_month", "number", "Days on the road.", low=0, high=31),
        Column(
            "species",
            "text",
            "Those they inspect: a list, or a row each. Absent means all.",
            codes=tuple(SPECIES),
            case="lower",
            several=True,
        ),
        Column(
            "barred", "id", "Holdings they must not visit: a list, or a row each.", several=True
        ),
    ),
    key=("inspector_id",),
    spares_no_row=True,
)
ABSENCES = Table(
    "absences",
    "One row per inspector and absence.",
    (
        _INSPECTOR,
        Column("first_day", "date", "The first day away.", required=True, may_lie_ahead=True),
        Column(
            "last_day",
            "date",
            "The last day away.",
            True,
            may_lie_ahead=True,
            not_before="first_day",
        ),
    ),
    spares_no_row=True,
)
CONTACTS = Table(
    "contacts",
    "Names, addresses and the like, in any further columns. They are shown to that canton's "
    "planner and inspector, and used nowhere else.",
    (Column("holding_id", "id", "The holding. It may have several rows.", required=True),),
    open_ended=True,
    personal=True,
)
CAR_TIMES = Table(
    "car_times",
    "One row per drive, valid both ways. `farmrisk routes` writes it. Other drives are estimated.",
    (
        Column("origin_id", "id", "A holding. Empty for a drive from a base.", required=True),
        Column("inspector_id", "id", "Whose base it starts from.", required=True),
        Column("destination_id", "id", "A holding.", required=True),
        Column("minutes", "number", "Driving time.", required=True, low=0),
    ),
    one_of=("origin_id", "inspector_id"),
)
