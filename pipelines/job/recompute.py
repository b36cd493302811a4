"""Check a run's scores against the extracts."""

from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from features.catalogue import REVISION, in_order
from features.fitting.fit import apply_fit
from models.index import model_inputs, score_holdings, with_shared_score
from models.learning import reuse
from outputs.stored.manifest import differences
from outputs.stored.risk_model import load_model
from outputs.stored.run import StoredRun
from pipelines.job.delivery import read_delivery
from pipelines.job.inputs import snapshots_at
from pipelines.job.request import Request
from pipelines.settings import Settings, load_settings
from registries.errors import UserError


def recompute_scores(run: Path, folder: Path, config: Path | None = None) -> str:
    """Rebuild the features with the run's settings, and score them with its stored model."""
    stored, model = StoredRun.open(run), load_model(run / "model")
    swiss = {"country": "CH"}  # as every run was before there was the setting
    settings = Settings.model_validate(swiss | stored.manifest.settings | {"machine": {}})
    if settings.input.queries:
        settings = settings.with_queries_of(load_settings(config, folder))
    as_of, training = stored.manifest.as_of, settings.training
    delivery = read_delivery(Request(folder, run, as_of=as_of), settings)
    with delivery.database:
        snapshots = snapshots_at(delivery.extracts, as_of, settings)
    changed = differences(stored.manifest.input_hashes, delivery.hashes)

    scores = stored.table("scores.parquet")
    wrong = int((~scores["species"].isin(list(snapshots))).sum())
    differing: set[str] = set()
    done: dict[str, pd.Series] = {}
    for species in model.teachers_first(snapshots):
        index = reuse(model, snapshots[species], as_of, training, done).model.index
        snapshot = with_shared_score(snapshots[species], done.get(index.teacher or ""))
        features = apply_fit(snapshot, index.fit)
        differing |= _differing(stored.features(species).set_index("holding_id"), features)
        fresh = score_holdings(index, snapshot, model_inputs(index, features), training)
        done[species] = fresh["score"]
        old, new = scores[scores["species"] == species].set_index("holding_id").align(fresh, axis=0)
        same = (old["rank"] == new["rank"]) & (old["canton"] == new["canton"])
        for name in ("score", "risk"):
            same &= np.isclose(old[name], new[name], rtol=0, atol=1e-12, equal_nan=True)
        wrong += int((~same).sum())
    named = ", ".join(in_order(differing))
    if differing and not changed and stored.manifest.feature_revision < REVISION:
        return (
            "These are the run's extracts, but an earlier farmrisk made it. These features have "
            f"been corrected since: {named}. With them, its model gives other scores or ranks for "
            f"{wrong:,} of {len(scores):,} holdings. Make a new run to use the corrections."
        )
    if wrong:
        changed += [f"Features that differ: {named}"] if differing else []
        raise UserError(
            "\n  ".join([f"These extracts give other scores for {wrong:,} holdings.", *changed])
        )
    note = f" {len(changed)} inputs differ, but not in what the scores rest on." if changed else ""
    return f"All {len(scores):,} scores follow from these extracts.{note}"


def _differing(stored: pd.DataFrame, fresh: pd.DataFrame) -> set[str]:
    """The features with another value for any holding that both have."""

    def same(old: pd.Series, new: pd.Series) -> bool:
        if is_numeric_dtype(old) and is_numeric_dtype(new):
            return np.allclose(old, new, rtol=1e-9, atol=1e-12, equal_nan=True)
        return bool(((old.astype(object) == new.astype(object)) | (old.isna() & new.isna())).all())

    stored, fresh = stored.align(fresh, join="inner")
    return {str(name) for name in fresh if not same(stored[name], fresh[name])}
