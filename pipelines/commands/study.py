"""`farmrisk study`."""

from datetime import date
from pathlib import Path

import click

from pipelines.commands.options import (
    config_option,
    date_option,
    extracts_argument,
    out_option,
    say,
)
lazy from models.study.protocol import Protocol
lazy from pipelines.settings import load_settings
lazy from pipelines.study.flow import Study, run_study


@click.command()
@extracts_argument
@date_option("--as-of", "Use what was known before this day.", required=True)
@out_option
@click.option("--repeats", type=click.IntRange(1, 10_000), default=1000, show_default=True)
@click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler. [default: local cores]")
@click.option("--species", multiple=True, help="Study only this species. May be repeated.")
@click.option(
    "--validation",
    type=click.Choice(["balanced", "natural"]),
    default="balanced",
    show_default=True,
    help="The class mix on which F1 chooses a threshold.",
)
@click.option(
    "--top-features",
    type=click.IntRange(1),
    is_flag=False,
    flag_value=100,
    metavar="[N]",
    help="Also retrain on the N most important features: 100 unless given.",
)
@click.option("--regression", is_flag=True, help="Also regress the share of violations.")
@config_option
def study(
    extracts: Path,
    as_of: date,
    out: Path,
    repeats: int,
    cluster: str | None,
    species: tuple[str, ...],
    validation: str,
    top_features: int | None,
    regression: bool,
    config: Path | None,
) -> None:
    """Repeat the paper's experiment. If interrupted, the same command resumes it."""
    settings = load_settings(config, extracts)
    balanced = validation == "balanced"
    protocol = Protocol(settings.seed, settings.model.trees, balanced, top_features, regression)
    run_study(Study(extracts, as_of, out, settings, protocol, repeats, species, cluster), say)
    click.echo(f"Report: {out / 'report.html'}")
