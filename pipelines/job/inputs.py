"""Take from a delivery all that the later steps need, so that its database can close."""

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
from registries.species import MOST_SPECIES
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


def snapshots_of(day: Day) -> dict[str, Snapshot]:
    """Each species that some holding keeps."""
    kinds = species_to_rank(day.extracts, day.window.as_of)
    if len(kinds) > MOST_SPECIES:
        raise UserError(f"The extracts name {len(kinds)} species; the limit is {MOST_SPECIES}.")
    taken = with_progress(map(day.snapshot, kinds), "Species", len(kinds))
    snapshots = {snapshot.species.name: snapshot for snapshot in taken if len(snapshot)}
    if not snapshots:
        raise UserError(NOBODY_TO_RANK.format(day.window.as_of))
    return snapshots


def snapshots_at(extracts: Extracts, as_of: date, settings: Settings) -> dict[str, Snapshot]:
    with Day(extracts, as_of, settings.features) as day:
        return snapshots_of(day)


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
    with Day(extracts, as_of, settings.features) as today:
        snapshots = snapshots_of(today)
        kinds = [snapshot.species for snapshot in snapshots.values()]
        past = pasts(today, kinds, most=0 if request.model else settings.model.training_years)
    ranked = [holding for own in snapshots.values() for holding in own.holding_ids.tolist()]
    return Inputs(
        as_of,
        snapshots,
        past,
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
