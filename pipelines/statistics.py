"""Count a calendar year's visits from the extracts."""

from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from features.farm.measures import places
from features.inspections.measures import known_visits, recover_grounds
from models.planning.ledger import Ledger, Record, Visit
from models.planning.records import start_of_records, with_records
from models.planning.rows import from_frame, to_frame
from models.planning.statistics import legal_shares, visit_tables, within_interval
from outputs.statistics import Period, write_statistics
from outputs.stored.run import StoredRun
from pipelines.job.inputs import snapshots_at
from pipelines.job.planning import holdings_of
from pipelines.loading import open_extracts
from pipelines.settings import load_settings
from registries.errors import UserError
from registries.sources.files import is_synthetic


def count_year(
    extracts: Path, year: int, out: Path, previous: Path | None, config: Path | None
) -> None:
    settings, end = load_settings(config, extracts), date(year + 1, 1, 1)
    with open_extracts(extracts, settings) as loaded:
        if previous:
            made = (v for v in StoredRun.open(previous).ledger.visits.values() if v.completed_on)
            recover_grounds(loaded, to_frame(Visit, made)[["holding_id", "completed_on", "ground"]])
        span = loaded.coverage("inspections")
        if span is None or span.start >= end or span.end.year < year:
            raise UserError(f"The inspections do not cover {year}.")
        loaded.require_whole_inspections(min(span.end + timedelta(1), end))
        visits, listed = known_visits(loaded, date.max), places(loaded)  # late reports count too
        day = min(loaded.resolve_as_of(None), end)
        holdings = holdings_of(listed, day, snapshots_at(loaded, day, settings))
        if not loaded.has("inspections", "announced"):
            visits["announced"] = None
    visits = visits[visits["inspected_on"] < pd.Timestamp(end)].join(
        listed["canton"], on="holding_id"
    )
    ledger = with_records(Ledger(day, day, day), from_frame(Record, visits))
    cantons = {key: holding.canton for key, holding in holdings.items()}
    stated = settings.input.mapping("inspections").coverage_start
    ledger = replace(ledger, records_from=start_of_records(ledger, cantons, stated))
    own = visits[visits["inspected_on"].dt.year == year]
    first, last = max(span.start, date(year, 1, 1)), min(span.end, end - timedelta(1))
    write_statistics(
        out,
        visit_tables(own),
        legal_shares(own, settings.plan),
        within_interval(ledger, holdings, day, settings.plan),
        Period(first, last, day - timedelta(1), is_synthetic(extracts)),
        settings.lists.translator(),
    )
