"""The `Desktop` back end through which lessons and runs use the assistant's desktop."""

import contextlib
import dataclasses
import time
from collections.abc import Iterator, Sequence

import msgspec

from deskhand.desktop import programs
from deskhand.desktop.own import browser
from deskhand.desktop.own.browser import WindowOrigin
from deskhand.desktop.own.session import RESTARTING, Session
from deskhand.desktop.protocol import Listener
from deskhand.desktop.x11.x11_desktop import X11Desktop
from deskhand.task.display.frame import Window
from deskhand.task.display.input_events import MODIFIERS, InputEvent, KeyEvent
from deskhand.task.errors import BadInput, DesktopError
from deskhand.task.model.tasks import Launch

# X gives times in whole milliseconds.
TIME_SLACK = 0.002


class OwnDesktop(X11Desktop):
    def __init__(self, session: Session) -> None:
        self._session, self._launched = session, WindowOrigin((), 0)
        try:
            super().__init__(session.ready())
        except BadInput as error:
            raise DesktopError(RESTARTING) from error

    def obstacle(self) -> str | None:
        """Report no obstacle: this desktop is never locked, though a full-screen video looks like a screen locker."""
        return None

    def launch(self, command: Sequence[str], folder: str) -> None:
        self._launched = WindowOrigin(tuple(command), time.time())
        self._session.start(command, folder)

    def claim(self, window: Window, for_run: bool) -> None:
        """Store the window's origin on the window itself, because X reuses the id once the window has closed."""
        with self._connected():
            self._windows.set_note(window.id, msgspec.json.encode(self._launched._replace(for_run=for_run)))

    def opening_of(self, window: Window) -> WindowOrigin | None:
        with self._connected(), contextlib.suppress(msgspec.DecodeError):
            return msgspec.json.decode(self._windows.note(abs(window.id)), type=WindowOrigin)
        return None

    def origin(self, window: Window, moment: float) -> Launch:
        if not self._session.browser.shows(window):
            return programs.how_started(window.pid, window.title)
        with contextlib.closing(OwnDesktop(self._session)) as own:  # this thread's own connection
            opening = own.opening_of(window)
        return Launch(self._session.browser.page_in(window, time.time() - time.monotonic() + moment, opening))

    def opened_by_user(self, window: Window) -> Launch:
        return Launch(opening.command if (opening := self.opening_of(window)) and not opening.for_run else ())

    def opens_afresh(self, command: Sequence[str]) -> bool:
        return browser.page_of(command) is not None

    def keep_only(self, windows: set[int]) -> None:
        for window in self.all_windows() if windows else ():
            if window.id > 0 and window.id not in windows and (opening := self.opening_of(window)) and opening.for_run:
                self.close_window(window.id)

    @contextlib.contextmanager
    def listen(self, listener: Listener) -> Iterator[None]:
        with super().listen(lambda event: listener(self._as_forwarded(event))):
            yield

    def _as_forwarded(self, event: InputEvent) -> InputEvent:
        """Give a key event the text that the viewer forwarded, as keys alone do not reveal an input method's text."""
        if isinstance(event, KeyEvent) and event.down and event.name not in (*MODIFIERS, "altgr", "capslock"):
            for typed in list(self._session.typed):
                if typed.unheard and typed.start - TIME_SLACK <= event.time <= typed.end:
                    return dataclasses.replace(event, text=typed.unheard.popleft())
        return event
