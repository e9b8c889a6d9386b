"""The assistant's desktop, which a person can take over and hand back."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from deskhand.desktop.own.own_desktop import OwnDesktop
from deskhand.desktop.own.remote_input import RemoteInput, ViewerInput
from deskhand.desktop.own.session import Session
from deskhand.service.desktops.desktop_queue import DesktopQueue
from deskhand.task.errors import Busy
from deskhand.task.run import OWN
from deskhand.teaching.recording.steering import Steering

# The seconds that a take-over waits. A run pauses only between inputs, and one input may be a long text.
LONGEST_WAIT = 10.0
# Whoever forgets to hand back, or to finish a lesson, must not stop all schedules for good.
IDLE_SECONDS, IDLE_LESSON_SECONDS = 600, 1800


class OwnDesktopQueue(DesktopQueue):
    def __init__(self, session: Session, ending: threading.Event, changed: Callable[[], None]) -> None:
        super().__init__(OWN, ending)
        self.session, self._changed = session, changed
        self._hands: RemoteInput | None = None
        self._lesson: Steering | None = None
        self._switching = threading.RLock()
        self.taken_by = ""  # the name of the paired device that last took over, if it was one

    def connect(self) -> OwnDesktop:
        return OwnDesktop(self.session)

    def take_over(self) -> None:
        with self._switching:
            with self._state:
                self.taken_over = True
                if not self._state.wait_for(lambda: not self._holder or self._at_rest, LONGEST_WAIT):
                    self.taken_over = False
                    raise Busy("The run is in the middle of a step. Try again in a moment, or stop it.")
            self._hands = self._hands or RemoteInput(self.session)
        self._changed()

    def hand_back(self) -> None:
        with self._switching:
            if self._lesson or not self.taken_over:
                return
            hands, self._hands = self._hands, None
            if hands:
                hands.close()
            with self._state:
                self.taken_over = False
                self._state.notify_all()
        self._changed()

    def end_if_forgotten(self) -> Steering | None:
        """Hands back a desktop that nobody uses any more.

        Returns an abandoned lesson, so that its job can be stopped.
        """
        idle = time.monotonic() - hands.last_input if (hands := self._hands) else 0
        if idle > IDLE_SECONDS:
            self.hand_back()
        return self._lesson if idle > IDLE_LESSON_SECONDS else None

    def forward(self, what: ViewerInput) -> bool:
        """Sends a viewer's input to the desktop. Returns False, and sends nothing, unless a person has taken over."""
        if hands := self._hands:
            hands.send(what)
        return hands is not None

    @contextlib.contextmanager
    def teaching(self, steering: Steering) -> Iterator[None]:
        with self.resting():
            self._lesson = steering
            try:
                self.take_over()
                yield
            finally:
                self._lesson = None
                self.hand_back()

    @contextlib.contextmanager
    def borrowed(self) -> Iterator[OwnDesktop]:
        """Lends the desktop to act for a person, such as to open a window, without disturbing a run or a lesson."""
        with self._switching, contextlib.ExitStack() as stack:
            if self._lesson:
                stack.enter_context(self._lesson.aside_from_it())
            elif not self.taken_over:
                if self._holder:
                    raise Busy("A task is running on the desktop. Take over first, or wait for its end.")
                self.take_over()
                stack.callback(self.hand_back)
            yield stack.enter_context(contextlib.closing(self.connect()))
