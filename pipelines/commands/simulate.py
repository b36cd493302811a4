"""`farmrisk simulate`."""

from pathlib import Path
from typing import Any

import click

from pipelines.commands.options import NEW_PATH, date_option, say
lazy from pipelines.folders import new_folder
lazy from registries import simulation


@click.command()
@click.argument("folder", metavar="DIR", type=NEW_PATH)
@click.option("--holdings", type=int, help="Of all kinds; Switzerland has 55000. [default: 3000]")
@click.option("--seed", type=int, help="The same seed gives the same files. [default: 0]")
@click.option("--cantons", type=int, help="[default: one per 750 holdings, from 2 to 26]")
@date_option("--first-day", "A 1 January. [default: 2019-01-01]")
@click.option("--years", type=int, help="Length of the history. [default: 6]")
@click.option("--violation-rate", type=float, help="Of routine visits. [default: 0.04]")
@click.option("--herd-scale", type=float, help="Multiplies animals and movements. [default: 1]")
@click.option(
    "--shape",
    type=click.Choice(["swiss", "dealers"]),
    help="dealers: a few huge dealers, many tiny herds, dense trade. [default: swiss]",
)
@click.option(
    "--chance", is_flag=True, help="Violations are pure chance, but cost a farm its programmes."
)
@click.option("--only-cattle-and-pigs", is_flag=True, help="Trace and inspect no sheep or poultry.")
def simulate(folder: Path, **choices: Any) -> None:
    """Write synthetic extracts to DIR, a new or empty folder."""
    world = simulation.World(**{k: v for k, v in choices.items() if v is not None})
    with new_folder(folder) as draft:
        say(f"Simulating {world.holdings:,} holdings over {world.years} years")
        simulation.simulate(draft, world)
    click.echo(f"Synthetic extracts, complete before {world.as_of}: {folder}")
