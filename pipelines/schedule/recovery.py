"""Clear up after a kill, a power cut or an outage. Import this in a Prefect session."""

from datetime import UTC, datetime
from uuid import UUID

from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Crashed

_MAKE_UP = "make-up"
_UNDER_WAY = {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}


def close_stale_runs(deployment: str) -> bool:
    """End the runs that nobody is working on. Returns whether one is owed in their place.

    The caller holds the serving lock, so no run is really under way. A make-up run that was
    itself cut short is owed no other, since it may be what brings the machine down.
    """
    with get_client(sync_client=True) as client:
        try:
            ours = {"any_": [client.read_deployment_by_name(deployment).id]}
        except ObjectNotFound:
            return False
        cut_short = _runs(client, deployment_id=ours, state=_UNDER_WAY)
        for run in cut_short:
            within = _runs(client, parent_flow_run_id={"any_": [run.id]}, state=_UNDER_WAY)
            for stale in (*within, run):
                client.set_flow_run_state(stale.id, Crashed(message="Cut short."), force=True)
        waiting = {"type": {"any_": ["SCHEDULED"]}}
        past = {"before_": datetime.now(UTC)}
        missed = _runs(client, deployment_id=ours, state=waiting, expected_start_time=past)
        for run in missed:
            client.set_flow_run_state(run.id, Cancelled(message="Missed."), force=True)
    return bool(missed) or any(_MAKE_UP not in run.tags for run in cut_short)


def make_up_run(deployment: UUID) -> None:
    with get_client(sync_client=True) as client:
        client.create_flow_run_from_deployment(deployment, tags=[_MAKE_UP])


def _runs(client: SyncPrefectClient, **conditions: object) -> list[FlowRun]:
    return client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(conditions))
