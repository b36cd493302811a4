"""`farmrisk sensors patterns`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from pipelines.commands.alarms import timezone_option
from pipelines.commands.options import FILE, out_option
from registries.errors import UserError
lazy from pipelines.sensors.patterns.steps import PatternOptions, find_patterns

COUNT = click.IntRange(1, 50)


@click.command()
@click.argument("file", type=FILE)
@click.option("--measure", required=True, metavar="NAME", help="The column to look at.")
@out_option
@click.option(
    "--factors",
    type=FILE,
    multiple=True,
    help="Known traits by animal_id or by time, beside those in FILE; repeat for more.",
)
@click.option("--clusters", type=COUNT, help="Clusters of animals. [default: from the data]")
@click.option("--day-clusters", type=COUNT, help="Clusters of days. [default: from the data]")
@click.option("--complete", is_flag=True, help="Leave out animals with gaps; fill none.")
@timezone_option
def patterns(file: Path, out: Path, **options: Any) -> None:
    """Find animals and days that behave alike, and what they have in common."""
    if not find_spec("statsmodels"):
        raise UserError("Patterns need farmrisk installed with the extra `sensors`.")
    click.echo(find_patterns(file, out, PatternOptions(**options)))
