"""Where a database is. No message may quote its URL."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, quote_plus

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from registries.errors import UserError

_VARIABLE = re.compile(r"env:(\w+)")
_AT_IN_PASSWORD = re.compile(r"://[^:/]*:[^@]*@.*@")  # its end would be looked up as a host
_SECRET_OPTION = re.compile(r"pass|pwd|secret|token", re.IGNORECASE)
_ODBC_PASSWORD = re.compile(r"(?:pwd|password)=\{?([^;}]+)", re.IGNORECASE)


def url_of(setting: str, folder: Path) -> URL:
    """A relative path to an SQLite file starts in `folder`."""
    text = setting.strip()
    if variable := _VARIABLE.fullmatch(text):
        text = os.environ.get(variable[1], "").strip()
        if not text:
            raise UserError(f"the variable {variable[1]}, which should hold its URL, is not set.")
    if _AT_IN_PASSWORD.search(text):
        raise UserError("its URL has more than one @. In a password, write @ as %40.")
    with suppress(ArgumentError, ValueError):
        url = make_url(text)
        if url.get_backend_name() == "sqlite":
            return URL.create("sqlite", database=str((folder / (url.database or "")).resolve()))
        if url.get_backend_name() in ("postgresql", "postgres"):  # whichever driver it names
            return url.set(drivername="postgresql")
        return url
    raise UserError(
        'it is no URL like "sqlite:///office.db" or "postgresql://user:password@host/name", '
        'and no "env:NAME".'
    )


def without_secrets(message: str, url: URL) -> str:
    """Some drivers repeat what they were given."""
    secrets = [url.password or ""]
    for name, values in url.normalized_query.items():
        for value in values:
            secrets += [value] if _SECRET_OPTION.search(name) else _ODBC_PASSWORD.findall(value)
    forms = {form for s in secrets if s for form in (s, quote(s, safe=""), quote_plus(s))}
    for form in sorted(forms, key=len, reverse=True):
        message = message.replace(form, "***")
    return message
