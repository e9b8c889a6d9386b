"""Saves a run's table as a file, or adds its rows to a workbook that the user already has."""

from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from deskhand.papers.sheets.records import doubts_about
from deskhand.papers.sheets.tables import HEADER_WITHIN, Line, RealNumber, Table, filled_lines, plain_name
from deskhand.papers.sheets.workbooks import tables_in
from deskhand.papers.sheets.writing import result_sheet, text_appending
from deskhand.papers.sheets.writing.column_values import CellValue, values_of
from deskhand.papers.sheets.writing.result_sheet import Unchangeable
from deskhand.task.errors import BadInput

Rows = Sequence[dict[str, str]]
BESIDE = "-new-rows"
_ADD_HEADINGS = "Add them, or name a new file."
_NO_ROOM = "a total or other lines stand right under its rows"


class Added(NamedTuple):
    rows: int
    known: int  # the rows that were there already
    beside: Path | None = None  # the file that got the rows, if the wanted one could not be changed safely
    why: str = ""

    def said(self, file: Path) -> str:
        rows, known = f"{self.rows} row{'s' * (self.rows != 1)}", f"; it had {self.known} already" * bool(self.known)
        if self.beside:
            return f"I left {file} as it is, because {self.why}. I put {rows} into {self.beside} instead{known}."
        return f"I added {rows} to {file}{known}."


class _Listing(NamedTuple):
    """The part of a file that rows are added to."""

    table: Table
    header: Line
    places: dict[str, int]  # the column of each of the rows' names

    @property
    def lines(self) -> list[Line]:
        return [line for line in filled_lines(self.table) if line.number > self.header.number]

    @property
    def named(self) -> list[int]:
        """The table's columns. Whatever stands beyond a column without a heading is another block."""
        gaps = [index for index, cell in enumerate(self.header.cells) if not plain_name(cell)]
        left = max((gap for gap in gaps if gap < min(self.places.values())), default=-1)
        right = min((gap for gap in gaps if gap > max(self.places.values())), default=len(self.header.cells))
        return list(range(left + 1, right))


def columns_of(rows: Rows) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def lines_of(rows: Rows) -> list[list[str]]:
    columns = columns_of(rows)
    return [columns, *([row.get(name, "") for name in columns] for row in rows)]


def check_target(file: Path, key: str, columns: Sequence[str]) -> None:
    if file.suffix.lower() not in result_sheet.KINDS:
        raise BadInput(f"A table's file must end in {', '.join(result_sheet.KINDS)}. Change the name {file.name}.")
    if key and key not in columns:
        raise BadInput(f'The table has no column "{key}". It has: {", ".join(columns)}.')


def add_to(file: Path, rows: Rows, key: str = "") -> Added:
    """Adds the rows whose `key` is new, and makes the file if it is not there. Without a key, all rows are added."""
    if not rows:
        return Added(0, 0)
    check_target(file, key, columns := columns_of(rows))
    try:
        tables = tables_in(file) if file.exists() else []
        if not any(table.lines or table.fault for table in tables):
            return _make(file, rows)
        listing = _listing_in(file, tables, columns)
        if not (new := _new_rows(rows, key, listing)):
            return Added(0, len(rows))
        try:
            result_sheet.replace_with(file, _with_rows(file, listing, new))
        except Unchangeable as obstacle:
            beside = _add_beside(file, new, key)
            return beside._replace(known=beside.known + len(rows) - len(new), why=str(obstacle))
    except OSError as error:
        raise BadInput(f"I cannot write {file}: {error.strerror}. Check its folder, and close the file.") from error
    return Added(len(new), len(rows) - len(new))


def _make(file: Path, rows: Rows) -> Added:
    """A workbook without any value may still have a picture or a layout, so it is not replaced."""
    if file.suffix.lower() == ".xlsx" and file.exists() and file.stat().st_size:
        raise BadInput(f"{file} has no line with the headings {', '.join(columns_of(rows))}. {_ADD_HEADINGS}")
    result_sheet.write(file, lines_of(rows))
    return Added(len(rows), 0)


def _add_beside(file: Path, rows: Rows, key: str) -> Added:
    """The same file takes the rows of later runs, so that a schedule does not fill the folder."""
    beside = file.with_stem(file.stem + BESIDE)
    added = add_to(beside, rows, key)
    return added._replace(beside=added.beside or beside)


def _listing_in(file: Path, tables: list[Table], columns: list[str]) -> _Listing:
    found = []
    for table in tables:
        for line in table.lines[:HEADER_WITHIN]:
            names = [plain_name(cell) for cell in line.cells]
            if all(names.count(plain_name(name)) == 1 for name in columns):
                found.append(_Listing(table, line, {name: names.index(plain_name(name)) for name in columns}))
                break
    if not found:
        raise BadInput(f"{file} has no line with the headings {', '.join(columns)}. {_ADD_HEADINGS}")
    if len(found) > 1 and not found[0].table.is_text:
        raise BadInput(f"Several worksheets of {file} have those headings. Hide all but the one to add to.")
    listing = max(found, key=lambda one: (len(one.header.cells), -max(len(line.cells) for line in one.table.lines)))
    if listing.table.fault:
        raise BadInput(f"I cannot use {file}: {listing.table.fault}.")
    return listing


def _new_rows(rows: Rows, key: str, listing: _Listing) -> list[dict[str, str]]:
    """Each line of the file stands for one row, so a second record with the same key is still added."""
    if not key:
        return list(rows)
    names, lines = [key, *(name for name in listing.places if name != key)], listing.lines
    columns = (
        [*(line.cell(listing.places[name]) for line in lines), *(row.get(name, "") for row in rows)] for name in names
    )
    both = list(zip(*map(_comparable, columns), strict=True))  # together, so that each text is read in one way
    old, own = both[: len(lines)], both[len(lines) :]
    unmatched, candidates = Counter(old), []
    for row, cells in zip(rows, own, strict=True):  # equal rows are matched first, so that the other one is added
        if unmatched[cells]:
            unmatched[cells] -= 1
        else:
            candidates.append((row, cells[0]))
    keys, new = Counter(cells[0] for cells in unmatched.elements() if cells[0] != ""), []
    for row, value in candidates:
        if keys[value]:
            keys[value] -= 1
        else:
            new.append(row)
    return new


def _comparable(cells: Sequence[object]) -> list[object]:
    """A text that looks like a formula was written to a CSV file with an apostrophe in front."""
    texts = [" ".join(str(cell).split()).removeprefix("'") for cell in cells]
    values = (
        Decimal(cell) if isinstance(cell, RealNumber) and "%" not in cell else value
        for cell, (value, _) in zip(cells, values_of(texts), strict=True)
    )
    # A workbook does not store the last zero of 1.10. In a text, that zero may tell two versions apart.
    exact = Decimal.normalize if any(isinstance(cell, RealNumber) for cell in cells) else Decimal
    return [f"{exact(value):f}" if isinstance(value, Decimal) else str(value).casefold() for value in values]


def _with_rows(file: Path, listing: _Listing, rows: Rows) -> bytes:
    result_sheet.check_free(file)
    cells: list[dict[int, tuple[str, CellValue]]] = [{} for _ in rows]
    for name, place in listing.places.items():
        texts, above = [row.get(name, "") for row in rows], (line.cell(place) for line in listing.lines)
        holds_codes = any(type(cell) is str and cell.isdigit() for cell in above) and not listing.table.is_text
        for own, text, value in zip(cells, texts, values_of(texts, holds_codes), strict=True):
            own |= {place: (text, value)} if text else {}
    if listing.table.is_text:
        if _last_record(listing, lambda row, column: False)[1]:
            raise Unchangeable(_NO_ROOM)
        return text_appending.with_lines(file.read_bytes(), listing.table, cells)
    return _workbook_with(file, listing, [{place: value for place, (_, value) in own.items()} for own in cells])


def _workbook_with(file: Path, listing: _Listing, rows: list[dict[int, CellValue]]) -> bytes:
    from deskhand.papers.sheets.writing.xlsx_appending import XlsxEditor

    try:
        editor = XlsxEditor(file.read_bytes(), listing.table.name)
        last, following = _last_record(listing, editor.has_formula)
        if following and following <= last + len(rows):
            raise Unchangeable(_NO_ROOM)
        return editor.with_rows(last + 1, rows, example=last if last > listing.header.number else 0)
    except (Unchangeable, OSError):
        raise
    except Exception as error:  # the libraries pass on whatever their parsers raise
        raise Unchangeable("I do not understand all of it") from error


def _last_record(listing: _Listing, has_formula: Callable[[int, int], bool]) -> tuple[int, int | None]:
    """Returns the row of the last record, and that of the next line under it, such as a total.

    A line with nothing in our columns, and only formulas or its running number in the others, waits for a record.
    """
    ours, named = list(listing.places.values()), listing.named

    def is_taken(line: Line, index: int) -> bool:
        is_prepared = has_formula(line.number, index) or (
            index == named[0] and isinstance(line.cell(index), RealNumber)
        )
        return bool(line.cell(index)) and (index in ours or not is_prepared)

    lines = [line for line in listing.lines if any(is_taken(line, index) for index in named)]
    doubts = [doubt for doubt in doubts_about(lines, named, ours) if doubt.kind != "hidden"]
    numbers = {line.number for line in listing.lines} | {listing.header.number}
    totals = {line.number for doubt in doubts if doubt.kind == "totals" for line in doubt.lines}
    notes = {line.number for doubt in doubts if doubt.kind == "notes" for line in doubt.lines}

    def is_typed(line: Line) -> bool:
        return any(line.cell(index) and not has_formula(line.number, index) for index in ours)

    others = list(takewhile(lambda line: line.number in totals | notes or not is_typed(line), reversed(lines)))[::-1]
    # A line with a single cell right under the records is a record that lacks its other values.
    while others and others[0].number in notes and others[0].number - 1 in numbers and is_typed(others[0]):
        others.pop(0)
    records = lines[: len(lines) - len(others)]
    return records[-1].number if records else listing.header.number, others[0].number if others else None
