"""The main job as a Prefect flow."""

from collections.abc import Callable

from pipelines.folders import require_vacant
from pipelines.job.request import Request
from pipelines.prefect_setup.session import prefect_session, step


def run_flow(request: Request, say: Callable[[str], None]) -> list[str]:
    require_vacant(request.out)  # says so at once, not after Prefect has started
    with prefect_session(request.settings.machine.prefect_url):
        from prefect import flow

        from pipelines.job.steps import main_job

        result: list[str] = []

        @flow(name="farmrisk-run", persist_result=False)
        def run(extracts: str, out: str) -> None:
            result.extend(step("Main job", lambda: main_job(request, step, say)))

        run(str(request.extracts), str(request.out))
        return result
