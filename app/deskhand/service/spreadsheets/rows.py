"""Finds the header that names a task's slots, and takes the rows under it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from deskhand.service.spreadsheets.cells import UnclearCell
from deskhand.service.spreadsheets.workbooks import MOST_ROWS, Cell, Line, Table, tables_in
from deskhand.task.errors import BadInput

HEADER_WITHIN = 50  # the header must be among this many first non-empty lines


# The headings that a slot's column may have, the likeliest first. By default that is the slot's own name.
Headings = Mapping[str, Sequence[str]]


class Row(NamedTuple):
    number: int
    values: dict[str, str]


class _Header(NamedTuple):
    table: Table
    line: Line
    columns: dict[str, list[int]]


def rows_in(
    file: Path,
    needed: Sequence[str],
    optional: Sequence[str],
    sheet: str | None = None,
    headings: Headings | None = None,
) -> list[Row]:
    """Reads each row's slot values. A slot whose cell is empty is left out of the row."""
    tables = tables_in(file)
    if sheet is not None and not (
        tables := [t for t in tables if plain_name(t.name) == plain_name(sheet) and not t.is_text]
    ):
        raise BadInput(f'{file} has no worksheet "{sheet}". Check its name, or leave out --sheet.')
    table, header, columns = _header(file, tables, needed, [*needed, *optional], headings or {})
    if table.fault:
        raise BadInput(f"I cannot use {file}: {table.fault}.")
    if twice := next((slot for slot, places in columns.items() if len(places) > 1), None):
        raise BadInput(f'{file} has two columns for "{twice}". Rename or remove one of them.')
    lines = [line for line in _filled(table) if line.number > header.number]
    titles = [_names(line) for line in _filled(table) if line.number < header.number]
    lines = [line for line in lines if _names(line) not in titles and not _repeats_header(file, line, header, columns)]
    if len(lines) > MOST_ROWS:
        raise BadInput(f"{file} has more than {MOST_ROWS} rows. Split it into smaller files.")
    if not lines:
        raise BadInput(f"{file} has no rows under its header. Add some, and save it.")
    return [_row(file, line, header, columns, table.is_text) for line in lines]


def heading_for(slot: str, headings: Headings, names: Sequence[str]) -> str:
    """Returns the plain name of the slot's column among these, or ""."""
    return next((name for name in map(plain_name, headings.get(slot, [slot])) if name and name in names), "")


def headings_in(table: Table, wanted: Sequence[str]) -> list[str]:
    """Returns the texts of the likely header: the line with the most wanted names, or else the first wide one."""
    lines = [
        [cell for one in line.cells if isinstance(cell := _trimmed(one), str) and cell]
        for line in _filled(table)[:HEADER_WITHIN]
    ]
    names = set(map(plain_name, wanted))
    return max(lines, key=lambda line: (len(names.intersection(map(plain_name, line))), len(line) > 1), default=[])


def _names(line: Line) -> list[str]:
    return [name for cell in line.cells if (name := plain_name(cell))]


def _repeats_header(file: Path, line: Line, header: Line, columns: dict[str, list[int]]) -> bool:
    """Whether the line repeats the header, as happens on each page of a report."""
    names = [plain_name(cell) for cell in line.cells]
    own = {index: plain_name(header.cells[index]) for (index,) in columns.values()}
    if not all(name in names for name in own.values()):
        return False
    if all(names[index : index + 1] == [name] for index, name in own.items()):
        return True
    if len(columns) > 1:
        raise BadInput(
            f"Row {line.number} of {file} is another header, in another order. Give each table its own file."
        )
    return False


def _filled(table: Table) -> list[Line]:
    return [line for line in table.lines if any(_trimmed(cell) for cell in line.cells)]


def _header(
    file: Path, tables: list[Table], needed: Sequence[str], slots: Sequence[str], headings: Headings
) -> _Header:
    def header(table: Table, line: Line) -> _Header:
        names = [plain_name(cell) for cell in line.cells]
        chosen = {slot: heading_for(slot, headings, names) for slot in slots}
        places = {slot: [index for index, name in enumerate(names) if name and name == chosen[slot]] for slot in slots}
        return _Header(table, line, {slot: found for slot, found in places.items() if found})

    def worth(found: _Header) -> tuple[int, int]:
        return len(found.columns), sum(bool(plain_name(cell)) for cell in found.line.cells) if found.columns else 0

    best = []
    for table in tables:
        headers = [header(table, line) for line in _filled(table)[:HEADER_WITHIN]]
        # Take the first line that names the most slots, but prefer a wider line to a title of one cell.
        best += [max(headers, key=lambda found: (worth(found)[0], worth(found)[1] > 1))] if headers else []
    if not (whole := [found for found in best if found.columns and set(needed) <= set(found.columns)]):
        if fault := next((table.fault for table in tables if table.fault and not table.lines), ""):
            raise BadInput(f"I cannot use {file}: {fault}.")
        nearest = max(best, key=lambda found: (worth(found), len(found.line.cells)), default=None)
        lacking = [slot for slot in needed or slots if not nearest or slot not in nearest.columns]
        has = (
            f" Its row {nearest.line.number} has: {', '.join(map(str, nearest.line.cells[:12]))[:200]}."
            if nearest
            else ""
        )
        raise BadInput(
            f"{file} has no column for {', '.join(lacking)}.{has} Name a column so, or give it with --set or --column."
        )
    if not whole[0].table.is_text and len(whole) > 1:
        names = " and ".join(f'"{found.table.name}"' for found in whole[:5])
        raise BadInput(f"In {file}, the worksheets {names} all fit. Say which with --sheet NAME.")
    # With one column, every separator fits the header. The right one is the one that splits no row.
    return max(
        whole,
        key=lambda found: (worth(found), -max(len(line.cells) for line in found.table.lines), not found.table.fault),
    )


def _row(file: Path, line: Line, header: Line, columns: dict[str, list[int]], is_text: bool) -> Row:
    where = f"Row {line.number} of {file}"
    if line.hidden:
        raise BadInput(f"{where} is hidden, so I cannot tell whether it is meant. Show it, or delete it.")
    if is_text and any(map(_trimmed, line.cells[len(header.cells) :])):
        raise BadInput(f"{where} has more cells than the header. Put quotes around a value with the separator in it.")
    values: dict[str, str] = {}
    for slot, (index,) in columns.items():
        cell = _trimmed(line.cells[index]) if index < len(line.cells) else ""
        if isinstance(cell, UnclearCell):
            raise BadInput(f"{where}: the {slot} {cell.why}.")
        values |= {slot: cell} if cell else {}
    return Row(line.number, values)


def _trimmed(cell: Cell) -> Cell:
    if isinstance(cell, UnclearCell):
        return cell
    return (
        unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", cell).replace("\xa0", " "))
        .strip()
        .strip("\ufeff\u200b")
        .strip()
    )


def plain_name(name: Cell) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold()) if isinstance(name, str) else ""
