"""Run the main job in this process without Prefect, or any command in a process of its own."""

import os
import subprocess
import sys

from pipelines.job.request import Request
from pipelines.prefect_setup.session import QUIET_AND_OFFLINE
from pipelines.settings import Settings
from registries.simulation import World, simulate

COMMAND = [sys.executable, "-m", "pipelines"]


def simulated(folder, **world):
    folder.mkdir()
    simulate(folder, World(**{"only_cattle_and_pigs": True} | world))
    return folder


def run_job(extracts, out, settings=None, times=1, **choices):
    os.environ.update(QUIET_AND_OFFLINE)
    from pipelines.job.flow import main_job
    from pipelines.prefect_setup.steps import Steps

    class WithoutServer(Steps):
        def run(self, step, name):
            work = step.fn.__wrapped__
            return lambda *args, **kwargs: [work(*args, **kwargs) for _ in range(times)][-1]

        def show(self, counts):
            pass

    settings = Settings.model_validate(
        {"model": {"trees": 60, "least_at_risk": 42}} | (settings or {})
    )
    main_job(Request(extracts, out, **choices), settings, WithoutServer(lambda _: None))
    return out


def farmrisk(*arguments, env=None, **options):
    command = [*COMMAND, *map(str, arguments)]
    env = os.environ | (env or {})
    return subprocess.run(command, capture_output=True, text=True, env=env, timeout=280, **options)
