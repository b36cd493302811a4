"""The tables of a run's folder: write them, and open a finished run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import TypeAdapter

from models.planning.ledger import Booking, Decision, Duty, Ledger, Record, Visit
from models.planning.rows import from_frame, to_frame
from models.planning.tours.settings import TourSettings
from models.planning.views import plan_of
from outputs.lists.farm_list import FarmList
from outputs.lists.settings import ListSettings
from outputs.stored import run_format_1
from outputs.stored.formats import RUN, file_hash
from outputs.stored.manifest import Manifest
from outputs.stored.names import file_name
from registries.errors import UserError

_FARM_LIST = {
    "farms": "details/farms.parquet",
    "reasons": "details/reasons.parquet",
    "visits": "details/visits.parquet",
    "plan": "plan.parquet",
    "duties": "details/duties.parquet",
}
_LEDGER: dict[str, tuple[type, str]] = {
    "entries": (Visit, "details/ledger.parquet"),
    "records": (Record, "details/records.parquet"),
    "decisions": (Decision, "details/decisions.parquet"),
}
_WHOLE_OR_EMPTY = "stop", "drive_minutes", "visit_minutes", "home_minutes"
_BOOKINGS = "details/bookings.parquet"


def species_file(folder: str, species: str) -> str:
    return f"{folder}/{file_name(species)}.parquet"


def write_table(run: Path, name: str, frame: pd.DataFrame) -> None:
    """Days are stored as dates, not as midnights."""
    (run / name).parent.mkdir(exist_ok=True)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("datetime"), "date32[pyarrow]"))
    table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
    texts = [field.name for field in table.schema if not pa.types.is_floating(field.type)]
    pq.write_table(table, run / name, use_dictionary=texts, write_statistics=texts)


def write_farm_list(run: Path, farm_list: FarmList) -> None:
    for table, name in _FARM_LIST.items():
        write_table(run, name, getattr(farm_list, table))


def write_ledger(run: Path, ledger: Ledger) -> None:
    """Its duties are stored with the farm list, and its dates and capacity in the manifest."""
    for part, (kind, name) in _LEDGER.items():
        write_table(run, name, to_frame(kind, getattr(ledger, part)))
    write_table(run, _BOOKINGS, to_frame(Booking, ledger.bookings.values()))


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path) -> StoredRun:
        return cls(folder, RUN.read(folder, Manifest))

    @property
    def lists(self) -> ListSettings:
        return TypeAdapter(ListSettings).validate_python(self.manifest.settings["lists"])

    def table(self, name: str, holdings: Sequence[str] | None = None) -> pd.DataFrame:
        path = self.folder / name
        if not path.is_file() or file_hash(path) != self.manifest.files.get(name):
            raise UserError(
                f"{path} is missing or has changed. `farmrisk verify` lists all damage."
            )
        table = pq.ParquetFile(path).read()
        if holdings is not None:
            table = table.filter(pc.is_in(table["holding_id"], pa.array(holdings, pa.string())))
        frame = table.to_pandas(date_as_object=False)
        frame = frame.astype({name: "Int64" for name in frame if name in _WHOLE_OR_EMPTY})
        return frame.astype(dict.fromkeys(frame.select_dtypes("datetime"), "datetime64[us]"))

    def features(self, species: str) -> pd.DataFrame:
        """Empty for a species that it did not rank."""
        ranked = species in self.manifest.species
        return self.table(species_file("features", species)) if ranked else pd.DataFrame()

    @cached_property
    def ledger(self) -> Ledger:
        manifest = self.manifest
        if manifest.format_version == 1:
            names = "details/ledger.parquet", "plan.parquet", "details/visits.parquet"
            return run_format_1.ledger_of(manifest, *map(self.table, names))
        return Ledger(
            manifest.as_of,
            manifest.plan_from,
            manifest.ledger_from,
            manifest.plan_capacity,
            manifest.records_from,
            duties=from_frame(Duty, self.table(_FARM_LIST["duties"])),
            bookings={b.visit_id: b for b in from_frame(Booking, self.table(_BOOKINGS))},
            **{part: from_frame(kind, self.table(name)) for part, (kind, name) in _LEDGER.items()},
        )

    def farm_list(self, holdings: Sequence[str] | None = None) -> FarmList:
        """With `holdings`, it has the reasons and past visits of these alone."""
        tables = {name: self.table(_FARM_LIST[name], holdings) for name in ("reasons", "visits")}
        tables["farms"] = self.table(_FARM_LIST["farms"])
        if self.manifest.format_version > 1:
            tables |= {name: self.table(_FARM_LIST[name]) for name in ("plan", "duties")}
        else:
            shares = {s: self.table(species_file("explanations", s)) for s in self.manifest.species}
            tables |= run_format_1.with_later_columns(tables["farms"], tables["visits"])
            tables |= run_format_1.by_topic(tables["farms"], tables["reasons"], shares)
            tables |= {"plan": plan_of(self.ledger), "duties": to_frame(Duty, self.ledger.duties)}
        why = {name: about.why for name, about in self.manifest.species.items()}
        return FarmList(
            self.manifest.as_of,
            self.manifest.plan_from,
            self.manifest.synthetic,
            why,
            gaps=self.manifest.gaps,
            tours=TypeAdapter(TourSettings).validate_python(
                self.manifest.settings.get("tours", {})
            ),
            **tables,
        )
