"""The desktops that a service works on, each with its queue."""

import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from deskhand.service.desktops.desktop_queue import DesktopQueue
from deskhand.service.library import settings
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput
from deskhand.task.run import HERE, OWN

if TYPE_CHECKING:
    from deskhand.service.desktops.own_desktop_queue import OwnDesktopQueue


class DesktopRegistry:
    def __init__(self, library: Library, ending: threading.Event, on_change: Callable[[], None]) -> None:
        """`on_change` is called when the assistant's desktop changes."""
        self._library, self._ending = library, ending
        self._own = self._make_own(on_change) if sys.platform.startswith("linux") else None
        self._others: dict[str, DesktopQueue] = {}

    def _make_own(self, on_change: Callable[[], None]) -> "OwnDesktopQueue":
        # These modules need X11, so other systems must not import them.
        from deskhand.desktop.own.home import Home
        from deskhand.desktop.own.session import Session
        from deskhand.service.desktops.own_desktop_queue import OwnDesktopQueue

        library, folder = self._library, self._library.store.folder / "desktop"
        folder.mkdir(mode=0o700, exist_ok=True)
        home, size = Home(folder / "home", settings.shared_folder(library)), settings.DESKTOP_SIZE.of(library)
        session = Session(folder, home, size, partial(settings.browser_command, library), on_change)
        return OwnDesktopQueue(session, self._ending, on_change)

    @property
    def has_own(self) -> bool:
        return self._own is not None

    @property
    def own(self) -> "OwnDesktopQueue":
        if not self._own:
            raise BadInput("Only on Linux has the assistant a desktop of its own. Use your screen, or a --server.")
        return self._own

    def queue_for(self, name: str) -> DesktopQueue:
        """Returns a desktop's queue. The default is the assistant's desktop if there is one, else the user's screen."""
        name = name or (OWN if self._own else HERE)
        if name == OWN:
            return self.own
        return self._others.setdefault(name, DesktopQueue(name, self._ending, self._countdown))

    def _countdown(self) -> int:
        return int(settings.COUNTDOWN.of(self._library))

    def open(self) -> None:
        if self._own:
            self._own.session.open()

    def close(self) -> None:
        if self._own:
            self._own.hand_back()
            self._own.session.close()
