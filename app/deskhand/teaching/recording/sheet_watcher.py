"""Keeps glimpses of the sheet that a lesson works in: where its cursor is, and what the rows there hold."""

import time
from collections import deque
from collections.abc import Callable

from deskhand.desktop.protocol import Sheet
from deskhand.screen.sheets.grid import Grid
from deskhand.task.display.geometry import Point
from deskhand.task.display.sheet import SheetGlimpse

MOST_KEPT = 400
# A quick user is gone from a row before it is read. So the rows of this many of the cursor's last places are read too.
ROWS_REVISITED = 3


class SheetWatcher:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._glimpses: deque[SheetGlimpse] = deque(maxlen=MOST_KEPT)
        self._grids: dict[tuple[int, str], Grid] = {}  # as each sheet was when it was first seen
        self._visited: deque[int] = deque(maxlen=ROWS_REVISITED)

    def look(self, window: int, sheet: Sheet, pointer: Point) -> None:
        first = self._grids.setdefault((window, sheet.name), Grid(sheet))
        free_row = first.free_row
        when, has_focus, cursor, pointed = self._now(), sheet.has_focus(), sheet.cursor(), sheet.at(pointer)
        if cursor and cursor.row not in self._visited:
            self._visited.append(cursor.row)
        near = [*self._visited, *([cursor.row - 1] if cursor else []), *([pointed.row] if pointed else [])]
        width = max([first.width, *(cell.column + 1 for cell in (cursor, pointed) if cell)])
        rows = first.top | Grid(sheet).rows(near, range(width))
        glimpse = SheetGlimpse(window, when, sheet.name, sheet.box, has_focus, cursor, pointer, pointed, rows, free_row)
        self._glimpses.append(glimpse)

    def has_the_focus(self, window: int) -> bool:
        return next((one.has_focus for one in reversed(list(self._glimpses)) if one.window == window), False)

    def between(self, start: float, end: float) -> tuple[SheetGlimpse, ...]:
        return tuple(glimpse for glimpse in list(self._glimpses) if start < glimpse.time <= end)
