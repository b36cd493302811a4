"""The built wheel, in an environment of its own, away from the checkout."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.slow
def test_the_demo_runs_from_the_wheel_without_any_extra(tmp_path):
    def run(*command):
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    run(sys.executable, "-m", "venv", "env")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": tmp_path / "env"}))
    run(scripts / "python", "-m", "pip", "wheel", "--no-deps", ROOT)
    [wheel] = tmp_path.glob("farmrisk-*.whl")
    run(scripts / "python", "-m", "pip", "install", "--constraint", ROOT / "constraints.txt", wheel)
    assert "report.html" in run(scripts / "farmrisk", "demo", "--out", "demo")
    assert len(list(tmp_path.glob("demo/cantons/*/priority.xlsx"))) == 4
