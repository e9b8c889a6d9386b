"""Keeps glimpses of the sheet that a lesson works in: where its cursor is, and what the rows there hold."""

import time
from collections import deque
from collections.abc import Callable

from deskhand.desktop.protocol import Sheet
from deskhand.screen.sheets.grid import Grid
from deskhand.task.display.geometry import Point
from deskhand.task.display.sheet import CellAt, SheetGlimpse

MOST_KEPT = 400
# A quick user is gone from a row before it is read. So the rows of this many of the cursor's last places are read too.
ROWS_REVISITED = 3
MOST_IN_VIEW, EDGE = 60, 5  # rows, and pixels


class SheetWatcher:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._glimpses: deque[SheetGlimpse] = deque(maxlen=MOST_KEPT)
        self._grids: dict[tuple[int, str], Grid] = {}  # as each sheet was when it was first seen
        self._visited: deque[int] = deque(maxlen=ROWS_REVISITED)
        self._viewed: set[tuple[int, str, int]] = set()  # each view that was read whole, by its first row

    def look(self, window: int, sheet: Sheet, pointer: Point) -> None:
        first = self._grids.setdefault((window, sheet.name), Grid(sheet))
        free_row = first.free_row
        when, has_focus, cursor, pointed = self._now(), sheet.has_focus(), sheet.cursor(), sheet.at(pointer)
        if cursor and cursor.row not in self._visited:
            self._visited.append(cursor.row)
        near = [*self._visited, *([cursor.row - 1] if cursor else []), *([pointed.row] if pointed else [])]
        near += self._newly_in_view(window, sheet, (cursor, pointer))
        width = max([first.width, *(cell.column + 1 for cell in (cursor, pointed) if cell)])
        rows = first.top | Grid(sheet).rows(near, range(width))
        glimpse = SheetGlimpse(window, when, sheet.name, sheet.box, has_focus, cursor, pointer, pointed, rows, free_row)
        self._glimpses.append(glimpse)

    def _newly_in_view(self, window: int, sheet: Sheet, places: tuple[CellAt | None, Point]) -> range:
        """The user may read any row that shows. Reading them all takes a moment, so it waits until they rest."""
        last, box = self._glimpses[-1] if self._glimpses else None, sheet.box.grown(-EDGE)
        if last and (last.cursor, last.pointer) != places:
            return range(0)
        top, bottom = sheet.at((box.x, box.y)), sheet.at((box.x, box.bottom))
        if not (top and bottom) or (window, sheet.name, top.row) in self._viewed:
            return range(0)
        self._viewed.add((window, sheet.name, top.row))
        return range(top.row, min(bottom.row + 1, top.row + MOST_IN_VIEW, self._grids[window, sheet.name].free_row))

    def has_the_focus(self, window: int) -> bool:
        return next((one.has_focus for one in reversed(list(self._glimpses)) if one.window == window), False)

    def between(self, start: float, end: float) -> tuple[SheetGlimpse, ...]:
        return tuple(glimpse for glimpse in list(self._glimpses) if start < glimpse.time <= end)
