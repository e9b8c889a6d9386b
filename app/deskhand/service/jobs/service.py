"""Puts the parts of the service together, and keeps their clock going. It knows nothing of HTTP."""

import contextlib
import threading

from deskhand.client.folder import LOCK
from deskhand.service.companion.page_address import PageAddress
from deskhand.service.companion.paired_devices import PairedDevices
from deskhand.service.desktops.desktop_registry import DesktopRegistry
from deskhand.service.failures import explained, log
from deskhand.service.jobs.event_bus import EventBus
from deskhand.service.jobs.job_runner import JobRunner
from deskhand.service.jobs.notice_board import NoticeBoard
from deskhand.service.jobs.triggered_runs import TriggeredRuns
from deskhand.service.library.library import Library, StoreError, Unwritable
from deskhand.service.notifying.notifier import Notifier
from deskhand.service.requests import task_overview
from deskhand.service.speech.hearing import Listener
from deskhand.service.upkeep import daily_copies

# The service looks at the wall clock every so many seconds, because a timer stands still while the computer sleeps.
TICK = 1.0
UPKEEP_SECONDS = 600


class Service:
    def __init__(self, library: Library) -> None:
        self.library, self.ending = library, threading.Event()
        self.events = events = EventBus(library.store.db.revision)
        self.desktops = DesktopRegistry(library, self.ending, lambda: events.publish({"event": "desktop"}))
        self.jobs = JobRunner(library, self.desktops, events, self.ending)
        self.notices = NoticeBoard(library, events)
        self.triggered = TriggeredRuns(library, self.jobs, self.notices, self.desktops.has_own)
        self.devices, self.address = PairedDevices(library), PageAddress(library)
        self.notifier = Notifier(library, self.address.link, self.notices.post)
        self.listener, self._stack = Listener(), contextlib.ExitStack()
        self._upkeep = threading.Thread(target=self._keep_up, name="upkeep")
        self._ticker = threading.Thread(target=self._tick_on, name="schedules")

    def open(self) -> None:
        self.desktops.open()
        self._stack.callback(self.notifier.take_in)
        self._stack.enter_context(self.events.watched_by(self.notifier.hear))
        threading.Thread(target=self.notifier.work_until, args=(self.ending,), name="notices", daemon=True).start()
        self._ticker.start()
        self._upkeep.start()

    def close(self) -> None:
        self.ending.set()
        self.jobs.close()
        self.listener.close()
        self._ticker.join()
        self._upkeep.join()
        self.triggered.close()
        self.desktops.close()
        self._stack.close()

    def _tick_on(self) -> None:
        recovered = False
        while not self.ending.is_set():
            try:
                self.notices.mind_the_disk()
                if not recovered:
                    self.triggered.recover()
                    recovered = True
                self._tick()
            except Unwritable:
                pass  # the next round tells the user, and tries again
            except Exception as error:  # the cause may be temporary
                log.error("Schedules are held up: %s", explained(error)["message"])
                self.ending.wait(10 * TICK)
            self.ending.wait(TICK)

    def _keep_up(self) -> None:
        """Copying the database can take long, so it has a thread of its own."""
        told = ""
        with contextlib.suppress(StoreError):
            task_overview.overview(self.library)  # so that the window's first request finds its cards ready
        while True:
            try:
                daily_copies.keep_todays(self.library)
            except StoreError as error:
                if told != (told := str(error)):
                    self.notices.post("storage", told)
            if self.ending.wait(UPKEEP_SECONDS):
                return

    def _tick(self) -> None:
        if not (self.library.store.folder / LOCK).exists():
            log.error("The data folder is gone, so the service ends.")
            self.ending.set()
            return
        self.jobs.embedders.close_idle()
        self.listener.close_idle()
        self.triggered.start_due()
        forgotten = self.desktops.own.end_if_forgotten() if self.desktops.has_own else None
        for job in self.jobs.under_way():
            if job.context.steering is forgotten:
                job.stop()
        self.events.announce_changes()
