"""Saves a run's table as a file, or adds its rows to a workbook that the user already has."""

import csv
import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from deskhand.service.spreadsheets import result_sheet
from deskhand.service.spreadsheets.rows import HEADER_WITHIN
from deskhand.service.spreadsheets.tables import Line, Table, plain_name
from deskhand.service.spreadsheets.text_files import text_of
from deskhand.service.spreadsheets.workbooks import tables_in
from deskhand.task.errors import BadInput

Rows = Sequence[dict[str, str]]
# openpyxl would drop these parts of a workbook when it saves it.
_FRAGILE = {"xl/charts/": "a chart", "xl/drawings/drawing": "a picture or a shape", "xl/vbaProject": "macros"}
_FRAGILE |= {"xl/slicers/": "a slicer", "xl/threadedComments/": "comments", "xl/connections": "a data connection"}


class Added(NamedTuple):
    rows: int
    known: int  # the rows that were there already

    def said(self, file: Path) -> str:
        return f"I added {self.rows} row{'s' * (self.rows != 1)} to {file}" + (
            f"; it had {self.known} already." if self.known else "."
        )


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
    if any(file.with_name(lock).exists() for lock in (f"~${file.name}", f".~lock.{file.name}#")):
        raise BadInput(f"{file} is open in a spreadsheet program, which would undo my change. Close it first.")
    try:
        tables = tables_in(file) if file.exists() else []
        if not any(any(line.cells) for table in tables for line in table.lines):
            result_sheet.write(file, lines_of(new := _new_rows(rows, key, set())))
            return Added(len(new), len(rows) - len(new))
        table, header, places = _header(file, tables, columns)
        below = [line for line in table.lines if line.number > header.number]
        known = {_key(line.cells[places[key]]) for line in below if key and places[key] < len(line.cells)}
        if new := _new_rows(rows, key, known):
            cells = [{places[name]: text for name, text in row.items()} for row in new]
            (_add_to_text if table.is_text else _add_to_workbook)(file, table, cells)
    except OSError as error:
        raise BadInput(f"I cannot write {file}: {error.strerror}. Check its folder, and close the file.") from error
    return Added(len(new), len(rows) - len(new))


def _key(cell: object) -> str:
    """A text that looks like a formula was written to a CSV file with an apostrophe in front."""
    return " ".join(str(cell).split()).removeprefix("'").casefold()


def _new_rows(rows: Rows, key: str, known: set[str]) -> list[dict[str, str]]:
    new = []
    for row in rows:
        if not key or not (own := _key(row.get(key, ""))) or own not in known:
            new.append(row)
            known.add(_key(row.get(key, "")))
    return new


def _header(file: Path, tables: list[Table], columns: list[str]) -> tuple[Table, Line, dict[str, int]]:
    found = []
    for table in tables:
        for line in [line for line in table.lines if any(line.cells)][:HEADER_WITHIN]:
            names = [plain_name(cell) for cell in line.cells]
            if all(names.count(plain_name(name)) == 1 for name in columns):
                found.append((table, line, {name: names.index(plain_name(name)) for name in columns}))
                break
    if not found:
        raise BadInput(f"{file} has no line with the headings {', '.join(columns)}. Add them, or name a new file.")
    if len(found) > 1 and not found[0][0].is_text:
        raise BadInput(f"Several worksheets of {file} have those headings. Hide all but the one to add to.")
    table, line, places = max(found, key=lambda one: len(one[1].cells))
    if table.fault:
        raise BadInput(f"I cannot use {file}: {table.fault}.")
    return table, line, places


def _add_to_text(file: Path, table: Table, rows: list[dict[int, str]]) -> None:
    text, width = text_of(file, file.read_bytes(), table.encoding)[0], max(len(line.cells) for line in table.lines)
    ending = "\r\n" if "\r\n" in text or "\n" not in text else "\n"
    writer = csv.writer(added := io.StringIO(), delimiter=table.name, quoting=csv.QUOTE_ALL, lineterminator=ending)
    writer.writerows([result_sheet.defused(row.get(place, "")) for place in range(width)] for row in rows)
    result_sheet.replace_with(file, (text.rstrip("\r\n") + ending + added.getvalue()).encode("utf-8-sig"))


def _add_to_workbook(file: Path, table: Table, rows: list[dict[int, str]]) -> None:
    import openpyxl
    from openpyxl.utils.cell import get_column_letter, range_boundaries

    with zipfile.ZipFile(file) as archive:
        if what := next(
            (what for part, what in _FRAGILE.items() if any(n.startswith(part) for n in archive.namelist())), ""
        ):
            raise BadInput(
                f"{file} has {what}, which I would lose. Name a workbook with only the data, and link to it."
            )
    book = openpyxl.load_workbook(file, rich_text=True)
    sheet = book[table.name]
    last = max(row for (row, _), cell in sheet._cells.items() if cell.value is not None)
    for number, row in enumerate(rows, last + 1):
        for place, text in row.items():
            result_sheet.put_text(sheet.cell(number, place + 1), text)
    for own in sheet.tables.values():  # a formatted table grows with its rows, as it does when a person types them
        left, top, right, bottom = range_boundaries(own.ref)
        if left and right and bottom == last and not own.totalsRowCount:
            own.ref = f"{get_column_letter(left)}{top}:{get_column_letter(right)}{last + len(rows)}"
            if own.autoFilter:
                own.autoFilter.ref = own.ref
    book.save(content := io.BytesIO())
    result_sheet.replace_with(file, content.getvalue())
