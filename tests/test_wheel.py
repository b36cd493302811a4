"""The built wheel and the git install, in an environment of their own, away from the checkout."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FROM_PYTHON = """
import farmrisk, importlib.resources, pathlib
assert importlib.resources.files(farmrisk).joinpath("py.typed").is_file()
assert "site-packages" in farmrisk.__file__
assert len(farmrisk.open_run("demo").explanation("cattle"))
settings = "input.tables.holdings = { database = 'postgresql://127.0.0.1/x', query = 'x' }"
pathlib.Path("farmrisk.toml").write_text(settings)
try:
    farmrisk.check(".")
except farmrisk.UserError as error:
    print(error)
"""


@pytest.mark.slow
def test_the_demo_runs_from_the_wheel_without_any_extra(tmp_path):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*command):
        result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    run(sys.executable, "-m", "venv", "env")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": tmp_path / "env"}))
    run(scripts / "python", "-m", "pip", "wheel", "--no-deps", ROOT)
    [wheel] = tmp_path.glob("farmrisk-*.whl")
    run(scripts / "python", "-m", "pip", "install", "--constraint", ROOT / "constraints.txt", wheel)
    assert "report.html" in run(scripts / "farmrisk", "demo", "--out", "demo")
    assert len(list(tmp_path.glob("demo/cantons/*/priority.xlsx"))) == 4

    (tmp_path / "models.py").write_text("")
    assert "extra `postgres`" in run(scripts / "python", "-c", FROM_PYTHON)
    run(scripts / "python", "-m", "pip", "uninstall", "--yes", "farmrisk")
    run(scripts / "python", "-m", "pip", "install", f"git+{ROOT.as_uri()}")
    assert "extra `postgres`" in run(scripts / "python", "-c", FROM_PYTHON)
