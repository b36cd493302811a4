"""The page of `farmrisk sensors alarms`."""

from pathlib import Path

from models.sensors.alarms.lists import AnimalPlot
from outputs.pages.rendering import write_page
from outputs.sensors.alarms.panels import animal_panel, kind_panel
lazy from models.sensors.alarms.validation import Validation
lazy from outputs.sensors.alarms.curves import detection_chart

MOST_KINDS = 6


def write_alarm_report(
    path: Path, plotted: list[AnimalPlot], validation: Validation | None, **context: object
) -> None:
    charts: dict[str, object] = {"animals": [animal_panel(animal) for animal in plotted]}
    if validation:
        kinds = validation.kinds["kind"][:MOST_KINDS]
        charts["curves"] = detection_chart(validation.curves)
        charts["aligned"] = [kind_panel(kind, validation.aligned.loc[kind]) for kind in kinds]
    write_page(path, "sensors/alarms/report.html", charts=charts, validation=validation, **context)
