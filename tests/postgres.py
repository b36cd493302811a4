"""A real PostgreSQL server on loopback, from the system's package."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

PASSWORD = "s3cret p@ss'w/rd"


@dataclass(frozen=True)
class Server:
    port: int
    programs: Path

    def url(self, password=PASSWORD, port=None):
        return (
            f"postgresql://office:{quote(password, safe='')}@127.0.0.1:{port or self.port}/postgres"
        )

    def run(self, sql):
        command = [self.programs / "psql", "-XAtq", "-v", "ON_ERROR_STOP=1", self.url()]
        done = subprocess.run(command, input=sql, text=True, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def load(self, table, columns, csv):
        self.run(
            f"DROP TABLE IF EXISTS {table}; CREATE UNLOGGED TABLE {table} ({columns});\n"
            f"\\copy {table} FROM '{csv}' CSV HEADER"
        )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def postgres_server():
    debian = os.pathsep.join(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
    initdb = shutil.which("initdb", path=debian) or shutil.which("initdb")
    assert initdb, "Install PostgreSQL's server: apt-get install postgresql"
    server = Server(free_port(), Path(initdb).parent)
    user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it refuses root

    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [server.programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(PASSWORD)
        for path in (folder, Path(folder, "password")) if user else ():
            shutil.chown(path, user)
        login = "-U", "office", "--pwfile=password", "--auth=scram-sha-256"
        run("initdb", *login, "--no-sync", "--encoding=UTF8", "--locale=C")
        options = f"-h 127.0.0.1 -p {server.port} -k '' -c fsync=off"
        run("pg_ctl", "start", "-w", "-l", "log", "-o", options)
        try:
            yield server
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
