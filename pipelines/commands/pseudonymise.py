"""`farmrisk pseudonymise`: what the data owner runs before handing extracts over."""

import os
from pathlib import Path

import click

from pipelines.commands.options import (
    FILE,
    NEW_PATH,
    config_option,
    extracts_argument,
    out_option,
    tell,
)
from registries.errors import UserError


@click.command()
@extracts_argument
@out_option
@click.option(
    "--codebook",
    type=NEW_PATH,
    required=True,
    metavar="FILE",
    help="A new CSV file outside --out. It stays with you.",
)
@click.option("--key-file", type=FILE, help="The secret key. [default: the variable FARMRISK_KEY]")
@click.option(
    "--keep", multiple=True, metavar="COLUMN", help="A further column of `indicators` to hand over."
)
@config_option
def pseudonymise(
    extracts: Path,
    out: Path,
    codebook: Path,
    key_file: Path | None,
    keep: tuple[str, ...],
    config: Path | None,
) -> None:
    """Copy the extracts with keyed pseudonyms for holdings and animals."""
    from pipelines.folders import new_folder
    from pipelines.loading import scratch_database
    from pipelines.settings import load_settings
    from registries.parsing.problems import describe
    from registries.pseudonyms import handover
    from registries.pseudonyms.codebook import write_codebook

    key = key_file.read_bytes() if key_file else os.fsencode(os.environ.get("FARMRISK_KEY", ""))
    key = key.removeprefix(b"\xef\xbb\xbf").strip()
    if not key:
        raise UserError("Give a secret key with --key-file or in the variable FARMRISK_KEY.")
    if codebook.exists() or codebook.resolve().is_relative_to(out.resolve()):
        raise UserError("--codebook must name a new file outside --out, which is handed over.")
    settings = load_settings(config, extracts)
    with new_folder(out) as draft, scratch_database(settings) as db:
        result = handover.pseudonymise(db, extracts, settings.input, key, draft, keep)
        codebook.parent.mkdir(parents=True, exist_ok=True)
        write_codebook(codebook, result.numbers)
    for name, report in result.reports.items():
        lines = [
            f"{name}: {report.rows_used:,} of {report.rows_read:,} rows",
            *describe(report.problems),
        ]
        if result.dropped[name]:
            hint = " (--keep hands one over)" if name == "indicators" else ""
            lines.append(f"Dropped columns: {', '.join(map(repr, result.dropped[name]))}{hint}")
        tell("\n  ".join(lines))
    click.echo(f"Hand over {out}. Keep {codebook} and the key.")
