"""`farmrisk sensors behaviour`."""

from pathlib import Path

import click
from click.core import ParameterSource

from pipelines.commands.options import FILE, FOLDER, out_option, say
lazy from pipelines.sensors.behaviour.classifying import classify_recording
lazy from pipelines.sensors.behaviour.training import train


def _merges(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    merges: dict[str, str] = {}
    for value in values:
        name, _equals, labels = (part.strip() for part in value.partition("="))
        for label in map(str.strip, labels.split(",")):
            if not name or not label or merges.setdefault(label.casefold(), name) != name:
                raise click.BadParameter("write CLASS=LABEL,LABEL and name each label once.")
    return merges


@click.command()
@click.argument("file", type=FILE)
@out_option
@click.option("--model", type=FOLDER, metavar="DIR", help="Classify with this training run.")
@click.option("--methods", default="", metavar="A,B", help="Methods to compare. [default: all]")
@click.option(
    "--merge",
    multiple=True,
    callback=_merges,
    metavar="CLASS=A,B",
    help="Treat these labels as one class. May be repeated.",
)
@click.option(
    "--folds", type=click.IntRange(2), default=5, show_default=True, help="Groups of animals."
)
@click.option(
    "--rate",
    type=click.FloatRange(0.001, 100),
    metavar="HZ",
    help="Train at this rate. [default: the recording's]",
)
@click.option(
    "--max-missing",
    type=click.FloatRange(0, 1440, max_open=True),
    default=45,
    show_default=True,
    metavar="MINUTES",
    help="With --model: a day that lacks more gets an empty budget.",
)
def behaviour(
    file: Path,
    out: Path,
    model: Path | None,
    methods: str,
    merge: dict[str, str],
    folds: int,
    rate: float | None,
    max_missing: float,
) -> None:
    """Learn posture and behaviour from accelerometers, or classify a recording.

    FILE has the columns animal_id, time, x, y and z. With labels in behaviour or posture, the
    methods are compared on held-out animals and the best is stored. With --model, the result is
    bouts and daily time budgets.
    """
    for name in ("methods", "merge", "folds", "rate") if model else ("max_missing",):
        if click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE:
            relation = "does not go with" if model else "needs"
            raise click.UsageError(f"--{name.replace('_', '-')} {relation} --model.")
    say(f"Reading {file.name}")
    if model:
        lines = classify_recording(file, out, model, max_missing)
    else:
        lines = train(file, out, methods.replace(",", " ").split(), merge, folds, rate)
    click.echo("\n".join([*lines, f"Report: {out / 'report.html'}"]))
