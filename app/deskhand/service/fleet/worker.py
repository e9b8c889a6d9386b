"""Offers one private desktop to a fleet."""

import asyncio
import contextlib
import dataclasses
import itertools
import os
import socket
import threading
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import filelock
import msgspec
from temporalio import activity
from temporalio.api.workflowservice.v1 import RecordActivityTaskHeartbeatRequest
from temporalio.client import Client
from temporalio.service import RPCError
from temporalio.worker import Worker

from deskhand.client.folder import LOCK
from deskhand.service.context import JobContext
from deskhand.service.desktops.private_desktop import open_private_desktop
from deskhand.service.failures import explained
from deskhand.service.fleet import parts_of
from deskhand.service.fleet.workflow import ACTIVITY, FORMAT, LEASE_SECONDS, Assignment, OneRun, connect
from deskhand.service.library import settings
from deskhand.service.library.library import Library, as_json, check_name
from deskhand.service.runs import execution, run_records, secret_lookup
from deskhand.task.errors import BadInput
from deskhand.task.formats.upgrade import FORMAT_OFFSET, task_from
from deskhand.task.model.tasks import Task
from deskhand.task.plan import plan
from deskhand.task.run import Run
from deskhand.task.text import dates
from deskhand.task.validation import check

RENEW_SECONDS = 0.5
ENDING_SECONDS = 15


class Lease(threading.Event):
    """A run's stop event, which sets itself unless heartbeats keep extending `until`.

    A run checks it before each input, so the run also stops after the machine wakes from sleep.
    """

    def __init__(self) -> None:
        super().__init__()
        self.until, self.lapsed = 0.0, False

    def is_set(self) -> bool:
        if not super().is_set() and _now() > self.until:
            self.lapsed = True
            self.set()
        return super().is_set()

    def wait(self, timeout: float | None = None) -> bool:
        return self.is_set() or super().wait(timeout) or self.is_set()


def _now() -> float:
    return time.clock_gettime(time.CLOCK_BOOTTIME)  # the monotonic clock stands still while the machine sleeps


class _WorkerDesktop:
    def __init__(self, users: Library, library: Library, context: JobContext) -> None:
        self._users, self._library, self._context = users, library, context
        self._open_desktops = contextlib.ExitStack()

    def open_desktop(self) -> None:
        self._open_desktops.close()
        shared = settings.shared_folder(self._users)
        self._access = self._open_desktops.enter_context(
            open_private_desktop(self._library, self._library.store.folder / "desktop", shared)
        )
        self._access.session.ready()

    def close(self) -> None:
        self._open_desktops.close()

    def perform(self, assignment: bytes, lease: Lease) -> bytes:
        library, run = self._library, Run("", {})
        context = dataclasses.replace(self._context, access=self._access, stop=lease, watcher=lambda event: None)
        try:
            task, run = _unpacked(assignment)
            context.approved, context.patience, context.zone = run.approved, run.patience, run.zone
            dates.ZONE.set(run.zone)
            if task.name not in library.names() or library.task(task.name).task != task:
                library.save(task, change="from the fleet")
            planned = plan(task, run.values)
            execution.prepare(library, task)
            secrets = secret_lookup.secrets_for(library, [planned], {}, context)
            with self._access.occupied(context.watcher, lease) as desktop:
                number = run_records.begin(library, library.task(task.name), run, context)
                run.remark = f"On {socket.gethostname()}, as run {number} in {library.store.folder}."
                execution.perform(library, planned, run, number, secrets, desktop, context)
            if run.status == "stopped" and lease.lapsed:
                run.status, run.message = "failed", "The worker was cut off from the fleet, so it stopped."
                library.update_run(number, run)
        except Exception as error:
            run.status, run.message = "failed", f"On {socket.gethostname()}: {explained(error)['message']}"
        self._context.watcher(
            {"event": "ran", "task": run.task, "status": run.status, "message": f"{run.task}: {run.message}"}
        )
        if run.status != "done" and any(step.sent for step in run.steps):
            with contextlib.suppress(Exception):  # if this fails, the next run reports it
                self.open_desktop()  # a half-filled form would be saved with the next row
        return as_json(run).encode()


def _unpacked(assignment: bytes) -> tuple[Task, Run]:
    try:
        job = msgspec.msgpack.decode(assignment, type=Assignment)
        if job.format > FORMAT:
            raise ValueError("it comes from a newer Deskhand")
        check(task := task_from(job.task, job.format + FORMAT_OFFSET, decode=msgspec.msgpack.decode))
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise BadInput(f"I cannot read the task ({error}). Install the same Deskhand on all machines.") from error
    check_name(task.name)
    return task, Run(task.name, job.run.values, approved=job.run.approved, patience=job.run.patience, zone=job.run.zone)


async def _renew(client: Client, lease: Lease, token: bytes, identity: str) -> None:
    """Sends a heartbeat, and extends the lease if it is answered. The SDK's heartbeat does not report arrival."""
    sent = _now()
    beat = RecordActivityTaskHeartbeatRequest(task_token=token, identity=identity, namespace=client.namespace)
    with contextlib.suppress(RPCError):
        answer = await client.workflow_service.record_activity_task_heartbeat(
            beat, retry=False, timeout=timedelta(seconds=2)
        )
        lease.until = sent + LEASE_SECONDS
        if answer.cancel_requested:
            lease.set()


async def _serve(address: str, hand: _WorkerDesktop, context: JobContext, identity: str) -> None:
    client = await connect(address, identity)

    @activity.defn(name=ACTIVITY)
    async def perform(assignment: bytes) -> bytes:
        lease, token = Lease(), activity.info().task_token
        await _renew(client, lease, token, identity)
        work = asyncio.ensure_future(asyncio.to_thread(hand.perform, assignment, lease))
        while not work.done():
            try:
                await asyncio.wait([work], timeout=RENEW_SECONDS)
                lease.set() if context.stop.is_set() else None
                await _renew(client, lease, token, identity)
            except asyncio.CancelledError:  # the desktop is not free until the run has let go of it
                lease.set()
        return work.result()

    async with Worker(
        client,
        task_queue=parts_of(address)[1],
        workflows=[OneRun],
        activities=[perform],
        max_concurrent_activities=1,
        # With a cache, a lost worker would delay the report of its own loss.
        max_cached_workflows=0,
        disable_eager_activity_execution=True,
        graceful_shutdown_timeout=timedelta(seconds=ENDING_SECONDS),
    ):
        context.watcher({"event": "working", "desktop": identity, "message": f"{identity} takes runs from {address}."})
        while not context.stop.is_set():
            await asyncio.sleep(0.1)


def work(users: Library, address: str, context: JobContext) -> None:
    """Takes runs from the fleet until `context.stop` is set."""
    with (
        _free_folder(users.store.folder / "fleet") as folder,
        contextlib.closing(settings.lent(users, folder)) as library,
        contextlib.closing(_WorkerDesktop(users, library, context)) as hand,
    ):
        hand.open_desktop()
        asyncio.run(_serve(address, hand, context, f"{socket.gethostname()}/{folder.name}/{os.getpid()}"))


@contextlib.contextmanager
def _free_folder(parent: Path) -> Iterator[Path]:
    """Locks and yields an unused data folder. Each desktop needs its own, which no service may use meanwhile."""
    for number in itertools.count(1):
        (folder := parent / str(number)).mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            (lock := filelock.FileLock(folder / LOCK, timeout=0.1)).acquire()
        except filelock.Timeout:
            continue
        try:
            yield folder
        finally:
            lock.release()
        return
