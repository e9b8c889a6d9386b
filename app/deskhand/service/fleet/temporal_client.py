"""A Temporal client that ordinary threads can use to send runs."""

import asyncio
import contextlib
import socket
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.common import WorkflowIDConflictPolicy, WorkflowIDReusePolicy
from temporalio.exceptions import TemporalError, WorkflowAlreadyStartedError
from temporalio.worker import Worker

from deskhand.service.fleet import parts_of
from deskhand.service.fleet.workflow import CONNECT_SECONDS, LOST, OneRun, connect
from deskhand.task.errors import DeskhandError

T = TypeVar("T")
_SENDER = "sender@"


class Fleet:
    def __init__(self, address: str) -> None:
        self.address, self._queue = address, parts_of(address)[1]
        self._loop, self._desktops = asyncio.new_event_loop(), (0, 0.0)
        threading.Thread(target=self._serve, name="fleet", daemon=True).start()
        try:
            self._client = self._call(connect(address, f"{_SENDER}{socket.gethostname()}")).result()
            self._worker = self._call(self._keep_books()).result()
        except BaseException:
            self._loop.call_soon_threadsafe(self._loop.stop)
            raise

    def _serve(self) -> None:
        with contextlib.closing(self._loop):
            self._loop.run_forever()

    def _call(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _keep_books(self) -> Worker:
        """Starts a workflow worker in this process, so that the loss of even the fleet's last worker is recorded."""
        try:
            await self._count()
        except TemporalError as error:
            raise DeskhandError(
                f"The Temporal server at {self.address} refused me ({error}). Check its namespace."
            ) from error
        worker = Worker(self._client, task_queue=self._queue, workflows=[OneRun], max_cached_workflows=0)
        self._polling = asyncio.ensure_future(worker.run())
        return worker

    async def _count(self) -> None:
        """A worker in the middle of a run stops asking for activities, but goes on asking for workflow tasks."""
        identities: set[str] = set()
        for kind in (TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY, TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW):
            asked = DescribeTaskQueueRequest(
                namespace=self._client.namespace, task_queue=TaskQueue(name=self._queue), task_queue_type=kind
            )
            found = await self._client.workflow_service.describe_task_queue(asked)
            identities |= {poller.identity for poller in found.pollers if not poller.identity.startswith(_SENDER)}
        self._desktops = len(identities), time.monotonic()

    def desktops(self) -> int:
        """Counts the desktops that were heard from in the last few minutes, whether they are free or busy."""
        if time.monotonic() - self._desktops[1] > 1:
            with contextlib.suppress(TemporalError, TimeoutError):
                self._call(asyncio.wait_for(self._count(), 2)).result()
        return self._desktops[0]

    def send(self, name: str, assignment: bytes) -> Future[bytes]:
        """Starts a run's workflow. The server accepts each name only once, so a retried request cannot run twice."""

        async def send() -> bytes:
            with contextlib.suppress(WorkflowAlreadyStartedError):
                await self._client.start_workflow(
                    OneRun.run,
                    assignment,
                    id=name,
                    task_queue=self._queue,
                    id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
                    id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
                )
            return await self._result(name)

        return self._call(self._or_lost(send()))

    def outcome(self, name: str) -> Future[bytes]:
        return self._call(self._or_lost(self._result(name)))

    async def _result(self, name: str) -> bytes:
        return bytes(await self._client.get_workflow_handle(name, result_type=bytes).result())

    @staticmethod
    async def _or_lost(work: Coroutine[Any, Any, bytes]) -> bytes:
        try:
            return await work
        except TemporalError:
            return LOST

    def withdraw(self, name: str) -> None:
        self._call(self._client.get_workflow_handle(name).cancel())

    def close(self) -> None:
        async def close() -> None:
            with contextlib.suppress(Exception):
                await asyncio.wait_for(self._worker.shutdown(), CONNECT_SECONDS)
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()

        self._call(close()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
