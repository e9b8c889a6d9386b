"""The one shape into which every kind of spreadsheet is read, and the limits of its size."""

import bisect
import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

MOST_ROWS = 10_000
MOST_FILLED_LINES = MOST_ROWS + 2000  # the rest is for titles, repeated headers and totals
MOST_LINES = 100_000  # this includes empty lines
MOST_COLUMNS = 500
MOST_CELLS = 500_000
HEADER_WITHIN = 50  # the header must be among this many first non-empty lines
LONGEST_HEADING = 200  # characters
TOO_LONG = f"it has more than {MOST_ROWS} rows or {MOST_CELLS} cells. Split it into smaller files"


@dataclass(frozen=True)
class UnclearCell:
    why: str  # what is wrong, and how to fix it


class RealNumber(str):
    """A cell that a workbook stores as a number. Its text has a decimal point, and no grouping or currency."""


class RealDate(str):
    """A cell that a workbook stores as a date or a time. Its text is in ISO 8601, with a space before the time."""


Cell = str | UnclearCell  # an unclear cell matters only in a column that is used
MERGED_ACROSS = UnclearCell("is merged with the cell on its left. Unmerge them, and give each its own value")
UNCOMPUTED = UnclearCell("is a formula without a result. Open the file, and save it again")


class Line(NamedTuple):
    number: int  # the row number that the user's spreadsheet program shows
    cells: list[Cell]
    hidden: bool = False  # by a filter or by hand, but not by being in a collapsed group
    from_above: Collection[int] = ()  # the columns whose cell is merged with the one above

    def cell(self, index: int) -> Cell:
        return trimmed(self.cells[index]) if index < len(self.cells) else ""


class Table(NamedTuple):
    name: str  # the worksheet's name, or the separator of a text file
    lines: list[Line]
    is_text: bool
    fault: str = ""  # why it could not be read to its end
    encodings: tuple[str, ...] = ()  # the one that a text file was read in, and then the others that it may be in


class Merge(NamedTuple):
    top: int
    left: int
    height: int
    width: int


class Worksheet:
    """Collects a worksheet's rows as a reader meets them."""

    def __init__(self, name: str) -> None:
        self._name, self._count = name, 0
        self._cells: dict[int, dict[int, Cell]] = {}  # the filled cells, by their row from 1 and their column from 0
        self.is_too_long = False

    def add(self, row: int, cells: dict[int, Cell]) -> bool:
        """Returns whether to read on. Of a worksheet that is too long, only enough to find its header is wanted."""
        if cells:
            self._cells[row] = cells
            self._count += len(cells)
        self.is_too_long |= len(self._cells) > MOST_FILLED_LINES or self._count > MOST_CELLS
        return not (self.is_too_long and len(self._cells) >= HEADER_WITHIN)

    def table(self, hidden: Collection[int], merges: Iterable[Merge]) -> Table:
        """A cell that is merged downwards counts for each of its rows."""
        cells, from_above = self._cells, dict[int, set[int]]()
        rows = sorted(cells)[: HEADER_WITHIN if self.is_too_long else None]
        for top, left, height, width in (one for one in merges if one.left in cells.get(one.top, ())):
            covered = range(left, min(left + width, MOST_COLUMNS))
            for row in rows[bisect.bisect_left(rows, top) : bisect.bisect_left(rows, top + height)]:
                cells[row] |= dict.fromkeys(covered, MERGED_ACROSS) | {left: cells[top][left]}
                from_above.setdefault(row, set()).update(covered if row > top else ())
        lines = [Line(row, _in_order(cells[row]), row in hidden, from_above.get(row, ())) for row in rows]
        return Table(self._name, lines, False, TOO_LONG * self.is_too_long)


def _in_order(cells: dict[int, Cell]) -> list[Cell]:
    return [cells.get(column, "") for column in range(max(cells) + 1)]


def error_cell(shown: object) -> UnclearCell:
    return UnclearCell(f"shows the error {shown}. Mend it")


def filled_lines(table: Table) -> list[Line]:
    """A table that was copied from a chat may still have its Markdown fence."""
    return [line for line in table.lines if any(map(trimmed, line.cells)) and line.cells != ["```"]]


def trimmed(cell: Cell) -> Cell:
    if isinstance(cell, UnclearCell | RealNumber | RealDate):
        return cell
    if cell.isascii() and "\r" not in cell:
        return cell.strip()
    text = unicodedata.normalize("NFC", cell.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "))
    return text.strip().strip("\ufeff\u200b").strip()


def plain_name(name: Cell) -> str:
    """Returns a heading without its case, spaces and punctuation."""
    if not isinstance(name, str) or len(name) > LONGEST_HEADING:
        return ""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())
