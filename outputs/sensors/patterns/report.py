"""The page of `farmrisk sensors patterns`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from scipy.cluster.hierarchy import leaves_list

from models.sensors.patterns.clusters import Clusters
from outputs.pages.charts import COLOURS, GREY, embed, house_style, label_dates, new_figure
from outputs.pages.rendering import write_page

MOST_TICKS = 70
MOST_BRANCHES = 300
PALETTE = np.array([*COLOURS, "#000000", "#F0E442", "#8C510A"])


@dataclass(frozen=True)
class Side:
    """The animals, or the days."""

    table: pd.DataFrame  # cluster, mean and entropy; missing for those left out
    clusters: Clusters
    factors: pd.DataFrame

    @property
    def sizes(self) -> pd.DataFrame:
        return self.table.groupby("cluster").agg(
            size=("mean", "size"), mean=("mean", "mean"), entropy=("entropy", "mean")
        )

    @property
    def levels(self) -> list[pd.DataFrame]:
        """For each factor, the count by cluster and level."""
        return [pd.crosstab(self.clusters.labels, f.to_numpy()) for _, f in self.factors.items()]


def write_pattern_report(
    path: Path, matrix: pd.DataFrame, sides: dict[str, Side], measure: str, **context: object
) -> None:
    charts = {"heatmap": _heatmap(matrix, sides, measure), "entropy": _entropy(matrix, sides)}
    write_page(
        path,
        "sensors/patterns/report.html",
        charts=charts,
        sides=sides,
        measure=measure,
        palette=PALETTE,
        **context,
    )


@house_style
def _heatmap(matrix: pd.DataFrame, sides: dict[str, Side], measure: str) -> Markup:
    figure = new_figure(9, 8)
    axes = figure.subplot_mosaic(
        [["key", ".", "days"], [".", ".", "days band"], ["animals", "animals band", "map"]],
        width_ratios=(7, 1, 42),
        height_ratios=(7, 1, 42),
    )
    order = {}
    for name, side in sides.items():
        clusters = side.clusters
        order[name] = leaves_list(clusters.linkage)
        _dendrogram(axes[name], clusters.linkage, order[name], upright=name == "days")
        band = ((clusters.labels[order[name]] - 1) % len(PALETTE))[None]
        axes[f"{name} band"].imshow(
            band if name == "days" else band.T,
            cmap=ListedColormap(list(PALETTE)),
            clim=(-0.5, len(PALETTE) - 0.5),
            aspect="auto",
            interpolation="nearest",
        )
    ordered = matrix.iloc[order["animals"], order["days"]]
    image = axes["map"].imshow(
        ordered, aspect="auto", interpolation="nearest", clim=np.nanpercentile(ordered, [1, 99])
    )
    figure.colorbar(image, axes["key"].inset_axes((0, 0.4, 1, 0.15)), orientation="horizontal")
    axes["key"].set_title(measure[:20], y=0.6)
    for name, part in axes.items():
        part.set_axis_on() if name == "map" else part.set_axis_off()
    axes["map"].yaxis.tick_right()
    for axis, labels, rotation in (
        (axes["map"].yaxis, ordered.index.str[:20], 0),
        (axes["map"].xaxis, ordered.columns.strftime("%Y-%m-%d"), 90),
    ):
        shown = labels if len(labels) <= MOST_TICKS else []
        axis.set_ticks(range(len(shown)), shown, fontsize=6, rotation=rotation)
    return embed(figure, f"Heatmap of {measure}, with the dendrograms of animals and days")


def _dendrogram(axes: Axes, linkage: np.ndarray, order: np.ndarray, upright: bool) -> None:
    """The top branches. SciPy's own drawing recurses, and fails on a deep tree."""
    place, height = (
        list(np.argsort(order).astype(float)),
        np.r_[np.zeros(len(order)), linkage[:, 2]],
    )
    branches = []
    for left, right, top in zip(*linkage[:, :2].astype(int).T, linkage[:, 2], strict=True):
        a, b = place[left], place[right]
        branches.append([(a, height[left]), (a, top), (b, top), (b, height[right])])
        place.append((a + b) / 2)
    lines = np.array(branches[-MOST_BRANCHES:])
    axes.add_collection(
        LineCollection(list(lines if upright else lines[..., ::-1]), color=GREY, lw=0.7)
    )
    top, end = height[-1] * 1.03 or 1, len(order) - 0.5
    if upright:
        axes.set(xlim=(-0.5, end), ylim=(0, top))
    else:
        axes.set(ylim=(end, -0.5), xlim=(top, 0))


@house_style
def _entropy(matrix: pd.DataFrame, sides: dict[str, Side]) -> Markup:
    figure = new_figure(9, 2.8)
    animals, days = figure.subplots(1, 2, sharey=True)
    for axes, name, x in ((animals, "animals", None), (days, "days", matrix.columns)):
        bits, labels = sides[name].table["entropy"].dropna(), sides[name].clusters.labels
        x = np.argsort(np.argsort(bits)) + 1 if x is None else x
        colours = PALETTE[(labels - 1) % len(PALETTE)]
        axes.scatter(x, bits, s=12, c=colours, rasterized=len(bits) > 1000)
    animals.set(xlabel="Animals, by entropy", ylabel="Entropy, bits", ylim=(-0.05, 2.05))
    label_dates(days)
    days.set_xlabel("Days")
    return embed(figure, "Entropy of each animal and each day, coloured by cluster")
