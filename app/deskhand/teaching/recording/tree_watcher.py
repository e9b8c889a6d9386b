"""Keeps reading accessibility trees during a lesson, because a menu is gone after its click and must be read before."""

import contextlib
import dataclasses
import itertools
import math
import threading
import time
from collections import deque
from typing import NamedTuple

from deskhand.desktop.protocol import Accessibility
from deskhand.screen.element import INPUTS
from deskhand.screen.pixels.change import changed_boxes
from deskhand.screen.screen import TREE_LAG
from deskhand.task.display.accessible import Tree
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import SAME_POINT, Point
from deskhand.task.errors import Stuck
from deskhand.teaching.recording.sheet_watcher import SheetWatcher

IDLE_SECONDS = 0.03
# A screen is read once it has been still for STILL_SECONDS, and every LONGEST_GAP seconds if it never is.
STILL_SECONDS, LONGEST_GAP = 0.1, 0.7
# An application takes at least this long to show a press in its tree.
REACTION_SECONDS = 0.08
# A reading is out of date once this share of a window has changed since.
OUTDATED_SHARE = 0.15
# A highlight or a focus ring changes no more than this share of a window.
SAME_SHARE = 0.02
MOST_TRIED = 3
MOST_KEPT = 24
CATCH_UP_SECONDS = 3 * TREE_LAG


class _TimedTree(NamedTuple):
    start: float
    end: float
    frame: Frame  # the frame when the reading started
    last: Frame  # the frame when the reading ended
    trees: dict[int, Tree]


class _Hit(NamedTuple):
    time: float
    point: Point
    handle: str


class TreeWatcher:
    """Reads trees on its own thread, so that neither the user nor the recorder has to wait."""

    def __init__(self, accessibility: Accessibility, first: Frame) -> None:
        self._accessibility, self._frame, self._pointer = accessibility, first, first.pointer
        self._stirred_at = first.time - TREE_LAG
        self._readings: deque[_TimedTree] = deque(maxlen=MOST_KEPT)
        self._hits: deque[_Hit] = deque(maxlen=MOST_KEPT)
        self._pages: list[tuple[float, int, str]] = []  # when each window came to show another address
        self._closed = threading.Event()
        self._asked: set[int] = set()  # the windows of the last reading
        self.sheets, self._sheet_seen = SheetWatcher(), (0.0, first.pointer)
        self._read()
        self._glimpse()
        self._thread = threading.Thread(target=self._watch, name="trees", daemon=True)
        self._thread.start()

    def note(self, frame: Frame, has_changed: bool) -> None:
        self._pointer = frame.pointer
        if has_changed:
            self._frame, self._stirred_at = frame, frame.time

    def note_input(self) -> None:
        """Note that there was input, because the focus can move without any pixel changing."""
        self._stirred_at = time.monotonic()

    def catch_up(self) -> None:
        """Wait, for at most CATCH_UP_SECONDS, until the tree of the current screen has been read."""
        asked = time.monotonic()
        while self._readings[-1].trees and self._readings[-1].start < min(self._stirred_at + TREE_LAG, asked):
            if time.monotonic() - asked > CATCH_UP_SECONDS or self._closed.wait(IDLE_SECONDS):
                return

    def described(self, view: Frame, since: float, until: float, point: Point | None) -> Frame:
        """Return the view with the trees that were last read between two gestures, if they were still up to date.

        If the user was too quick for that, a pointing gesture can use a reading from another time, provided that the
        window looked the same throughout, or that it is on a field which has stayed as it was. Typing cannot, as the
        focus may have been elsewhere.
        """
        readings, trees = list(self._readings), dict[int, Tree]()
        between = [one for one in readings if since <= one.start and one.end <= until + REACTION_SECONDS][-1:]
        others = sorted(readings, key=lambda one: abs(one.end - until))[:MOST_TRIED] if point else []
        for window in view.windows:
            fitting = itertools.chain(
                (one for one in between if _looks_alike(one.frame, view, window, OUTDATED_SHARE)),
                (
                    one
                    for one in others
                    if all(_looks_alike(f, view, window, SAME_SHARE) for f in (one.frame, one.last))
                ),
                (one for one in others if point and one.start <= until and _is_on_a_field_of(one, view, window, point)),
            )
            if any(window.id in one.trees for one in readings):
                trees |= next(({window.id: one.trees[window.id]} for one in fitting if window.id in one.trees), {})
        hits = (one for one in reversed(list(self._hits)) if since <= one.time <= until)
        pointed = next((one.handle for one in hits if point and math.dist(point, one.point) <= SAME_POINT), "")
        return dataclasses.replace(view, trees=trees, pointed=pointed) if trees else view

    def glances(self, since: float, until: float) -> tuple[Frame, ...]:
        """Return the last reading of each main window that was in front between two gestures."""
        between = (one for one in list(self._readings) if since <= one.start <= until)
        last = {one.frame.active.id: dataclasses.replace(one.frame, trees=one.trees) for one in between}
        return tuple(frame for frame in last.values() if frame.active.kind == "main" and frame.active.app)

    def latest_for(self, view: Frame) -> Tree:
        """Return the active window's last tree from before the view, if its controls are still where they were."""
        window = view.active
        earlier = [one for one in list(self._readings) if one.start <= view.time and window.id in one.trees][-1:]
        return next(
            (one.trees[window.id] for one in earlier if _looks_alike(one.frame, view, window, OUTDATED_SHARE)), ()
        )

    def page_in(self, window: int, moment: float) -> str:
        """Return the address of the web page that the window showed at that time, or ""."""
        shown = (page for since, own, page in reversed(list(self._pages)) if own == window and since <= moment)
        return next(shown, "")

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        asked_at = None
        while not self._closed.wait(IDLE_SECONDS):
            now, last, point = time.monotonic(), self._readings[-1], self._pointer
            window = self._frame.window_at(point)
            if last.trees.get(window.id) and not (
                self._hits and self._hits[-1].point == point and self._hits[-1].time > last.end
            ):
                handle = self._accessibility.handle_at(window, point)
                if asked_at == point:  # a browser's first answer is a guess
                    self._hits.append(_Hit(time.monotonic(), point, handle))
                asked_at = point
            is_ripe = last.start >= self._stirred_at + TREE_LAG
            is_fresh = (
                last.start >= self._stirred_at and now - last.end < TREE_LAG / 2 and now < self._stirred_at + TREE_LAG
            )
            is_due = now - self._stirred_at >= STILL_SECONDS or now - last.end >= LONGEST_GAP
            # Moving into another window changes no pixel, but the user may be about to read or click there.
            if self._sheet_seen[0] < self._stirred_at + TREE_LAG or self._sheet_seen[1] != point:
                self._glimpse()
            if (is_due and not (is_ripe or is_fresh)) or window.id not in self._asked:
                self._read()

    def _glimpse(self) -> None:
        self._sheet_seen = time.monotonic(), self._pointer
        for window in {self._frame.active, self._frame.window_at(self._pointer)}:
            if sheet := self._accessibility.sheet(window):
                with contextlib.suppress(Stuck):  # the lesson then keeps its keys
                    self.sheets.look(window.id, sheet, self._pointer)

    def _read(self) -> None:
        start, frame = time.monotonic(), self._frame
        popups = [window for window in frame.windows if window.kind == "popup" and window.app == frame.active.app]
        windows = dict.fromkeys([*popups[:2], frame.active, frame.window_at(self._pointer)])
        self._asked = {window.id for window in windows}
        trees = {
            w.id: tree
            for w in windows
            if w.kind not in ("border", "tip") and w.id and (tree := self._accessibility.tree(w))
        }
        for window in (one for one in windows if one.id in trees):
            if (page := self._accessibility.page(window)) != self.page_in(window.id, math.inf):
                self._pages.append((time.monotonic(), window.id, page))
        self._readings.append(_TimedTree(start, time.monotonic(), frame, self._frame, trees))


def _is_on_a_field_of(reading: _TimedTree, view: Frame, window: Window, point: Point) -> bool:
    """Filling in the other fields of a form does not move this one."""
    fields = [part for part in reading.trees.get(window.id, ()) if part.role in INPUTS and part.box.holds(point)]
    if not fields or not _looks_alike(reading.frame, view, window, OUTDATED_SHARE):
        return False
    line = fields[-1].box._replace(x=window.box.x, w=window.box.w).clipped(view.box)
    return not changed_boxes(reading.frame.image[line.slices], view.image[line.slices])


def _looks_alike(then: Frame, now: Frame, window: Window, share: float) -> bool:
    if not (earlier := then.window(window.id)) or earlier.box != window.box:
        return False
    changes = changed_boxes(then.image[window.box.slices], now.image[window.box.slices])
    return window.kind == "popup" or sum(box.area for box in changes) < share * window.box.area
