"""Events from PostgreSQL, from CSV and by pandas: `python -m benchmarks.databases [EXTRACTS]`.

Without EXTRACTS it simulates a country. It starts a server of its own on this machine.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
import pyarrow.parquet as pq

from benchmarks.measure import farmrisk, print_table
from pipelines.job.delivery import read_delivery
from pipelines.job.request import Request
from pipelines.settings import Settings
from registries.sources.databases.fetching import fetch_tables
from tests.postgres import Server, postgres_server

QUERY = "SELECT * FROM cattle_events"
COLUMNS = (
    "animal_id text, holding_id text, event text, event_date date, notified_on date, reason text"
)


def read_and_check(extracts: Path, settings: Settings) -> int:
    """A run's first step, with its checks and hashes."""
    delivery = read_delivery(Request(extracts, extracts), settings)
    with delivery.database:
        return delivery.extracts.reports["cattle_events"].rows_read


def fetch(settings: Settings, work: Path) -> int:
    """As much as `read_sql` does, and the hash."""
    [copy] = fetch_tables(settings.input, work, work).values()
    return pq.read_metadata(copy.path).num_rows


def read_sql(server: Server) -> int:
    return len(pd.read_sql(QUERY, server.url().replace("postgresql", "postgresql+psycopg", 1)))


def cost(work: Callable[[], int], postmaster: psutil.Process) -> list[float]:
    """Rows, and seconds: on the clock, of our CPU and of the server's."""

    def clocks() -> list[float]:
        ended = postmaster.cpu_times()
        return [
            time.perf_counter(),
            time.process_time(),
            ended.children_user + ended.children_system,
        ]

    before, rows, after = clocks(), work(), clocks()
    time.sleep(1)  # a session's CPU time counts once the session has ended
    after[2] = clocks()[2]
    return [rows, *(end - start for start, end in zip(before, after, strict=True))]


def main(work: Path, server: Server) -> None:
    country = Path(sys.argv[1]).resolve() if sys.argv[1:] else work / "country"
    if not sys.argv[1:]:
        world = "--holdings", 55000, "--seed", 2027, "--herd-scale", 0.8, "--only-cattle-and-pigs"
        farmrisk("simulate", country, *world)
    (extracts := work / "extracts").mkdir()
    for table in ("holdings", "inspections", "cattle_events"):
        (extracts / f"{table}.csv").symlink_to(country / f"{table}.csv")
    server.load("cattle_events", COLUMNS, country / "cattle_events.csv")
    server.run("VACUUM ANALYZE")
    started = server.run("SELECT pg_read_file('postmaster.pid')")
    postmaster = psutil.Process(int(started.split()[0]))
    tables = {"cattle_events": {"database": server.url(), "query": QUERY}}
    from_server = Settings(input={"tables": tables})
    ways = {
        "CSV, with all checks": partial(read_and_check, extracts, Settings()),
        "PostgreSQL, with all checks": partial(read_and_check, extracts, from_server),
        "PostgreSQL, the rows alone": partial(fetch, from_server, work),
        "`pandas.read_sql`, the rows alone": partial(read_sql, server),
    }
    rows = []
    for name, way in ways.items():
        events, *seconds = cost(way, postmaster)
        rows.append([name, f"{events:,}", *(f"{s:.1f} s" for s in seconds)])
        print(rows[-1], file=sys.stderr, flush=True)
    print_table(["From", "Events", "Wall", "CPU", "The server's CPU"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, postgres_server() as running:
        main(Path(folder), running)
