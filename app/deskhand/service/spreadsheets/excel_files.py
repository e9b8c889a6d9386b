"""Reads Excel's workbooks: .xlsx with openpyxl, and .xls with xlrd."""

import datetime
import functools
import io
from typing import Any

from deskhand.service.spreadsheets.cells import LOCAL_FORMATS, shown
from deskhand.service.spreadsheets.tables import (
    MOST_COLUMNS,
    UNCOMPUTED,
    Cell,
    Cells,
    Merge,
    Table,
    error_cell,
    worksheet,
)


def xlsx_tables(data: bytes) -> list[Table]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    with_formulas = functools.cache(lambda: openpyxl.load_workbook(io.BytesIO(data)))

    def text_of(cell: Any) -> Cell:
        if cell.value is None:
            is_formula = (
                cell.data_type != "str" and with_formulas()[cell.parent.title][cell.coordinate].data_type == "f"
            )
            return UNCOMPUTED if is_formula else ""
        if cell.data_type == "e":
            return error_cell(cell.value)
        form = LOCAL_FORMATS.get(cell._style.numFmtId if cell.has_style else 0) or cell.number_format
        return shown(cell.value, form or "General", book.epoch)

    tables = []
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        cells: Cells = {}
        # openpyxl's iterators would create every empty cell, up to the last one that was ever formatted.
        for (row, column), cell in sheet._cells.items():
            if column <= MOST_COLUMNS and (text := text_of(cell)):
                cells.setdefault(row, {})[column - 1] = text
        hidden = {row for row, dimension in sheet.row_dimensions.items() if dimension.hidden}
        merges = [
            Merge(one.min_row, one.min_col - 1, one.size["rows"], one.size["columns"]) for one in sheet.merged_cells
        ]
        tables.append(worksheet(sheet.title, cells, hidden, merges))
    return tables


def xls_tables(data: bytes) -> list[Table]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    epoch = datetime.datetime(1904, 1, 1) if book.datemode else datetime.datetime(1899, 12, 30)

    def text_of(cell: Any) -> Cell:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return error_cell(xlrd.error_text_from_code.get(cell.value, cell.value))
        key = book.xf_list[cell.xf_index].format_key
        form = LOCAL_FORMATS.get(key) or getattr(book.format_map.get(key), "format_str", None) or "General"
        return shown(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value, form, epoch)

    tables = []
    for sheet in (sheet for sheet in book.sheets() if not sheet.visibility):
        cells: Cells = {}
        for row, line in enumerate(sheet.get_rows(), 1):
            if own := {
                column: text for column, cell in enumerate(line) if cell.value != "" and (text := text_of(cell))
            }:
                cells[row] = own
        hidden = {row + 1 for row, details in sheet.rowinfo_map.items() if details.hidden}
        merges = [Merge(top + 1, left, below - top, right - left) for top, below, left, right in sheet.merged_cells]
        tables.append(worksheet(sheet.name, cells, hidden, merges))
    return tables
