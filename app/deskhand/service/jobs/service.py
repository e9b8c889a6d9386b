"""Puts the parts of the service together, and keeps their clock going. It knows nothing of HTTP."""

import threading

from deskhand.client.folder import LOCK
from deskhand.service.desktops.desktop_registry import DesktopRegistry
from deskhand.service.failures import explained, log
from deskhand.service.jobs.event_bus import EventBus
from deskhand.service.jobs.job_runner import JobRunner
from deskhand.service.jobs.triggered_runs import TriggeredRuns
from deskhand.service.library.library import Library

# The service looks at the wall clock every so many seconds, because a timer stands still while the computer sleeps.
TICK = 1.0


class Service:
    def __init__(self, library: Library) -> None:
        self.library, self.ending = library, threading.Event()
        self.events = events = EventBus(library.store.db.revision)
        self.desktops = DesktopRegistry(library, self.ending, lambda: events.publish({"event": "desktop"}))
        self.jobs = JobRunner(library, self.desktops, events, self.ending)
        self.triggered = TriggeredRuns(library, self.jobs, events, self.desktops.has_own)
        self._ticker = threading.Thread(target=self._tick_on, name="schedules")

    def open(self) -> None:
        self.desktops.open()
        self._ticker.start()

    def close(self) -> None:
        self.ending.set()
        self.jobs.close()
        self._ticker.join()
        self.triggered.close()
        self.desktops.close()

    def _tick_on(self) -> None:
        recovered = False
        while not self.ending.is_set():
            try:
                if not recovered:
                    self.triggered.recover()
                    recovered = True
                self._tick()
            except Exception as error:  # the cause may be temporary, such as a full disk
                log.error("Schedules are held up: %s", explained(error)["message"])
                self.ending.wait(10 * TICK)
            self.ending.wait(TICK)

    def _tick(self) -> None:
        if not (self.library.store.folder / LOCK).exists():
            log.error("The data folder is gone, so the service ends.")
            self.ending.set()
            return
        self.triggered.start_due()
        forgotten = self.desktops.own.end_if_forgotten() if self.desktops.has_own else None
        for job in self.jobs.under_way():
            if job.context.steering is forgotten:
                job.stop()
        self.events.announce_changes()
