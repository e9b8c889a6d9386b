"""Reads OpenDocument spreadsheets as a stream. They store each cell's value beside the text that it shows."""

import datetime
import io
import re
from decimal import Decimal

from lxml import etree

from deskhand.papers.sheets.cells import date_cell, duration_cell, number_cell
from deskhand.papers.sheets.tables import MOST_COLUMNS, UNCOMPUTED, Cell, Merge, Table, Worksheet, error_cell

_TABLE, _OFFICE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text", "style")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
XmlElement = etree._Element


def ods_tables(content: bytes) -> list[Table]:
    tables, hidden_styles, rows = [], set[str | None](), _OdsRows("")
    wanted = (f"{_STYLE}table-properties", f"{_TABLE}table", f"{_TABLE}table-row")
    for event, element in etree.iterparse(io.BytesIO(content), ("start", "end"), tag=wanted, resolve_entities=False):
        if element.tag == wanted[0] and element.get(f"{_TABLE}display") == "false":
            hidden_styles.add(next(element.iterancestors()).get(f"{_STYLE}name"))
        elif element.tag == wanted[1] and event == "start":
            rows = _OdsRows(element.get(f"{_TABLE}name", ""))
        elif element.tag == wanted[1] and element.get(f"{_TABLE}style-name") not in hidden_styles:
            tables.append(rows.worksheet.table(rows.hidden, rows.merges))
        elif element.tag == wanted[2] and event == "end":
            rows.take(element)
            element.clear()
    return tables


class _OdsRows:
    def __init__(self, name: str) -> None:
        self.worksheet, self.hidden, self.merges = Worksheet(name), set[int](), list[Merge]()
        self._number, self._reads_on = 1, True

    def take(self, row: XmlElement) -> None:
        """A run of equal rows or cells is stored once with its length, and an empty one may reach the sheet's end."""
        cells = self._cells_of(row) if self._reads_on else {}
        first, self._number = self._number, self._number + _count(row, "rows-repeated")
        visibility, group = row.get(f"{_TABLE}visibility"), next(row.iterancestors(f"{_TABLE}table-row-group"), None)
        for number in range(first, self._number) if cells else ():
            self._reads_on = self.worksheet.add(number, dict(cells))
            if not self._reads_on:
                return
            if visibility == "filter" or (visibility == "collapse" and group is None):
                self.hidden.add(number)

    def _cells_of(self, row: XmlElement) -> dict[int, Cell]:
        cells, column = dict[int, Cell](), 0
        for cell in row:
            first, column = column, column + _count(cell, "columns-repeated")
            if first < MOST_COLUMNS and cell.tag == f"{_TABLE}table-cell" and (value := _value_of(cell)):
                cells |= dict.fromkeys(range(first, min(column, MOST_COLUMNS)), value)
                if (size := (_count(cell, "rows-spanned"), _count(cell, "columns-spanned"))) != (1, 1):
                    self.merges.append(Merge(self._number, first, *size))
        return cells


def _count(element: XmlElement, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}") or 1), 1)


def _value_of(cell: XmlElement) -> Cell:
    kind = cell.get(f"{_OFFICE}value-type")
    shown = "\n".join(_text_in(one) for one in cell if one.tag == f"{_TEXT}p")  # this leaves out the cell's comment
    if cell.get(f"{_CALC}value-type") == "error":
        return error_cell(shown)
    if kind in ("float", "currency", "percentage"):
        return _number(Decimal(f"{float(cell.get(f'{_OFFICE}value', '')):.15g}"), shown, kind)
    if kind == "date":
        moment = datetime.datetime.fromisoformat(cell.get(f"{_OFFICE}date-value", ""))
        return date_cell(moment, has_day=True, has_time=":" in shown)
    if kind == "time" and (found := _DURATION.fullmatch(cell.get(f"{_OFFICE}time-value", ""))):
        days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[1:])
        length = datetime.timedelta(days, seconds, minutes=minutes, hours=hours)
        return duration_cell(round(length.total_seconds()) * (-1 if found[1] else 1))
    if kind == "boolean":
        return cell.get(f"{_OFFICE}boolean-value", "").upper()
    return UNCOMPUTED if cell.get(f"{_TABLE}formula") and not (kind or len(cell)) else shown


def _number(number: Decimal, shown: str, kind: str) -> Cell:
    """The text is taken only for a code, which gets leading zeros or dashes from its format."""
    looks_like_a_code = re.match(r"\D*0\d|.*\d[-)] ?\d", shown) and not re.search("[.,]", shown)
    if kind == "float" and looks_like_a_code and int(re.sub(r"\D", "", shown)) == number:
        return shown
    decimals, is_percent = re.search(r"[.,](\d\d?)\D*$", shown), kind == "percentage"
    return number_cell(number * 100 if is_percent else number, len(decimals[1]) if decimals else 0, is_percent)


def _text_in(element: XmlElement) -> str:
    if element.tag == f"{_TEXT}s":
        return " " * min(int(element.get(f"{_TEXT}c") or 1), MOST_COLUMNS)
    marks: dict[object, str] = {f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
    return marks.get(element.tag) or (element.text or "") + "".join(_text_in(one) + (one.tail or "") for one in element)
