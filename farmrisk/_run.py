"""A finished run's tables. pandas and shap are imported when they are first needed."""

import base64
import hashlib
import json
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

lazy import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.parquet as pq
lazy import shap

from farmrisk._command import StrPath, UserError, call


def open_run(folder: StrPath) -> Run:
    """Open a run that this or any earlier release of farmrisk stored. Nothing in it is changed."""
    return Run(Path(folder).resolve(), json.loads(call("describe-run", folder)))


class Run:
    """From `run` or `open_run`. Its tables are pandas frames, with the columns of its files."""

    __module__ = "farmrisk"

    def __init__(self, folder: Path, description: dict[str, Any]) -> None:
        self._description = description
        self.folder = folder
        self.manifest: dict[str, Any] = description["manifest"]
        self.as_of = date.fromisoformat(self.manifest["as_of"])
        self.species: tuple[str, ...] = tuple(self.manifest["species"])

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        lines = [f"Run as of {self.as_of} in {self.folder}"]
        if self.manifest["synthetic"]:
            lines.append("Synthetic data: no figure here is evidence about real farms.")
        for name, about in self.manifest["species"].items():
            lines.append(f"{name}: {about['holdings']:,} holdings, ranked by {about['ranker']}")
        lines.append("Its report.html says how far each list can be trusted.")
        return "\n  ".join(lines)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One row per holding and species."""
        return self._table("scores.parquet")

    @cached_property
    def plan(self) -> pd.DataFrame:
        """One row per visit."""
        return self._table("plan.parquet")

    @cached_property
    def obligations(self) -> pd.DataFrame:
        """One row per duty."""
        return self._table("obligations.parquet")

    @cached_property
    def backtest(self) -> pd.DataFrame:
        """One row per species, year and ranker."""
        return self._table("backtest.parquet")

    @cached_property
    def focus(self) -> pd.DataFrame:
        """One row per holding, species and category of defect. Empty for a run of 0.1.0."""
        return self._table("focus.parquet")

    def features(self, species: str) -> pd.DataFrame:
        """One row per holding, unscaled."""
        return self._table(self._about(species)["features"])

    def explanations(self, species: str) -> pd.DataFrame:
        """One row per holding: `base_value` and the SHAP values, which add up to its score."""
        return self._table(self._about(species)["explanations"])

    def explanation(
        self, species: str, holding_id: str | None = None, *, labels: bool = False
    ) -> shap.Explanation:
        """For shap's plots: of all holdings, in the order of `explanations`, or of one.

        With `labels`, features are named in words.
        """
        values = self.explanations(species).set_index("holding_id")
        base = values.pop("base_value")
        shown = self.features(species).set_index("holding_id").reindex_like(values)
        texts = shown.select_dtypes(exclude=["number", "bool"])
        codes = {name: texts[name].rank(method="dense") for name in texts}
        words = self._about(species)["labels"] if labels else {}
        whole = shap.Explanation(
            values.to_numpy(float),
            base.to_numpy(float),
            shown.assign(**codes).to_numpy(float),
            shown.to_numpy(object),
            feature_names=[words.get(name, name) for name in values],
        )
        if holding_id is None:
            return whole
        if holding_id not in values.index:
            raise UserError(f"This run ranks no such holding for {species}.")
        return whole[values.index.get_loc(holding_id)]

    def _about(self, species: str) -> dict[str, Any]:
        if species not in self.species:
            raise UserError(f"This run ranks no {species}, only {', '.join(self.species)}.")
        return self._description["species"][species]

    def _table(self, name: str) -> pd.DataFrame:
        migrated = self._description["migrated"].get(name)
        content = base64.b64decode(migrated) if migrated else self._intact(name)
        return pq.read_table(pa.BufferReader(content)).to_pandas(date_as_object=False)

    def _intact(self, name: str) -> bytes:
        path = self.folder / name
        content = path.read_bytes() if path.is_file() else b""
        if hashlib.sha256(content).hexdigest() != self.manifest["files"].get(name):
            raise UserError(
                f"{path} is missing or has changed. `farmrisk verify` lists all damage."
            )
        return content
