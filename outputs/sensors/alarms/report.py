"""The page of `farmrisk sensors alarms`."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from models.sensors.alarms.lists import AnimalPlot
from outputs.pages.charts import (
    COLOURS,
    GREY,
    ORANGE,
    embed,
    house_style,
    label_dates,
    new_figure,
)
from outputs.pages.rendering import write_page

if TYPE_CHECKING:  # slow to import
    from models.sensors.alarms.validation import Validation

MOST_KINDS = 6


def write_alarm_report(
    path: Path, plotted: list[AnimalPlot], validation: "Validation | None", **context: object
) -> None:
    charts = {"animals": _animals(plotted) if plotted else None}
    if validation:
        kinds = list(validation.kinds["kind"][:MOST_KINDS])
        charts["curves"] = _curves(validation.curves)
        charts["aligned"] = _aligned(validation.aligned, kinds)
    write_page(path, "sensors/alarms/report.html", charts=charts, validation=validation, **context)


@house_style
def _animals(plotted: list[AnimalPlot]) -> Markup:
    figure, panels = _panels(len(plotted), 1.9)
    for axes, animal in zip(panels, plotted, strict=True):
        _lines(axes, animal.deviations.asfreq("D"), animal.animal_id)
        top = axes.get_xaxis_transform()
        axes.plot(
            animal.alarms, [0.97] * len(animal.alarms), "v", color=ORANGE, ms=4, transform=top
        )
        for time, kind in animal.events:
            axes.axvline(time, color="black", lw=0.8, ls="--")
            axes.text(time, 0.02, f" {kind[:20]}", fontsize=7, transform=top)
        label_dates(axes)
    _legend(figure, list(plotted[0].deviations))
    return embed(figure, "Deviations, alarms and events of single animals")


@house_style
def _aligned(deviations: pd.DataFrame, kinds: list[str]) -> Markup:
    figure, panels = _panels(len(kinds), 2.1)
    for axes, kind in zip(panels, kinds, strict=True):
        _lines(axes, deviations.loc[kind], kind)
        axes.axvline(0, color="black", lw=0.8, ls="--")
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    figure.supxlabel("Days from the record", fontsize=9)
    _legend(figure, list(deviations))
    return embed(figure, "Median deviation of each measure around each kind of event")


@house_style
def _curves(curves: dict[str, pd.DataFrame]) -> Markup:
    figure = new_figure(9, 3.6)
    roc, events = figure.subplots(1, 2)
    for colour, (name, curve) in zip((*COLOURS, "black"), curves.items(), strict=False):
        roc.plot(curve["false_alarm_rate"], curve["sick_days"], color=colour, label=name)
        events.plot(curve["false_alarm_rate"], curve["events"], color=colour)
    roc.set(title="ROC: days near an event with an alarm", xlim=(0, 1))
    events.set(title="Events detected", xlim=(0, 0.1))
    for axes in (roc, events):
        axes.set(xlabel="False alarms per healthy animal-day", ylim=(0, 1.02))
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    figure.legend(loc="outside right center")
    return embed(figure, "Detection against false alarms, by method")


def _panels(count: int, height: float) -> tuple[Figure, list[Axes]]:
    rows = -(-count // 2)
    figure = new_figure(9, height * rows + 0.6)
    figure.supylabel("Standard deviations", fontsize=9)
    return figure, [figure.add_subplot(rows, min(count, 2), place + 1) for place in range(count)]


def _lines(axes: Axes, deviations: pd.DataFrame, title: str) -> None:
    axes.plot(deviations.index, deviations.clip(-12, 12), lw=1)
    axes.axhline(0, color=GREY, lw=0.5)
    axes.set_title(title[:40], loc="left")
    axes.margins(y=0.12)


def _legend(figure: Figure, measures: list[str]) -> None:
    if len(measures) <= len(COLOURS):  # past that, colours repeat
        lines = figure.axes[0].lines[: len(measures)]
        figure.legend(lines, measures, loc="outside upper center", ncols=len(measures))
