"""The public Python interface."""

import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import farmrisk
from pipelines.cli import farmrisk as commands
from tests.running import simulated
from tests.tables import write

ROOT = Path(__file__).parents[2]
FORMAT_1 = ROOT / "tests" / "outputs" / "stored" / "format-1" / "run"


def with_own_modules(folder):
    for name in ("models", "features", "outputs", "pipelines", "registries"):
        (folder / f"{name}.py").write_text("MINE = True")
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}


@pytest.mark.parametrize("name", ["run", "check"])
def test_every_option_of_the_command_is_there(name):
    own = set(inspect.signature(getattr(farmrisk, name)).parameters)
    assert own >= {option.name for option in commands.commands[name].params}


def test_it_imports_no_library_and_works_beside_modules_of_our_names(tmp_path):
    script = f"""import sys, farmrisk
assert not {{"pandas", "numpy", "matplotlib", "click", "logging"}} & sys.modules.keys()
import models
assert len(farmrisk.open_run({str(FORMAT_1)!r}).obligations)
import features
assert models.MINE and features.MINE"""
    environment = with_own_modules(tmp_path)
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)


def test_a_run_of_the_first_release_opens_in_todays_columns(tmp_path):
    old = farmrisk.open_run(shutil.copytree(FORMAT_1, tmp_path / "-old"))
    assert old.scores.equals(pd.read_parquet(FORMAT_1 / "scores.parquet"))
    stored = pd.read_parquet(FORMAT_1 / "plan.parquet")
    assert sorted(old.plan["holding_id"]) == sorted(stored["holding_id"])
    assert set(old.obligations["visit_id"].dropna()) <= set(old.plan["visit_id"])
    assert (len(old.focus), len(old.backtest), len(old.features("pigs"))) == (0, 26, 61)
    assert "Synthetic data" in repr(old)
    with pytest.raises(farmrisk.UserError, match="no goats, only cattle, pigs"):
        old.features("goats")
    (old.folder / "features" / "pigs.parquet").write_text("")
    with pytest.raises(farmrisk.UserError, match="missing or has changed"):
        old.features("pigs")


def test_bad_input_raises_the_commands_message(tmp_path):
    write(tmp_path, holdings="holding_id,canton\nA,BE")
    with pytest.raises(farmrisk.UserError, match="inspections: the table is missing") as caught:
        farmrisk.check(tmp_path, as_of=datetime(2025, 1, 1))
    assert "Rows read" in caught.value.__notes__[0]
    with pytest.raises(farmrisk.UserError, match=r"\AInvalid value for '--as-of'"):
        farmrisk.run(tmp_path, as_of="soon")


NOTEBOOK_START = """
import logging, os, matplotlib, matplotlib.pyplot
matplotlib.pyplot.close(matplotlib.pyplot.figure())  # the notebook's backend starts
def state():
    root = logging.getLogger()
    process = dict(os.environ), os.getcwd(), os.umask(0o022)
    return process, root.level, root.handlers[:], dict(matplotlib.rcParams)
state()
before = state()
"""


@pytest.mark.slow
def test_the_manuals_page_runs_in_one_kernel_and_leaves_it_as_it_was(tmp_path):
    from jupyter_client.manager import start_new_kernel

    simulated(tmp_path / "extracts", holdings=700, violation_rate=0.3)
    page = (ROOT / "docs/how-to/python.md").read_text(encoding="utf-8")
    cells = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    shown = []
    kernel, client = start_new_kernel(cwd=str(tmp_path), env=with_own_modules(tmp_path))
    try:
        for cell in (NOTEBOOK_START, *cells, "import models\nassert models.MINE"):
            reply = client.execute_interactive(
                f"{cell}\nassert state() == before", timeout=600, output_hook=shown.append
            )
            assert reply["content"]["status"] == "ok", reply["content"]
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    outputs = [message["content"] for message in shown]
    assert sum("image/png" in output.get("data", ()) for output in outputs) == 3
    printed = json.dumps([output.get("text") for output in outputs])
    for words in ("ready for a run", "Build features", "Synthetic data", "cattle_events ends on"):
        assert words in printed

    run, old = farmrisk.open_run(tmp_path / "run-2025"), farmrisk.open_run(FORMAT_1)
    assert run.scores.equals(farmrisk.open_run(tmp_path / "run-2025-small").scores)
    for table in ("obligations", "focus"):
        assert list(getattr(old, table)) == list(getattr(run, table))
    for own in (run, old):
        for species in own.species:
            explanation, holdings = (
                own.explanation(species),
                own.explanations(species)["holding_id"],
            )
            scores = own.scores.query("species == @species").set_index("holding_id")["score"]
            total = explanation.base_values + explanation.values.sum(axis=1)
            np.testing.assert_allclose(total, scores[holdings], atol=1e-5)
