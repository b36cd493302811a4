"""Write the run's tables, model, lists, report and manifest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from models.evaluation.evidence import YEARLY_COLUMNS
from models.planning.visits import PlanBasis
from outputs.lists.cantons import write_canton
from outputs.lists.farm_list import FarmList
from outputs.locale.translator import Translator
from outputs.report.page import SpeciesReport, write_report
from outputs.stored import manifest
from outputs.stored.risk_model import Model, save_model, to_json
from outputs.stored.run import write_farm_list, write_table
from pipelines.job.inputs import Inputs
from pipelines.job.planning import Planned
from pipelines.settings import Settings
from pipelines.workers import worker_processes

_FARMS_PER_WORKER = 8000  # about a second of work, which pays for starting one
_SCORES = ["holding_id", "species", "canton", "rank", "canton_rank", "ranker", "score", "risk"]


def write_results(draft: Path, farm_list: FarmList, model: Model) -> None:
    write_farm_list(draft, farm_list)
    write_table(draft, "scores.parquet", farm_list.farms[_SCORES].sort_values(["species", "rank"]))
    rows = [
        row | {"species": name}
        for name, part in model.species.items()
        for row in part.evidence.yearly
    ]
    backtest = pd.DataFrame(rows, columns=["species", *YEARLY_COLUMNS])
    kinds = dict.fromkeys(YEARLY_COLUMNS[4:], float) | {"species": "str", "ranker": "str"}
    write_table(
        draft, "backtest.parquet", backtest.astype(kinds | {"visits": int, "violations": int})
    )
    save_model(model, draft / "model")


@contextmanager
def writing_lists(
    draft: Path, farm_list: FarmList, settings: Settings
) -> Iterator[Callable[[], object]]:
    """Start on the cantons' files, and yield a function that finishes them.

    Spreadsheets are written in pure Python, so a large run shares its cantons among processes.
    """
    cantons = sorted(farm_list.by_canton().items(), key=lambda item: -len(item[1].farms))
    jobs = [
        partial(write_canton, draft, c, own, Translator(settings.lists.language_of(c)))
        for c, own in cantons
    ]
    count = min(settings.machine.thread_count, len(farm_list.farms) // _FARMS_PER_WORKER, len(jobs))
    if count < 2:
        yield lambda: [job() for job in jobs]
        return
    with worker_processes(count) as pool:
        futures = [pool.submit(job) for job in jobs]
        yield lambda: [future.result() for future in futures]


def write_authority_report(
    draft: Path,
    species: list[SpeciesReport],
    planned: Planned,
    basis: PlanBasis,
    inputs: Inputs,
    settings: Settings,
    stored: Model | None,
) -> None:
    write_report(
        draft / "report.html",
        species,
        as_of=inputs.as_of,
        synthetic=inputs.synthetic,
        reused=stored and stored.as_of,
        plan=planned.summary,
        plan_from=basis.plan_from,
        overrides=inputs.overrides.to_dict("records"),
        since=planned.since,
        quality=inputs.quality,
        contradictions=inputs.contradictions,
        settings=settings,
        version=version("farmrisk"),
    )


def write_manifest(
    draft: Path,
    model: Model,
    planned: Planned,
    basis: PlanBasis,
    inputs: Inputs,
    settings: Settings,
    **facts: object,
) -> None:
    facts = {
        "as_of": inputs.as_of,
        "plan_from": basis.plan_from,
        "model_as_of": model.as_of,
        "synthetic": inputs.synthetic,
        "seed": settings.seed,
        "settings": settings.model_dump(mode="json", exclude={"machine": {"prefect_url"}}),
        "species": {
            name: {
                "holdings": len(inputs.snapshots[name]),
                "ranker": part.index.ranker,
                "why": part.index.why,
            }
            for name, part in model.species.items()
        },
        "capacity": basis.capacity.to_dict(),
        "shortfall": sum(row["shortfall"] for row in planned.summary),
        "overrides": inputs.overrides.to_dict("records"),
        "row_counts": [asdict(count) for count in inputs.quality.tables],
        **facts,
    }
    (draft / manifest.NAME).write_text(
        to_json(manifest.describe_run(draft, facts)), encoding="utf-8"
    )
