"""A grid is an open spreadsheet: its headings, its records and its end, whether or not they are in view."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from deskhand.desktop.protocol import Sheet
from deskhand.screen.matching import is_same
from deskhand.task.display.sheet import LETTERS, CellAt

TOP_ROWS = 8  # the headings are among these, under any title
MOST_COLUMNS = 130
# The end of the data is looked for in this many of its first columns.
TELLING_COLUMNS = 3
# Reading a cell takes 0.7 ms. So a long sheet is first probed at every STRIDE-th row, PROBES rows at a time.
STRIDE, PROBES = 25, 24
# After the last probe that found something, this many rows are read in full.
LAST_STRETCH = 3 * STRIDE

Rows = Mapping[int, Sequence[str]]


class Grid:
    """Keeps what it has read of the top rows and of the end, so make a new one once the sheet has changed."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet

    def rows(self, numbers: Iterable[int], columns: Sequence[int]) -> dict[int, tuple[str, ...]]:
        numbers = sorted({number for number in numbers if number >= 0})
        texts = iter(self.sheet.texts([CellAt(row, column) for row in numbers for column in columns]))
        return {row: tuple(next(texts) for _ in columns) for row in numbers}

    @cached_property
    def top(self) -> dict[int, tuple[str, ...]]:
        top, step = dict.fromkeys(range(TOP_ROWS), tuple[str, ...]()), LETTERS // 2
        for start in range(0, MOST_COLUMNS, step):
            more = self.rows(top, range(start, start + step))
            top = {row: (*top[row], *more[row]) for row in top}
            if not any(any(cells[-2:]) for cells in more.values()):
                break
        width = max((index + 1 for cells in top.values() for index, text in enumerate(cells) if text), default=0)
        return {row: cells[:width] for row, cells in top.items()}

    @property
    def width(self) -> int:
        return len(self.top[0])

    @cached_property
    def free_row(self) -> int:
        """The first row below the data. A gap in the data is not its end."""
        used = [column for column in range(self.width) if any(cells[column] for cells in self.top.values())]
        columns, last = used[:TELLING_COLUMNS] or [0], 0

        def filled(rows: range) -> list[int]:
            return [row for row, cells in self.rows(rows, columns).items() if any(cells)]

        while found := filled(range(last + STRIDE, last + STRIDE * (PROBES + 1), STRIDE)):
            last = found[-1]
        return max(filled(range(last, last + LAST_STRETCH)), default=-1) + 1

    def headings_like(self, heading: str) -> list[CellAt]:
        """Return the cells with this heading, in the first row that has it."""
        for row, cells in self.top.items():
            if found := [CellAt(row, column) for column, text in enumerate(cells) if is_same(text, heading, False)]:
                return found
        return []

    def column_under(self, heading: CellAt) -> dict[int, str]:
        rows = self.rows(range(heading.row + 1, self.free_row), [heading.column])
        return {row: text for row, (text,) in rows.items() if text}


def heading_row(rows: Rows) -> int | None:
    """Return the first of the top rows that is about as wide as the data. A title above it is narrower."""
    widths = {row: sum(map(bool, rows[row])) for row in range(TOP_ROWS) if row in rows}
    widest = max(widths.values(), default=0)
    return next((row for row, width in widths.items() if width and width >= min(widest, max(2, widest / 2))), None)
