"""Passes the service's events on to each client that watches."""

import contextlib
from collections.abc import Callable, Iterator

from deskhand.service.jobs.notifications import notify
from deskhand.task.events import Event, Watcher


class EventBus:
    def __init__(self, revision: Callable[[], object]) -> None:
        """`revision` gives a value that changes whenever something stored does."""
        self._revision, self._announced = revision, revision()
        self._watchers: list[Watcher] = []
        self.notifiers: set[object] = set()  # the windows on the user's screen, which show notices and the cursor

    def publish(self, event: Event) -> None:
        """The watchers are called on this thread, so none of them may block."""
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
        if (revision := self._revision()) != self._announced or asked:
            self._announced = revision
            self.publish({"event": "changed", "asked": asked})

    def notify_without_window(self, message: str) -> None:
        """Shows a system notification, unless a window of Deskhand is there to show the message."""
        if not self.notifiers:
            notify(message)
