"""Arguments and options that several commands share."""

import os
import sys
from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path
from typing import TextIO

import click

from registries.errors import UserError, for_a_log, in_full

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_PATH = click.Path(path_type=Path)

extracts_argument = click.argument("extracts", type=FOLDER)
codebook_option = click.option(
    "--codebook", type=FILE, help="From `farmrisk pseudonymise`, to give real farm numbers."
)
config_option = click.option(
    "--config", type=FILE, help="Settings file. [default: EXTRACTS/farmrisk.toml]"
)
out_option = click.option(
    "--out", type=NEW_PATH, required=True, metavar="DIR", help="A new or empty folder."
)


def date_option(name: str, help: str, required: bool = False) -> Callable:
    def to_date(_: click.Context, __: click.Parameter, value: datetime | None) -> date | None:
        return value.date() if value else None

    kind = click.DateTime(["%Y-%m-%d", "%d.%m.%Y"])
    return click.option(
        name, type=kind, callback=to_date, required=required, metavar="DATE", help=help
    )


def require_new_file(path: Path | None, option: str) -> None:
    if path and path.exists():
        raise UserError(f"{path} exists. Name a new file with {option}.")


def say(message: str) -> None:
    """Show progress. Results go to standard output; this does not."""
    click.echo(_fit_for(sys.stderr, message), err=True)


def tell(message: str) -> None:
    """Show a result."""
    click.echo(_fit_for(sys.stdout, message))


def may_show_records(stream: TextIO) -> bool:
    """What does not go to a terminal may end up in a log, or in a cron job's mail."""
    return stream.isatty() or bool(os.environ.get("FARMRISK_DEBUG"))


def _fit_for(stream: TextIO, message: str) -> str:
    if may_show_records(stream) or for_a_log(message) == message:
        return in_full(message)
    text = for_a_log(message).rstrip("\n")
    hint = "  (... stands for cells that are shown only at a terminal, or with FARMRISK_DEBUG=1)"
    return f"{text}\n{hint}" + "\n" * message.endswith("\n")
