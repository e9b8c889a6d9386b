"""What the service owns: the jobs, the desktops that they queue for, and the schedules. It knows no HTTP."""

import contextlib
import ctypes
import gc
import itertools
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from deskhand.client.folder import LOCK
from deskhand.service import replies
from deskhand.service.context import JobContext
from deskhand.service.desktops.desktop_queue import DesktopQueue
from deskhand.service.embedders import Embedders
from deskhand.service.jobs import dispatch, job_requests
from deskhand.service.jobs.notifications import notify
from deskhand.service.jobs.service_job import ServiceJob
from deskhand.service.library import settings
from deskhand.service.library.library import Library, SavedRun, StoreError
from deskhand.service.triggers import scheduler
from deskhand.task.errors import BadInput, Busy, Stopped
from deskhand.task.run import HERE, OWN, Event, Watcher

if TYPE_CHECKING:
    from deskhand.service.desktops.own_desktop_queue import OwnDesktopQueue
from deskhand.service.failures import explained

# The wall clock is looked at, and not waited for: a timer stands still while the computer sleeps.
TICK = 1.0
MOST_JOBS, ENDED_KEPT = 100, 20
ENDING_SECONDS = 15.0
log = logging.getLogger("deskhand")


class Service:
    def __init__(self, library: Library) -> None:
        self.library, self.ending = library, threading.Event()
        self._models, self._lock = Embedders(keep=True), threading.RLock()
        self._jobs: dict[int, ServiceJob] = {}
        self._numbers = itertools.count(int(time.time() * 1000))  # no client may mistake an earlier service's job
        self._watchers: list[Watcher] = []
        self.notifiers: set[object] = set()  # windows on the user's screen, which show notices and the cursor
        self._left_over = [row.id for row in library.store.unfinished_runs()]
        self._revision = library.store.db.revision()
        self._own = self._own_queue() if sys.platform.startswith("linux") else None
        self._queues: dict[str, DesktopQueue] = {OWN: self._own} if self._own else {}
        self._ticker = threading.Thread(target=self._tick_on, name="schedules")

    def _own_queue(self) -> "OwnDesktopQueue":
        from deskhand.desktop.own.home import Home
        from deskhand.desktop.own.session import Session
        from deskhand.service.desktops.own_desktop_queue import OwnDesktopQueue

        library, folder = self.library, self.library.store.folder / "desktop"
        folder.mkdir(mode=0o700, exist_ok=True)
        changed = partial(self.publish, {"event": "desktop"})
        home, size = Home(folder / "home", settings.shared_folder(library)), settings.DESKTOP_SIZE.of(library)
        return OwnDesktopQueue(
            Session(folder, home, size, partial(settings.browser_command, library), changed), self.ending, changed
        )

    @property
    def has_desktop(self) -> bool:
        return self._own is not None

    @property
    def own(self) -> "OwnDesktopQueue":
        if not self._own:
            raise BadInput("Only on Linux has the assistant a desktop of its own. Use your screen, or a --server.")
        return self._own

    def open(self) -> None:
        if self._own:
            self._own.session.open()
        self._ticker.start()

    def close(self) -> None:
        self.ending.set()
        with self._lock:
            jobs = self.jobs()
        for job in jobs:
            job.stop()
        deadline = time.monotonic() + ENDING_SECONDS
        for job in jobs:
            job.ended.wait(max(deadline - time.monotonic(), 0))
        self._ticker.join()
        if self._own:
            self._own.hand_back()
            self._own.session.close()
        self._models.close()

    def publish(self, event: Event) -> None:
        """No watcher may block."""
        for watcher in list(self._watchers):
            watcher(event)

    @contextlib.contextmanager
    def watched_by(self, watcher: Watcher) -> Iterator[None]:
        self._watchers.append(watcher)
        try:
            yield
        finally:
            self._watchers.remove(watcher)

    def announce_changes(self, asked: bool = False) -> None:
        if (revision := self.library.store.db.revision()) != self._revision or asked:
            self._revision = revision
            self.publish({"event": "changed", "asked": asked})

    def jobs(self) -> list[ServiceJob]:
        return [job for job in list(self._jobs.values()) if not job.ended.is_set()]

    def job(self, number: int) -> ServiceJob:
        if job := self._jobs.get(number):
            return job
        raise BadInput(f"There is no job {number}. It may have ended long ago, or with an earlier service.")

    def submit(self, request: job_requests.JobRequest) -> ServiceJob:
        if len(self.jobs()) >= MOST_JOBS:
            raise Busy(f"{MOST_JOBS} requests are waiting already. Wait for them, or end them with `deskhand stop`.")
        about = {"do": request.__struct_config__.tag, "task": getattr(request, "task", "") or ""}
        about |= {"dry_run": request.dry_run, "previews": request.previews}
        desktop = dispatch.desktop_for(self.library, request)
        return self._begin(about, desktop, request.attended, partial(dispatch.carry_out, self.library, request))

    def _begin(
        self, about: dict[str, Any], desktop: str, attended: bool, do: Callable[[JobContext], Any]
    ) -> ServiceJob:
        name = desktop or (OWN if self._own else HERE)
        with self._lock:
            if self.ending.is_set():
                raise Stopped("The service is ending. Try again in a moment.")
            if name not in self._queues:
                self._queues[name] = self.own if name == OWN else self._queue_for(name)
            for number in [number for number, job in self._jobs.items() if job.ended.is_set()][:-ENDED_KEPT]:
                del self._jobs[number]
            job = ServiceJob(
                next(self._numbers), about | {"desktop": name}, self._queues[name], attended, self._from_job
            )
            job.context.models, self._jobs[job.number] = self._models, job
        job.tell({"event": "job"} | job.about)
        threading.Thread(target=self._work, args=(job, do), name=f"job {job.number}", daemon=True).start()
        return job

    def _queue_for(self, name: str) -> DesktopQueue:
        return DesktopQueue(
            name, self.ending, lambda: int(settings.COUNTDOWN.of(self.library)), lambda: bool(self.notifiers)
        )

    def _from_job(self, event: Event) -> None:
        self.publish(event)
        if event["event"] == "countdown" and event["first"] and not self.notifiers:
            notify(f"{event['message']} To prevent it, run `deskhand stop`.")

    def _work(self, job: ServiceJob, do: Callable[[JobContext], Any]) -> None:
        try:
            if self._own:
                self._own.session.keys.refresh()
            end = {"result": do(job.context)}
        except Exception as error:
            end = {"error": explained(error)}
        job.tell({"event": "end"} | end)
        with contextlib.suppress(StoreError):
            self.announce_changes()
        _return_memory()

    def _tick_on(self) -> None:
        recovered = False
        while not self.ending.is_set():
            try:
                if not recovered:
                    self._recover()
                    recovered = True
                self._tick()
            except Exception as error:  # such as a full disk, which may pass
                log.error("Schedules are held up: %s", explained(error)["message"])
                self.ending.wait(10 * TICK)
            self.ending.wait(TICK)

    def _tick(self) -> None:
        if not (self.library.store.folder / LOCK).exists():
            log.error("The data folder is gone, so the service ends.")
            self.ending.set()
            return
        for queued in scheduler.claim_due(self.library, self._notice):
            self._go_ahead(queued)
        forgotten = self._own.end_if_forgotten() if self._own else None
        for job in (job for job in self.jobs() if job.context.steering is forgotten):
            job.stop()
        self.announce_changes()

    def _recover(self) -> None:
        """What the last service left. A run of another process that is still alive is its own business."""
        scheduler.drop_stale(self.library, self._notice)
        for saved in map(self.library.saved_run, filter(None, map(self.library.store.run, self._left_over))):
            if saved.run.status == "unknown":
                self.library.update_run(saved.id, saved.run)
                scheduler.report(self.library, saved, self._notice)
            elif saved.run.status == "queued" and all(job.about.get("run") != saved.id for job in self.jobs()):
                self._go_ahead(saved)

    def _go_ahead(self, queued: SavedRun) -> None:
        def do(context: JobContext) -> dict[str, Any]:
            from deskhand.service.requests import run_request

            outcome = run_request.run_queued(self.library, queued, context)
            with contextlib.suppress(BadInput):  # it was deleted with its task
                scheduler.report(self.library, self.library.run(queued.id), self._notice)
            return replies.result(*outcome)

        about = {"do": "run", "task": queued.run.task, "run": queued.id}
        desktop = queued.run.desktop if self._own or queued.run.desktop != OWN else HERE
        with contextlib.suppress(Stopped):
            self._begin(about, desktop, False, do).placed.wait(10)  # so that they keep their order

    def _notice(self, kind: str, message: str, run: int) -> None:
        if notice := self.library.notices.add(kind, message, run):
            self.publish({"event": "notice"} | replies.notice(notice))
            if not self.notifiers:
                notify(message)


def _return_memory() -> None:
    """A run's frames are freed in pieces that glibc would keep."""
    gc.collect()
    with contextlib.suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)
