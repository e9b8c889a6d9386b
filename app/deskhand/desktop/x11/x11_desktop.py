"""The desktop back end for an X display. It uses mss for screenshots and XTEST for input."""

import contextlib
import os
import time
from collections.abc import Generator, Iterator, Sequence
from functools import partial

import cv2
import mss
import numpy as np
import Xlib.display
import Xlib.error
from Xlib import X

from deskhand.desktop import clipboards, obstacles, programs
from deskhand.desktop.atspi import enabling
from deskhand.desktop.protocol import Accessibility, Listener
from deskhand.desktop.unobscured import CursorEraser
from deskhand.desktop.x11.keyboard import Keyboard
from deskhand.desktop.x11.listener import BUTTONS, WHEEL, listening
from deskhand.desktop.x11.windows import X11Windows
from deskhand.task.display.cursor_and_hotkeys import OVERLAY_TITLE
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.input_events import Button
from deskhand.task.errors import BadInput, Busy, DesktopError

_BUTTON_CODES = {name: code for code, name in BUTTONS.items()}
_WHEEL_CODES = {direction: code for code, direction in WHEEL.items()}
# mss reports a server that died by a bare AssertionError.
LOST = (Xlib.error.ConnectionClosedError, mss.ScreenShotError, AssertionError, OSError)
CLICK_HOLD = 0.02
SESSION_CHECK_LASTS = 1.0


def accessibility_bus(name: str) -> str:
    """Return the display's accessibility bus address, or "". It opens its own connection, so any thread may call."""
    with contextlib.suppress(Xlib.error.DisplayError, *LOST), contextlib.closing(Xlib.display.Display(name)) as display:
        found = display.screen().root.get_full_property(display.get_atom("AT_SPI_BUS"), X.AnyPropertyType)
        return bytes(found.value).decode() if found else ""
    return ""


def _windows_on(name: str) -> list[Window]:
    """It opens its own connection, so any thread may call."""
    with contextlib.suppress(Xlib.error.DisplayError, *LOST), contextlib.closing(Xlib.display.Display(name)) as display:
        return [*(windows := X11Windows(display)).visible(), *windows.hidden()]
    return []


class X11Desktop(programs.UsersPrograms):
    def __init__(self, name: str) -> None:
        self.name = name
        try:
            self._display = Xlib.display.Display(name)
            self._screen = mss.MSS(display=name)
        except (Xlib.error.DisplayError, OverflowError, *LOST) as error:
            raise BadInput(f'I cannot open the display "{name}". Check its name, and that it is running.') from error
        if not self._display.has_extension("XTEST"):
            raise DesktopError(f"The X server of {name} has no XTEST extension, so I cannot work on it. Enable XTEST.")
        self._display.set_error_handler(lambda *_: None)  # a window may close at any moment
        self.is_xwayland = self._display.query_extension("XWAYLAND") is not None
        self._root = self._display.screen().root
        self._windows = X11Windows(self._display)
        self._keyboard = Keyboard(self._display, name, self._windows.catch_up)
        self._buttons: set[Button] = set()
        self._unlocked_at = 0.0
        self._eraser = CursorEraser(self._grab, self._cursor_now)

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except LOST as error:
            raise DesktopError(
                f"The display {self.name} has closed. Start it again, and check what was done."
            ) from error

    def grab(self) -> Frame:
        return self._eraser.frame()

    def _cursor_now(self) -> Box | None:
        with self._connected():
            return self._windows.on_top(OVERLAY_TITLE)

    def _grab(self) -> Frame:
        with self._connected():
            while self._display.pending_events():  # layout change events would pile up
                self._display.next_event()
            size, windows = self._root.get_geometry(), self._windows.visible()
            shot = self._screen.grab({"left": 0, "top": 0, "width": size.width, "height": size.height})
            # The time is taken after the screenshot, so that it is later than any input whose effect shows there.
            now, pointer = time.monotonic(), self._root.query_pointer()
        pixels = np.frombuffer(shot.raw, np.uint8).reshape(shot.height, shot.width, 4)
        return Frame(cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), windows, (pointer.root_x, pointer.root_y), now)

    def hidden_windows(self) -> list[Window]:
        with self._connected():
            return self._windows.hidden()

    def all_windows(self) -> list[Window]:
        with self._connected():
            return [*self._windows.visible(), *self._windows.hidden()]

    def focus(self) -> object:
        with self._connected():
            focus = self._display.get_input_focus().focus
        return getattr(focus, "id", focus)

    def obstacle(self) -> str | None:
        with self._connected():
            size, windows = self._root.get_geometry(), self._windows.visible()
        # Lockers that know no session manager cover each monitor with a window that nothing else can get above.
        covers = [window.box for window in windows if window.kind == "popup"]
        if covers and Box.around(covers).covers(Box(0, 0, size.width, size.height)) and windows[0].box in covers:
            return obstacles.LOCKED
        if self.name == os.environ.get("DISPLAY") and time.monotonic() - self._unlocked_at > SESSION_CHECK_LASTS:
            if obstacles.session_is_locked():
                return obstacles.LOCKED
            self._unlocked_at = time.monotonic()
        return None

    def move(self, point: Point) -> None:
        with self._connected():
            self._display.xtest_fake_input(X.MotionNotify, x=point[0], y=point[1])
            self._display.sync()

    def click(self, button: Button, count: int) -> None:
        for index, down in enumerate((True, False) * count):
            time.sleep(CLICK_HOLD * bool(index))
            self.button(button, down)

    def button(self, button: Button, down: bool) -> None:
        (self._buttons.add if down else self._buttons.discard)(button)
        with self._connected():
            # XTEST presses physical buttons, which a left-handed user has swapped.
            physical = self._display.get_pointer_mapping().index(_BUTTON_CODES[button]) + 1
            self._display.xtest_fake_input(X.ButtonPress if down else X.ButtonRelease, physical)
            self._display.sync()

    def wheel(self, notches: Point) -> None:
        dx, dy = notches
        with self._connected():
            mapping = self._display.get_pointer_mapping()
            for direction in [(1 if dx > 0 else -1, 0)] * abs(dx) + [(0, 1 if dy > 0 else -1)] * abs(dy):
                for kind in (X.ButtonPress, X.ButtonRelease):
                    self._display.xtest_fake_input(kind, mapping.index(_WHEEL_CODES[direction]) + 1)
                self._display.sync()
                time.sleep(0.003)  # toolkits drop notches that carry the same time

    def key(self, name: str, down: bool) -> None:
        with self._connected():
            self._keyboard.key(name, down)

    def write(self, text: str) -> Generator[None, None, None]:
        with self._connected():
            yield from self._keyboard.write(text)

    def clipboard_holding(self, text: str) -> contextlib.AbstractContextManager[None]:
        return clipboards.on_x11(self.name, text)

    def release_all(self) -> None:
        with contextlib.suppress(DesktopError), self._connected():
            for button in list(self._buttons):
                self.button(button, down=False)
            self._keyboard.release_all()

    def icon_of(self, window: int) -> bytes:
        """Return the window's icon as a PNG, or nothing if it has none."""
        with self._connected():
            return self._windows.icon(window)

    def activate(self, window: Window) -> None:
        with self._connected():
            self._windows.activate(window)

    def close_window(self, window: int) -> None:
        """Ask the window to close, as its close button would, so it may still ask about unsaved work."""
        with self._connected():
            self._windows.ask_manager(window, "_NET_CLOSE_WINDOW", X.CurrentTime, 2)

    def place(self, window: int, box: Box) -> None:
        with self._connected():
            self._windows.place(window, box)

    def accessibility(self) -> Accessibility:
        from deskhand.desktop.atspi.reader import AtSpi

        return AtSpi(partial(accessibility_bus, self.name), partial(_windows_on, self.name))

    def launch(self, command: Sequence[str], folder: str) -> None:
        variables = {"DISPLAY": self.name, "GDK_BACKEND": "x11", "QT_QPA_PLATFORM": "xcb"}
        if address := accessibility_bus(self.name):  # the session's own bus may be that of another display
            variables |= enabling.VARIABLES | {"AT_SPI_BUS_ADDRESS": address}
        programs.start(command, folder, variables)

    @contextlib.contextmanager
    def listen(self, listener: Listener) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            with self._connected():
                stack.enter_context(listening(self.name, listener))
            yield

    @contextlib.contextmanager
    def lease(self) -> Iterator[None]:
        """Lock the desktop with an X selection, which works across users and data folders and ends with its process."""
        with self._connected():
            selection = self._display.get_atom("_DESKHAND_LEASE")
            owner = self._root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
            self._display.grab_server()
            if free := self._display.get_selection_owner(selection) == X.NONE:
                owner.set_selection_owner(selection, X.CurrentTime)
            self._display.ungrab_server()
            self._display.sync()
        try:
            if not free:
                raise Busy(obstacles.BUSY)
            # A run that was killed in mid-click has left its button down. This does not touch the user's own mouse.
            for button in _BUTTON_CODES:
                self.button(button, down=False)
            yield
        finally:
            with contextlib.suppress(*LOST):
                owner.destroy()
                self._display.sync()

    def close(self) -> None:
        self.release_all()
        for close in (self._keyboard.close, self._screen.close, self._display.close):
            with contextlib.suppress(*LOST):
                close()
