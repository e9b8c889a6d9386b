"""One run as Temporal sees it: a workflow of one activity, which is tried once."""

import asyncio
from datetime import timedelta

from msgspec import Raw, Struct
from temporalio import exceptions, workflow
from temporalio.client import Client
from temporalio.common import RetryPolicy
from temporalio.envconfig import ClientConfig

from deskhand.service.fleet import parts_of
from deskhand.task.errors import DeskhandError
from deskhand.task.run import Run

FORMAT = 3
ACTIVITY = "deskhand-perform"
# A worker acts only for LEASE_SECONDS after the server last heard from it, and so has stopped before it counts as lost.
LEASE_SECONDS, LOST_SECONDS = 6, 10
QUEUE_MINUTES = 30
CONNECT_SECONDS = 10
NOT_BEGUN, LOST = b"not begun", b"lost"


class Assignment(Struct):
    format: int
    task: Raw  # an assignment of format 1 holds a task of format 3
    run: Run


@workflow.defn(name="deskhand-run", sandboxed=False)
class OneRun:
    @workflow.run
    async def run(self, assignment: bytes) -> bytes:
        """Returns the run's record, or NOT_BEGUN or LOST."""
        try:
            record: bytes = await workflow.execute_activity(
                ACTIVITY,
                assignment,
                result_type=bytes,
                schedule_to_start_timeout=timedelta(minutes=QUEUE_MINUTES),
                start_to_close_timeout=timedelta(days=1),
                heartbeat_timeout=timedelta(seconds=LOST_SECONDS),
                retry_policy=RetryPolicy(maximum_attempts=1),
                cancellation_type=workflow.ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
            )
        except asyncio.CancelledError:
            return NOT_BEGUN
        except exceptions.ActivityError as error:
            waited = getattr(error.cause, "type", None) == exceptions.TimeoutType.SCHEDULE_TO_START
            withdrawn = isinstance(error.cause, exceptions.CancelledError) and not error.identity
            return NOT_BEGUN if waited or withdrawn else LOST
        return record


async def connect(address: str, identity: str) -> Client:
    """Connects to Temporal. TLS, the key and the namespace come from Temporal's own variables and profile."""
    server = parts_of(address)[0]
    try:
        options = ClientConfig.load_client_connect_config() | {"target_host": server, "identity": identity}
        return await asyncio.wait_for(Client.connect(**options), CONNECT_SECONDS)  # type: ignore[arg-type]
    except (RuntimeError, ValueError, OSError) as error:
        raise DeskhandError(f"No Temporal server answers at {server}. Start it, or check the address.") from error
