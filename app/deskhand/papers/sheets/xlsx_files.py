"""Reads .xlsx workbooks with openpyxl's streaming parser.

`load_workbook` is not used. It builds an object for each cell of a merged range, and in its read-only mode it does not
tell which rows are hidden.
"""

import datetime
import io
import re
from typing import Any

from lxml import etree
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS

from deskhand.papers.sheets.cells import LOCAL_FORMATS, cell_of, date_cell
from deskhand.papers.sheets.tables import (
    MOST_CELLS,
    MOST_COLUMNS,
    MOST_FILLED_LINES,
    UNCOMPUTED,
    Cell,
    Merge,
    Table,
    UnclearCell,
    Worksheet,
    error_cell,
)

_VALUE = re.compile(rb"<(?:\w+:)?(?:v>[^<]|is>)")
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_FILTER = re.compile(rb'filterColumn|filterMode="(?:1|true)"')


class XlsxBook:
    """A workbook's parts, with what is needed to understand its cells."""

    def __init__(self, data: bytes) -> None:
        reader: Any = ExcelReader(io.BytesIO(data), keep_links=False)
        reader.read_manifest()
        reader.read_workbook()
        apply_stylesheet(reader.archive, book := reader.wb)
        self.archive, self.main_part = reader.archive, str(reader.parser.workbook_part_name)
        self.epoch: datetime.datetime = book.epoch
        sheets = [(sheet, link) for sheet, link in reader.parser.find_sheets() if link.Type.endswith("/worksheet")]
        self.parts: dict[str, str] = {sheet.name: link.target for sheet, link in sheets}
        self.visible: list[str] = [sheet.name for sheet, _ in sheets if sheet.state == "visible"]
        known = BUILTIN_FORMATS | LOCAL_FORMATS | dict(enumerate(book._number_formats, BUILTIN_FORMATS_MAX_SIZE))
        self.formats: list[str] = [known.get(style.numFmtId, "General") for style in book._cell_styles]
        strings = reader.package.find(SHARED_STRINGS)
        self.strings = _SharedStrings(self.archive.read(strings.PartName[1:]) if strings else b"")


class _SharedStrings:
    """Reads the texts only as far as cells ask for them, so that a workbook that is too long is refused quickly."""

    def __init__(self, content: bytes) -> None:
        self._unread = etree.iterparse(io.BytesIO(content), tag="{*}si", resolve_entities=False)
        self._texts: list[str] = []

    def __getitem__(self, index: int) -> str:
        while len(self._texts) <= index:
            _, item = next(self._unread)
            # The other texts of an item are guides to its pronunciation.
            self._texts.append("".join(one.text or "" for one in (*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t"))))
            item.clear()
        return self._texts[index]


class _CellParser(WorkSheetParser):
    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        if cell["value"] is None and cell["data_type"] != "str" and element.find(FORMULA_TAG) is not None:
            cell["value"] = UNCOMPUTED
        return cell


def xlsx_tables(data: bytes) -> list[Table]:
    book = XlsxBook(data)
    return [_table(book, name) for name in book.visible]


def _table(book: XlsxBook, name: str) -> Table:
    content, worksheet = book.archive.read(book.parts[name]), Worksheet(name)
    worksheet.is_too_long = _is_too_long(content)
    parser = _CellParser(io.BytesIO(content), book.strings, data_only=True)
    for row, cells in parser.parse():
        filled = (one for one in cells if one["value"] not in (None, "") and one["column"] <= MOST_COLUMNS)
        if not worksheet.add(row, {one["column"] - 1: _value_of(one, book) for one in filled}):
            break
    hidden = {
        int(row): details for row, details in parser.row_dimensions.items() if details.get("hidden") in ("1", "true")
    }
    if hidden and not _has_filter(book, content):
        hidden = {row: details for row, details in hidden.items() if details.get("outlineLevel", "0") == "0"}
    ranges = parser.merged_cells.mergeCell if parser.merged_cells else ()
    merges = [Merge(one.min_row, one.min_col - 1, one.size["rows"], one.size["columns"]) for one in ranges]
    return worksheet.table(hidden, merges)


def _is_too_long(content: bytes) -> bool:
    """Counts the values without parsing them, which takes a twentieth of the time."""
    counts = [len(_VALUE.findall(row)) for row in _ROW_END.split(content)]
    return sum(map(bool, counts)) > MOST_FILLED_LINES or sum(counts) > MOST_CELLS


def _has_filter(book: XlsxBook, content: bytes) -> bool:
    tables = (book.archive.read(name) for name in book.archive.namelist() if name.startswith("xl/tables/"))
    return any(map(_FILTER.search, (content, *tables)))


def _value_of(cell: dict[str, Any], book: XlsxBook) -> Cell:
    value = cell["value"]
    if isinstance(value, UnclearCell):
        return value
    if cell["data_type"] == "e":
        return error_cell(value)
    if isinstance(value, str | bool):
        text: str = unescape(value) if isinstance(value, str) else str(value).upper()
        return text
    if isinstance(value, int | float):
        return cell_of(value, book.formats[cell["style_id"] or 0], book.epoch)
    return date_cell(value, has_day=True, has_time=True) if isinstance(value, datetime.datetime) else str(value)
