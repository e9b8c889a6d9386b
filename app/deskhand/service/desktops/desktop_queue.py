"""The line in which the jobs of a service wait for a desktop."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from deskhand.task.errors import Busy, Stopped
from deskhand.task.events import Watcher
from deskhand.task.run import HERE

if TYPE_CHECKING:
    from deskhand.desktop.protocol import Desktop
import time

from deskhand.service.desktops import borrowing
from deskhand.service.desktops.desktop_access import DesktopAccess, Postponed

LOOK_AGAIN = 0.1


class DesktopQueue(DesktopAccess):
    """Gives the service's jobs a desktop one at a time. The others wait their turn."""

    queues = True

    def __init__(
        self,
        name: str,
        ending: threading.Event,
        countdown: Callable[[], int] = lambda: 0,
    ) -> None:
        super().__init__(name)
        self._ending, self._countdown = ending, countdown
        self._state = threading.Condition()
        self._line: list[int] = []  # thread ids, in the order of their turns
        self._holder = 0
        self._at_rest = False  # the holder sends no input just now
        self.taken_over = False

    @contextlib.contextmanager
    def occupied(
        self, watcher: Watcher, stop: threading.Event, in_person: bool = False, unasked: bool = False
    ) -> "Iterator[Desktop]":
        from deskhand.desktop.protocol import SharedScreen

        with contextlib.ExitStack() as stack:
            stack.callback(self._leave)
            self._wait_in_line(watcher, stop, in_person)
            with self.resting():
                desktop = stack.enter_context(contextlib.closing(self.connect()))
                shared = desktop if isinstance(desktop, SharedScreen) else None
                told, began = "", time.monotonic()

                def is_in_use() -> bool:
                    is_alone = len(self._line) == 1  # someone who asks for a job meanwhile must not wait for this
                    return bool(
                        shared and unasked and is_alone and borrowing.is_in_use(shared, time.monotonic() - began)
                    )

                while reason := self._hindrance(desktop, stack, in_person, is_in_use):
                    if reason != told:
                        watcher({"event": "queued", "message": (told := reason)})
                    self._heed(stop, 5 * LOOK_AGAIN)
                if shared:
                    stack.enter_context(shared.kept_awake())
                seconds = self._countdown() if self.name == HERE and not in_person else 0
                for left in range(seconds, 0, -1):
                    message = f"I start on your screen in {left} s."
                    watcher({"event": "countdown", "seconds": left, "first": left == seconds, "message": message})
                    self._heed(stop, 1)
            self._heed(stop, 0)
            self.lend(watcher, stop)
            self._heed(stop, 0)
            if shared and unasked:
                stack.enter_context(borrowing.windows_put_back(desktop, shared))
            yield desktop

    def _wait_in_line(self, watcher: Watcher, stop: threading.Event, in_person: bool) -> None:
        me = threading.get_ident()
        with self._state:
            self._line.insert(0 if in_person else len(self._line), me)
        if in_person:
            self.hand_back()
        told = False
        while True:
            self._heed(stop, 0)
            with self._state:
                if not self._holder and self._line[0] == me and (in_person or not self.taken_over):
                    self._holder = me
                    break
                if told:
                    self._state.wait(2 * LOOK_AGAIN)
            if not told:
                why = "you hand the desktop back" if self.taken_over else "the desktop is free"
                watcher({"event": "queued", "message": f"Waiting until {why}."})
                told = True
        watcher({"event": "turn"})

    def _hindrance(
        self, desktop: "Desktop", stack: contextlib.ExitStack, in_person: bool, is_in_use: Callable[[], bool]
    ) -> str:
        if not in_person and desktop.obstacle():
            return "Waiting until the screen is unlocked."
        if is_in_use():
            return borrowing.IN_USE
        try:
            stack.enter_context(desktop.lease())
        except Busy:
            return "Waiting until the desktop is free."
        return ""

    def _heed(self, stop: threading.Event, seconds: float) -> None:
        stopped = stop.wait(seconds)
        if self._ending.is_set():
            raise Postponed("The service was ended before it began.")
        if stopped:
            raise Stopped("You stopped it before it began.")

    def _leave(self) -> None:
        with self._state:
            self._line.remove(me := threading.get_ident())
            self._holder = 0 if self._holder == me else self._holder
            self._state.notify_all()

    @contextlib.contextmanager
    def resting(self) -> Iterator[None]:
        with self._state:
            if holds := self._holder == threading.get_ident():
                self._at_rest = True
                self._state.notify_all()
        try:
            yield
        finally:
            with self._state:
                self._at_rest &= not holds

    def lend(self, watcher: Watcher, stop: threading.Event) -> bool:
        if not self.taken_over:
            return False
        watcher({"event": "paused", "message": "Waiting until you hand the desktop back."})
        with self._state, self.resting():
            while self.taken_over and not stop.is_set():
                self._state.wait(LOOK_AGAIN)
        return True

    @property
    def is_ending(self) -> bool:
        return self._ending.is_set()

    def hand_back(self) -> None:
        """Does nothing here, because only the assistant's desktop can be taken over."""
