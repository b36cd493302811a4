"""The last steps, which alone write: the run's tables, model, report, lists and manifest."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from importlib.metadata import version
from operator import call
from pathlib import Path

import pandas as pd

from features.catalogue import REVISION
from features.snapshot import is_among
from models.assessment import Assessment
from models.learning import Model
from models.planning.summary import total_of
from models.planning.tours.remarks import UNPLACED
from models.planning.views import obligations_of
from outputs.lists.cantons import write_canton
from outputs.lists.farm_list import FarmList
from outputs.report.page import headline, write_report
from outputs.spreadsheets import write_csv
from outputs.stored.formats import RUN
from outputs.stored.manifest import Manifest, RankedSpecies, folder_hashes, library_versions
from outputs.stored.results import write_rankings
from outputs.stored.risk_model import save_model
from outputs.stored.run import write_farm_list, write_ledger, write_table
from outputs.summary.page import write_summary
from pipelines.job.inputs import Inputs
from pipelines.job.planning import Planned
from pipelines.settings import Settings
from pipelines.workers import under_way
from registries.extracts.rejects import write_rejects

_FARMS_PER_WORKER = 8000  # about a second of work, which pays for starting one


@dataclass(frozen=True)
class Results:
    inputs: Inputs
    settings: Settings
    stored: Model | None
    species: list[Assessment]
    visits: pd.DataFrame  # past ones
    planned: Planned

    @property
    def model(self) -> Model:
        as_of = self.stored.as_of if self.stored else self.inputs.as_of
        return Model(as_of, self.settings.features, {p.name: p.model for p in self.species})

    @cached_property
    def farm_list(self) -> FarmList:
        farms = pd.concat([part.farms for part in self.species], ignore_index=True)
        listed = pd.concat([farms["holding_id"], self.planned.visits["holding_id"]])
        shown = is_among(self.visits["holding_id"], listed)
        return FarmList(
            self.inputs.as_of,
            self.planned.ledger.plan_from,
            self.inputs.synthetic,
            {part.name: part.model.index.why for part in self.species},
            farms,
            pd.concat([part.reasons for part in self.species], ignore_index=True),
            self.visits[shown],
            self.planned.visits,
            self.planned.duties,
            gaps=tuple(self.inputs.quality.gaps),
            contacts=self.inputs.fieldwork.contacts,
            tours=self.settings.tours,
            own_codes=self.settings.own_codes,
        )

    def counts(self) -> dict[str, int]:
        tables = self.inputs.quality.tables
        return {
            "Rows read": sum(table.rows_read for table in tables),
            "Rows not used": sum(table.rows_rejected for table in tables),
            **{f"Holdings ranked: {part.name}": part.holdings for part in self.species},
            "Visits planned": len(self.planned.visits),
            "Shortfall": self.planned.shortfall,
        }

    def sentences(self) -> list[str]:
        result = [headline(part.name, part.model) for part in self.species]
        result += [f"Note: {gap}." for gap in self.inputs.quality.gaps]
        if unread := self.inputs.quality.unread:
            result.append(f"Not read: {', '.join(unread)}.")
        if self.inputs.synthetic:
            result.insert(0, "Synthetic data: no figure here is evidence about real farms.")
        return result + self.planned.notices


def write_tables(draft: Path, results: Results) -> None:
    write_rejects(results.inputs.rejects, draft / "rejects.csv")
    write_rankings(draft, results.species)
    write_farm_list(draft, results.farm_list)
    write_table(draft, "obligations.parquet", obligations_of(results.planned.duties))
    write_ledger(draft, results.planned.ledger)
    if since := results.planned.since:
        write_csv(since.changes, draft / "changes.csv")
    save_model(results.model, draft / "model")


def write_authority_report(draft: Path, results: Results) -> None:
    inputs, planned = results.inputs, results.planned
    total = total_of(planned.summary)
    write_report(
        draft / "report.html",
        results.species,
        as_of=inputs.as_of,
        synthetic=inputs.synthetic,
        reused=results.stored and results.stored.as_of,
        plan=planned.summary,
        plan_from=planned.ledger.plan_from,
        total=total,
        tours=planned.tours,
        notices=planned.notices,
        duties=planned.ledger.duties,
        decisions=planned.ledger.decisions,
        since=planned.since,
        outcomes=planned.outcomes,
        quality=inputs.quality,
        fates=inputs.fates,
        contradictions=inputs.contradictions,
        settings=results.settings,
        version=version("farmrisk"),
    )
    write_summary(
        draft / "summary.html",
        results.species,
        total,
        planned.outlook,
        planned.outcomes,
        sum(booking.remark in UNPLACED for _, booking in planned.tours.remarked),
        inputs.quality,
        inputs.fates,
        inputs.as_of,
        inputs.synthetic,
        results.settings.lists.translator(),
    )


def begin_lists(draft: Path, results: Results) -> AbstractContextManager[Callable[[], object]]:
    """Spreadsheets are written in pure Python, so a large run shares the cantons out."""
    farm_list, settings = results.farm_list, results.settings
    cantons = sorted(farm_list.by_canton().items(), key=lambda item: -len(item[1].farms))
    jobs = [
        partial(write_canton, draft, canton, own, settings.lists.translator(canton))
        for canton, own in cantons
    ]
    count = min(settings.machine.thread_count, len(farm_list.farms) // _FARMS_PER_WORKER, len(jobs))
    return under_way(count, call, jobs, "Cantons")


def write_lists(finish: Callable[[], object]) -> None:
    """Those that `begin_lists` has left."""
    finish()


def write_manifest(draft: Path, results: Results, timings: dict[str, float]) -> None:
    inputs, settings, ledger = results.inputs, results.settings, results.planned.ledger
    manifest = Manifest(
        as_of=inputs.as_of,
        plan_from=ledger.plan_from,
        model_as_of=results.model.as_of,
        synthetic=inputs.synthetic,
        seed=settings.seed,
        settings=settings.model_dump(mode="json", exclude={"machine": {"prefect_url"}}),
        species={
            part.name: RankedSpecies(
                holdings=part.holdings, ranker=part.model.index.ranker, why=part.model.index.why
            )
            for part in results.species
        },
        capacity=ledger.capacity.by_canton,
        capacity_asked=ledger.capacity.asked,
        ledger_from=ledger.began_on,
        records_from=ledger.records_from,
        outside_visits=sum(row.outside for row in results.planned.summary),
        shortfall=results.planned.shortfall,
        overrides=[
            {"holding_id": one.holding_id, "action": one.action, "reason": one.reason}
            for one in ledger.decisions
            if one.plan_from == ledger.plan_from
        ],
        row_counts=[asdict(count) for count in inputs.quality.tables],
        input_hashes=inputs.hashes,
        stage_timings=timings,
        versions=library_versions(),
        files=folder_hashes(draft),
        gaps=tuple(inputs.quality.gaps),
        feature_revision=REVISION,
    )
    RUN.write(draft, manifest)
