"""Turn a run's frames into what the tours are planned from."""

import math
from collections import defaultdict
from dataclasses import replace

import pandas as pd

from features.window import add_months
from models.planning.intervals import Holding
from models.planning.ledger import Ledger
from models.planning.tours.field import Field
from models.planning.tours.roads import Key
from models.planning.tours.stops import Site
from models.planning.tours.team import Inspector, days_between
from pipelines.job.inputs import Inputs
from pipelines.settings import Settings
from registries.fieldwork.reading import Fieldwork

_KM_PER_DEGREE = 111.2


def field_of(
    inputs: Inputs,
    holdings: dict[str, Holding],
    visits: pd.DataFrame,
    ledger: Ledger,
    settings: Settings,
) -> Field:
    """`visits` are those on record."""
    fieldwork, places = inputs.fieldwork, inputs.places
    latitudes = places.groupby("canton")["lat"].median()
    herds: dict[str, dict[str, float]] = defaultdict(dict)
    for species, snapshot in inputs.snapshots.items():
        heads = snapshot.feature("head_count").fillna(snapshot.feature("declared_head_count"))
        for holding, count in heads.fillna(0).to_dict().items():
            herds[holding][species] = count
    last = _last_inspectors(visits, ledger)
    points = _in_km(places, latitudes)
    sites = {
        holding: Site(x, y, herds[holding], last.get(holding))
        for holding, (x, y) in zip(places.index.tolist(), points, strict=True)
    }
    team = _inspectors(fieldwork, latitudes, ledger, settings)
    return Field(team, sites, _car_times(fieldwork), holdings, settings.plan, settings.tours)


def _in_km(places: pd.DataFrame, latitudes: pd.Series) -> list[list[float]]:
    """On a plane that fits each canton. Where a canton has no latitudes, on its own grid."""
    latitude = places["canton"].map(latitudes).astype(float)
    x = places["lon"] * _KM_PER_DEGREE * latitude.map(math.radians).map(math.cos)
    x = x.where(latitude.notna(), places["east"] / 1000)
    y = (places["lat"] * _KM_PER_DEGREE).where(latitude.notna(), places["north"] / 1000)
    return pd.concat([x, y], axis=1).where(x.notna() & y.notna()).to_numpy(float).tolist()


def _last_inspectors(visits: pd.DataFrame, ledger: Ledger) -> dict[str, str]:
    """As recorded, or else as the plan had it."""
    made = ((ledger.visits[key], booking.inspector_id) for key, booking in ledger.bookings.items())
    days = {(v.holding_id, v.completed_on): who for v, who in made if v.completed_on and who}
    named = visits.dropna(subset="inspector_id")
    keys = zip(named["holding_id"], named["inspected_on"].dt.date, strict=True)
    days |= dict(zip(keys, named["inspector_id"], strict=True))
    return {holding: who for (holding, _), who in sorted(days.items())}


def _inspectors(
    fieldwork: Fieldwork, latitudes: pd.Series, ledger: Ledger, settings: Settings
) -> list[Inspector]:
    rows = fieldwork.inspectors.fillna({"days_per_month": settings.tours.days_per_month})
    team = {
        row.inspector_id: Inspector(
            row.inspector_id, row.canton, x, y, row.days_per_month, [*row.species], [*row.barred]
        )
        for row, (x, y) in zip(rows.itertuples(), _in_km(rows, latitudes), strict=True)
    }
    end = add_months(ledger.plan_end, 12)
    for who, first, last in fieldwork.absences.itertuples(index=False):
        away = days_between(max(first, ledger.as_of), min(last, end))
        team[who] = replace(team[who], away=team[who].away.union(away))
    return list(team.values())


def _car_times(fieldwork: Fieldwork) -> dict[Key, dict[Key, float]]:
    known: dict[Key, dict[Key, float]] = defaultdict(dict)
    rows = fieldwork.car_times
    starts = zip(
        rows["origin_id"].isna(), rows["origin_id"].fillna(rows["inspector_id"]), strict=True
    )
    for start, holding, minutes in zip(
        starts, rows["destination_id"], rows["minutes"], strict=True
    ):
        known[start][False, holding] = known[False, holding][start] = minutes
    return dict(known)
