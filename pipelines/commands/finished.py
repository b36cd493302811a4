"""The commands that open a finished run: `explain`, `compare`, `reveal` and `verify`."""

from pathlib import Path
from typing import Any

import click

from outputs.locale.languages import LANGUAGES
from pipelines.commands.options import (
    FILE,
    FOLDER,
    NEW_PATH,
    codebook_option,
    out_option,
    require_new_file,
)
from registries.errors import UserError
lazy from outputs.comparison.page import write_comparison
lazy from outputs.stored.formats import RUN
lazy from outputs.stored.manifest import Manifest, differences, folder_hashes
lazy from outputs.stored.run import StoredRun
lazy from pipelines.explaining import explanation
lazy from pipelines.job.recompute import recompute_scores
lazy from pipelines.revealing import write_revealed

run_argument = click.argument("run", type=FOLDER)
language_option = click.option(
    "--language", type=click.Choice(LANGUAGES), help="[default: the canton's]"
)


@click.command()
@run_argument
@click.argument("holding_id")
@click.option("--out", type=NEW_PATH, metavar="FILE.html", help="Also write a page for the farmer.")
@click.option("--versus", metavar="HOLDING_ID", help="Show why it stands apart from this one.")
@language_option
@codebook_option
def explain(out: Path | None, **choices: Any) -> None:
    """Show one holding's reasons."""
    require_new_file(out, "--out")
    click.echo(explanation(out=out, **choices))


@click.command()
@click.argument("runs", metavar="RUN RUN", type=FOLDER, nargs=2)
@click.option("--out", type=NEW_PATH, required=True, metavar="FILE.html")
def compare(runs: tuple[Path, Path], out: Path) -> None:
    """Show what another setting, capacity or week changes."""
    require_new_file(out, "--out")
    write_comparison(out, *map(StoredRun.open, runs))
    click.echo(f"Comparison: {out}")


@click.command()
@run_argument
@click.option("--codebook", type=FILE, required=True, help="From `farmrisk pseudonymise`.")
@click.option("--canton", help="[default: all]")
@click.option("--contacts", type=FILE, help="A table of names and addresses, by real number.")
@out_option
@language_option
@click.option("--config", type=FILE, help="Your own settings, for your headers and codes.")
def reveal(run: Path, out: Path, **choices: Any) -> None:
    """Write a run's lists, sheets and packs with real farm numbers."""
    write_revealed(run, out, **choices)
    click.echo(f"Lists with real farm numbers: {out}")


@click.command()
@run_argument
@click.option("--extracts", type=FOLDER, help="Also recompute the scores from these extracts.")
@click.option("--config", type=FILE, help="Settings with the queries. [default: the extracts']")
def verify(run: Path, extracts: Path | None, config: Path | None) -> None:
    """Check every file of a run against its manifest."""
    expected = RUN.read(run, Manifest).files
    if damage := differences(expected, folder_hashes(run)):
        raise UserError("\n  ".join([f"{run} does not match its manifest:", *damage]))
    click.echo(f"All {len(expected):,} files match the manifest.")
    if extracts:
        click.echo(recompute_scores(run, extracts, config))
