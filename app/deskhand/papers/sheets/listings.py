"""Reads a workbook whose headings are not known beforehand, and looks a cell up in one."""

import functools
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from deskhand.papers.opening import state_of
from deskhand.papers.sheets.tables import HEADER_WITHIN, Line, Table, UnclearCell, filled_lines, plain_name
from deskhand.papers.sheets.workbooks import tables_in
from deskhand.task.errors import BadInput, Stuck


class Listing(NamedTuple):
    table: Table
    header: Line
    headings: dict[str, int]  # the index of each one's column
    lines: list[Line]

    def texts_of(self, line: Line) -> dict[str, str]:
        cells = {heading: line.cell(index) for heading, index in self.headings.items()}
        return {heading: cell for heading, cell in cells.items() if cell and isinstance(cell, str)}

    def index_of(self, heading: str) -> int | None:
        return next((index for own, index in self.headings.items() if plain_name(own) == plain_name(heading)), None)


def listings_in(file: Path, encoding: str = "") -> list[Listing]:
    """Return one for each worksheet that has headings."""
    return _listings_in(file.absolute(), encoding, state_of(file))


@functools.lru_cache(2)
def _listings_in(file: Path, encoding: str, state: tuple[int, int]) -> list[Listing]:
    found = []
    for table in tables_in(file, encoding):
        if lines := filled_lines(table):
            header = max(lines[:HEADER_WITHIN], key=lambda line: min(len(_headings_in(line)), _usual_width(lines)))
            found.append(
                Listing(table, header, _headings_in(header), [one for one in lines if one.number > header.number])
            )
    if found and found[0].table.is_text:  # it has a table for each separator
        found = [max(found, key=lambda one: (len(one.headings), not one.table.fault))]
    if fault := next((one.table.fault for one in found if one.table.fault), ""):
        raise BadInput(f"I cannot use {file}: {fault}.")
    return [one for one in found if one.headings]


def _usual_width(lines: list[Line]) -> int:
    """A title has fewer cells than most lines, and the header has as many."""
    widths = Counter(sum(map(bool, line.cells)) for line in lines[: 2 * HEADER_WITHIN])
    return min(
        max(widths, key=lambda width: (widths[width], width)), max(map(len, map(_headings_in, lines[:HEADER_WITHIN])))
    )


def _headings_in(line: Line) -> dict[str, int]:
    cells = {index: line.cell(index) for index in range(len(line.cells))}
    worded = {index: cell for index, cell in cells.items() if type(cell) is str and any(map(str.isalpha, cell))}
    times = Counter(map(plain_name, worded.values()))
    return {str(cell): index for index, cell in worded.items() if times[plain_name(cell)] == 1}


def same_key(text: object) -> str:
    return " ".join(str(text).casefold().split())


def looked_up(file: Path, heading: str, key_heading: str, key: str) -> str:
    """Raise Stuck unless the workbook has just one answer."""
    try:
        listings = listings_in(file)
    except BadInput as error:
        raise Stuck(str(error)) from error
    fitting = [
        (one, ours, theirs)
        for one in listings
        if (ours := one.index_of(heading)) is not None and (theirs := one.index_of(key_heading)) is not None
    ]
    if not fitting:
        raise Stuck(f'{file.name} has no columns "{key_heading}" and "{heading}".')
    found = [
        (line.number, line.cell(ours), one.table)
        for one, ours, theirs in fitting
        for line in one.lines
        if same_key(line.cell(theirs)) == same_key(key)
    ]
    if not found:
        raise Stuck(f'{file.name} has no row whose "{key_heading}" is "{key}".')
    (number, cell, table), *others = found
    if other := next((one for one in others if one[1] != cell), None):
        raise Stuck(f'{file.name} has "{key}" in the rows {number} and {other[0]}. I will not guess which you mean.')
    if isinstance(cell, UnclearCell) or not cell:
        raise Stuck(
            f'In row {number} of {file.name}, "{heading}" {cell.why if isinstance(cell, UnclearCell) else "is empty"}.'
        )
    if len({cell.encode(table.encodings[0]).decode(one, "replace") for one in table.encodings}) > 1:
        raise Stuck(f"The letters of {file.name} can be read in more than one way. Save it as CSV UTF-8 or .xlsx.")
    return cell
