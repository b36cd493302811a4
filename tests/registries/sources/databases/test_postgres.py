"""Tables from a real PostgreSQL server."""

import json
import socket
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from datetime import date

import duckdb
import pandas as pd
import pytest

from pipelines.loading import open_extracts
from pipelines.settings import Settings
from registries.errors import PassingFault, UserError, for_a_log
from registries.sources.databases import fetching
from tests.postgres import PASSWORD, free_port, postgres_server
from tests.running import farmrisk, run_job, simulated

pytestmark = pytest.mark.slow

HOLDINGS = "SELECT 'H1' AS holding_id, 'BE' AS canton"
MANY = "SELECT 'H' || n AS holding_id, 'BE' AS canton FROM generate_series(1, 3000000) AS n"


@pytest.fixture(scope="module")
def server():
    with postgres_server() as running:
        yield running


@pytest.fixture(scope="module")
def world(server, tmp_path_factory):
    """Simulated files, and settings that read the same tables from the server."""
    first_day = date(date.today().year - 4, 1, 1)
    folder = tmp_path_factory.mktemp("world") / "files"
    simulated(folder, holdings=300, violation_rate=0.3, first_day=first_day, years=4)
    text = "model.trees = 60\nschedule = { max_age_days = 400, retry_seconds = 0 }\n"
    text += '[input]\ndatabase = "env:OFFICE"\n'
    for path in folder.glob("*.csv"):
        rows = duckdb.read_csv(str(path), sample_size=-1)
        columns = ", ".join(f'"{n}" {t}' for n, t in zip(rows.columns, rows.types, strict=True))
        server.load(path.stem, columns.replace("DOUBLE", "NUMERIC"), path)
        text += f'tables.{path.stem}.query = "SELECT * FROM {path.stem} ORDER BY random()"\n'
    return folder, text


def opened(folder, url, **queries):
    tables = {name: {"query": query} for name, query in ({"holdings": HOLDINGS} | queries).items()}
    settings = Settings.model_validate({"input": {"database": url, "tables": tables}})
    return open_extracts(folder, settings, ("holdings",))


def failure(folder, url, **queries):
    with pytest.raises(UserError) as caught, opened(folder, url, **queries):
        pass
    assert "s3cret" not in str(caught.value)
    return caught.value


@contextmanager
def cutting_relay(server, after_bytes):
    """A port that leads to the server, and drops the first connection that carries so much."""

    def carry(source, target):
        carried = 0
        with suppress(OSError):
            while data := source.recv(65536):
                carried += len(data)
                if carried > after_bytes and not dropped:
                    dropped.append(carried)
                    break
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)
        target.close()

    def serve():
        with suppress(OSError):
            while True:
                client, _ = door.accept()
                far = socket.create_connection(("127.0.0.1", server.port))
                for way in ((client, far), (far, client)):
                    threading.Thread(target=carry, args=way, daemon=True).start()

    dropped = []
    with socket.create_server(("127.0.0.1", 0)) as door:
        threading.Thread(target=serve, daemon=True).start()
        yield server.url(port=door.getsockname()[1]), dropped


def test_the_servers_own_types_are_read_as_an_export_would_be(server, tmp_path):
    server.run("CREATE TYPE region AS ENUM ('BE'); CREATE DOMAIN day AS date")
    uuid = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
    holdings = f"""SELECT '{uuid}'::uuid AS holding_id, 'BE'::region AS canton,
        'Zürich'::char(9) AS zone, 46.951::numeric AS lat, 7.4::real AS lon,
        '2020-05-31 22:30Z'::timestamptz AS opened_on, 'infinity'::day AS closed_on,
        ARRAY['cattle', 'pigs'] AS species, '{{}}'::jsonb AS x, interval '1 day' AS x, NULL AS y,
        '100%:s' AS z -- a comment"""
    with opened(tmp_path, server.url(), holdings=holdings) as found:
        read = "SELECT holding_id, canton, zone, lat, lon, opened_on, closed_on FROM holdings"
        assert found.db.execute(read).fetchall() == [
            (uuid, "BE", "zürich", 46.951, 7.4, date(2020, 6, 1), None)
        ]


def test_an_empty_answer_is_an_empty_table(server, tmp_path):
    none = "SELECT 'H1' AS holding_id, now() AS received_on WHERE false"
    with opened(tmp_path, server.url(), complaints=none) as found:
        assert found.reports["complaints"].rows_read == 0


def test_all_tables_come_from_one_snapshot_that_cannot_write(server, tmp_path, monkeypatch):
    def write_then_change(*arguments):
        copy = write(*arguments)
        server.run("INSERT INTO letters VALUES ('H1', '2024-02-02')")
        return copy

    server.run(
        """CREATE TABLE letters AS SELECT 'H1' AS holding_id, '2024-01-01' AS received_on;
        CREATE FUNCTION wipe() RETURNS text AS $$DELETE FROM letters RETURNING 'H1'$$
        LANGUAGE sql"""
    )
    assert "read-only" in str(failure(tmp_path, server.url(), complaints="SELECT wipe()"))
    assert failure(tmp_path, server.url(), complaints="COMMIT; DELETE FROM letters")
    write = fetching.write_copy
    monkeypatch.setattr(fetching, "write_copy", write_then_change)
    with opened(tmp_path, server.url(), complaints="TABLE letters") as found:
        assert found.reports["complaints"].rows_read == 1


def test_bad_queries_are_all_named_and_their_records_stay_out_of_logs(server, tmp_path):
    late = (
        "SELECT (CASE WHEN n < 2e6 THEN '1' ELSE 'CH120' END)::int FROM generate_series(1, 2e6) n"
    )
    error = failure(tmp_path, server.url(), holdings=late, animals="SELECT * FROM tiere")
    assert not isinstance(error, PassingFault)
    assert "CH120" in str(error)
    assert "CH120" not in for_a_log(str(error))
    assert 'failed: relation "tiere" does not exist' in for_a_log(str(error))


def test_a_refused_login_is_not_tried_again_and_an_absent_server_is(server, tmp_path):
    wrong, absent = server.url("s3cret but wrong"), server.url(port=free_port())
    assert not isinstance(failure(tmp_path, wrong), PassingFault)
    assert isinstance(failure(tmp_path, absent), PassingFault)
    second_address = f"{wrong}?host=127.0.0.1,127.0.0.1&port={free_port()},{server.port}"
    assert "refuses the login" in str(failure(tmp_path, second_address))
    for url, message in ((wrong, "refuses the login"), (absent, "cannot be reached")):
        text = f'[input.tables.holdings]\ndatabase = "{url}"\nquery = "{HOLDINGS}"'
        (tmp_path / "farmrisk.toml").write_text(text)
        result = farmrisk("check", tmp_path, env={"FARMRISK_DEBUG": "1"})
        assert (result.returncode, message in result.stderr) == (2, True)
        assert "s3cret" not in result.stderr
        assert "Traceback" not in result.stderr


@pytest.mark.parametrize("after_bytes", [1_000_000, 40_000_000])
def test_a_dropped_connection_leaves_nothing_half_read(server, tmp_path, after_bytes):
    with cutting_relay(server, after_bytes) as (url, _):
        error = failure(tmp_path, url, holdings=MANY)
    assert isinstance(error, PassingFault)
    assert "connection was lost" in str(error)


def test_a_session_that_the_server_ends_may_pass(server, tmp_path):
    ending = f"{MANY} WHERE n < 2000000 OR pg_terminate_backend(pg_backend_pid() + 0 * n)"
    assert isinstance(failure(tmp_path, server.url(), holdings=ending), PassingFault)


SCHEDULED = """
import sys
from pathlib import Path
from pipelines.prefect_setup.session import prefect_session

folder, out = map(Path, sys.argv[1:])
with prefect_session(home=out):
    from pipelines.schedule.dated_runs import scheduled_run

    scheduled_run(folder, out)
"""


def test_a_scheduled_run_outlasts_a_drop_and_is_the_run_of_the_files(server, world, tmp_path):
    files, text = world
    folder, out = tmp_path / "office", tmp_path / "runs"
    for path in (folder, out):
        path.mkdir()
    with cutting_relay(server, 500_000) as (url, dropped):
        (folder / "farmrisk.toml").write_text(text.replace("env:OFFICE", url))
        command = [sys.executable, "-c", SCHEDULED, folder, out]
        result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert dropped
    run, expected = out / (out / "latest.txt").read_text(), run_job(files, tmp_path / "expected")
    for name in ("scores", "plan", "features/cattle", "features/pigs"):
        frames = (pd.read_parquet(own / f"{name}.parquet") for own in (run, expected))
        pd.testing.assert_frame_equal(*frames, check_exact=True)
    manifest = json.loads((run / "manifest.json").read_text())
    assert "cattle_events (query)" in manifest["input_hashes"]
    assert "127.0.0.1" not in json.dumps(manifest)
    with closing(sqlite3.connect(out / "prefect.db")) as prefect:
        stored = "\n".join(prefect.iterdump())
    assert "Read and check" in stored
    assert PASSWORD[:6] not in stored + result.stdout + result.stderr
    assert [p for p in out.rglob("*") if p.is_file() and b"s3cret" in p.read_bytes()] == []

    (folder / "farmrisk.toml").write_text(text)
    checked = farmrisk("verify", run, "--extracts", folder, env={"OFFICE": server.url()})
    assert checked.stdout.endswith("follow from these extracts.\n"), checked.stderr
