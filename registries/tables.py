"""The input tables, each declared once."""

from dataclasses import replace

from registries.fieldwork.tables import ABSENCES, CAR_TIMES, CONTACTS, INSPECTORS
from registries.schema import Column, Table
from registries.species import CATTLE, MOVEMENT_TABLES, SHARED_TABLES, SPECIES

EVENTS = (
    "birth",
    "stillbirth",
    "arrival",
    "import",
    "departure",
    "export",
    "death",
    "slaughter",
    "day_stay",
)
VISIT_KINDS = ("routine", "follow_up", "suspicion", "risk", "random", "other")
CATEGORIES = tuple(category for species in SPECIES.values() for category in species.categories)


def _species(description: str, required: bool = False, several: bool = False) -> Column:
    return Column(
        "species", "text", description, required, tuple(SPECIES), "lower", several=several
    )


def _category(description: str) -> Column:
    return Column("category", "text", description, codes=CATEGORIES, case="lower")


_HOLDING = Column("holding_id", "id", "The holding.", required=True)
_ANIMAL = Column("animal_id", "id", "The animal.", required=True)
_YEAR = Column("year", "integer", "The year that the row describes.", True, low=1900, high=2200)
_REPORTED = Column("reported_on", "date", "The day the registry learned of the row.")
_NOTIFIED = Column("notified_on", "date", "The day the registry was told.")

HOLDINGS = Table(
    "holdings",
    "One row per holding.",
    (
        _HOLDING,
        Column("canton", "text", "Any region code. Lists are made per region.", required=True),
        Column(
            "holding_type",
            "text",
            "Abattoirs, markets and `unranked_types` are not ranked.",
            codes=("all_year", "summering", "dealer", "abattoir", "market"),
            case="lower",
        ),
        Column("zone", "text", "Agricultural zone.", case="lower"),
        Column(
            "east",
            "number",
            "Easting in metres: LV95 or LV03 in Switzerland.",
            zero_is_missing=True,
        ),
        Column("north", "number", "Northing in metres.", zero_is_missing=True),
        Column("lat", "number", "WGS84 latitude.", low=-90, high=90),
        Column("lon", "number", "WGS84 longitude.", low=-180, high=180),
        Column("opened_on", "date", "First day of operation.", may_lie_ahead=True),
        Column(
            "closed_on",
            "date",
            "The day the holding closed or will close.",
            may_lie_ahead=True,
            not_before="opened_on",
        ),
        _species(
            "Species kept, where no other table says so: a list, or a row each.", several=True
        ),
    ),
    key=("holding_id",),
)
_PENDING = (
    *("pending", "open", "in progress", "unknown", "not known"),
    *("offen", "ausstehend", "pendent", "hängig", "in bearbeitung", "unbekannt"),
    *("en cours", "en attente", "en suspens", "inconnu", "in corso", "in sospeso"),
)
INSPECTIONS = Table(
    "inspections",
    "One or more rows per visit. Rows of one holding, species and day are one visit, which has a "
    "violation if any row has.",
    (
        _HOLDING,
        _species("The species inspected.", required=True),
        Column(
            "inspected_on",
            "date",
            "The day of the visit. A date such as 1900-01-01 means never inspected.",
            required=True,
        ),
        Column("inspection_id", "id", "Joins `findings`."),
        Column(
            "violation",
            "boolean",
            "Also Pass or Fail, or a count. Empty while the result is pending. The column is "
            "required unless `findings` exists.",
            pending=_PENDING,
            counts=True,
        ),
        Column("kind", "code", "Absent means routine.", codes=VISIT_KINDS),
        Column("announced", "boolean", "Absent means yes."),
        Column(
            "topic", "text", "Where given, only `welfare` counts.", codes=("welfare",), selects=True
        ),
        _REPORTED,
        Column("visit_id", "id", "The visit's number in farmrisk's plan, if it is handed back."),
        Column("inspector_id", "id", "Who made the visit."),
    ),
    dated_by="inspected_on",
    outcome="violation",
)
FINDINGS = Table(
    "findings",
    "One row per defect found. A visit with no row passed, if the table covers its time.",
    (
        Column("inspection_id", "id", "The visit.", required=True),
        Column("category", "text", "The control category.", required=True, case="lower"),
        _species("Absent means every species of the visit."),
        Column("severity", "code", "How grave.", codes=("minor", "substantial", "severe")),
        Column("holding_id", "id", "As in `inspections`. Needed where farms share a number."),
        Column("inspected_on", "date", "The day of the visit. Needed where days share a number."),
    ),
)
ANIMALS = Table(
    "animals",
    "One row per animal that is traced singly.",
    (
        _ANIMAL,
        Column("sex", "code", "The animal's sex.", codes=("female", "male")),
        Column("born_on", "date", "Absent means the day of its birth event."),
        Column("breed", "text", "Any breed name.", case="lower"),
        Column("breed_type", "code", "What it is bred for.", codes=("dairy", "beef", "dual")),
        Column("name", "text", "Only whether it is a real or a technical name is used."),
        Column("dam_id", "id", "The mother. Tells cows from heifers."),
        _species("Needed only where species share numbers."),
    ),
    key=("animal_id", "species"),
)
CATTLE_EVENTS = Table(
    "cattle_events",
    "One row per notification. Export whole lives: an animal with no birth, arrival or import "
    "on record stays nowhere.",
    (
        _ANIMAL,
        _HOLDING,
        Column("event", "code", "What happened.", required=True, codes=EVENTS),
        Column("event_date", "date", "The day it happened.", required=True),
        _NOTIFIED,
        Column("reason", "text", "Why the animal left. Often empty.", case="lower"),
    ),
    dated_by="event_date",
)
CATTLE_STAYS = Table(
    "cattle_stays",
    "The history of `cattle_events` with one row per stay, converted to events on reading.",
    (
        _ANIMAL,
        _HOLDING,
        Column("arrived_on", "date", "First day of the stay.", required=True),
        Column("arrival_event", "code", "Absent means arrival.", codes=EVENTS),
        Column("arrival_notified_on", "date", "The day the arrival was notified."),
        Column("left_on", "date", "Empty while the animal is there.", filled_later=True),
        Column("leaving_event", "code", "Absent means departure.", codes=EVENTS, filled_later=True),
        Column(
            "leaving_notified_on", "date", "The day the leaving was notified.", filled_later=True
        ),
    ),
)
PIG_TRANSPORTS = Table(
    "pig_transports",
    "One row per load, as the receiver reported it. Identical rows in one file are separate loads.",
    (
        Column("origin_id", "id", "Empty means from abroad.", required=True),
        Column("destination_id", "id", "Empty means abroad.", required=True),
        Column("event_date", "date", "The day of the transport.", required=True),
        Column("head_count", "integer", "Animals in the load.", required=True, low=0),
        _NOTIFIED,
        Column("category", "text", "The kind of animal.", case="lower"),
        Column("cancelled_on", "date", "The day the record was withdrawn.", filled_later=True),
    ),
    one_of=("origin_id", "destination_id"),
    dated_by="event_date",
)
ANIMAL_EVENTS = replace(
    CATTLE_EVENTS,
    name="animal_events",
    description="As `cattle_events`, for any [species](species.md) that is traced singly.",
    columns=(*CATTLE_EVENTS.columns, _species("Such as sheep, goats or horses.", required=True)),
)
TRANSPORTS = replace(
    PIG_TRANSPORTS,
    name="transports",
    description="As `pig_transports`, for any [species](species.md) that moves in batches.",
    columns=(*PIG_TRANSPORTS.columns, _species("Such as poultry.", required=True)),
)
FARM_STRUCTURE = Table(
    "farm_structure",
    "One row per holding and year.",
    (
        _HOLDING,
        _YEAR,
        Column("area_ha", "number", "Farmed area in hectares.", low=0),
        Column("workforce", "number", "Standard labour units.", low=0),
        Column("livestock_units", "number", "Livestock units of all species.", low=0),
        Column("production_system", "text", "Such as organic or conventional.", case="lower"),
        _REPORTED,
    ),
    key=("holding_id", "year"),
)
LIVESTOCK = Table(
    "livestock",
    "One row per holding, year, species and category.",
    (
        _HOLDING,
        _YEAR,
        _species("Any species.", required=True),
        Column(
            "head_count", "number", "Animals kept, on average over the year.", required=True, low=0
        ),
        _category("Such as the Swiss A1 to A9 and E1 to E5."),
        _REPORTED,
    ),
    key=("holding_id", "year", "species", "category"),
    summed=True,
)
PROGRAMMES = Table(
    "programmes",
    "One row per holding, year, programme and category that it took part in.",
    (
        _HOLDING,
        _YEAR,
        Column(
            "programme",
            "text",
            "Any programme.",
            required=True,
            codes=("BTS", "RAUS", "OLN"),
            case="upper",
        ),
        _category("The animal category, as in `livestock`."),
        _REPORTED,
    ),
)
LAB_RESULTS = Table(
    "lab_results",
    "One row per test.",
    (
        _HOLDING,
        Column("sampled_on", "date", "The day of sampling.", required=True),
        Column(
            "disease",
            "text",
            "What was tested for.",
            required=True,
            codes=CATTLE.abortion_diseases,
            case="lower",
        ),
        Column(
            "result",
            "code",
            "The outcome.",
            required=True,
            codes=("positive", "negative", "inconclusive"),
        ),
        _REPORTED,
        Column(
            "reason",
            "text",
            "Where given, only `abortion` counts.",
            codes=("abortion",),
            case="lower",
        ),
    ),
    dated_by="sampled_on",
)
TRAVEL_TIMES = Table(
    "travel_times",
    "One row per pair of holdings. Other pairs are estimated from coordinates.",
    (
        Column("origin_id", "id", "Where the lorry starts.", required=True),
        Column("destination_id", "id", "Where it ends.", required=True),
        Column("km", "number", "Road distance.", low=0),
        Column("minutes", "number", "Driving time.", required=True, low=0),
    ),
    key=("origin_id", "destination_id"),
)
INDICATORS = Table(
    "indicators",
    "The office's own measures, in any further numeric or text columns. The latest row of the "
    "last 12 months counts.",
    (_HOLDING, Column("observed_on", "date", "The day the row became known.", required=True)),
    key=("holding_id", "observed_on"),
    open_ended=True,
    dated_by="observed_on",
)

COMPLAINTS = Table(
    "complaints",
    "One row per complaint. Each gets an unannounced visit, and changes no score.",
    (
        _HOLDING,
        Column("received_on", "date", "The day it reached the office.", required=True),
        _species("Absent means the whole holding."),
        Column("urgency", "code", "Absent means normal.", codes=("urgent", "normal")),
        Column("note", "text", "Shown to that canton's planner and inspector alone."),
    ),
    spares_no_row=True,
)
_FROM_REGISTRIES = (
    INSPECTIONS,
    FINDINGS,
    ANIMALS,
    CATTLE_EVENTS,
    CATTLE_STAYS,
    PIG_TRANSPORTS,
    ANIMAL_EVENTS,
    TRANSPORTS,
    FARM_STRUCTURE,
    LIVESTOCK,
    PROGRAMMES,
    LAB_RESULTS,
)
_FROM_OFFICE = (TRAVEL_TIMES, INDICATORS, COMPLAINTS, INSPECTORS, ABSENCES, CONTACTS, CAR_TIMES)
LINKABLE = tuple(
    table.name
    for table in _FROM_REGISTRIES + _FROM_OFFICE
    if table.holding_columns and table is not FINDINGS  # which follow their visits
)
ID_LINKS = Table(
    "id_links",
    "Joins a table that numbers farms its own way. Counts are split equally between the linked "
    "holdings; visits and programmes apply to each.",
    (
        Column("table", "code", "The table whose numbers are translated.", True, LINKABLE),
        Column("source_id", "id", "The number in that table.", required=True),
        _HOLDING,
    ),
)

TABLES = {table.name: table for table in (HOLDINGS, *_FROM_REGISTRIES, ID_LINKS, *_FROM_OFFICE)}
DATED_TABLES = sorted(  # but for those that are judged by species
    (name for name, table in TABLES.items() if table.dated_by and name not in SHARED_TABLES),
    key=lambda name: name not in MOVEMENT_TABLES,
)
YEARLY_TABLES = [name for name, table in TABLES.items() if "year" in table.column_names]
