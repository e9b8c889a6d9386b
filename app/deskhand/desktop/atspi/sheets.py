"""Reads a spreadsheet's cells through AT-SPI's table interface, also those that are out of view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from deskhand.desktop.atspi import roles
from deskhand.desktop.atspi.bus import Address, Call, attribute, method
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.sheet import CellAt, CellState, cell_named


@dataclass(frozen=True)
class AtSpiSheet:
    """See `desktop.protocol.Sheet` for what each method promises."""

    name: str
    box: Box
    table: Address
    name_box: Address | None  # the field that shows the cursor's address, which the table itself does not tell
    ask: Callable[[Sequence[Call]], list[Any]]
    to_frame: Callable[[Box], Box]
    from_frame: Callable[[Point], Point]

    def has_focus(self) -> bool:
        return _is_focused(self.ask([method(self.table, "Accessible", "GetState")])[0])

    def cursor(self) -> CellAt | None:
        return cell_named(self.ask([_text_of(self.name_box)])[0] or "") if self.name_box else None

    def at(self, point: Point) -> CellAt | None:
        hit = method(self.table, "Component", "GetAccessibleAtPoint", "iiu", *self.from_frame(point), 0)
        if not self.box.holds(point) or not (cell := self.ask([hit])[0]):
            return None
        return cell_named(self.ask([attribute((cell[0], cell[1]), "Accessible", "Name")])[0] or "")

    def texts(self, cells: Sequence[CellAt]) -> list[str]:
        return [text or "" for text in self.ask([_text_of(cell) for cell in self._objects(cells)])]

    def state(self, cell: CellAt) -> CellState:
        (own,) = self._objects([cell])
        text, number, box, states = self.ask(
            [
                _text_of(own),
                attribute(own, "Value", "CurrentValue"),
                method(own, "Component", "GetExtents", "u", 0),
                method(own, "Accessible", "GetState"),
            ]
        )
        shown = self.to_frame(Box(*box or (0, 0, 0, 0))).clipped(self.box)
        return CellState(text or "", number or None, shown, _is_focused(states))

    def _objects(self, cells: Sequence[CellAt]) -> list[Address]:
        """A cell beyond the sheet's edge is given as an object that answers nothing."""
        found = self.ask([method(self.table, "Table", "GetAccessibleAt", "ii", *cell) for cell in cells])
        return [(one[0], one[1]) if one else (self.table[0], "/org/a11y/atspi/null") for one in found]


def _text_of(owner: Address) -> Call:
    return method(owner, "Text", "GetText", "ii", 0, -1)


def _is_focused(words: list[int] | None) -> bool:
    return bool(words and roles.states_of(words[0]) & State.FOCUSED)
