"""The tables of a run's folder: write them, and open a finished run."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from outputs.lists.farm_list import FarmList
from outputs.locale.translator import Translator
from outputs.stored.formats import RUN, file_hash
from outputs.stored.manifest import Manifest
from outputs.stored.names import file_name
from registries.errors import UserError

_FARM_LIST = {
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


def write_farm_list(run: Path, farm_list: FarmList) -> None:
    for table, name in _FARM_LIST.items():
        write_table(run, name, getattr(farm_list, table))


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path) -> "StoredRun":
        return cls(folder, RUN.read(folder, Manifest))

    def translator(self, canton: str, language: str | None = None) -> Translator:
        lists = self.manifest.settings["lists"]
        return Translator(language or lists["canton_language"].get(canton, lists["language"]))

    def table(self, name: str, holding: str | None = None) -> pd.DataFrame:
        path = self.folder / name
        if not path.is_file() or file_hash(path) != self.manifest.files.get(name):
            raise UserError(
                f"{path} is missing or has changed. `farmrisk verify` lists all damage."
            )
        table = pq.ParquetFile(path).read()
        if holding is not None:
            table = table.filter(pc.equal(table["holding_id"], holding))
        frame = table.to_pandas(date_as_object=False)
        return frame.astype({day: "datetime64[us]" for day in _DAYS if day in frame})

    def features(self, species: str) -> pd.DataFrame:
        """Empty for a species that it did not rank."""
        ranked = species in self.manifest.species
        return self.table(species_file("features", species)) if ranked else pd.DataFrame()

    def farm_list(self, holding: str | None = None) -> FarmList:
        return FarmList(
            self.manifest.as_of,
            self.manifest.plan_from,
            self.manifest.synthetic,
            {name: about.why for name, about in self.manifest.species.items()},
            gaps=self.manifest.gaps,
            **{table: self.table(name, holding) for table, name in _FARM_LIST.items()},
        )
