"""The commands that open a finished run: `explain`, `reveal` and `verify`."""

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

run_argument = click.argument("run", type=FOLDER)
language_option = click.option(
    "--language", type=click.Choice(LANGUAGES), help="[default: the canton's]"
)


@click.command()
@run_argument
@click.argument("holding_id")
@click.option("--out", type=NEW_PATH, metavar="FILE.html", help="Also write a page for the farmer.")
@language_option
@codebook_option
def explain(
    run: Path, holding_id: str, out: Path | None, language: str | None, codebook: Path | None
) -> None:
    """Show one holding's reasons."""
    from outputs.lists.cantons import holding_text, write_holding_page
    from outputs.stored.run import StoredRun
    from registries.pseudonyms.codebook import as_in_run

    stored = StoredRun.open(run)
    [holding] = as_in_run(
        [holding_id.strip()], stored.table("scores.parquet")["holding_id"], codebook
    )
    farm_list = stored.farm_list(holding).renamed({holding: holding_id.strip()})
    if farm_list.farms.empty:
        raise UserError(
            "This run ranks no such holding. It may be closed, an abattoir or a market, "
            "or spelled another way in scores.parquet."
        )
    translator = stored.translator(farm_list.farms["canton"].iloc[0], language)
    require_new_file(out, "--out")
    click.echo(holding_text(farm_list, translator))
    if out:
        write_holding_page(out, farm_list, translator)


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
    from pipelines.revealing import write_revealed

    write_revealed(run, out, **choices)
    click.echo(f"Lists with real farm numbers: {out}")


@click.command()
@run_argument
@click.option("--extracts", type=FOLDER, help="Also recompute the scores from these extracts.")
@click.option("--config", type=FILE, help="Settings with the queries. [default: the extracts']")
def verify(run: Path, extracts: Path | None, config: Path | None) -> None:
    """Check every file of a run against its manifest."""
    from outputs.stored.formats import RUN
    from outputs.stored.manifest import Manifest, differences, folder_hashes

    expected = RUN.read(run, Manifest).files
    if damage := differences(expected, folder_hashes(run)):
        raise UserError("\n  ".join([f"{run} does not match its manifest:", *damage]))
    click.echo(f"All {len(expected):,} files match the manifest.")
    if extracts:
        from pipelines.job.recompute import recompute_scores

        click.echo(recompute_scores(run, extracts, config))
