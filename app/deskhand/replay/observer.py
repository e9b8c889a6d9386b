"""All looking and waiting of a run go through here, so that Stop and the user's own input are heeded in one place."""

import dataclasses
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import psutil

from deskhand.desktop.protocol import Accessibility, Display, NoAccessibility
from deskhand.desktop.unobscured import without_cursor
from deskhand.screen.pixels.change import changed_boxes
from deskhand.screen.screen import TREE_LAG, Screen
from deskhand.screen.screens import picture_of, with_tree
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.input_events import STOP_CHORD, Button
from deskhand.task.errors import Stopped
from deskhand.task.events import Watcher

POLL = 0.025
# A change smaller than this, such as a clock or a block caret, does not count as movement.
FLICKER_AREA = 900
# A place that has kept changing for this long, with no longer rest than that, is an animation and no answer to a step.
ANIMATION_SECONDS, ANIMATION_REST = 2.0, 0.5
# A run goes on this long after the user last touched the mouse or the keyboard.
USER_PAUSE = 1.5
# A tree that may have been behind its picture is read again after this long.
REREAD_SECONDS = 0.06
# Any other is too, but less often: a state can change while no pixel does, and a tree can come late.
IDLE_REREAD_SECONDS = 0.6
# Frames that passed since the last input, in which a brief message may show.
MOST_GLIMPSES = 6
# On a machine this busy an application may simply not have had its turn.
BUSY_PERCENT = 80
in_background = ThreadPoolExecutor(2, "pixels").submit
# What an application takes to begin painting after an input, and how long it must then be still to have finished.
PAINT_SECONDS, PAINTED = 0.1, 0.15
# With more changes at once than the first, they are remembered as one.
MOST_CHANGES, REMEMBERED_CHANGES = 20, 200


class Clock:
    """Tests give one that does not really wait."""

    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float, stop: threading.Event) -> bool:
        """Wait, and return whether the event was set meanwhile."""
        return stop.wait(seconds)

    def is_busy(self) -> bool:
        """Return whether the processors have been nearly fully used since the last call."""
        return psutil.cpu_percent() >= BUSY_PERCENT


@dataclass(frozen=True)
class Witnessed:
    """An input that is about to be sent, a value that is about to be read or a run's end, with the screen."""

    frame: Frame
    kind: Literal["click", "drag", "wheel", "read", "type", "press", "end"]
    point: Point = (0, 0)
    to: Point = (0, 0)
    text: str = ""
    button: Button = "left"
    count: int = 1
    modifiers: tuple[str, ...] = ()


@dataclass
class Supervision:
    """How a run is watched and steered from outside."""

    watcher: Watcher = lambda event: None
    stop: threading.Event = field(default_factory=threading.Event)
    stop_chord: str = STOP_CHORD
    # Blocks while a person has taken the desktop over, and says whether one had.
    lend: Callable[[], bool] = lambda: False
    pixels_only: bool = False
    clock: Clock = field(default_factory=Clock)
    # Only for making training episodes, as it delays each input by the reading of a tree.
    witness: Callable[[Witnessed], None] | None = None


class _Change(NamedTuple):
    time: float
    since: float  # when this place began to change without a rest
    box: Box


class _Look(NamedTuple):
    screen: Screen
    start: float
    end: float


class Observer:
    def __init__(self, display: Display, controls: Supervision) -> None:
        self.display, self.controls, self.tell, self.clock = display, controls, controls.watcher, controls.clock
        self.accessibility: Accessibility = NoAccessibility() if controls.pixels_only else display.accessibility()
        self.pauses = 0
        self.strangers: set[int] = set()  # windows that came while a person was at work
        self.frame = display.grab()
        self.glimpses: deque[Frame] = deque(maxlen=MOST_GLIMPSES)
        self._paused, self._prepared = 0.0, self.frame
        self._moved_at = self._input_at = self.now() - 1
        self._user_input_at = -math.inf
        self._changes: deque[_Change] = deque(maxlen=REMEMBERED_CHANGES)
        self._looks: dict[int, _Look] = {}  # the latest for each window
        self._pixels: Screen | None = None

    def close(self) -> None:
        self.accessibility.close()

    def now(self) -> float:
        """Seconds, not counting pauses."""
        return self.clock.now() - self._paused

    @property
    def still_for(self) -> float:
        return self.now() - self._moved_at

    def wait(self, seconds: float = POLL) -> None:
        if self.clock.sleep(seconds, self.controls.stop):
            raise Stopped("You stopped the run.")

    def look(self) -> Frame:
        """The same object as long as nothing has changed, so that what was worked out from it still holds."""
        self.wait(0)
        self.give_way()
        # With a tree, the run need not wait until the blue cursor has gone. From pixels it might miss what is under it.
        from_pixels = any(not look.screen.sees_beyond_view for look in self._looks.values())
        return self._take(without_cursor(self.display.grab) if from_pixels else self.display.grab())

    def _take(self, frame: Frame) -> Frame:
        now, other_windows = self.now(), frame.windows != self.frame.windows
        boxes = [box for box in changed_boxes(self.frame.image, frame.image) if _matters(frame, box.centre)]
        changes = [_Change(now, self._restless_since(box, now), box) for box in boxes]
        self._changes += changes if len(changes) < MOST_CHANGES else [_Change(now, now, Box.around(boxes))]
        moving = sum(one.box.area for one in changes if now - one.since < ANIMATION_SECONDS)
        if other_windows or moving >= FLICKER_AREA:
            self._moved_at = now
            self.glimpses.append(frame)
        if other_windows or boxes or frame.hidden != self.frame.hidden:
            self.frame = frame
        return self.frame

    def _restless_since(self, box: Box, now: float) -> float:
        """A change right after an input is an answer to it, unless the place was restless before."""
        recent = (one for one in self._changes if now - one.time < ANIMATION_REST and one.box.grown(box.h).covers(box))
        return min((one.since for one in recent), default=now)

    def look_afresh(self) -> None:
        """Take a new frame even if only a caret has blinked, which can make the word beside it unreadable."""
        self.frame = self.display.grab()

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
        known = self._looks.get(self.frame.active.id)
        if self._prepared is not self.frame and known and not known.screen.lag:
            self._prepared, canvas = self.frame, self.pixels(self.frame.active).canvas
            in_background(lambda: canvas.items)

    def until(self, happened: Callable[[Frame], object], limit: float) -> bool:
        deadline = self.now() + limit
        while not happened(self.look()):
            if self.now() >= deadline:
                return False
            self.wait()
        return True

    def screen(self, window: Window) -> Screen:
        """The window as it was at the last look, by the best sense that it offers."""
        known, start = self._looks.get(window.id), self.now()
        if known and known.screen.frame is self.frame and known.screen.window == window:
            is_late = known.start < max(self._moved_at, self._input_at, self._changed_at([self.frame.box])) + TREE_LAG
            if start - known.end < (REREAD_SECONDS if is_late and known.screen.lag else IDLE_REREAD_SECONDS):
                return known.screen
        pixels = self.pixels(window)
        tree = self.accessibility.tree(window, self._meanwhile) if window.id > 0 else ()
        screen = with_tree(pixels, tree, known.screen if known else None)
        self._looks[window.id] = _Look(screen, start, self.now())
        return screen

    def pixels(self, window: Window) -> Screen:
        known = [one for one in (self._pixels, self.last_screen(window)) if one and one.window.id == window.id]
        if current := next((one for one in known if one.frame is self.frame and one.window == window), None):
            return current.pixels
        self._pixels = known[0].pixels.at_frame(self.frame, window) if known else picture_of(self.frame, window)
        return self._pixels

    def last_screen(self, window: Window) -> Screen | None:
        return known.screen if (known := self._looks.get(window.id)) else None

    def described(self, frame: Frame, windows: Iterable[Window]) -> Frame:
        """The frame with these windows' trees in it."""
        trees = {one.id: tree for one in windows if (tree := self.accessibility.tree(one, lambda: self.wait(0)))}
        return dataclasses.replace(frame, trees=trees)

    def bear_witness(self, kind: Any, **details: Any) -> None:
        if self.controls.witness:
            shown = [one for one in self.look().windows if one.kind == "popup" or one is self.frame.active]
            self.controls.witness(Witnessed(self.described(self.frame, shown), kind, **details))

    def _meanwhile(self) -> None:
        """Reading a tree takes time, in which a message can come and go."""
        self.wait(0)
        if self.now() - self._input_at < ANIMATION_SECONDS:
            self._take(self.display.grab())

    def is_current(self, screen: Screen, boxes: list[Box]) -> bool:
        """Whether the tree was read so long after these places last changed that it must know of the change."""
        known = self._looks.get(screen.window.id)
        start = known.start if known and known.screen is screen else -math.inf
        return not screen.lag or start >= self._changed_at([screen.to_screen(box) for box in boxes]) + screen.lag

    def _changed_at(self, boxes: list[Box]) -> float:
        return max((one.time for one in self._changes if any(map(one.box.overlaps, boxes))), default=-math.inf)

    def give_way(self) -> bool:
        """Waits while a person uses the desktop, and says whether one did."""
        started, lend = self.clock.now(), self.controls.lend
        paused = lend()
        if self.clock.now() - self._user_input_at < USER_PAUSE:
            self.tell({"event": "paused", "message": "Waiting while you use the mouse or the keyboard."})
            while lend() or self.clock.now() - self._user_input_at < USER_PAUSE:
                self.wait()
            paused = True
        if paused:
            self.wait(0)
            self.pauses += 1
            self._paused += self.clock.now() - started
            self.strangers |= {w.id for w in self.display.grab().windows if not self.frame.window(w.id)}
        return paused


def _matters(frame: Frame, point: Point) -> bool:
    """A video in another application's window must not keep a run waiting."""
    window, pointed = frame.window_at(point), frame.window_at(frame.pointer)
    return window.app in (frame.active.app, pointed.app) or not frame.active.app
