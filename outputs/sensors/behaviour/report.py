"""The pages of `sensors behaviour`: one after training, one after classifying."""

from pathlib import Path

import numpy as np
import pandas as pd
from markupsafe import Markup

from outputs.pages.charts import BLUE, GREY, embed, house_style, new_figure
from outputs.pages.rendering import write_page


def write_training_report(path: Path, metrics: pd.DataFrame, **context: object) -> None:
    charts = {target: _comparison(rows) for target, rows in metrics.groupby("target")}
    write_page(path, "sensors/behaviour/training.html", metrics=metrics, charts=charts, **context)


def write_budget_report(path: Path, budgets: pd.DataFrame, **context: object) -> None:
    """`budgets` has the whole days only, indexed by animal and day."""
    chart = _daily(budgets) if len(budgets) else None
    write_page(path, "sensors/behaviour/budgets.html", chart=chart, **context)


@house_style
def _comparison(metrics: pd.DataFrame) -> Markup:
    scores = metrics.pivot(index="method", columns="split", values="macro_f1").sort_values("animal")
    figure = new_figure(height=1.1 + 0.24 * len(scores))
    axes = figure.subplots()
    axes.hlines(scores.index, scores["animal"], scores["random"], color=GREY, linewidth=0.8)
    axes.plot(scores["random"], scores.index, "o", color=GREY, mfc="white", label="Random windows")
    axes.plot(scores["animal"], scores.index, "o", color=BLUE, label="Held-out animals")
    axes.set(xlim=(0, 1.02), xlabel="Macro-F1", ylim=(-0.6, len(scores) - 0.4))
    figure.legend(loc="outside upper right", ncols=2)
    return embed(figure, "Each method's macro-F1 on held-out animals and on random windows")


@house_style
def _daily(budgets: pd.DataFrame) -> Markup:
    measures = dict(budgets.iloc[:, :12].items())
    rows = -(-len(measures) // 3)
    figure = new_figure(width=9, height=0.5 + 1.7 * rows)
    days = budgets.index.get_level_values("time")
    margin = np.timedelta64(1, "D")
    ticks = pd.date_range(days.min(), days.max(), periods=3).normalize().unique()
    for place, (name, hours) in enumerate(measures.items(), start=1):
        axes = figure.add_subplot(rows, 3, place)
        axes.plot(days, hours, ".", color=BLUE, alpha=0.4, rasterized=len(days) > 500)
        axes.set(
            title=name,
            ylim=(0, 1.1 * hours.max() + 0.1),
            xlim=(days.min() - margin, days.max() + margin),
        )
        axes.set_xticks(ticks, ticks.strftime("%d %b"))
    return embed(figure, "Hours per day in each class, with one dot per animal and day")
