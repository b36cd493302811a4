"""The main job, step by step."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import pandas as pd

from outputs.lists.farm_list import FarmList
from outputs.report.page import headline
from outputs.stored.risk_model import Model, load_model
from outputs.stored.run import StoredRun
from pipelines.folders import new_folder
from pipelines.job import publishing
from pipelines.job.inputs import choose_as_of, gather_inputs, open_unchanged
from pipelines.job.learning import learn, reuse, training_settings
from pipelines.job.planning import basis_for, capacity_share, plan_year
from pipelines.job.request import Request
from pipelines.job.scoring import score_species

Runner = Callable[[str, Callable[[], Any]], Any]


def main_job(request: Request, runner: Runner, say: Callable[[str], None]) -> list[str]:
    """Write the run's folder, and return its result in a few sentences.

    `runner` runs one named step, for example as a Prefect task.
    """
    timings: dict[str, float] = {}

    def step(name: str, work: Callable[..., Any], *arguments: object) -> Any:
        say(name)
        start = time.perf_counter()
        result = runner(name, partial(work, *arguments))
        timings[name] = round(time.perf_counter() - start, 2)
        return result

    settings = request.settings
    training = training_settings(settings)
    stored = load_model(request.model / "model") if request.model else None
    previous = StoredRun.open(request.previous) if request.previous else None
    with new_folder(request.out) as draft:
        with ExitStack() as reading:
            opening = open_unchanged(request.extracts, settings)
            extracts, hashes = step("Read and check", reading.enter_context, opening)
            as_of = choose_as_of(extracts, request)
            say(f"As of {as_of}")
            inputs = step("Build features", gather_inputs, extracts, as_of, request, draft)
        basis = basis_for(inputs, request, previous)
        capacity = capacity_share(basis, inputs)

        scored = {}
        for species, snapshot in inputs.snapshots.items():
            if stored:
                learned = reuse(stored, species, snapshot, as_of, training)
            else:
                arguments = snapshot, inputs.years.pop(species), as_of, capacity, training
                learned = step(f"Backtest and train: {species}", learn, *arguments)
            name = f"Score, explain and audit: {species}"
            scored[species] = step(
                name, score_species, species, learned, inputs, training, previous, draft
            )
        reports = [part.report for part in scored.values()]
        trained_on = stored.as_of if stored else as_of
        model = Model(trained_on, settings.features, {part.name: part.model for part in reports})
        farms = pd.concat([part.farms for part in scored.values()], ignore_index=True)
        reasons = pd.concat([part.reasons for part in scored.values()], ignore_index=True)

        planned = step("Plan visits", plan_year, farms, basis, inputs, request, previous, draft)
        why = {part.name: part.model.index.why for part in reports}
        visits = inputs.visits[inputs.visits["holding_id"].isin(farms["holding_id"])]
        farm_list = FarmList(
            as_of, basis.plan_from, inputs.synthetic, why, farms, reasons, visits, planned.visits
        )
        context = planned, basis, inputs, settings
        with publishing.writing_lists(draft, farm_list, settings) as finish_lists:
            step("Write tables and model", publishing.write_results, draft, farm_list, model)
            report = publishing.write_authority_report
            step("Write the report", report, draft, reports, *context, stored)
            step("Write lists and sheets", finish_lists)
        publishing.write_manifest(
            draft, model, *context, input_hashes=hashes, stage_timings=timings
        )

    result = [headline(part.name, part.model) for part in reports]
    if shortfall := sum(row["shortfall"] for row in planned.summary):
        result.append(f"Shortfall: {shortfall:,} owed visits are not in the plan.")
    return result
