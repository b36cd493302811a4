"""Copy all tables of a database within one snapshot, and let go of it before they are checked."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from sqlalchemy import URL

from registries.errors import PassingFault, UserError, private
from registries.settings import InputSettings, section
from registries.sources.databases.address import url_of, without_secrets
from registries.sources.databases.alchemy import Alchemy
from registries.sources.databases.copies import Copy, write_copy
from registries.sources.databases.postgres import Postgres
from registries.sources.databases.session import Session

# Trying a refused login again could lock the account. Servers answer in their own language.
_REFUSAL = re.compile(
    r"passw|aut(h)?enti|login|denied|pg_hba|does not exist|existiert nicht|n'existe pas|non esiste"
    r"|invalid .*(option|value)|certificate",
    re.IGNORECASE,
)


def fetch_tables(settings: InputSettings, folder: Path, scratch: Path) -> dict[str, Copy]:
    """Every table that has a query, or one error with all that went wrong."""
    queries: dict[URL, dict[str, str]] = defaultdict(dict)
    failures: list[UserError] = []
    for table, (database, query) in settings.queries.items():
        with _noted(failures, f"The database of {section(table)}"):
            queries[url_of(database, folder)][table] = query.strip().rstrip(";")
    copies = {}
    for url, own in queries.items():
        session: Session = Postgres(url) if url.drivername == "postgresql" else Alchemy(url)
        with _noted(failures, f"The database of {', '.join(own)}"), closing(session):
            _connect(session, url)
            for table, query in own.items():
                with _noted(failures, section(table), but=PassingFault):
                    copies[table] = _copy(session, url, query, scratch / f"{table}.parquet")
    if failures:
        passing = all(isinstance(failure, PassingFault) for failure in failures)
        raise (PassingFault if passing else UserError)("\n".join(map(str, failures)))
    return copies


@contextmanager
def _noted(
    failures: list[UserError], place: str, but: type[UserError] | tuple[()] = ()
) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        if isinstance(error, but):
            raise
        failures.append(type(error)(f"{place}: {error}"))


def _connect(session: Session, url: URL) -> None:
    try:
        session.connect()
        session.take_snapshot()
        return
    except UserError:
        raise
    except Exception as error:  # each driver has classes of its own
        message = session.diagnose(error).message
    shown = without_secrets(message, url)
    if _REFUSAL.search(message):
        raise UserError(f"it refuses the login. Check the URL and its password.\n  {shown}")
    raise PassingFault(f"it cannot be reached. Check its address, and that it runs.\n  {shown}")


def _copy(session: Session, url: URL, query: str, path: Path) -> Copy:
    def batches() -> Iterator[pa.RecordBatch]:
        with _explained(session, url):
            yield from answer.batches

    with _explained(session, url):
        answer = session.ask(query)
    return write_copy(path, replace(answer, batches=batches()))


@contextmanager
def _explained(session: Session, url: URL) -> Iterator[None]:
    try:
        yield
    except UserError, MemoryError:
        raise
    except Exception as error:
        found = session.diagnose(error)
        shown = without_secrets(found.message, url)
        if not _still_answers(session):
            raise PassingFault("the connection was lost, so nothing was used. Run again.") from None
        if found.cause == "load":
            raise PassingFault(f"it cannot answer now. Run again.\n  {shown}") from None
        detail = shown if found.cause == "query" else private(shown)
        raise UserError(f"the query failed: {detail}") from None


def _still_answers(session: Session) -> bool:
    """The run stops anyway, so the other queries may be tried in a new snapshot."""
    try:
        session.take_snapshot()
    except Exception:
        return False
    return True
