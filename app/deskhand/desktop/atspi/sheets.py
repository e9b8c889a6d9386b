"""Reads a spreadsheet's cells through AT-SPI's table interface, also those that are out of view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from deskhand.desktop.atspi import roles
from deskhand.desktop.atspi.bus import Address, Call, attribute, method
from deskhand.desktop.atspi.walk import NOWHERE
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.sheet import CellAt, CellState, cell_named


@dataclass(frozen=True)
class AtSpiSheet:
    """See `desktop.protocol.Sheet` for what each method promises.

    Places are counted from the table's corner, because LibreOffice shifts all of them once the pointer has come in.
    """

    name: str
    box: Box
    table: Address
    name_box: Address | None  # the field that shows the cursor's address, which the table itself does not tell
    ask: Callable[[Sequence[Call]], list[Any]]
    scale: float  # pixels of the frame for each of the toolkit's units

    def has_focus(self) -> bool:
        return _is_focused(self.ask([method(self.table, "Accessible", "GetState")])[0])

    def cursor(self) -> CellAt | None:
        return cell_named(self.ask([_text_of(self.name_box)])[0] or "") if self.name_box else None

    def at(self, point: Point) -> CellAt | None:
        if not self.box.holds(point):
            return None
        corner = Box(*self.ask([_box_of(self.table)])[0] or NOWHERE)
        x, y = (
            corner.x + round((point[0] - self.box.x) / self.scale),
            corner.y + round((point[1] - self.box.y) / self.scale),
        )
        if not (cell := self.ask([method(self.table, "Component", "GetAccessibleAtPoint", "iiu", x, y, 0)])[0]):
            return None
        return cell_named(self.ask([attribute((cell[0], cell[1]), "Accessible", "Name")])[0] or "")

    def texts(self, cells: Sequence[CellAt]) -> list[str]:
        return [text or "" for text in self.ask([_text_of(cell) for cell in self._objects(cells)])]

    def state(self, cell: CellAt) -> CellState:
        (own,) = self._objects([cell])
        text, number, box, table, states = self.ask(
            [
                _text_of(own),
                attribute(own, "Value", "CurrentValue"),
                _box_of(own),
                _box_of(self.table),
                method(own, "Accessible", "GetState"),
            ]
        )
        corner = Box(*table or NOWHERE)
        within = Box(*(round(side * self.scale) for side in Box(*box or NOWHERE).moved(-corner.x, -corner.y)))
        shown = within.moved(self.box.x, self.box.y).clipped(self.box)
        return CellState(text or "", number or None, shown, _is_focused(states))

    def _objects(self, cells: Sequence[CellAt]) -> list[Address]:
        """A cell beyond the sheet's edge is given as an object that answers nothing."""
        found = self.ask([method(self.table, "Table", "GetAccessibleAt", "ii", *cell) for cell in cells])
        return [(one[0], one[1]) if one else (self.table[0], "/org/a11y/atspi/null") for one in found]


def _text_of(owner: Address) -> Call:
    return method(owner, "Text", "GetText", "ii", 0, -1)


def _box_of(owner: Address) -> Call:
    return method(owner, "Component", "GetExtents", "u", 0)


def _is_focused(words: list[int] | None) -> bool:
    return bool(words and roles.states_of(words[0]) & State.FOCUSED)
