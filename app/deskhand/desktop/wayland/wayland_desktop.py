"""The back end for the user's own screen on Wayland. It can replay a task, but not hear a lesson."""

import contextlib
import time
from collections.abc import Generator, Sequence

from deskhand.desktop import clipboards, obstacles, programs
from deskhand.desktop.atspi import enabling
from deskhand.desktop.held_input import HeldInput
from deskhand.desktop.protocol import Accessibility, Listener, NoAccessibility
from deskhand.desktop.wayland.front_window import FrontWindow
from deskhand.desktop.wayland.portal import Portal
from deskhand.desktop.wayland.screen_stream import ScreenStream
from deskhand.desktop.x11.keymap import keysym_of
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.input_events import Button
from deskhand.task.errors import DesktopError, Stuck

NOT_MAXIMISED = "On Wayland I cannot tell one window from those behind it. Maximise the window, and let me go on."
# A maximised window leaves room for a panel and a dock.
FILLS_THE_SCREEN = 0.8
KEY_PAUSE, CLICK_HOLD, LOCK_CHECK_LASTS = 0.006, 0.02, 1.0
_BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112}  # from linux/input-event-codes.h


class WaylandDesktop(programs.UsersPrograms):
    def __init__(self) -> None:
        with contextlib.ExitStack() as stack:
            self._portal = stack.enter_context(contextlib.closing(Portal()))
            stream = ScreenStream(self._portal.open_stream(), self._portal.stream)
            self._stream = stack.enter_context(contextlib.closing(stream))
            self._front = stack.enter_context(contextlib.closing(FrontWindow()))
            height, width = self._stream.picture().shape[:2]
            self._open = stack.pop_all()
        self._screen, self._scale = Box(0, 0, width, height), width / (self._portal.size or (width, height))[0]
        self._pointer, self._unlocked_at = (0, 0), 0.0
        self._held = HeldInput()

    def grab(self) -> Frame:
        windows = self._front.windows(self._screen)
        return Frame(self._stream.picture(), windows, self._pointer, time.monotonic())

    def accessibility(self) -> Accessibility:
        """A tree's boxes are of no use without the window's place on the screen."""
        return NoAccessibility()

    def hidden_windows(self) -> list[Window]:
        return []

    def focus(self) -> object:
        return next((window.id for window in self._front.windows(self._screen) if window.active), 0)

    def activate(self, window: Window) -> None:
        raise Stuck(f'On Wayland I cannot bring "{window.title}" to the front. Do that, and let me go on.')

    def obstacle(self) -> str | None:
        if time.monotonic() - self._unlocked_at > LOCK_CHECK_LASTS:
            if obstacles.session_is_locked():
                return obstacles.LOCKED
            self._unlocked_at = time.monotonic()
        return None

    def move(self, point: Point) -> None:
        self._pointer = point
        self._portal.send("PointerMotionAbsolute", "udd", self._portal.stream, *(side / self._scale for side in point))

    def click(self, button: Button, count: int) -> None:
        for down in (True, False) * count:
            self.button(button, down)
            time.sleep(CLICK_HOLD)

    def button(self, button: Button, down: bool) -> None:
        if down and self._front.largest_area * self._scale**2 < FILLS_THE_SCREEN * self._screen.area:
            raise Stuck(NOT_MAXIMISED)
        self._held.note_button(button, down)
        self._portal.send("PointerButton", "iu", _BUTTONS[button], down)

    def wheel(self, notches: Point) -> None:
        for axis, steps in enumerate(notches[::-1]):
            if steps:
                self._portal.send("PointerAxisDiscrete", "ui", axis, steps)

    def key(self, name: str, down: bool) -> None:
        if not (keysym := keysym_of(name)):
            raise DesktopError(f'This keyboard has no key "{name}". Teach the task again.')
        self._held.note_key(name, down)
        self._portal.send("KeyboardKeysym", "iu", keysym, down)

    def write(self, text: str) -> Generator[None, None, None]:
        for character in text:
            yield
            self.key(character, down=True)
            self.key(character, down=False)
            time.sleep(KEY_PAUSE)

    def clipboard_holding(self, text: str) -> contextlib.AbstractContextManager[None]:
        return clipboards.on_own_screen(text)

    def release_all(self) -> None:
        with contextlib.suppress(DesktopError):
            self._held.release(self.button, self.key)

    def why_no_lesson(self) -> str:
        return obstacles.NO_LESSON

    def listen(self, listener: Listener) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def launch(self, command: Sequence[str], folder: str) -> None:
        programs.start(command, folder, enabling.VARIABLES)

    def lease(self) -> contextlib.AbstractContextManager[None]:
        return obstacles.lease_of_own_screen()

    def close(self) -> None:
        self.release_all()
        self._open.close()
