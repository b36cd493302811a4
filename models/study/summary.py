"""Turn one species' repeats into the paper's tables."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from models.study import published
from models.study.dataset import Dataset
from models.study.mistakes import Mistakes, consistent_mistakes
from models.study.protocol import CLASSIFIERS, FPR_GRID, TARGETS, UNTESTED, Arrays
from models.study.thresholds import DEFAULT_RULE, METRICS, RULES

ANALYSES = {"top_features": CLASSIFIERS, "regression": ("forest",)}
_KEYS = ["classifier", "threshold_rule"]
_QUANTILES = {"low": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "high": 0.95}


@dataclass(frozen=True)
class Summary:
    """A frame of quantiles has the columns of `_QUANTILES`, taken over the repeats."""

    species: str
    size: dict[str, int]
    metrics: pd.DataFrame  # the rows of metrics.parquet
    analyses: pd.DataFrame  # the rows of sensitivity.parquet
    means: pd.DataFrame  # mean, sd and published, by classifier, rule and metric
    changes: pd.DataFrame  # mean, sd, change and change_sd, by analysis, classifier and metric
    roc: pd.DataFrame  # quantiles of sensitivity, by classifier and false-positive rate
    targets: pd.DataFrame  # quantiles, by classifier, target sensitivity and metric
    confusion: pd.DataFrame  # the forest's quantiles, by true class and verdict
    columns: pd.DataFrame  # label, group, quantiles of importance, cumulative and coefficient
    groups: pd.DataFrame  # columns, quantiles of importance, and coefficient_share
    agreement: float  # rank correlation of importance and the size of the coefficient
    mistakes: Mistakes


def summarise(species: str, dataset: Dataset, repeats: Iterable[Arrays]) -> Summary:
    at_risk = dataset.arrays["at_risk"]
    tested, flagged = np.zeros((2, len(at_risk)), int)
    results = []
    for result in repeats:
        tested += result["flagged"] != UNTESTED
        flagged += result["flagged"] == 1
        results.append({name: values for name, values in result.items() if name != "flagged"})
    stacked = {name: np.stack([result[name] for result in results]) for name in results[0]}

    metrics = _rows(species, stacked["metrics"], CLASSIFIERS)
    analyses = {n: _rows(species, stacked[n], of) for n, of in ANALYSES.items() if n in stacked}
    columns, groups = _importance(dataset.columns, stacked["importance"], stacked["coefficients"])
    ranks = columns[["median", "coefficient"]].abs().corr("spearman")
    return Summary(
        species=species,
        size={"holdings": len(at_risk), "at_risk": int(at_risk.sum()), "columns": len(columns)},
        metrics=metrics,
        analyses=_joined(analyses).reset_index(0),
        means=_means(species, metrics),
        changes=_joined({name: _change(rows, metrics) for name, rows in analyses.items()}),
        roc=_quantiles(stacked["roc"], CLASSIFIERS, FPR_GRID),
        targets=_quantiles(stacked["targets"], CLASSIFIERS, TARGETS, METRICS),
        confusion=_confusion(_by_default_rule(metrics).loc["forest"]),
        columns=columns,
        groups=groups,
        agreement=float(ranks.iloc[0, 1]),
        mistakes=consistent_mistakes(dataset, tested, flagged),
    )


def _joined(analyses: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(analyses, names=["analysis"]) if analyses else pd.DataFrame()


def _rows(species: str, values: np.ndarray, classifiers: tuple[str, ...]) -> pd.DataFrame:
    keys = pd.MultiIndex.from_product(
        [[species], range(len(values)), classifiers, RULES], names=["species", "repeat", *_KEYS]
    )
    rows = pd.DataFrame(values.reshape(len(keys), -1), keys, list(METRICS)).reset_index()
    return rows[["species", *_KEYS, "repeat", *METRICS]]


def _mean_and_sd(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    grouped = rows.groupby(keys, sort=False)[list(METRICS)]
    return pd.DataFrame({"mean": grouped.mean().stack(), "sd": grouped.std().stack()})


def _means(species: str, metrics: pd.DataFrame) -> pd.DataFrame:
    means = _mean_and_sd(metrics, _KEYS)
    means["published"] = [
        published.MEANS.get((species, classifier, metric), np.nan)
        if rule == DEFAULT_RULE
        else np.nan
        for classifier, rule, metric in means.index
    ]
    return means


def _by_default_rule(rows: pd.DataFrame) -> pd.DataFrame:
    chosen = rows[rows["threshold_rule"] == DEFAULT_RULE]
    return chosen.set_index(["classifier", "repeat"])[list(METRICS)]


def _change(analysis: pd.DataFrame, metrics: pd.DataFrame) -> pd.DataFrame:
    """An analysis against the main result of the same split."""
    values = _by_default_rule(analysis)
    change = _mean_and_sd(values - _by_default_rule(metrics).loc[values.index], ["classifier"])
    return _mean_and_sd(values, ["classifier"]).assign(
        change=change["mean"], change_sd=change["sd"]
    )


def _quantiles(values: np.ndarray, *levels: Iterable) -> pd.DataFrame:
    """`values` has the repeats first, then one axis for each of `levels`."""
    keys = pd.MultiIndex.from_product(levels) if len(levels) > 1 else pd.Index(*levels)
    table = pd.DataFrame(values.reshape(len(values), -1), columns=keys)
    return table.quantile(list(_QUANTILES.values())).set_axis(list(_QUANTILES)).T


def _confusion(forest: pd.DataFrame) -> pd.DataFrame:
    shares = [forest["sensitivity"], 1 - forest["sensitivity"], forest["fpr"], 1 - forest["fpr"]]
    return _quantiles(np.column_stack(shares), ("at_risk", "other"), ("flagged", "passed"))


def _importance(
    described: pd.DataFrame, importance: np.ndarray, coefficients: np.ndarray
) -> tuple[pd.DataFrame, pd.DataFrame]:
    columns = described.join(_quantiles(importance, described.index))
    columns["coefficient"], columns["mean"] = np.median(coefficients, 0), importance.mean(axis=0)
    columns = columns.sort_values("median", ascending=False, kind="stable")
    columns["cumulative"] = columns.pop("mean").cumsum()

    totals = pd.DataFrame(importance.T).groupby(described["group"]).sum()
    sizes = columns["coefficient"].abs().groupby(columns["group"]).sum()
    groups = _quantiles(totals.to_numpy().T, totals.index).assign(
        columns=described["group"].value_counts(), coefficient_share=sizes / sizes.sum()
    )
    return columns, groups.sort_values("median", ascending=False, kind="stable")
