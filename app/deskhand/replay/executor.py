"""All looking and all input of a run go through here, so that Stop and the user's own input are heeded in one place."""

import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from deskhand.desktop.protocol import Desktop
from deskhand.sight.change import changed_boxes
from deskhand.sight.stage import Scenes
from deskhand.task.errors import Stopped, Stuck
from deskhand.task.frame import Frame
from deskhand.task.geometry import Point
from deskhand.task.input import STOP_CHORD, ButtonEvent, InputEvent, KeyEvent, keys_of
from deskhand.task.model import Button
from deskhand.task.run import Watcher

POLL = 0.025
# A change smaller than this, such as a clock or a block caret, does not count as movement.
FLICKER_AREA = 900
# A run goes on this long after the user last touched the mouse or the keyboard.
USER_PAUSE = 1.5
# Input that is heard this soon after our own is taken to be ours.
ECHO_SECONDS = 0.3
DRAG_MOVES = 14
in_background = ThreadPoolExecutor(2, "sight").submit


class Executor:
    def __init__(self, desktop: Desktop, stop: threading.Event, watcher: Watcher, lend: Callable[[], bool]) -> None:
        """`lend` blocks while a person has taken the desktop over, and says whether one had."""
        self.desktop, self._stop, self.tell, self._lend = desktop, stop, watcher, lend
        self.pauses, self.stop_chord = 0, STOP_CHORD
        self.caret_moved = False  # by a person, since our own last input
        self.strangers: set[int] = set()  # windows that came while a person was at work
        self.scene_of = Scenes()
        self.frame = desktop.grab()
        self._paused, self._prepared = 0.0, self.frame
        self._moved_at = self.now() - 1
        self._own_input: deque[list[float]] = deque(maxlen=64)
        self._user_input_at = -math.inf

    def now(self) -> float:
        """Seconds, not counting pauses."""
        return time.monotonic() - self._paused

    @property
    def still_for(self) -> float:
        return self.now() - self._moved_at

    def hear(self, event: InputEvent) -> None:
        """Called on the listener's thread."""
        if isinstance(event, KeyEvent) and event.chord in (STOP_CHORD, self.stop_chord):
            self._stop.set()
        elif not any(start - 0.01 <= event.time <= end + ECHO_SECONDS for start, end in list(self._own_input)):
            self._user_input_at = event.time
            if isinstance(event, ButtonEvent):
                self.caret_moved |= self.frame.window_at(event.point).id == self.frame.active.id
            elif isinstance(event, KeyEvent):
                self.caret_moved |= event.chord in ("tab", "shift+tab")

    def wait(self, seconds: float = POLL) -> None:
        if self._stop.wait(seconds):
            raise Stopped("You stopped the run.")

    def look(self) -> Frame:
        """The same object as long as nothing has changed, so that what was worked out from it still holds."""
        self.wait(0)
        self._give_way()
        frame = self.desktop.grab()
        changes = changed_boxes(self.frame.image, frame.image)
        if frame.windows != self.frame.windows or any(self._matters(frame, box.centre) for box in changes):
            if frame.windows != self.frame.windows or sum(box.area for box in changes) >= FLICKER_AREA:
                self._moved_at = self.now()
            self.frame = frame
        return self.frame

    def look_afresh(self) -> None:
        """Also where only a caret has blinked, which can make the word beside it unreadable."""
        self.frame = self.desktop.grab()

    def settle(self, quiet: float, limit: float) -> Frame:
        """Look until nothing has moved for `quiet` seconds, or for `limit` at most."""
        deadline = self.now() + limit
        self.look()
        while self.still_for < quiet and self.now() < deadline:
            if self.still_for >= POLL:
                self._prepare()
            self.wait()
            self.look()
        return self.frame

    def _prepare(self) -> None:
        """A screen that has come to rest is likely to be examined next, so the other core cuts it up meanwhile."""
        if self._prepared is not self.frame and self.frame.active.id:
            self._prepared, scene = self.frame, self.scene_of(self.frame, self.frame.active)
            in_background(lambda: scene.items)

    def until(self, happened: Callable[[Frame], object], limit: float) -> bool:
        deadline = self.now() + limit
        while not happened(self.look()):
            if self.now() >= deadline:
                return False
            self.wait()
        return True

    @staticmethod
    def _matters(frame: Frame, point: Point) -> bool:
        """A video in another application's window must not keep a run waiting."""
        window, pointed = frame.window_at(point), frame.window_at(frame.pointer)
        return window.app in (frame.active.app, pointed.app) or not frame.active.app

    def _give_way(self) -> None:
        started = time.monotonic()
        paused = self._lend()
        if time.monotonic() - self._user_input_at < USER_PAUSE:
            self.tell({"event": "paused", "message": "Waiting while you use the mouse or the keyboard."})
            while self._lend() or time.monotonic() - self._user_input_at < USER_PAUSE:
                self.wait()
            paused = True
        if paused:
            self.wait(0)
            self.pauses += 1
            self._paused += time.monotonic() - started
            self.strangers |= {w.id for w in self.desktop.grab().windows if not self.frame.window(w.id)}

    @contextlib.contextmanager
    def _acting(self, held: Sequence[str] = ()) -> Iterator[None]:
        self.wait(0)
        if obstacle := self.desktop.obstacle():
            raise Stuck(obstacle)
        self.caret_moved = False
        self._own_input.append(burst := [time.monotonic(), math.inf])
        try:
            for name in held:
                self.desktop.key(name, down=True)
            yield
        finally:
            self.desktop.release_all()
            burst[1] = time.monotonic()

    def move(self, point: Point) -> None:
        with self._acting():
            # Menus and tooltips wait for movement inside them, not just for the pointer's arrival.
            self.desktop.move((point[0] - 1, point[1]))
            self.desktop.move(point)

    def click(self, point: Point, button: Button, count: int, modifiers: Sequence[str]) -> None:
        with self._acting(modifiers):
            self.desktop.move(point)
            self.desktop.click(button, count)

    def drag(self, start: Point, end: Point, button: Button, modifiers: Sequence[str]) -> None:
        with self._acting(modifiers):
            self.desktop.move(start)
            self.desktop.button(button, down=True)
            try:
                self.wait(0.12)
                for move in range(1, DRAG_MOVES + 1):
                    share = (move / DRAG_MOVES) ** 1.5  # slowly at first, as a drag is noticed only near its start
                    x, y = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
                    self.desktop.move((x, y))
                    self.wait(0.02)
                for nudge in (1, 0):  # the target must answer that it takes the drop
                    self.desktop.move((end[0] + nudge, end[1]))
                    self.wait(0.08)
            except Stopped:
                self.desktop.move(start)  # letting go halfway would drop it on whatever is there
                raise

    def wheel(self, notches: Point, modifiers: Sequence[str] = ()) -> None:
        with self._acting(modifiers):
            self.desktop.wheel(notches)

    def press(self, chord: str) -> None:
        with self._acting(keys_of(chord)):
            time.sleep(0.01)

    def write(self, text: str, regain_focus: Callable[[], object]) -> None:
        focus = self.desktop.focus()
        with self._acting(), contextlib.closing(self.desktop.write(text)) as typing:
            for _ in typing:
                self.wait(0)
                if self.desktop.focus() != focus:
                    regain_focus()
                    focus = self.desktop.focus()
