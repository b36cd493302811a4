"""The folder of a study: its metrics, its report and its manifest."""

import json
from pathlib import Path

import pandas as pd

from models.study import mistakes, published
from models.study.summary import Summary
from outputs.pages.rendering import write_page
from outputs.study import charts

_RULE_NAMES = {
    "compromise": "Best F1 − 0.1 FPR",
    "f1": "Best F1",
    "fpr20": "20% false positives",
}


def write_study(folder: Path, summaries: list[Summary], manifest: dict) -> None:
    """The report reads its date, protocol and notices from `manifest`."""
    metrics = pd.concat([summary.metrics for summary in summaries])
    metrics.to_parquet(folder / "metrics.parquet", index=False)
    analyses = pd.concat([summary.analyses for summary in summaries])
    if len(analyses):
        analyses.to_parquet(folder / "sensitivity.parquet", index=False)
    importance = pd.concat({s.species: s.columns for s in summaries}, names=["species"])
    importance.reset_index(0).to_parquet(folder / "importance.parquet", index=False)
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2), encoding="utf-8")
    modules = {"charts": charts, "limits": mistakes, "published": published}
    context = {"summaries": summaries, "rules": _RULE_NAMES, **modules, **manifest}
    write_page(folder / "report.html", "study/study.html", **context)
