"""The cells of a spreadsheet that is open in an application."""

import re
from typing import NamedTuple

from msgspec import Struct

from deskhand.task.display.geometry import Box, Point

LETTERS = 26


class CellAt(NamedTuple):
    """Rows and columns count from 0."""

    row: int
    column: int

    def __str__(self) -> str:
        return f"{letters_of(self.column)}{self.row + 1}"


class CellState(NamedTuple):
    text: str  # as the cell shows it
    number: float | None  # the number behind that text, which its format may round
    box: Box  # in screen coordinates; empty if the cell is out of view
    has_cursor: bool


class SheetGlimpse(Struct, frozen=True):
    """What a lesson saw of a sheet at one time."""

    window: int
    time: float
    name: str
    box: Box
    has_focus: bool
    cursor: CellAt | None
    pointer: Point
    pointed: CellAt | None
    rows: dict[int, tuple[str, ...]]  # the top rows, and those around the cursor and the pointer
    free_row: int  # the first row below the data, when the lesson first saw the sheet

    def text(self, cell: CellAt) -> str | None:
        """Return None if the glimpse does not have that row."""
        return "".join(self.rows[cell.row][cell.column : cell.column + 1]) if cell.row in self.rows else None


def letters_of(column: int) -> str:
    earlier, last = divmod(column, LETTERS)
    return (letters_of(earlier - 1) if earlier else "") + chr(ord("A") + last)


def cell_named(address: str) -> CellAt | None:
    """Return the cell that an address such as "C7" stands for."""
    if not (found := re.fullmatch(r"([A-Z]{1,3})([1-9]\d{0,6})", address.strip().upper())):
        return None
    column = sum((ord(letter) - ord("A") + 1) * LETTERS**place for place, letter in enumerate(reversed(found[1])))
    return CellAt(int(found[2]) - 1, column - 1)
