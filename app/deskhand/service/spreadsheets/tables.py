"""The one shape into which every kind of spreadsheet is read, and the limits of its size."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

MOST_ROWS = 10_000
MOST_LINES = 100_000  # this includes empty lines
MOST_COLUMNS = 500
TOO_LONG = f"it has more than {MOST_ROWS} rows. Split it into smaller files"


@dataclass(frozen=True)
class UnclearCell:
    why: str  # what is wrong, and how to fix it


Cell = str | UnclearCell  # an unclear cell matters only in a column that is used
MERGED_ACROSS = UnclearCell("is merged with the cell on its left. Unmerge them, and give each its own value")
UNCOMPUTED = UnclearCell("is a formula without a result. Open the file, and save it again")


class Line(NamedTuple):
    number: int  # the row number that the user's spreadsheet program shows
    cells: list[Cell]
    hidden: bool = False
    from_above: Collection[int] = ()  # the columns whose cell is merged with the one above


class Table(NamedTuple):
    name: str  # the worksheet's name, or the separator of a text file
    lines: list[Line]
    is_text: bool
    fault: str = ""  # why it could not be read to its end
    encoding: str = ""  # of a text file


class Merge(NamedTuple):
    top: int
    left: int
    height: int
    width: int


Cells = dict[int, dict[int, Cell]]  # the filled cells, by their row from 1 and their column from 0


def error_cell(shown: object) -> UnclearCell:
    return UnclearCell(f"shows the error {shown}. Mend it")


def worksheet(name: str, cells: Cells, hidden: Collection[int], merges: Iterable[Merge]) -> Table:
    """A cell that is merged downwards counts for each of its rows."""
    from_above, last = dict[int, set[int]](), max(cells, default=0)
    for top, left, height, width in merges:
        for row in range(top, min(top + height, last + 1)) if left in cells.get(top, ()) else ():
            if row in cells:
                covered = range(left, min(left + width, MOST_COLUMNS))
                cells[row] |= dict.fromkeys(covered, MERGED_ACROSS) | {left: cells[top][left]}
                from_above.setdefault(row, set()).update(covered if row > top else ())
    lines = [
        Line(row, [own.get(column, "") for column in range(max(own) + 1)], row in hidden, from_above.get(row, ()))
        for row, own in sorted(cells.items())
    ]
    return Table(name, lines, False)


def trimmed(cell: Cell) -> Cell:
    if isinstance(cell, UnclearCell):
        return cell
    if cell.isascii() and "\r" not in cell:
        return cell.strip()
    text = unicodedata.normalize("NFC", cell.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "))
    return text.strip().strip("\ufeff\u200b").strip()


def plain_name(name: Cell) -> str:
    """Returns a heading without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold()) if isinstance(name, str) else ""
