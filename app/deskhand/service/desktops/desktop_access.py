"""A desktop as the place where a request is carried out, and whose turn it is there."""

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
    """The service is ending, and what is in the queue stays there."""


class DesktopAccess:
    """For a command that works in its own process. If the desktop is busy, that is an error."""

    queues = False

    def __init__(self, name: str = HERE) -> None:
        self.name = name

    @property
    def fleet(self) -> str:
        """Its address, if the work is for one. Such a desk is never occupied."""
        return self.name.removeprefix(FLEET) if self.name.startswith(FLEET) else ""

    def connect(self) -> "Desktop":
        from deskhand.desktop.connect import connect

        return connect(None if self.name == HERE else self.name)

    @contextlib.contextmanager
    def occupied(self, watcher: Watcher, stop: threading.Event, in_person: bool = False) -> "Iterator[Desktop]":
        """`in_person` is for a lesson, or a run that was just helped: someone is sitting at the desktop."""
        with contextlib.closing(self.connect()) as desktop, desktop.lease():
            yield desktop

    def lend(self, watcher: Watcher, stop: threading.Event) -> bool:
        """A run calls this between its inputs. It blocks while a person has taken over, and says whether one had."""
        return False

    @property
    def is_ending(self) -> bool:
        return False

    def glide(self) -> float:
        """The seconds that a run leaves the window to show its cursor."""
        return 0

    def resting(self) -> contextlib.AbstractContextManager[None]:
        """While the calling thread sends no input, so that a person need not wait for it."""
        return contextlib.nullcontext()

    def teaching(self, steering: Steering) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()
