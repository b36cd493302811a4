import numpy as np
import pandas as pd

from models.sensors.alarms.lists import AnimalPlot
from outputs.sensors.alarms.panels import animal_panel, kind_panel


def test_values_alarms_and_events_lie_on_their_ticks_and_gaps_stay_open():
    days = pd.to_datetime(["2025-01-01", "2025-01-02", "2025-01-04", "2025-01-05"])
    deviations = pd.DataFrame({"milk": [0, 2, -1, np.nan]}, days)
    panel = animal_panel(AnimalPlot("a", deviations, pd.Series(days[1:2]), [(days[2], "heat")]))
    x = {int(day[-2:]): place for place, day in panel.x_ticks}
    y = {int(size): place for place, size in panel.y_ticks}
    assert panel.lines == {"milk": f"M{x[1]} {y[0]}h0L{x[2]} {y[2]}M{x[4]} {y[-1]}h0"}
    assert (panel.alarms, panel.events, panel.zero) == ([x[2]], [(x[4], "heat")], y[0])
    assert y[2] < y[0] and x[1] < x[2]


def test_the_day_of_the_record_is_shown_even_without_a_value():
    panel = kind_panel("calving", pd.DataFrame({"milk": [1.0, 2.0]}, [-3, -2]))
    assert panel.x_ticks[-1] == (panel.events[0][0], "0")
