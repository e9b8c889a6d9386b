"""The desktop back end for Windows and macOS.

It uses mss for screenshots, pynput for the mouse and for text, pyautogui for shortcuts, and pywinctl for windows.
"""

import contextlib
import sys
import time
import zlib
from collections.abc import Generator, Iterator, Sequence
from typing import Any

import cv2
import filelock
import mss
import numpy as np
import platformdirs
import psutil

from deskhand.desktop import obstacles, programs
from deskhand.desktop.portable_listener import listening
from deskhand.desktop.protocol import Accessibility, Listener, NoAccessibility
from deskhand.desktop.space import Space
from deskhand.desktop.unobscured import CursorEraser
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.input_events import Button
from deskhand.task.errors import BadInput, Busy, DesktopError

_KEY_NAMES = {"super": "command" if sys.platform == "darwin" else "winleft", "menu": "apps"}
KEY_PAUSE = 0.006
CLICK_HOLD = 0.02


class PortableDesktop(programs.UsersPrograms):
    def __init__(self) -> None:
        if problem := obstacles.missing_permissions():
            raise BadInput(problem)
        # mss declares per-monitor DPI awareness. That must come first, as pyautogui's import declares a weaker one.
        self._screen = mss.MSS()
        for unused in ("mouseinfo", "pymsgbox"):  # they end the process where tkinter is missing
            sys.modules.setdefault(unused, None)  # type: ignore[arg-type]
        import pyautogui
        import pynput
        import pywinctl

        pyautogui.PAUSE, pyautogui.FAILSAFE = 0, False  # the stop hotkey replaces its fail-safe screen corner
        self._chords, self._system = pyautogui, pywinctl
        self._mouse, self._keyboard = pynput.mouse.Controller(), pynput.keyboard.Controller()
        self._button_names = pynput.mouse.Button
        self._keys: list[str] = []
        self._buttons: set[Button] = set()
        self._handles: dict[int, Any] = {}
        self._space = Space((0, 0), 1.0)
        self._eraser = CursorEraser(self._grab)
        self.grab()

    def grab(self) -> Frame:
        return self._eraser.frame()

    def _grab(self) -> Frame:
        try:
            monitor = self._screen.monitors[0]
            shot = self._screen.grab(monitor)
        except (mss.ScreenShotError, AssertionError) as error:
            raise DesktopError("I can no longer see the screen. Check that it is on and unlocked.") from error
        now = time.monotonic()
        self._space = Space((monitor["left"], monitor["top"]), shot.width / monitor["width"])
        image = cv2.cvtColor(np.frombuffer(shot.raw, np.uint8).reshape(shot.height, shot.width, 4), cv2.COLOR_BGRA2BGR)
        return Frame(image, tuple(self._windows(hidden=False)), self._space.to_frame(self._mouse.position), now)

    def accessibility(self) -> Accessibility:
        return NoAccessibility()

    def hidden_windows(self) -> list[Window]:
        return self._windows(hidden=True)

    def _windows(self, hidden: bool) -> list[Window]:
        """List the windows with the active one first. Not every system gives the stacking order of the others."""
        active, found = self._system.getActiveWindow(), []
        for window in [active, *(other for other in self._system.getAllWindows() if other != active)]:
            with contextlib.suppress(Exception):  # it closed meanwhile; each system has its own error for that
                if window is not None and window.title and bool(window.isMinimized) == hidden:
                    found.append(self._describe(window, window is active))
        return found

    def _describe(self, window: Any, active: bool) -> Window:
        left, top, right, bottom = window.rect
        box = Box.spanning(*self._space.to_frame((left, top)), *self._space.to_frame((right, bottom)))
        pid, handle = window.getPID() or 0, window.getHandle()
        # macOS identifies a window only by its title, which changes, so derive an id from its process and position.
        window_id = handle if isinstance(handle, int) else zlib.crc32(repr((pid, left, top)).encode())
        self._handles[window_id] = window
        return Window(window_id, psutil.Process(pid).name() if pid else "", window.title, "main", box, active, pid)

    def focus(self) -> object:
        window = self._system.getActiveWindow()
        return window and window.getHandle()

    def obstacle(self) -> str | None:
        return obstacles.LOCKED if obstacles.session_is_locked() else None

    def move(self, point: Point) -> None:
        self._mouse.position = self._space.to_system(point)

    def click(self, button: Button, count: int) -> None:
        with self._mouse:  # on macOS, pynput sends a real double click only inside this block
            for down in (True, False) * count:
                self.button(button, down)
                time.sleep(CLICK_HOLD)

    def button(self, button: Button, down: bool) -> None:
        (self._buttons.add if down else self._buttons.discard)(button)
        (self._mouse.press if down else self._mouse.release)(self._button_names[button])

    def wheel(self, notches: Point) -> None:
        self._mouse.scroll(notches[0], -notches[1])

    def key(self, name: str, down: bool) -> None:
        if not self._chords.isValidKey(theirs := _KEY_NAMES.get(name, name)):
            raise DesktopError(f'This keyboard has no key "{name}". Teach the task again here.')
        self._keys = [key for key in self._keys if key != name] + [name] * down
        (self._chords.keyDown if down else self._chords.keyUp)(theirs)

    def write(self, text: str) -> Generator[None, None, None]:
        for character in text:
            yield
            self._keyboard.type(character)
            time.sleep(KEY_PAUSE)

    def release_all(self) -> None:
        with contextlib.suppress(Exception):
            for button in list(self._buttons):
                self.button(button, down=False)
            for name in self._keys[::-1]:
                self.key(name, down=False)

    def activate(self, window: Window) -> None:
        if self._handles[window.id].isMinimized:
            self._handles[window.id].restore()
        self._handles[window.id].activate()

    def launch(self, command: Sequence[str], folder: str) -> None:
        programs.start(command, folder, {})

    def listen(self, listener: Listener) -> contextlib.AbstractContextManager[None]:
        return listening(self._space, listener)

    @contextlib.contextmanager
    def lease(self) -> Iterator[None]:
        lock = filelock.FileLock(platformdirs.user_cache_path("deskhand", False, ensure_exists=True) / "screen.lock")
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout as error:
            raise Busy(obstacles.BUSY) from error
        try:
            yield
        finally:
            lock.release()

    def close(self) -> None:
        self.release_all()
        self._screen.close()
