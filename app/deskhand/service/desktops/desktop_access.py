"""Gives a job access to the desktop on which its request is carried out."""

import contextlib
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from deskhand.task.errors import Stopped
from deskhand.task.events import Watcher
from deskhand.task.run import FLEET, HERE
from deskhand.teaching.recording.steering import Steering

if TYPE_CHECKING:
    from deskhand.desktop.protocol import Desktop


class Postponed(Stopped):
    """The service is ending. A queued run stays in the queue for the next start."""


class DesktopAccess:
    """Gives a command that runs in its own process a desktop. There is no queue, so a busy desktop is an error."""

    queues = False

    def __init__(self, name: str = HERE) -> None:
        self.name = name

    @property
    def fleet(self) -> str:
        """The fleet's address, or "" if the work is not for a fleet. `occupied` is never called for a fleet."""
        return self.name.removeprefix(FLEET) if self.name.startswith(FLEET) else ""

    def connect(self) -> "Desktop":
        from deskhand.desktop.connect import connect

        return connect(None if self.name == HERE else self.name)

    @contextlib.contextmanager
    def occupied(
        self, watcher: Watcher, stop: threading.Event, in_person: bool = False, unasked: bool = False
    ) -> "Iterator[Desktop]":
        """Holds the desktop for one job.

        Set `in_person` if someone sits at it, as in a lesson or a helped run, and `unasked` for a schedule's run.
        """
        with contextlib.closing(self.connect()) as desktop, desktop.lease():
            yield desktop

    def lend(self, watcher: Watcher, stop: threading.Event) -> bool:
        """Blocks while a person has taken over, and returns whether one had. A run calls this between its inputs."""
        return False

    @property
    def is_ending(self) -> bool:
        return False

    def resting(self) -> contextlib.AbstractContextManager[None]:
        """Marks a period in which the calling thread sends no input, so that a person can take over at once."""
        return contextlib.nullcontext()

    def teaching(self, steering: Steering) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()
