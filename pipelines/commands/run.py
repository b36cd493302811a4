"""`farmrisk run`, `demo` and `features`."""

from datetime import date, datetime
from pathlib import Path
from typing import Any

import click

from pipelines.commands.options import (
    FILE,
    FOLDER,
    NEW_PATH,
    codebook_option,
    config_option,
    date_option,
    extracts_argument,
    out_option,
    say,
)
lazy from features.fitting.fit import apply_fit, fit_features
lazy from outputs.stored.run import species_file, write_table
lazy from pipelines.folders import new_folder, require_usable, work_folder
lazy from pipelines.job.inputs import snapshots_at
lazy from pipelines.job.request import Request
lazy from pipelines.loading import open_extracts
lazy from pipelines.prefect_setup.session import prefect_session
lazy from pipelines.settings import load_settings
lazy from registries.simulation import World, simulate

as_of_option = date_option(
    "--as-of", "Use what was known before this day. [default: the day after the movements end]"
)
capacity_option = click.option(
    "--capacity",
    type=click.IntRange(0),
    metavar="N",
    help="Visits in the plan year. [default: what the inspectors' days hold]",
)
overrides_option = click.option(
    "--overrides", type=FILE, help="A table of holdings to add to the plan or remove from it."
)


@click.command()
@extracts_argument
@as_of_option
@click.option("--out", type=NEW_PATH, metavar="DIR", help="A new or empty folder. [default: dated]")
@capacity_option
@date_option("--plan-from", "First day of the plan year. [default: the as-of date]")
@overrides_option
@codebook_option
@click.option("--model", type=FOLDER, metavar="RUN", help="Score with this earlier run's model.")
@click.option("--previous", type=FOLDER, metavar="RUN", help="Follow on from this run's plan.")
@config_option
def run(out: Path | None, **choices: Any) -> None:
    """Rank and explain every holding, and plan the year's visits."""
    _run_job(out=out or _dated("run"), **choices)


@click.command()
@click.option("--out", type=NEW_PATH, metavar="DIR", help="A new or empty folder. [default: dated]")
def demo(out: Path | None) -> None:
    """Simulate a few cantons and run the main job on them."""
    with work_folder() as extracts:
        say("Simulate four cantons")
        simulate(extracts, World(holdings=4000, cantons=4))
        _run_job(extracts=extracts, out=out or _dated("demo"))


@click.command()
@extracts_argument
@as_of_option
@out_option
@config_option
def features(extracts: Path, as_of: date | None, out: Path, config: Path | None) -> None:
    """Write only the features, one table per species."""
    settings = load_settings(config, extracts)
    with new_folder(out) as draft:
        say("Read and check")
        with open_extracts(extracts, settings, required=("holdings",)) as loaded:
            as_of = loaded.resolve_as_of(as_of)
            say(f"Build features as of {as_of}")
            snapshots = snapshots_at(loaded, as_of, settings)
            if unused := sum(r.rows_read - r.rows_used for r in loaded.reports.values()):
                say(f"{unused:,} rows were not used; `farmrisk check` says why")
            if loaded.unread:
                say(f"Not read: {', '.join(loaded.unread)}")
        for species, snapshot in snapshots.items():
            table = apply_fit(snapshot, fit_features(snapshot, settings.features, settings.seed))
            write_table(draft, species_file("features", species), table.reset_index())
    click.echo(f"Features: {out / 'features'}")


def _dated(kind: str) -> Path:
    return Path(f"farmrisk-{kind}-{datetime.now():%Y%m%d-%H%M%S}")


def _run_job(out: Path, **choices: Any) -> None:
    request = Request(out=out, **choices)
    require_usable(out)  # says so at once, not after Prefect has started
    with prefect_session(request.read_settings().machine.prefect_url):
        from pipelines.job.flow import run_flow  # only now, while the server starts

        result = run_flow(request)
    places = (
        f"Summary: {out / 'summary.html'}",
        f"Report: {out / 'report.html'}",
        f"Lists:  {out / 'cantons'}",
    )
    click.echo("\n".join([*result, *places]))
