"""Take from a delivery all that the later steps need, so that its database can close."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import pandas as pd
import pyarrow as pa

from features.examples import Past, pasts
from features.farm.accounting import NOBODY_TO_RANK, holdings_by_fate
from features.farm.measures import places, species_to_rank
from features.inspections.measures import all_complaints
from features.measuring import Day
from features.snapshot import Snapshot
from pipelines.database import machine_faults_explained
from pipelines.job.delivery import Delivery
from pipelines.job.request import Request
from pipelines.settings import Settings
from registries.errors import UserError
from registries.extracts.loaded import Extracts
from registries.extracts.quality import Quality, assess_quality
from registries.extracts.rejects import rejected_rows
from registries.fieldwork.reading import Fieldwork, take_fieldwork
from registries.overrides import read_overrides
from registries.progress import with_progress
from registries.pseudonyms.codebook import as_in_run
from registries.sources.files import is_synthetic
from registries.species import MOST_SPECIES, Species
from registries.spreadsheet_text import as_it_was


@dataclass(frozen=True)
class Inputs:
    as_of: date
    snapshots: dict[str, Snapshot]
    pasts: dict[str, Past]
    complaints: pd.DataFrame
    places: pd.DataFrame
    fieldwork: Fieldwork
    overrides: pd.DataFrame
    quality: Quality
    contradictions: dict[str, int]
    synthetic: bool
    rejects: pa.Table
    hashes: dict[str, str]
    fates: dict[str, int]  # how many holdings are ranked, and why the others are not


def _species(extracts: Extracts, as_of: date) -> list[Species]:
    kinds = species_to_rank(extracts, as_of)
    if len(kinds) > MOST_SPECIES:
        raise UserError(f"The extracts name {len(kinds)} species; the limit is {MOST_SPECIES}.")
    return kinds


def _snapshots(day: Day, kinds: Iterable[Species]) -> dict[str, Snapshot]:
    """Of each species that some holding keeps."""
    taken = map(day.snapshot, kinds)
    snapshots = {snapshot.species.name: snapshot for snapshot in taken if len(snapshot)}
    if not snapshots:
        raise UserError(NOBODY_TO_RANK.format(day.window.as_of))
    return snapshots


def snapshots_at(extracts: Extracts, as_of: date, settings: Settings) -> dict[str, Snapshot]:
    with Day(extracts, as_of, settings.features) as day:
        return _snapshots(day, with_progress(_species(extracts, as_of), "Species"))


@machine_faults_explained()
def gather_inputs(delivery: Delivery, request: Request, settings: Settings) -> Inputs:
    extracts, as_of = delivery.extracts, delivery.as_of
    extracts.require_whole_inspections(as_of)
    rejects = rejected_rows(extracts)
    quality = assess_quality(extracts, as_of)
    overrides = read_overrides(extracts.db, request.overrides).to_pandas()
    listed = places(extracts)
    overrides["holding_id"] = as_in_run(
        map(as_it_was, overrides["holding_id"]), listed.index, request.codebook
    )
    kinds, snapshots = _species(extracts, as_of), dict[str, Snapshot]()
    years = 0 if request.model else settings.model.training_years
    with Day(extracts, as_of, settings.features) as today:
        past = pasts(today, kinds, years, lambda: snapshots.update(_snapshots(today, kinds)))
    ranked = [holding for own in snapshots.values() for holding in own.holding_ids.tolist()]
    return Inputs(
        as_of,
        snapshots,
        {name: past[name] for name in snapshots},
        all_complaints(extracts),
        listed,
        take_fieldwork(extracts.db),
        overrides,
        quality,
        extracts.contradictions,
        is_synthetic(request.extracts),
        rejects,
        delivery.hashes,
        holdings_by_fate(extracts, as_of, ranked),
    )
