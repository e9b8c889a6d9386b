"""Finds the header that names a task's slots, and takes the rows under it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Protocol

from deskhand.papers.sheets.records import LONGEST_SAMPLE, RowDoubt, record_lines
from deskhand.papers.sheets.tables import (
    HEADER_WITHIN,
    MOST_ROWS,
    Line,
    Table,
    UnclearCell,
    filled_lines,
    plain_name,
    trimmed,
)
from deskhand.papers.sheets.workbooks import tables_in
from deskhand.task.errors import BadInput

# The headings that a slot's column may have, the likeliest first. By default that is the slot's own name.
Headings = Mapping[str, Sequence[str]]


class Row(NamedTuple):
    number: int
    values: dict[str, str]  # without the slots whose cell is empty


class SheetRows(NamedTuple):
    rows: list[Row]
    notes: list[str]  # what the user should know, such as which rows were left out


class Header(NamedTuple):
    table: Table
    line: Line
    columns: dict[str, list[int]]


class Decider(Protocol):
    """Settles what a file leaves open. Each method raises an error if nobody can say."""

    def are_records(self, doubt: RowDoubt) -> bool: ...

    def encoding_among(self, samples: Mapping[str, str]) -> str:
        """`samples` has one value as it reads in each encoding."""


class NoDoubts:
    """A `Decider` for when nobody can be asked."""

    def are_records(self, doubt: RowDoubt) -> bool:
        if not doubt.is_proven:
            raise BadInput(f"{doubt.message} Take it out of the file, or make it like the other rows.")
        return False

    def encoding_among(self, samples: Mapping[str, str]) -> str:
        raise BadInput("The file's letters can be read in more than one way. Save it as CSV UTF-8 or .xlsx.")


def rows_in(
    file: Path,
    needed: Sequence[str],
    optional: Sequence[str],
    decider: Decider,
    sheet: str | None = None,
    headings: Headings | None = None,
    encoding: str = "",
) -> SheetRows:
    """Reads each row's slot values."""
    table, header, columns = header_in(file, needed, optional, sheet, headings or {}, encoding)
    if table.fault:
        raise BadInput(f"I cannot use {file}: {table.fault}.")
    if twice := next((slot for slot, places in columns.items() if len(places) > 1), None):
        raise BadInput(f'{file} has two columns for "{twice}". Rename or remove one of them.')
    used = [index for (index,) in columns.values()]
    if len(samples := _samples(table, used)) > 1:
        return rows_in(file, needed, optional, decider, sheet, headings, decider.encoding_among(samples))
    lines, notes = record_lines(file, filled_lines(table), header, used, decider.are_records)
    if len(lines) > MOST_ROWS:
        raise BadInput(f"{file} has more than {MOST_ROWS} rows. Split it into smaller files.")
    if not lines:
        raise BadInput(" ".join([f"{file} has no rows under its header.", *(notes or ["Add some, and save it."])]))
    return SheetRows([_row(file, line, header, columns, table.is_text) for line in lines], notes)


def header_in(
    file: Path, needed: Sequence[str], optional: Sequence[str], sheet: str | None, headings: Headings, encoding: str
) -> Header:
    tables = tables_in(file, encoding)
    if sheet is not None and not (
        tables := [t for t in tables if plain_name(t.name) == plain_name(sheet) and not t.is_text]
    ):
        raise BadInput(f'{file} has no worksheet "{sheet}". Check its name, or leave out --sheet.')
    return _header(file, tables, needed, [*needed, *optional], headings)


def _samples(table: Table, used: Sequence[int]) -> dict[str, str]:
    """Returns a value as it reads in each encoding that gives other letters. It is empty if they all agree."""
    cells = (line.cells[index] for line in table.lines for index in used if index < len(line.cells))
    texts = [cell for cell in cells if isinstance(cell, str) and not cell.isascii()] if table.encodings[1:] else []
    readings = {tuple(texts): table.encodings[0]} if texts else {}
    for rival in table.encodings[1:] if texts else ():
        own = tuple(text.encode(table.encodings[0]).decode(rival, "replace") for text in texts)
        if _oddities("\n".join(own)) <= _oddities("\n".join(texts)):
            readings.setdefault(own, rival)
    if len(readings) < 2:
        return {}
    telling = max(zip(*readings, strict=True), key=lambda ways: len({way[:LONGEST_SAMPLE] for way in ways}))
    return {encoding: text[:LONGEST_SAMPLE] for encoding, text in zip(readings.values(), telling, strict=True)}


def _oddities(text: str) -> int:
    """Counts what names do not have: signs among their letters, as in "£ukasz", and capitals inside, as in "ZoÎ"."""
    pairs = ((before, one) for before, one in pairwise(f" {text}") if not one.isascii())
    return sum(not one.isalpha() or (one.isupper() and before.islower()) for before, one in pairs)


def heading_for(slot: str, headings: Headings, names: Sequence[str]) -> str:
    """Returns the plain name of the slot's column among these, or ""."""
    return next((name for name in map(plain_name, headings.get(slot, [slot])) if name and name in names), "")


def headings_in(table: Table, wanted: Sequence[str]) -> list[str]:
    """Returns the texts of the likely header: the line with the most wanted names, or else the first wide one."""
    lines = [
        [cell for one in line.cells if isinstance(cell := trimmed(one), str) and cell] for line in _first_lines(table)
    ]
    names = set(map(plain_name, wanted))
    return max(lines, key=lambda line: (len(names.intersection(map(plain_name, line))), len(line) > 1), default=[])


def _first_lines(table: Table) -> list[Line]:
    return filled_lines(table._replace(lines=table.lines[: 2 * HEADER_WITHIN]))[:HEADER_WITHIN]


def _header(file: Path, tables: list[Table], needed: Sequence[str], slots: Sequence[str], headings: Headings) -> Header:
    def header(table: Table, line: Line) -> Header:
        names = [plain_name(cell) for cell in line.cells]
        chosen = {slot: heading_for(slot, headings, names) for slot in slots}
        places = {slot: [index for index, name in enumerate(names) if name and name == chosen[slot]] for slot in slots}
        return Header(table, line, {slot: found for slot, found in places.items() if found})

    def worth(found: Header) -> tuple[int, int]:
        return len(found.columns), sum(bool(plain_name(cell)) for cell in found.line.cells) if found.columns else 0

    best = []
    for table in tables:
        headers = [header(table, line) for line in _first_lines(table)]
        # Take the first line that names the most slots, but prefer a wider line to a title of one cell.
        best += [max(headers, key=lambda found: (worth(found)[0], worth(found)[1] > 1))] if headers else []
    if not (whole := [found for found in best if found.columns and set(needed) <= set(found.columns)]):
        if fault := next((table.fault for table in tables if table.fault and not table.lines), ""):
            raise BadInput(f"I cannot use {file}: {fault}.")
        nearest = max(best, key=lambda found: (worth(found), len(found.line.cells)), default=None)
        lacking = [slot for slot in needed or slots if not nearest or slot not in nearest.columns]
        texts = ", ".join(cell for cell in nearest.line.cells[:12] if isinstance(cell, str)) if nearest else ""
        has = f" Its row {nearest.line.number} has: {texts[:200]}." if nearest else ""
        if nearest and nearest.table.encodings and not (has.isascii() and has.isprintable()):
            has += f" I read it as {nearest.table.encodings[0]}; --encoding names another."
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
    if is_text and any(map(trimmed, line.cells[len(header.cells) :])):
        raise BadInput(f"{where} has more cells than the header. Put quotes around a value with the separator in it.")
    values: dict[str, str] = {}
    for slot, (index,) in columns.items():
        cell = line.cell(index)
        if isinstance(cell, UnclearCell):
            raise BadInput(f"{where}: the {slot} {cell.why}.")
        values |= {slot: cell} if cell else {}
    return Row(line.number, values)
