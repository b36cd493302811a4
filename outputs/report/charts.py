"""The charts of the authority's report."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple

import matplotlib.pyplot as plt
import numpy as np
import shap
from markupsafe import Markup
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from models.evaluation.evidence import Evidence
from models.explanation.drivers import Drivers
from models.index import MODELS
from outputs.pages.charts import (
    BLUE,
    DASHES,
    GREY,
    ORANGE,
    embed,
    figure_with_margins,
    house_style,
    new_figure,
)


@house_style
def backtest_chart(evidence: Evidence, names: dict[str, str]) -> Markup:
    figure = figure_with_margins(8.5, 3.1, left=0.7, top=0.1, bottom=0.5, wspace=0.22)
    gains, calibration = figure.subplots(1, 2)
    gains.plot([0, 1], [0, 1], color=GREY, linewidth=0.8, linestyle=":", label="Random choice")
    for ranker, curve in evidence.gains.items():
        style = (BLUE, "-") if ranker in MODELS else (ORANGE, "--")
        visits = np.linspace(0, 1, len(curve))
        gains.plot(visits, curve, color=style[0], linestyle=style[1], label=names[ranker])
    gains.set(xlabel="Visits made, from the top of the list", ylabel="Violations found")
    gains.legend(loc="lower right")
    if bands := evidence.calibration:
        risk, found, low, high = np.array([(b.mean_risk, *astuple(b.found)) for b in bands]).T
        top = max(high.max(), risk.max())
        calibration.plot([0, top], [0, top], color=GREY, linewidth=0.8, linestyle=":")
        errors = np.maximum([found - low, high - found], 0)
        calibration.errorbar(risk, found, errors, fmt="o", markersize=4, color=BLUE)
        calibration.set(xlabel="Risk given", ylabel="Visits with a violation")
    else:
        calibration.set_visible(False)
    for axes in figure.axes:
        axes.locator_params(nbins=5)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return embed(figure, "Violations found against visits made, and found against predicted risk")


@house_style
def beeswarm(drivers: Drivers) -> Markup:
    explanation = shap.Explanation(
        100 * drivers.shares, data=drivers.values, feature_names=drivers.labels
    )
    figure = new_figure(8.5, 1 + 0.3 * len(drivers.labels))
    axes = figure.subplots()
    with _seeded(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "All-NaN")  # a category has no value to colour by
        shap.plots.beeswarm(
            explanation,
            max_display=len(drivers.labels),
            color=LinearSegmentedColormap.from_list("values", [BLUE, "#c9ced6", ORANGE]),
            s=7,
            ax=axes,
            plot_size=None,
            show=False,
        )
    axes.set_xlabel("Contribution, in points of the score")
    _house_font(figure)
    return embed(figure, "SHAP values of the strongest features, one dot per holding")


@house_style
def waterfall(drivers: Drivers) -> Markup:
    labels, shares, base_value = drivers.first
    with _current_figure() as figure:
        explanation = shap.Explanation(100 * shares, 100 * base_value, feature_names=labels)
        with plt.rc_context({"text.parse_math": True}):  # its own tick labels are formulas
            explanation.feature_names = [label.replace("$", r"\$") for label in labels]
            shap.plots.waterfall(explanation, max_display=9, show=False)
            _house_font(figure)
            figure.set_size_inches(8.5, 3.8)
            figure.subplots_adjust(left=0.48, right=0.92, top=0.88, bottom=0.14)
            return embed(figure, "How the score of the first-ranked holding adds up")


@house_style
def patterns_chart(drivers: Drivers) -> Markup:
    rows, columns = -(-len(drivers.patterns) // 4), min(len(drivers.patterns), 4)
    size = 2.3 * columns + 0.3, 2.7 * rows
    figure = figure_with_margins(*size, left=0.4, top=0.3, bottom=1.2, wspace=0.25, hspace=1.25)
    for position, (series, patterns) in enumerate(drivers.patterns.items(), 1):
        axes = figure.add_subplot(rows, columns, position)
        for pattern, dashes in zip(patterns, DASHES, strict=False):
            risk = f", {pattern.mean_risk:.1%}" if pattern.holdings else ""
            label = f"{pattern.name} ({pattern.holdings:,}{risk})"
            axes.plot(pattern.centroid, linestyle=dashes, linewidth=1.3, label=label)
        axes.set(title=series.capitalize(), ylim=(0, 1.05), yticks=[0, 0.5, 1])
        axes.set_xticks([0, 3, 6, 9], ["Jan", "Apr", "Jul", "Oct"])
        axes.legend(fontsize=7.5, loc="upper left", bbox_to_anchor=(0, -0.17))
    return embed(figure, "The typical years of each series, relative to the year's peak")


def _house_font(figure: Figure) -> None:
    for axes in figure.axes:
        axes.tick_params(labelsize=9)
        for text in (axes.xaxis.label, axes.yaxis.label, *axes.texts):
            text.set_fontsize(9)


@contextmanager
def _current_figure() -> Iterator[Figure]:
    """shap draws a waterfall only through pyplot. This figure needs no backend and no display."""
    figure = Figure()
    FigureCanvasAgg.new_manager(figure, max(plt.get_fignums(), default=0) + 1)
    try:
        with plt.ioff():  # shap turns interactive mode off, and would leave it so
            yield plt.figure(figure)
    finally:
        plt.close(figure)


@contextmanager
def _seeded() -> Iterator[None]:
    """shap jitters its dots with NumPy's global generator."""
    state = np.random.get_state()
    np.random.seed(0)
    yield
    np.random.set_state(state)
