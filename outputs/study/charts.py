"""The figures of the paper, drawn from a study's summary."""

import textwrap

import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from models.study.summary import Summary
from outputs.pages.charts import (
    BLUE,
    COLOURS,
    DASHES,
    GREY,
    ORANGE,
    embed,
    house_style,
    new_figure,
)

CLASSIFIER_NAMES = {
    "forest": "Random forest",
    "logistic": "Logistic regression",
    "svm": "SVM",
    "neural_net": "Neural net",
    "committee": "Committee",
}
METRIC_NAMES = {
    "auc": "AUC",
    "sensitivity": "Sensitivity",
    "precision": "Precision",
    "accuracy": "Accuracy",
    "f1": "F1",
    "fpr": "False-positive rate",
}
TOP_COLUMNS = 25


def _lines(
    axes: Axes, quantiles: pd.DataFrame, names: dict[str, str], band: tuple[str, str]
) -> None:
    """A median line and a band for each of `names`, which the first index level holds."""
    for (key, name), colour, dashes in zip(names.items(), COLOURS, DASHES, strict=False):
        rows = quantiles.xs(key)
        axes.fill_between(
            rows.index, *(rows[edge] for edge in band), color=colour, alpha=0.13, lw=0
        )
        axes.plot(rows.index, rows["median"], color=colour, ls=dashes, label=name)
    axes.set(xlim=(0, 1), ylim=(0, 1.01))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


@house_style
def roc_curves(summary: Summary) -> Markup:
    figure = new_figure(7.5, 3.6)
    curves, spread = figure.subplots(1, 2, sharey=True)
    _lines(curves, summary.roc, CLASSIFIER_NAMES, ("q1", "q3"))
    curves.plot([0, 1], [0, 1], color=GREY, lw=0.7)
    curves.set(xlabel="False-positive rate", ylabel="Sensitivity", title="ROC curves")
    curves.legend(loc="lower right")
    chosen = summary.metrics[summary.metrics["threshold_rule"] == "compromise"]
    spread.boxplot(
        [chosen.loc[chosen["classifier"] == key, "sensitivity"] for key in CLASSIFIER_NAMES],
        tick_labels=[name.replace(" ", "\n") for name in CLASSIFIER_NAMES.values()],
        whis=(5, 95),
        showfliers=False,
    )
    spread.set(title="Sensitivity at the chosen threshold")
    spread.tick_params(axis="x", labelsize=8)
    return embed(figure, f"ROC curves and sensitivity of each classifier for {summary.species}")


@house_style
def target_curves(summary: Summary) -> Markup:
    figure = new_figure(7.5, 3.6)
    forest, all_classifiers = figure.subplots(1, 2)
    metrics = {key: name for key, name in METRIC_NAMES.items() if key != "auc"}
    _lines(forest, summary.targets.xs("forest").swaplevel(), metrics, ("low", "high"))
    forest.set(xlabel="Target sensitivity", title="The forest")
    _lines(
        all_classifiers, summary.targets.xs("precision", level=2), CLASSIFIER_NAMES, ("q1", "q3")
    )
    all_classifiers.set(xlabel="Target sensitivity", title="Precision of each classifier")
    all_classifiers.autoscale(axis="y")
    all_classifiers.set_ylim(bottom=0)
    for axes in (forest, all_classifiers):
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2)
    return embed(figure, f"Metrics against target sensitivity for {summary.species}")


@house_style
def top_columns(summary: Summary) -> Markup:
    top = summary.columns.head(TOP_COLUMNS)
    figure = new_figure(9.5, 1.1 + 0.22 * len(top))
    boxes, cumulative, logistic = figure.subplots(1, 3, sharey=True, width_ratios=(3, 1.5, 2))
    rows = np.arange(len(top))
    names = {"low": "whislo", "median": "med", "high": "whishi"}
    boxes.bxp(
        top.rename(columns=names).to_dict("records"),
        rows.tolist(),
        orientation="horizontal",
        showfliers=False,
        manage_ticks=False,
        widths=0.6,
    )
    boxes.set_yticks(rows, [textwrap.fill(text, 62, max_lines=1) for text in top["label"]])
    boxes.set(title="Importance in the forest", xlim=(0, None), ylim=(len(top) - 0.4, -0.6))
    cumulative.plot(top["cumulative"], rows, marker=".")
    cumulative.set(title="Cumulative", xlim=(0, None))
    logistic.barh(rows, top["coefficient"], color=np.where(top["coefficient"] > 0, ORANGE, BLUE))
    logistic.axvline(0, color=GREY, lw=0.7)
    logistic.set(title="Logistic coefficient")
    for axes in (boxes, cumulative):
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return embed(figure, f"The most important features for {summary.species}")
