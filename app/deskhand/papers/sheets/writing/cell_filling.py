"""Fills cells in the rows that a user's workbook has already. A cell with the user's own text stays as it is."""

import csv
import io
from collections.abc import Collection, Mapping
from pathlib import Path

from deskhand.papers.sheets.rows import Header
from deskhand.papers.sheets.tables import Table, plain_name
from deskhand.papers.sheets.writing import result_sheet
from deskhand.papers.sheets.writing.column_values import CellValue, values_of
from deskhand.papers.sheets.writing.result_sheet import Unchangeable, defused

Cells = dict[int, dict[int, str]]  # by their row and their column


def fill_cells(file: Path, header: Header, columns: Mapping[str, Mapping[int, str]], ours: Collection[str]) -> int:
    """Returns how many cells were left as they were. A missing heading is added, and `ours` may be written over."""
    table, names = header.table, [plain_name(cell) for cell in header.line.cells]
    lines, width = {line.number: line for line in table.lines}, max(len(line.cells) for line in table.lines)
    cells, kept = Cells(), 0
    for heading, texts in columns.items():
        if plain_name(heading) in names:
            place = names.index(plain_name(heading))
        else:
            place, width = width, width + 1
            cells.setdefault(header.line.number, {})[place] = heading
        if [place] in header.columns.values():
            raise Unchangeable(f'the task takes its values from the column "{heading}"')
        for number, text in texts.items():
            if not (old := lines[number].cell(place)) or (old in ours and text in ours and old != text):
                cells.setdefault(number, {})[place] = text
            else:
                kept += old != text and str(values_of([str(old)])[0].value) != str(values_of([text])[0].value)
    if cells:
        result_sheet.check_free(file)
        data = file.read_bytes()
        result_sheet.replace_with(
            file, _text_with(data, table, cells) if table.is_text else _workbook_with(data, table, cells)
        )
    return kept


def _workbook_with(data: bytes, table: Table, cells: Cells) -> bytes:
    from deskhand.papers.sheets.writing.xlsx_appending import XlsxEditor

    typed: dict[int, dict[int, CellValue]] = {row: {} for row in cells}
    for place in {place for own in cells.values() for place in own}:
        rows = [row for row, own in cells.items() if place in own]
        for row, value in zip(rows, values_of([cells[row][place] for row in rows]), strict=True):
            typed[row][place] = value
    try:
        return XlsxEditor(data, table.name).with_cells(typed)
    except Unchangeable:
        raise
    except Exception as error:  # the libraries pass on whatever their parsers raise
        raise Unchangeable("I can write only into .xlsx and CSV files that I understand all of") from error


def _text_with(data: bytes, table: Table, cells: Cells) -> bytes:
    """Only the changed lines are written anew."""
    encodings = ["utf-8"] if data.isascii() and b"\0" not in data else table.encodings
    if (text := data.decode(encodings[0])).encode(encodings[0]) != data:
        raise Unchangeable("I cannot write its encoding")
    lines, parts, position = list(io.StringIO(text, newline="")), [], 0
    reader = csv.reader(lines, delimiter=table.name, skipinitialspace=True)
    for number, record in enumerate(reader, 1):
        old, position = "".join(lines[position : reader.line_num]), reader.line_num
        if own := cells.get(number):
            record += [""] * (max(own) + 1 - len(record))
            writer = csv.writer(line := io.StringIO(), delimiter=table.name)
            writer.writerow(defused(own[place]) if place in own else cell for place, cell in enumerate(record))
            old = line.getvalue().removesuffix("\r\n") + old[len(old.rstrip("\r\n")) :]
        parts.append(old)
    added = "".join(text for own in cells.values() for text in own.values())
    try:
        if len({added.encode(one) for one in encodings}) > 1 or (data.isascii() and not added.isascii()):
            raise Unchangeable("I cannot tell its encoding for sure")
        return "".join(parts).encode(encodings[0])
    except UnicodeEncodeError as error:
        raise Unchangeable(f'its encoding has no "{error.object[error.start]}"') from error
