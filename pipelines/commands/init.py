"""`farmrisk init`: a first farmrisk.toml for a folder of extracts."""

from pathlib import Path

import click

from pipelines.commands.options import NEW_PATH, extracts_argument, require_new_file
lazy from pipelines.database import scratch_database
lazy from pipelines.settings import load_settings
lazy from registries.extracts.nationality import country_of
lazy from registries.parsing.drafting import draft_settings


@click.command()
@extracts_argument
@click.option(
    "--out", type=NEW_PATH, metavar="FILE", help="A new file. [default: EXTRACTS/farmrisk.toml]"
)
def init(extracts: Path, out: Path | None) -> None:
    """Draft farmrisk.toml from the headers and codes of the extracts."""
    out = out or extracts / "farmrisk.toml"
    require_new_file(out, "--out")
    with scratch_database(load_settings(None, None)) as db:
        draft = draft_settings(db, extracts, country_of(db, extracts))
    out.write_text(draft, encoding="utf-8")
    click.echo(f"Wrote {out}. Complete it, then run `farmrisk check`.")
