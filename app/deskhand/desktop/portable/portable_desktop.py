"""The part of a desktop that mss and pynput can do on any system: screenshots, the mouse and listening."""

import abc
import contextlib
import time
from collections.abc import Generator, Sequence

import cv2
import mss
import numpy as np

from deskhand.desktop import clipboards, obstacles, programs
from deskhand.desktop.held_input import HeldInput
from deskhand.desktop.portable.portable_listener import Ears, listening
from deskhand.desktop.portable.space import Space
from deskhand.desktop.protocol import Accessibility, Listener
from deskhand.desktop.unobscured import CursorEraser
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Point
from deskhand.task.display.input_events import Button
from deskhand.task.errors import DesktopError

KEY_PAUSE = 0.006
CLICK_HOLD = 0.02


class PortableDesktop(programs.UsersPrograms, abc.ABC):
    """Each system adds its windows, its keys and its accessibility trees."""

    ears: type[Ears] = Ears

    def __init__(self) -> None:
        self._screen = mss.MSS()  # on Windows this declares DPI awareness, which must come before any other call
        import pynput

        self._mouse, self._button_names = pynput.mouse.Controller(), pynput.mouse.Button
        self._held = HeldInput()
        self.space = Space((0, 0), 1.0)
        self._eraser = CursorEraser(self._grab)
        if not self.obstacle():  # no picture can be taken of a locked screen, and a schedule must wait for it
            self.grab()

    @abc.abstractmethod
    def visible_windows(self) -> list[Window]:
        """List the visible windows, the topmost first."""

    @abc.abstractmethod
    def hidden_windows(self) -> list[Window]: ...

    @abc.abstractmethod
    def focus(self) -> object: ...

    @abc.abstractmethod
    def activate(self, window: Window) -> None: ...

    @abc.abstractmethod
    def accessibility(self) -> Accessibility: ...

    @abc.abstractmethod
    def obstacle(self) -> str | None: ...

    @abc.abstractmethod
    def send_key(self, name: str, down: bool) -> bool:
        """Return False if the keyboard has no such key."""

    @abc.abstractmethod
    def send_character(self, character: str) -> None:
        """Type one character, whatever the layout and Caps Lock are."""

    def grab(self) -> Frame:
        return self._eraser.frame()

    def _grab(self) -> Frame:
        try:
            monitor = self._screen.monitors[0]
            shot = self._screen.grab(monitor)
        except (mss.ScreenShotError, AssertionError) as error:
            raise DesktopError("I can no longer see the screen. Check that it is on and unlocked.") from error
        now = time.monotonic()
        self.space = Space((monitor["left"], monitor["top"]), shot.width / monitor["width"])
        image = cv2.cvtColor(np.frombuffer(shot.raw, np.uint8).reshape(shot.height, shot.width, 4), cv2.COLOR_BGRA2BGR)
        return Frame(image, tuple(self.visible_windows()), self._pointer(), now)

    def _pointer(self) -> Point:
        return self.space.to_frame(self._mouse.position or (0, 0))  # it has no place while the screen is locked

    def move(self, point: Point) -> None:
        self._mouse.position = self.space.to_system(point)

    def click(self, button: Button, count: int) -> None:
        with self._mouse:  # on macOS, pynput sends a real double click only inside this block
            for down in (True, False) * count:
                self.button(button, down)
                time.sleep(CLICK_HOLD)

    def button(self, button: Button, down: bool) -> None:
        self._held.note_button(button, down)
        (self._mouse.press if down else self._mouse.release)(self._button_names[self.physical(button)])

    def physical(self, button: Button) -> Button:
        """Return the button to send, which is the other one for a left-handed user on Windows."""
        return button

    def wheel(self, notches: Point) -> None:
        self._mouse.scroll(notches[0], -notches[1])

    def key(self, name: str, down: bool) -> None:
        if not self.send_key(name, down):
            raise DesktopError(f'This keyboard has no key "{name}". Teach the task again here.')
        self._held.note_key(name, down)

    def write(self, text: str) -> Generator[None, None, None]:
        for character in text:
            yield
            self.send_character(character)
            time.sleep(KEY_PAUSE)

    def clipboard_holding(self, text: str) -> contextlib.AbstractContextManager[None]:
        return clipboards.on_own_screen(text)

    def release_all(self) -> None:
        with contextlib.suppress(Exception):
            self._held.release(self.button, self.key)

    def launch(self, command: Sequence[str], folder: str) -> None:
        programs.start(command, folder, {})

    def listen(self, listener: Listener) -> contextlib.AbstractContextManager[None]:
        self.grab()  # the screen may have been locked until now, and then its space is not known yet
        return listening(self.ears(self.space, self._pointer()), listener)

    def lease(self) -> contextlib.AbstractContextManager[None]:
        return obstacles.lease_of_own_screen()

    def close(self) -> None:
        self.release_all()
        self._screen.close()
