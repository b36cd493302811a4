"""Arguments and options that several commands share."""

from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path

import click

from registries.errors import UserError

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_PATH = click.Path(path_type=Path)

extracts_argument = click.argument("extracts", type=FOLDER)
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
    click.echo(message, err=True)
