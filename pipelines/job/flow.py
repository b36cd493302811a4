"""The main job, from top to bottom. Import this inside `prefect_session`."""

import pandas as pd
from prefect import flow

from models.assessment import Assessment, assess
from models.index import with_shared_score
from models.learning import Model, learn, most_violations_first, reuse
from outputs.stored.risk_model import load_model
from outputs.stored.run import StoredRun
from pipelines.commands.options import say
from pipelines.failures import MAIN_JOB
from pipelines.folders import new_folder
from pipelines.job import delivery, duties, inputs, planning, publishing
from pipelines.job.inputs import Inputs
from pipelines.job.request import Request
from pipelines.prefect_setup.steps import Steps, as_task, sealed
from pipelines.settings import Settings

_SOON_SECONDS = 3  # before a retry, when someone is waiting

read_and_check = as_task("Read and check", delivery.read_delivery)
match_reports = as_task("Match the visits made", duties.match_reports)
build_features = as_task("Build features", inputs.gather_inputs)
find_duties = as_task("Find the visits owed", duties.find_duties)
backtest_and_train = as_task("Backtest and train", learn)
take_stored_model = as_task("Take the stored model", reuse)
score_and_audit = as_task("Score, explain and audit", assess)
plan_visits = as_task("Plan visits", planning.plan_year)
write_tables = as_task("Write tables and model", publishing.write_tables)
write_report = as_task("Write the report", publishing.write_authority_report)
write_lists = as_task("Write lists and sheets", publishing.write_lists)


@flow(name="farmrisk-run", persist_result=False, validate_parameters=False)
@sealed(MAIN_JOB)
def run_flow(request: Request) -> list[str]:
    """For `run` and `schedule` alike. Prefect stores `request`, which holds no record."""
    settings = request.read_settings()
    waiting = settings.schedule.retry_seconds if request.unattended else _SOON_SECONDS
    return main_job(request, settings, Steps(say, settings.schedule.retries, waiting))


def main_job(request: Request, settings: Settings, step: Steps) -> list[str]:
    """Write the run's folder, and return its result in a few sentences."""
    stored = load_model(request.model / "model") if request.model else None
    previous = StoredRun.open(request.previous) if request.previous else None
    with new_folder(request.out) as draft:
        delivered = step(read_and_check, request, settings)
        with delivered.database:
            step.say(f"As of {delivered.as_of}")
            reports = step(match_reports, delivered, request, settings, previous)
            known = step(build_features, delivered, request, settings)
        owed = step(find_duties, reports, known, settings)
        species = _assess(known, owed.capacity_share, settings, stored, previous, step)
        planned = step(plan_visits, species, owed, known, settings, previous)
        results = publishing.Results(known, settings, stored, species, reports.visits, planned)
        with publishing.begin_lists(draft, results) as lists:
            step(write_tables, draft, results)
            step(write_report, draft, results)
            step(write_lists, lists)
        publishing.write_manifest(draft, results, step.seconds)
        step.show(results.counts())
    return results.sentences()


def _assess(
    known: Inputs,
    capacity: float,
    settings: Settings,
    stored: Model | None,
    previous: StoredRun | None,
    step: Steps,
) -> list[Assessment]:
    """The species that teaches the others comes first."""
    done, training, teacher = dict[str, Assessment](), settings.training, None
    for name in (
        stored.teachers_first(known.pasts) if stored else most_violations_first(known.pasts)
    ):
        snapshot, past, own_step = known.snapshots[name], known.pasts[name], step.of(name)
        if stored:
            learned = own_step(
                take_stored_model, stored, snapshot, known.as_of, training, set(done)
            )
        else:
            learned = own_step(backtest_and_train, snapshot, past, capacity, training, teacher)
        teacher = teacher if done else learned.teacher
        if source := done.get(learned.model.index.teacher or ""):
            snapshot = with_shared_score(snapshot, source.scores)
        earlier = previous.features(name) if previous else pd.DataFrame()
        done[name] = own_step(
            score_and_audit, snapshot, learned, known.places, past, earlier, training
        )
    return [done[name] for name in known.snapshots]
