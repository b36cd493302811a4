"""`farmrisk schedule`."""

from pathlib import Path
from typing import Any

import click

from pipelines.commands.options import NEW_PATH, codebook_option, config_option, extracts_argument
from pipelines.commands.run import capacity_option, overrides_option
lazy from pipelines.schedule.deployment import serve


@click.command()
@extracts_argument
@click.option("--cron", required=True, help='When to run, such as "0 5 * * 1" for Mondays at five.')
@click.option("--timezone", required=True, help="Of that time, such as Europe/Zurich.")
@click.option(
    "--out",
    type=NEW_PATH,
    default="farmrisk-runs",
    show_default=True,
    metavar="DIR",
    help="Gets a dated folder for each run.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: a free one]")
@capacity_option
@overrides_option
@codebook_option
@config_option
def schedule(**choices: Any) -> None:
    """Run the main job on a schedule, until stopped."""
    choices |= {name: path.resolve() for name, path in choices.items() if isinstance(path, Path)}
    serve(**choices)
