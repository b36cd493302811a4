"""The commands that open a finished run: `explain`, `reveal` and `verify`."""

from pathlib import Path

import click

from outputs.locale.languages import LANGUAGES
from pipelines.commands.options import FILE, FOLDER, NEW_PATH, out_option, require_new_file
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
def explain(run: Path, holding_id: str, out: Path | None, language: str | None) -> None:
    """Show one holding's reasons."""
    from outputs.lists.cantons import holding_text, write_holding_page
    from outputs.stored.run import StoredRun

    stored = StoredRun.open(run)
    farm_list = stored.farm_list(holding_id.strip())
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
@click.option("--canton", required=True)
@out_option
@language_option
def reveal(run: Path, codebook: Path, canton: str, out: Path, language: str | None) -> None:
    """Write one canton's lists and sheets with real farm numbers."""
    from outputs.lists.cantons import write_canton
    from outputs.stored.run import StoredRun
    from pipelines.folders import new_folder
    from registries.pseudonyms.codebook import read_codebook

    stored = StoredRun.open(run)
    cantons = stored.farm_list().by_canton()
    name = next((name for name in (canton, canton.upper()) if name in cantons), None)
    if name is None:
        raise UserError(f"This run has no canton {canton!r}. It has {', '.join(cantons)}.")
    farm_list, numbers = cantons[name], read_codebook(codebook)
    if unknown := {*farm_list.farms["holding_id"], *farm_list.plan["holding_id"]} - numbers.keys():
        raise UserError(
            f"{codebook} lacks {len(unknown):,} of the canton's holdings. "
            "Was it made with these extracts and the same key?"
        )
    with new_folder(out) as draft:
        write_canton(draft, name, farm_list.renamed(numbers), stored.translator(name, language))
    click.echo(f"Lists with real farm numbers: {out}")


@click.command()
@run_argument
@click.option("--extracts", type=FOLDER, help="Also recompute the scores from these extracts.")
def verify(run: Path, extracts: Path | None) -> None:
    """Check every file of a run against its manifest."""
    from outputs.stored.formats import RUN
    from outputs.stored.manifest import Manifest, differences, folder_hashes

    expected = RUN.read(run, Manifest).files
    if damage := differences(expected, folder_hashes(run)):
        raise UserError("\n  ".join([f"{run} does not match its manifest:", *damage]))
    click.echo(f"All {len(expected):,} files match the manifest.")
    if extracts:
        from pipelines.job.recompute import recompute_scores

        click.echo(recompute_scores(run, extracts))
