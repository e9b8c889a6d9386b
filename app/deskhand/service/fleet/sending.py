"""Sends runs to a fleet, and stores the results in their records."""

import concurrent.futures
import contextlib
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import Future

import msgspec
from msgspec.structs import replace

from deskhand.service.context import JobContext
from deskhand.service.fleet.temporal_client import Fleet
from deskhand.service.fleet.workflow import FORMAT, LOST_SECONDS, NOT_BEGUN, Assignment
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.model.tasks import Task
from deskhand.task.run import UNKNOWN_HEADING, Run, StepTrace

# Temporal accepts payloads of at most 2 MB. This limit is in bytes.
LARGEST_ASSIGNMENT = 1_500_000
FIRST_WORKER_SECONDS = 10
LOST = f"{UNKNOWN_HEADING}I lost the worker in the middle of this run, and will not repeat it. Check what was done."


class Sender:
    def __init__(self, library: Library, fleet: Fleet, task: Task, context: JobContext) -> None:
        self._library, self.fleet, self._task, self._context = library, fleet, task, context
        self.under_way: dict[Future[bytes], tuple[Run, int]] = {}
        self._stopped_at = self._withdrawn_at = 0.0

    def send(self, run: Run, number: int) -> None:
        """Sends a run. Its record is first marked "may have gone through", so that a crash cannot make it repeat."""
        context = self._context
        request = replace(
            run, approved=context.approved, patience=context.patience, zone=context.zone or run.zone, facts={}
        )
        run.status, run.workflow = "running", f"deskhand-{number}-{uuid.uuid4().hex}"
        run.steps = [StepTrace(1, "Hand it to the fleet", sent=True, final=True)]
        self._library.update_run(number, run)
        assignment = msgspec.msgpack.encode(
            Assignment(FORMAT, msgspec.Raw(msgspec.msgpack.encode(self._task)), request)
        )
        self.under_way[self.fleet.send(run.workflow, assignment)] = run, number

    def follow(self, run: Run, number: int) -> None:
        """Starts waiting for a run that an earlier command sent but did not see end."""
        self.under_way[self.fleet.outcome(run.workflow)] = run, number

    def collect(self) -> list[tuple[Run, int]]:
        """Waits briefly, and returns the runs that have ended, with their numbers."""
        ended = concurrent.futures.wait(self.under_way, 0.2, concurrent.futures.FIRST_COMPLETED).done
        if self._context.stop.is_set():
            self._stopped_at = self._stopped_at or time.monotonic()
            if time.monotonic() - self._withdrawn_at > 1:  # the last cancellation may not have arrived
                self._withdrawn_at = time.monotonic()
                for run, _ in self.under_way.values():
                    self.fleet.withdraw(run.workflow)
            ended = set(self.under_way) if time.monotonic() - self._stopped_at > LOST_SECONDS + 2 else ended
        return [self._settle(future) for future in ended]

    def _settle(self, future: Future[bytes]) -> tuple[Run, int]:
        (run, number), record = self.under_way.pop(future), future.result() if future.done() else b""
        run.status, run.message = "unknown", LOST
        if record == NOT_BEGUN:
            run.status = "stopped" if self._context.stop.is_set() else "failed"
            run.steps, run.message = [], "No worker had taken it, so nothing was done."
        with contextlib.suppress(msgspec.DecodeError):
            theirs = msgspec.json.decode(record, type=Run)
            # The pictures stay on the worker.
            run.steps = [replace(step, before="", after="") for step in theirs.steps]
            for name in ("status", "outputs", "message", "seconds", "at", "past", "remark"):
                setattr(run, name, getattr(theirs, name))
        self._library.update_run(number, run)
        return run, number


@contextlib.contextmanager
def sender(library: Library, task: Task, context: JobContext) -> Iterator[Sender]:
    if len(msgspec.msgpack.encode(task)) > LARGEST_ASSIGNMENT:
        raise BadInput(f'"{task.name}" is too large for a fleet. Teach it in parts, or run it without --fleet.')
    with contextlib.closing(Fleet(context.access.fleet)) as fleet:
        context.watcher({"event": "turn"})
        deadline = time.monotonic() + FIRST_WORKER_SECONDS
        while not fleet.desktops() and not context.stop.wait(0.2):
            if time.monotonic() > deadline:
                raise Stuck(f"The fleet has no worker. Start one with: deskhand worker --fleet {fleet.address}")
        yield Sender(library, fleet, task, context)
