"""`farmrisk sensors alarms`."""

import math
from pathlib import Path
from typing import Any

import click

from pipelines.commands.options import FILE, out_option
lazy from pipelines.sensors.alarms.steps import AlarmOptions, raise_alarms

METHODS = ("hmm", "kalman", "cusum", "smoother", "quantiles", "fixed", "zscore", "supervised")

timezone_option = click.option(
    "--timezone",
    metavar="NAME",
    help="Count days in this zone, such as Europe/Zurich, for times in UTC or with an offset.",
)


def _finite(_: click.Context, __: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("must be a number")
    return value


@click.command()
@click.argument("file", type=FILE)
@out_option
@click.option("--events", type=FILE, help="Recorded events to validate all methods against.")
@click.option("--method", type=click.Choice(METHODS), default="hmm", show_default=True)
@click.option(
    "--measure",
    "measures",
    multiple=True,
    metavar="NAME",
    help="A column to watch; repeat for more. [default: every numeric one]",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0),
    callback=_finite,
    help="A higher score is an alarm. [default: the method's own]",
)
@click.option(
    "--limit",
    "limits",
    type=(str, float, float),
    multiple=True,
    metavar="NAME LOW HIGH",
    help="A measure's normal range, for the method `fixed`.",
)
@click.option(
    "--window",
    type=(click.IntRange(0, 60), click.IntRange(0, 60)),
    default=(3, 1),
    show_default=True,
    metavar="BEFORE AFTER",
    help="Days around an event's record in which an alarm detects it.",
)
@click.option(
    "--miss-cost",
    type=click.FloatRange(0, min_open=True),
    callback=_finite,
    default=20.0,
    show_default=True,
    help="What a missed event costs, in needless checks.",
)
@timezone_option
def alarms(file: Path, out: Path, **options: Any) -> None:
    """Score each animal's days, and list the animals to check today."""
    click.echo(raise_alarms(file, out, AlarmOptions(**options)))
