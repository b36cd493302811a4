"""A Parquet file, whose columns keep their types."""

from dataclasses import dataclass
from pathlib import Path

from registries.database import file_literal
from registries.sources.source import RawRows, Request, Sheets, check_width


@dataclass(frozen=True)
class ParquetFile:
    path: Path

    def open(self, request: Request) -> Sheets:
        scan = f"read_parquet({file_literal(self.path)}, hive_partitioning = false)"
        described = request.db.execute(f"DESCRIBE FROM {scan}").fetchall()
        check_width(len(described))
        names = ", ".join(f"c{i}" for i in range(len(described)))
        types = {i: row[1] for i, row in enumerate(described) if row[1] != "VARCHAR"}
        return {"": [RawRows([row[0] for row in described], f"{scan} AS file({names})", 1, types)]}
