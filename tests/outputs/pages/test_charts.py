import base64
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest

from outputs.pages.charts import embed, house_style, new_figure

# In a process of its own, since this one has imported everything already.
IMPORT_AND_DRAW = """
import importlib, pkgutil, types
import matplotlib, numpy as np

matplotlib.use("TkAgg")
before = matplotlib.rcParams.copy()
import matplotlib.pyplot as plt, outputs
for module in pkgutil.walk_packages(outputs.__path__, "outputs."):
    importlib.import_module(module.name)
from outputs.report.charts import waterfall

assert "<img" in waterfall(types.SimpleNamespace(first=(["a", "b"], np.array([0.1, -0.2]), 0.3)))
assert matplotlib.rcParams == before and matplotlib.get_backend(auto_select=False) == "TkAgg"
assert not plt.get_fignums()
"""


def test_importing_and_drawing_need_no_display_and_change_no_setting():
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [sys.executable, "-c", IMPORT_AND_DRAW]
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_the_waterfall_leaves_open_figures_and_interactive_mode_alone():
    from outputs.report.charts import waterfall

    with plt.rc_context(), plt.ion():
        plt.switch_backend("Agg")
        current, other = plt.figure(), plt.figure()
        plt.figure(current)
        waterfall(SimpleNamespace(first=(["a", "b"], np.array([0.1, -0.2]), 0.3)))
        assert plt.gcf() is current and not current.axes and not other.axes
        assert plt.get_fignums() == [current.number, other.number] and plt.isinteractive()
        plt.close("all")


@pytest.mark.filterwarnings("error")
def test_the_house_style_holds_on_every_call_and_keeps_text_as_text():
    @house_style
    def draw():
        figure = new_figure()
        figure.subplots().plot([0, 1])
        figure.suptitle(r"$\no_formula$ 牛")
        return embed(figure, "A line")

    first = draw()
    assert draw() == first
    assert b"#0072b2" in base64.b64decode(re.search('base64,(.*)"', first)[1])
