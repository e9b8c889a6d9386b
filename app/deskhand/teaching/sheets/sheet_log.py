"""Works out from a lesson's glimpses of a sheet which cell each gesture went to."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from deskhand.screen.sheets.cell_values import holds
from deskhand.task.display.geometry import SAME_POINT
from deskhand.task.display.sheet import CellAt, SheetGlimpse
from deskhand.teaching.recording.gestures import Gesture

# A typed text reaches its cell with the next gesture. A busy application shows that up to this many gestures later.
GESTURES_OF_LAG = 3
# A glimpse that is this much older than a tap of Ctrl may be from before the sheet was scrolled.
POINTING_SECONDS = 30
SEARCH_KEYS = ("ctrl+f", "super+f", "ctrl+shift+f5")


class Landing(NamedTuple):
    """A cell that was typed into or read."""

    cell: CellAt
    glimpse: SheetGlimpse  # it has the cell's row, as the gesture left it
    is_reworded: bool = False  # the cell shows the typed text in another form, as it does a date


class SheetLog:
    def __init__(self) -> None:
        self._glimpses: list[SheetGlimpse] = []
        self._gestures: dict[int, tuple[int, Gesture]] = {}  # each step's window and gesture, by its id

    def __bool__(self) -> bool:
        return bool(self._glimpses)

    def add(self, glimpses: Iterable[SheetGlimpse]) -> None:
        self._glimpses += glimpses

    def note(self, step: int, window: int, gesture: Gesture) -> None:
        self._gestures[step] = window, gesture

    def pointed_at(self, window: int, gesture: Gesture) -> Landing | None:
        there = [one for one in self._of(window) if math.dist(one.pointer, gesture.point) <= SAME_POINT]
        nearest = min(there, key=lambda one: abs(one.time - gesture.end), default=None)
        if not nearest or not nearest.pointed or abs(nearest.time - gesture.end) > POINTING_SECONDS:
            return None
        return Landing(nearest.pointed, nearest)

    def before(self, step: int, window: int) -> list[SheetGlimpse]:
        """Return the window's glimpses from before this step, the latest first."""
        start = self._gestures[step][1].start if step in self._gestures else -math.inf
        return [one for one in reversed(self._of(window)) if one.time < start]

    def is_in_a_sheet(self, step: int) -> bool:
        return step in self._gestures and bool(self._of(self._gestures[step][0]))

    def is_on_the_cells(self, step: int) -> bool:
        window, gesture = self._gestures[step]
        return any(glimpse.box.holds(gesture.point) for glimpse in self._of(window))

    def typed(self, step: int) -> str:
        return self._gestures[step][1].text

    def landing_of(self, step: int) -> Landing | None:
        """Return the cell that came to hold what this step typed."""
        if not self.is_in_a_sheet(step):
            return None
        before, during, after = self._around(step)
        if not (focus := during or before[-1:]) or not any(glimpse.has_focus for glimpse in focus):
            return None
        for cell in _cells_near([*during[::-1], *before[-1:]], after):
            old = next((text for one in before[::-1] if (text := one.text(cell)) is not None), None)
            is_typed_in = any(one.cursor == cell and one.has_focus for one in focus[-1:])
            for glimpse in after:
                text = glimpse.text(cell)
                if text and holds(text, None, self.typed(step)) and (is_typed_in or text != old):
                    return Landing(cell, glimpse)
                if text and is_typed_in and old is not None and text != old and not (old and old in text):
                    return Landing(cell, glimpse, is_reworded=True)
        return self._only_new_holder(step, before)

    def _only_new_holder(self, step: int, before: list[SheetGlimpse]) -> Landing | None:
        """A busy program may tell nothing until the row is done. One cell then holds the text, and did not before."""
        window, gesture = self._gestures[step]
        for glimpse in (one for one in self._of(window) if one.time > gesture.end):
            cells = (CellAt(row, column) for row, texts in glimpse.rows.items() for column in range(len(texts)))
            new = [
                cell
                for cell in cells
                if holds(text := glimpse.text(cell) or "", None, gesture.text) and _did_not_hold(cell, text, before)
            ]
            if len(new) == 1:
                return Landing(new[0], glimpse)
        return None

    def only_sought(self, step: int) -> bool:
        """Return whether the typed text took the cursor to a row that has it, or to the cell of that address."""
        before, during, after = self._around(step)
        if not self._follows_a_search_key(step) and all(one.has_focus for one in during or before[-1:]):
            return False  # it went into a cell, which is then in the cursor's row too
        typed, places = self.typed(step).casefold(), [(one, one.cursor) for one in (*during, *after) if one.cursor]
        rows = (one.rows.get(cell.row, ()) for one, cell in places)
        is_an_address = any(typed == str(cell).casefold() for _, cell in places)
        return is_an_address or any(typed in text.casefold() for row in rows for text in row)

    def _follows_a_search_key(self, step: int) -> bool:
        earlier = [gesture for number, (_, gesture) in self._gestures.items() if number < step]
        last = next((one for one in reversed(earlier) if one.text not in ("ctrl+a", "super+a")), None)
        is_beside_the_cells = last and last.points and not any(one.box.holds(last.point) for one in self._glimpses)
        return bool(is_beside_the_cells or (last and last.text in SEARCH_KEYS))

    def _of(self, window: int) -> list[SheetGlimpse]:
        return [glimpse for glimpse in self._glimpses if glimpse.window == window]

    def _around(self, step: int) -> tuple[list[SheetGlimpse], list[SheetGlimpse], list[SheetGlimpse]]:
        """Return the glimpses from before the step, from then until the next gesture, and from soon after that."""
        window, gesture = self._gestures[step]
        later = [one.start for _, one in self._gestures.values() if one.start > gesture.start]
        ends, lag_ends = (min(later[count:], default=math.inf) for count in (0, GESTURES_OF_LAG))
        own = self._of(window)
        after = [one for one in own if one.time >= ends]
        soon = after[: sum(one.time < lag_ends for one in after) + 1]
        during = [one for one in own if gesture.start <= one.time < ends]
        return [one for one in own if one.time < gesture.start], during, soon


def _did_not_hold(cell: CellAt, text: str, before: list[SheetGlimpse]) -> bool:
    old = next((old for one in reversed(before) if (old := one.text(cell)) is not None), None)
    return old != text if old is not None else bool(before) and cell.row >= before[0].free_row


def _cells_near(then: list[SheetGlimpse], after: list[SheetGlimpse]) -> list[CellAt]:
    """Return where the cursor was, and then where it may have come from with Enter or Tab."""
    later = [one.cursor for one in after if one.cursor]
    left = [CellAt(row - down, column - right) for row, column in later for down, right in ((1, 0), (0, 1))]
    cells = [*(one.cursor for one in then if one.cursor), *left]
    return [cell for cell in dict.fromkeys(cells) if min(cell) >= 0]
