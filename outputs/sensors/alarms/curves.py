"""The chart of each method's detection against its false alarms."""

import pandas as pd
from markupsafe import Markup
from matplotlib.ticker import PercentFormatter

from outputs.pages.charts import COLOURS, embed, house_style, new_figure


@house_style
def detection_chart(curves: dict[str, pd.DataFrame]) -> Markup:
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
