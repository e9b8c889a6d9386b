"""All input of a run is sent from here, and told from the user's own."""

import contextlib
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from deskhand.desktop.protocol import Desktop
from deskhand.replay.observer import Observer, Supervision
from deskhand.task.display.geometry import SAME_POINT, Point
from deskhand.task.display.input_events import PASTE, STOP_CHORD, Button, ButtonEvent, InputEvent, KeyEvent, keys_of
from deskhand.task.errors import Stopped, Stuck

# Input that is heard this soon after our own, and could be ours, is taken to be.
ECHO_SECONDS = 0.3
DRAG_MOVES = 14
# Seconds: before a drag moves, between its moves, and for the target to answer at its end.
DRAG_START, DRAG_MOVE, DRAG_END = 0.12, 0.02, 0.08
DRAG_EASING = 1.5  # slowly at first, as a drag is noticed only near its start
KEY_SECONDS, CLOCK_SLACK = 0.01, 0.01
REMEMBERED_INPUTS = 64


def has_keys(text: str) -> bool:
    """Whether typing the text would press Enter or Tab."""
    return not set(text).isdisjoint("\n\r\t")


@dataclass
class _Burst:
    """A stretch of our own input."""

    start: float
    end: float
    typed: str | None  # if it is typing
    has_keys: bool
    points: list[Point]  # where it has had the pointer

    def explains(self, event: InputEvent) -> bool:
        if not self.start - CLOCK_SLACK <= event.time <= self.end + ECHO_SECONDS:
            return False
        if not isinstance(event, KeyEvent):
            return any(math.dist(event.point, point) <= SAME_POINT for point in self.points)
        # What is typed outside the layout cannot be heard for sure.
        return self.has_keys if self.typed is None else event.text in self.typed or not self.typed.isascii()


class Executor(Observer):
    def __init__(self, desktop: Desktop, controls: Supervision) -> None:
        super().__init__(desktop, controls)
        self.desktop = desktop
        self.caret_moved = False  # by a person, since our own last input
        self._own_input: deque[_Burst] = deque(maxlen=REMEMBERED_INPUTS)
        self._pointer = self.frame.pointer

    def hear(self, event: InputEvent) -> None:
        """Called on the listener's thread."""
        if isinstance(event, KeyEvent) and event.chord in (STOP_CHORD, self.controls.stop_chord):
            self.controls.stop.set()
        elif not any(burst.explains(event) for burst in list(self._own_input)):
            self._user_input_at = event.time
            if isinstance(event, ButtonEvent):
                self.caret_moved |= self.frame.window_at(event.point).id == self.frame.active.id
            elif isinstance(event, KeyEvent):
                self.caret_moved |= event.chord in ("tab", "shift+tab")

    @contextlib.contextmanager
    def _acting(self, held: Sequence[str] = (), typed: str | None = None) -> Iterator[None]:
        self.wait(0)
        if obstacle := self.desktop.obstacle():
            raise Stuck(obstacle)
        self.caret_moved = False
        self.glimpses.clear()
        self._own_input.append(burst := _Burst(self.clock.now(), math.inf, typed, bool(held), []))
        try:
            for name in held:
                self.desktop.key(name, down=True)
            yield
        finally:
            self.desktop.release_all()
            burst.end, self._input_at = self.clock.now(), self.now()

    def _move(self, point: Point) -> None:
        self._own_input[-1].points.append(point)
        self._pointer = point
        self.desktop.move(point)

    def move(self, point: Point) -> None:
        with self._acting():
            # Menus and tooltips wait for movement inside them, not just for the pointer's arrival.
            self._move((point[0] - 1, point[1]))
            self._move(point)

    def click(self, point: Point, button: Button, count: int, modifiers: Sequence[str]) -> None:
        self.bear_witness("click", point=point, button=button, count=count, modifiers=tuple(modifiers))
        with self._acting(modifiers):
            self._move(point)
            self.desktop.click(button, count)

    def drag(self, start: Point, end: Point, button: Button, modifiers: Sequence[str]) -> None:
        self.bear_witness("drag", point=start, to=end, button=button, modifiers=tuple(modifiers))
        with self._acting(modifiers):
            self._move(start)
            self.desktop.button(button, down=True)
            try:
                self.wait(DRAG_START)
                for move in range(1, DRAG_MOVES + 1):
                    share = (move / DRAG_MOVES) ** DRAG_EASING
                    x, y = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
                    self._move((x, y))
                    self.wait(DRAG_MOVE)
                for nudge in (1, 0):  # the target must answer that it takes the drop
                    self._move((end[0] + nudge, end[1]))
                    self.wait(DRAG_END)
            except Stopped:
                self._move(start)  # letting go halfway would drop it on whatever is there
                raise

    def wheel(self, notches: Point, modifiers: Sequence[str] = ()) -> None:
        self.bear_witness("wheel", point=self._pointer, to=notches, modifiers=tuple(modifiers))
        with self._acting(modifiers):
            self._own_input[-1].points.append(self._pointer)
            self.desktop.wheel(notches)

    def press(self, chord: str) -> None:
        self.bear_witness("press", text=chord)
        self._press(chord)

    def _press(self, chord: str) -> None:
        with self._acting(keys_of(chord)):
            self.wait(KEY_SECONDS)

    @contextlib.contextmanager
    def entering(self, text: str, regain_focus: Callable[[], object]) -> Iterator[None]:
        """Types the text, or pastes it if it has a line break or a tab, because those keys may send or move on.

        The application fetches a pasted text when it likes, so leave the context only once the text has arrived.
        """
        if not has_keys(text):
            self.write(text, regain_focus)
            yield
            return
        with self.desktop.clipboard_holding(text.replace("\r\n", "\n").replace("\r", "\n")):
            regain_focus()
            self.bear_witness("type", text=text)
            self._press(PASTE)
            yield

    def write(self, text: str, regain_focus: Callable[[], object], pause: float = 0) -> None:
        self.bear_witness("type", text=text)
        focus = self.desktop.focus()
        with self._acting(typed=text), contextlib.closing(self.desktop.write(text)) as typing:
            for _ in typing:
                self.wait(pause)
                if self.give_way() and self.caret_moved:
                    raise Stuck("You used this window while I was typing, so I stopped. Please check the text.")
                if self.desktop.focus() != focus:
                    regain_focus()
                    focus = self.desktop.focus()
