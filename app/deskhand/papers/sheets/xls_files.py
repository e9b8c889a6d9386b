"""Reads Excel's older workbooks, which end in .xls."""

import datetime
import io
from typing import Any

import xlrd

from deskhand.papers.sheets.cells import LOCAL_FORMATS, cell_of
from deskhand.papers.sheets.tables import MOST_FILLED_LINES, Cell, Merge, Table, Worksheet, error_cell


def xls_tables(data: bytes) -> list[Table]:
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    epoch = datetime.datetime(1904, 1, 1) if book.datemode else datetime.datetime(1899, 12, 30)
    has_filter = "_filterdatabase" in book.name_map

    def value_of(cell: Any) -> Cell:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return error_cell(xlrd.error_text_from_code.get(cell.value, cell.value))
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return str(bool(cell.value)).upper()
        if isinstance(cell.value, str):
            return cell.value
        key = book.xf_list[cell.xf_index].format_key
        form = LOCAL_FORMATS.get(key) or getattr(book.format_map.get(key), "format_str", None) or "General"
        return cell_of(cell.value, form, epoch)

    tables = []
    for sheet in (sheet for sheet in book.sheets() if not sheet.visibility):
        worksheet = Worksheet(sheet.name)
        filled = [row for row in range(sheet.nrows) if any(value != "" for value in sheet.row_values(row))]
        worksheet.is_too_long = len(filled) > MOST_FILLED_LINES
        for row in filled:
            cells = {column: value_of(cell) for column, cell in enumerate(sheet.row(row)) if cell.value != ""}
            if not worksheet.add(row + 1, cells):
                break
        rows = sheet.rowinfo_map.items()
        hidden = {row + 1 for row, details in rows if details.hidden and (has_filter or not details.outline_level)}
        merges = [Merge(top + 1, left, below - top, right - left) for top, below, left, right in sheet.merged_cells]
        tables.append(worksheet.table(hidden, merges))
    return tables
