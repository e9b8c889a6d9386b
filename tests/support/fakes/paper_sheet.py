"""A spreadsheet program for the fake desktop. Like a real one, it completes texts and makes numbers of digits."""

import re

from deskhand.task.display.geometry import Box
from deskhand.task.display.sheet import CellAt, CellState
from support.fakes.paper import Paper, text

CELL, PAGE = (90, 20), 15
MOVES = {"up": (-1, 0), "down": (1, 0), "enter": (1, 0), "left": (0, -1), "right": (0, 1), "tab": (0, 1)}
MOVES |= {"shift+tab": (0, -1), "pagedown": (PAGE, 0), "pageup": (-PAGE, 0)}


class PaperSheet(Paper):
    """It is its own `Sheet`. `log` gets its rows at each Ctrl+S."""

    box = Box(20, 60, 6 * CELL[0], PAGE * CELL[1])

    def __init__(self, rows, name="Stock"):
        super().__init__(lambda app: [text(f"Saved {len(app.log)} times", 20, 400)], name=name)
        self.cells = {CellAt(r, c): value for r, row in enumerate(rows) for c, value in enumerate(row) if value}
        self.sheet, self.place, self.top, self.typed, self.sought = self, CellAt(0, 0), 0, None, None
        self.completion = ""

    def rows(self):
        height, width = (max(cell[side] for cell in self.cells) + 1 for side in (0, 1))
        return [[self.cells.get((row, column), "") for column in range(width)] for row in range(height)]

    def middle_of_cell(self, row, column):
        return lambda: self.state(CellAt(row, column)).box.centre

    def has_focus(self):
        return self.sought is None

    def cursor(self):
        return self.place

    def at(self, point):
        across, down = point[0] - self.box.x, point[1] - self.box.y
        return CellAt(self.top + down // CELL[1], across // CELL[0]) if self.box.holds(point) else None

    def texts(self, cells):
        return [self.cells.get(cell, "") for cell in cells]

    def state(self, cell):
        box = Box(self.box.x + cell.column * CELL[0], self.box.y + (cell.row - self.top) * CELL[1], *CELL)
        return CellState(self.cells.get(cell, ""), None, box.clipped(self.box), cell == self.place)

    def click(self, point):
        self._go(self.at(point))

    def type(self, character):
        if self.sought is not None:
            self.sought += character
            return
        self.typed = (self.typed or "") + character
        own = [value for cell, value in self.cells.items() if cell.column == self.place.column and value[0].isalpha()]
        self.completion = next((value.removeprefix(self.typed) for value in own if value.startswith(self.typed)), "")

    def press(self, chord):
        if self.sought is not None and chord == "enter":
            self._go(next(cell for cell, value in self.cells.items() if self.sought in value))
        elif chord in ("ctrl+f", "escape"):
            self.sought = "" if chord == "ctrl+f" else None
        elif chord == "delete":
            self.completion = ""
        elif chord == "ctrl+end":
            self._go(CellAt(len(self.rows()) - 1, 0))
        elif chord == "ctrl+s":
            self.log.append(self.rows())
        elif chord in MOVES:
            self._go(CellAt(*(max(now + by, 0) for now, by in zip(self.place, MOVES[chord], strict=True))))

    def _go(self, cell):
        if self.typed is not None:
            self.cells[self.place], self.typed = _as_entered(self.typed + self.completion), None
        self.place = cell
        self.top = min(max(self.top, cell.row - PAGE + 1), cell.row)


def _as_entered(typed):
    if typed.startswith("="):
        return "#NAME?"
    return f"{float(typed):.15g}" if re.fullmatch(r"\d+", typed) else typed.removeprefix("'")
