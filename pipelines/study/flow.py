"""The flow of `farmrisk study`: features once, then many repeats, then the report."""

import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path

import psutil

from features.farm.measures import species_to_rank
from features.paper import paper_dataset
from models.study.dataset import Dataset, encode
from models.study.protocol import Protocol, bytes_needed
from models.study.sampling import FEWEST_OF_A_CLASS, enough
from models.study.summary import summarise
from outputs.study.folder import write_study
from pipelines.folders import new_folder, work_folder
from pipelines.loading import open_extracts
from pipelines.prefect_setup.session import prefect_session
from pipelines.settings import Settings
from pipelines.study import checkpoints, workers
from pipelines.study.checkpoints import Job
from registries.errors import UserError
from registries.extracts.quality import assess_quality
from registries.sources.files import is_synthetic

Say = Callable[[str], None]

_FORMAT_VERSION = 1
_NOT_MISSED = ("cattle_stays", "id_links", "findings", "indicators")  # no feature of the paper
_SECONDS_BETWEEN_REPORTS = 10
_WARMED_UP = 20  # repeats; before that, the workers' start distorts an estimate


@dataclass(frozen=True)
class Study:
    extracts: Path
    as_of: date
    out: Path
    settings: Settings
    protocol: Protocol
    repeats: int = 1000
    species: tuple[str, ...] = ()  # by default all
    cluster: str | None = None


def run_study(study: Study, say: Say) -> None:
    out = study.out.resolve()
    with (
        new_folder(out) as draft,
        work_folder(out.parent) as work,  # beside `out`, where a cluster's workers can read it
        prefect_session(study.settings.machine.prefect_url),
    ):
        say("Reading the extracts and building the features")
        datasets, manifest = _prepare(study, say)  # while Prefect's server starts
        jobs = {
            species: checkpoints.new_job(dataset.arrays, study.protocol, work, out)
            for species, dataset in datasets.items()
        }
        memory = max(bytes_needed(dataset.arrays) for dataset in datasets.values())
        _run_flow(study, list(jobs.values()), memory, say)
        say("Writing the report")
        _report(study, draft, jobs, datasets, manifest)
    checkpoints.discard(list(jobs.values()))


def _prepare(study: Study, say: Say) -> tuple[dict[str, Dataset], dict]:
    datasets, left_out = {}, {}
    with open_extracts(study.extracts, study.settings) as extracts:
        as_of = extracts.resolve_as_of(study.as_of)
        quality = assess_quality(extracts, as_of)
        known = {kind.name: kind for kind in species_to_rank(extracts, as_of)}
        if unknown := set(study.species) - set(known):
            raise UserError(f"The extracts have no {min(unknown)}. They have: {', '.join(known)}.")
        for species in (name for name in known if name in (study.species or known)):
            dataset = encode(
                paper_dataset(extracts, as_of, known[species], study.settings.features)
            )
            at_risk = dataset.arrays["at_risk"]
            counts = f"{at_risk.sum():,} of {len(at_risk):,} inspected holdings are at risk"
            if not enough(at_risk):
                left_out[species] = f"{counts}; each class needs at least {FEWEST_OF_A_CLASS}."
            elif dataset.columns.empty:
                left_out[species] = "it has none of the paper's features."
            else:
                datasets[species] = dataset
            say(
                f"{species}: "
                + (f"left out, {left_out[species]}" if species in left_out else counts)
            )
    if not datasets:
        reasons = [f"  {species}: {why}" for species, why in left_out.items()]
        raise UserError("\n".join([f"No species can be studied as of {as_of}.", *reasons]))
    return datasets, {
        "format_version": _FORMAT_VERSION,
        "as_of": as_of.isoformat(),
        "repeats": study.repeats,
        "protocol": asdict(study.protocol),
        "features": asdict(study.settings.features),
        "left_out": left_out,
        "absent_tables": [name for name in quality.absent_tables if name not in _NOT_MISSED],
        "rows_rejected": sum(table.rows_rejected for table in quality.tables),
        "synthetic": is_synthetic(study.extracts),
        "versions": checkpoints.versions(),
    }


def _run_flow(study: Study, jobs: list[Job], memory: int, say: Say) -> None:
    from prefect import flow

    from pipelines.prefect_setup.steps import sealed

    @flow(name="farmrisk-study")
    @sealed("Repeats")
    def experiment() -> None:
        _finish_repeats(study, jobs, memory, say)

    experiment()


def _finish_repeats(study: Study, jobs: list[Job], memory: int, say: Say) -> None:
    """Run the repeats without a checkpoint. Each needs about `memory` bytes."""
    wanted = [(job, repeat) for repeat in range(study.repeats) for job in jobs]
    missing = [(job, repeat) for job, repeat in wanted if not checkpoints.is_done(job, repeat)]
    folder = jobs[0].checkpoints.parent
    if set(folder.iterdir()) - {job.checkpoints for job in jobs}:
        say(f"{folder} also has checkpoints of other inputs or settings, which are not used")
    say(f"{len(wanted) - len(missing):,} of {len(wanted):,} repeats are already in {folder}")
    if not missing:
        return
    if study.cluster:
        endings = workers.on_cluster(missing, study.cluster)
    else:
        fitting = max(1, psutil.virtual_memory().available // memory)
        processes = min(study.settings.machine.thread_count, fitting, len(missing))
        endings = workers.on_cores(missing, processes)
    _show_progress(endings, len(missing), say)


def _show_progress(endings: Iterator[None], count: int, say: Say) -> None:
    began = shown = time.monotonic()
    for done, _ in enumerate(endings, 1):
        now = time.monotonic()
        if done < count and now - shown > _SECONDS_BETWEEN_REPORTS:
            minutes = (now - began) / done * (count - done) / 60
            estimate = f", about {minutes:,.1f} minutes to go" if done >= _WARMED_UP else ""
            say(f"{done:,} of {count:,} repeats done{estimate}")
            shown = now
    say(f"{count:,} repeats took {time.monotonic() - began:,.1f} s")


def _report(
    study: Study, draft: Path, jobs: dict[str, Job], datasets: dict[str, Dataset], manifest: dict
) -> None:
    summaries = []
    for species, job in jobs.items():
        results = (checkpoints.read(job.checkpoint(repeat)) for repeat in range(study.repeats))
        summaries.append(summarise(species, datasets[species], results))
    fingerprints = {species: job.checkpoints.name for species, job in jobs.items()}
    write_study(draft, summaries, manifest | {"fingerprints": fingerprints})
