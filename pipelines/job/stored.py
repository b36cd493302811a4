"""The tables of a run's folder: write them, and open a finished run."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from outputs.listing import Listing
from outputs.manifest import file_hash, read_manifest
from outputs.names import file_name
from outputs.words import Words
from registries.errors import UserError

_LISTING = {
    "farms": "details/farms.parquet",
    "reasons": "details/reasons.parquet",
    "visits": "details/visits.parquet",
    "plan": "plan.parquet",
}
LEDGER = "details/ledger.parquet"
_DAYS = ("as_of", "due_on", "completed_on", "plan_from", "inspected_on", "last_visit_on")


def species_file(folder: str, species: str) -> str:
    return f"{folder}/{file_name(species)}.parquet"


def write_table(run: Path, name: str, frame: pd.DataFrame) -> None:
    """Days are stored as dates, not as midnights."""
    (run / name).parent.mkdir(exist_ok=True)
    days = {day: "date32[pyarrow]" for day in _DAYS if day in frame}
    frame = frame.astype(dict.fromkeys(days, "datetime64[us]")).astype(days) if days else frame
    table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
    texts = [field.name for field in table.schema if not pa.types.is_floating(field.type)]
    pq.write_table(table, run / name, use_dictionary=texts, write_statistics=texts)


def write_listing(run: Path, listing: Listing) -> None:
    for table, name in _LISTING.items():
        write_table(run, name, getattr(listing, table))


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    manifest: dict

    @classmethod
    def open(cls, folder: Path) -> "StoredRun":
        return cls(folder, read_manifest(folder))

    def day(self, name: str) -> date:
        return date.fromisoformat(self.manifest[name])

    def words(self, canton: str, language: str | None = None) -> Words:
        lists = self.manifest["settings"]["lists"]
        return Words(language or lists["canton_language"].get(canton, lists["language"]))

    def table(self, name: str, holding: str | None = None) -> pd.DataFrame:
        path = self.folder / name
        if not path.is_file() or file_hash(path) != self.manifest["files"].get(name):
            raise UserError(
                f"{path} is missing or has changed. `farmrisk verify` lists all damage."
            )
        table = pq.ParquetFile(path).read()
        if holding is not None:
            table = table.filter(pc.equal(table["holding_id"], holding))
        frame = table.to_pandas(date_as_object=False)
        return frame.astype({day: "datetime64[us]" for day in _DAYS if day in frame})

    def listing(self, holding: str | None = None) -> Listing:
        return Listing(
            self.day("as_of"),
            self.day("plan_from"),
            self.manifest["synthetic"],
            {name: about["why"] for name, about in self.manifest["species"].items()},
            **{table: self.table(name, holding) for table, name in _LISTING.items()},
        )
