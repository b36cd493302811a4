"""`farmrisk pseudonymise`: what the data owner runs before handing extracts over."""

import os
from collections.abc import Iterator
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
lazy from pipelines.database import scratch_database
lazy from pipelines.folders import new_folder
lazy from pipelines.handover_settings import write_handover_settings
lazy from pipelines.settings import load_settings, settings_file
lazy from registries.parsing.problems import describe
lazy from registries.parsing.quoting import quote_header
lazy from registries.pseudonyms import handover
lazy from registries.pseudonyms.codebook import extend_codebook
lazy from registries.pseudonyms.handover import Pseudonymised


@click.command()
@extracts_argument
@out_option
@click.option(
    "--codebook",
    type=NEW_PATH,
    required=True,
    metavar="FILE",
    help="A CSV file outside --out, new or to be extended. It stays with you.",
)
@click.option("--key-file", type=FILE, help="The secret key. [default: the variable FARMRISK_KEY]")
@click.option(
    "--keep", multiple=True, metavar="COLUMN", help="A column to copy as it is. May be repeated."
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
    key = key_file.read_bytes() if key_file else os.fsencode(os.environ.get("FARMRISK_KEY", ""))
    key = key.removeprefix(b"\xef\xbb\xbf").strip()
    if not key:
        raise UserError("Give a secret key with --key-file or in the variable FARMRISK_KEY.")
    if codebook.resolve().is_relative_to(out.resolve()):
        raise UserError("--codebook must name a file outside --out, which is handed over.")
    settings = load_settings(config, extracts)
    with new_folder(out) as draft, scratch_database(settings) as db:
        result = handover.pseudonymise(
            db, extracts, settings.input, key, draft, keep, settings.profile
        )
        kept = {name: list(columns) for name, columns in result.columns.items()}
        source = settings_file(config, extracts)
        carried = write_handover_settings(source, draft / "farmrisk.toml", kept)
        codebook.parent.mkdir(parents=True, exist_ok=True)
        extend_codebook(codebook, result.numbers)
    for name in result.reports:
        tell("\n  ".join(_account_of(name, result)))
    if result.unread:
        tell(f"Not read, so not copied: {', '.join(result.unread)}")
    if carried:
        tell(f"Settings carried over in farmrisk.toml: {', '.join(carried)}")
    tell("--keep COLUMN or --keep TABLE.COLUMN copies a column of text or an indicator as it is.")
    tell(f"Hand over {out}. Keep {codebook} and the key.")


def _account_of(table: str, result: Pseudonymised) -> Iterator[str]:
    report, columns = result.reports[table], result.columns[table]
    yield f"{table}: {report.rows_used:,} of {report.rows_read:,} rows"
    yield from describe(report.problems)
    lists = {
        "Kept": [quote_header(name) for name, column in columns.items() if not column.how],
        "Disguised": [f"{name!r} ({column.how})" for name, column in columns.items() if column.how],
        "Dropped": [quote_header(name) for name in result.dropped[table]],
    }
    yield from (f"{title} columns: {', '.join(names)}" for title, names in lists.items() if names)
