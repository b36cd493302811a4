"""Run the main job in this process without Prefect, or any command in a process of its own."""

import os
import subprocess
import sys

from pipelines.job.request import Request
from pipelines.job.steps import main_job
from pipelines.settings import Settings
from registries.simulation import World, simulate

COMMAND = [sys.executable, "-m", "pipelines"]


def simulated(folder, **world):
    folder.mkdir()
    simulate(folder, World(**world))
    return folder


def run_job(extracts, out, settings=None, **choices):
    settings = Settings.model_validate({"model": {"trees": 60}} | (settings or {}))
    main_job(Request(extracts, out, settings, **choices), lambda _, work: work(), lambda _: None)
    return out


def farmrisk(*arguments, env=None, **options):
    command = [*COMMAND, *map(str, arguments)]
    env = os.environ | (env or {})
    return subprocess.run(command, capture_output=True, text=True, env=env, timeout=280, **options)
