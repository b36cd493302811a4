"""`farmrisk statistics`."""

from pathlib import Path
from typing import Any

import click

from pipelines.commands.options import (
    FOLDER,
    NEW_PATH,
    config_option,
    extracts_argument,
    require_new_file,
)
lazy from pipelines.statistics import count_year


@click.command()
@extracts_argument
@click.option("--year", type=click.IntRange(1900, 2200), required=True, metavar="YEAR")
@click.option("--out", type=NEW_PATH, required=True, metavar="FILE.xlsx")
@click.option(
    "--previous", type=FOLDER, metavar="RUN", help="Tell its risk and random visits apart."
)
@config_option
def statistics(out: Path, **choices: Any) -> None:
    """Count a year's visits and results, for the superior authority."""
    require_new_file(out, "--out")
    count_year(out=out, **choices)
    click.echo(f"Statistics: {out}")
