"""Gives each job a thread, and keeps the jobs that are under way or have just ended."""

import contextlib
import ctypes
import gc
import itertools
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import cast

from deskhand.service.context import JobContext
from deskhand.service.desktops.desktop_registry import DesktopRegistry
from deskhand.service.embedders import Embedders
from deskhand.service.failures import explained
from deskhand.service.jobs import dispatch
from deskhand.service.jobs.event_bus import EventBus
from deskhand.service.jobs.job_requests import JobRequest
from deskhand.service.jobs.service_job import ServiceJob
from deskhand.service.library.library import Library, StoreError
from deskhand.task.errors import BadInput, Busy, Stopped
from deskhand.task.events import EndEvent, Event, JobEvent
from deskhand.task.reply_models import JobDescription, JobResult

MOST_JOBS, ENDED_KEPT = 100, 20
ENDING_SECONDS = 15.0


class JobRunner:
    def __init__(self, library: Library, desktops: DesktopRegistry, events: EventBus, ending: threading.Event) -> None:
        self._library, self._desktops, self._events, self._ending = library, desktops, events, ending
        self.embedders, self._lock = Embedders(keep=True), threading.RLock()
        self._jobs: dict[int, ServiceJob] = {}
        # Numbering starts from the time, so that no client confuses a job with one from an earlier service.
        self._numbers = itertools.count(int(time.time() * 1000))

    def under_way(self) -> list[ServiceJob]:
        return [job for job in list(self._jobs.values()) if not job.ended.is_set()]

    def find(self, number: int) -> ServiceJob:
        if job := self._jobs.get(number):
            return job
        raise BadInput(f"There is no job {number}. It may have ended long ago, or with an earlier service.")

    def submit(self, request: JobRequest) -> ServiceJob:
        if len(self.under_way()) >= MOST_JOBS:
            raise Busy(f"{MOST_JOBS} requests are waiting already. Wait for them, or end them with `deskhand stop`.")
        about: JobDescription = {
            "do": str(request.__struct_config__.tag),
            "task": getattr(request, "task", "") or "",
            "desktop": dispatch.desktop_for(self._library, request),
            "dry_run": request.dry_run,
            "previews": request.previews,
        }
        return self.start(about, request.attended, partial(dispatch.carry_out, self._library, request))

    def start(self, about: JobDescription, attended: bool, do: Callable[[JobContext], JobResult]) -> ServiceJob:
        with self._lock:
            if self._ending.is_set():
                raise Stopped("The service is ending. Try again in a moment.")
            queue = self._desktops.queue_for(about["desktop"])
            for number in [number for number, job in self._jobs.items() if job.ended.is_set()][:-ENDED_KEPT]:
                del self._jobs[number]
            job = ServiceJob(next(self._numbers), {**about, "desktop": queue.name}, queue, attended, self._publish)
            job.context.embedders, self._jobs[job.number] = self.embedders, job
        job.tell(cast(JobEvent, {"event": "job", **job.about}))
        threading.Thread(target=self._work, args=(job, do), name=f"job {job.number}", daemon=True).start()
        return job

    @contextlib.contextmanager
    def held_back(self) -> Iterator[None]:
        """Lets no job begin meanwhile. Refuses if one is under way."""
        with self._lock:
            if self.under_way():
                raise BadInput("I am in the middle of something. Wait for its end or stop it, and try again.")
            yield

    def _publish(self, event: Event) -> None:
        self._events.publish(event)
        if event["event"] == "countdown" and event["first"]:
            self._events.notify_without_window(f"{event['message']} To prevent it, run `deskhand stop`.")

    def _work(self, job: ServiceJob, do: Callable[[JobContext], JobResult]) -> None:
        try:
            if self._desktops.has_own:
                self._desktops.own.session.cookies.refresh()
            end: EndEvent = {"event": "end", "result": do(job.context)}
        except Exception as error:
            end = {"event": "end", "error": explained(error)}
        job.tell(end)
        with contextlib.suppress(StoreError):
            self._events.announce_changes()
        _return_memory()

    def close(self) -> None:
        """Stops all jobs, and waits a while for them to end."""
        with self._lock:
            jobs = self.under_way()
        for job in jobs:
            job.stop()
        deadline = time.monotonic() + ENDING_SECONDS
        for job in jobs:
            job.ended.wait(max(deadline - time.monotonic(), 0))
        self.embedders.close()


def _return_memory() -> None:
    """Gives the memory of a run's frames back to the system. glibc would otherwise keep it."""
    gc.collect()
    with contextlib.suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)
