"""The private Prefect server's process. It prints its port, and ends when its parent does."""

import asyncio
import gc
import os
import shutil
import signal
import socket
import sqlite3
import sys
import threading
import traceback
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from pipelines.workers import wait_for_end


def main(scheduling: bool, port: int, parent: int) -> None:
    listener = socket.create_server(("127.0.0.1", port))  # clients queue here until we are up
    print(listener.getsockname()[1], flush=True)
    for interruption in (signal.SIGINT, signal.SIGTERM):  # the parent still has that to report
        signal.signal(interruption, signal.SIG_IGN)
    threading.excepthook = _fail
    threading.Thread(target=_serve, args=(listener, scheduling), daemon=True).start()
    wait_for_end(parent)
    os._exit(0)


def _serve(listener: socket.socket, scheduling: bool) -> None:
    """Off the main thread, where uvicorn leaves signals alone."""
    gc.disable()  # a third of the start is otherwise spent searching new modules for garbage

    import uvicorn
    from prefect.server.api.server import create_app

    database, unfinished = Path("prefect.db"), Path("prefect.db.unfinished")
    if unfinished.exists() or not database.exists():  # a kill can leave half a database
        unfinished.touch()
        for part in (database, *Path().glob("prefect.db-*")):
            part.unlink(missing_ok=True)
        _prepare_database(database)
        unfinished.unlink()
    app = create_app(ephemeral=not scheduling, final=True)
    gc.freeze()
    gc.enable()
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])
    os._exit(1)  # it could not start


def _fail(failure: threading.ExceptHookArgs) -> None:
    """Clients must find the port closed, and not wait for a server that will never answer."""
    traceback.print_exception(failure.exc_value)
    os._exit(1)


def _prepare_database(database: Path) -> None:
    """Migrations take seconds, so an empty migrated database is kept for each Prefect version."""
    from prefect.server.database import provide_database_interface

    template = user_cache_path("farmrisk") / f"prefect-{version('prefect')}.db"
    with suppress(OSError):
        shutil.copyfile(template, database)
        return
    database.unlink(missing_ok=True)
    asyncio.run(provide_database_interface().create_db())
    with suppress(OSError, sqlite3.Error), closing(sqlite3.connect(database)) as migrated:
        template.parent.mkdir(parents=True, exist_ok=True)
        draft = template.with_suffix(f".{os.getpid()}")
        migrated.execute("VACUUM INTO ?", [str(draft)])
        draft.replace(template)


if __name__ == "__main__":
    main(sys.argv[1] == "scheduling", int(sys.argv[2]), int(sys.argv[3]))
