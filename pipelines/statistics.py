"""Count a calendar year's visits from the extracts."""

from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from features.farm.measures import places
from features.inspections.measures import all_visits, recover_grounds
from models.planning.ledger import Ledger, Record
from models.planning.rows import from_frame
from models.planning.statistics import legal_shares, visit_tables, within_interval
from models.planning.year import take_records
from outputs.statistics import Period, write_statistics
from outputs.stored.run import StoredRun
from pipelines.job.duties import as_recorded, grounds_of, holdings_of
from pipelines.job.inputs import snapshots_at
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
            recover_grounds(loaded, grounds_of(StoredRun.open(previous).ledger))
        span = loaded.coverage("inspections")
        if span is None or span.start >= end or span.end.year < year:
            raise UserError(f"The inspections do not cover {year}.")
        loaded.require_whole_inspections(min(span.end + timedelta(1), end))
        visits, listed = as_recorded(all_visits(loaded), loaded), places(loaded)
        day = min(loaded.resolve_as_of(None), end)
        holdings = holdings_of(listed, day, snapshots_at(loaded, day, settings))
    visits = visits[visits["inspected_on"] < pd.Timestamp(end)].join(
        listed["canton"], on="holding_id"
    )
    stated = settings.input.mapping("inspections").coverage_start
    ledger = take_records(Ledger(day, day, day), from_frame(Record, visits), holdings, stated)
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
