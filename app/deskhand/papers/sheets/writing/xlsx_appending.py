"""Fills empty cells of a workbook by changing only the XML of those cells. Every other part is copied as it is.

openpyxl cannot do this, because it writes a workbook anew, and drops what it does not know.
"""

import copy
import datetime
import io
import posixpath
import re
import zipfile
from collections.abc import Mapping, Sequence
from decimal import Decimal

from lxml import etree
from openpyxl.packaging.relationship import get_dependents
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter

from deskhand.papers.sheets.cells import kind_of_format
from deskhand.papers.sheets.writing.column_values import CellValue
from deskhand.papers.sheets.writing.result_sheet import Unchangeable, escaped
from deskhand.papers.sheets.writing.stale_results import CellRange, by_column, drop_stale_results, range_of
from deskhand.papers.sheets.xlsx_files import XlsxBook

STYLES = "xl/styles.xml"
FIRST_OWN_FORMAT = 164  # lower numbers are built in
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_AFTER_CALCULATION = "oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr"
_AFTER_CALCULATION += " webPublishObjects extLst"


class XlsxEditor:
    """Edits one worksheet. Rows count from 1, and columns from 0."""

    def __init__(self, data: bytes, sheet: str) -> None:
        self._book, self._name = XlsxBook(data), sheet
        self._changed: dict[str, etree._Element] = {}
        self._styles: dict[tuple[int, str], int] = {}
        self._root = self._part(self._book.parts[sheet])
        if any(name.startswith("_xmlsignatures/") for name in self._book.archive.namelist()):
            raise Unchangeable("it is signed")
        if any(one.get("sheet") in ("1", "true") for one in self._root.iterfind("{*}sheetProtection")):
            raise Unchangeable("its worksheet is protected")
        if any(not one.get("r") for one in self._root.iter("{*}row", "{*}c")):
            raise Unchangeable("its cells have no addresses. Opening and saving it once mends that")
        self._data = next(self._root.iterfind("{*}sheetData"))
        self._rows = {int(row.get("r", "")): row for row in self._data.iterfind("{*}row")}

    def has_formula(self, row: int, column: int) -> bool:
        cell = self._cells(row).get(column)
        return cell is not None and cell.find("{*}f") is not None

    def with_rows(self, first: int, rows: Sequence[dict[int, CellValue]], example: int) -> bytes:
        """Returns the workbook with these rows from `first` on. New cells look like those of the row `example`."""
        last, columns = first + len(rows) - 1, sorted({column for row in rows for column in row})
        filled = [CellRange(self._name.casefold(), column + 1, first, column + 1, last) for column in columns]
        if self._are_merged(filled):
            raise Unchangeable("the cells under its rows are merged")
        models = self._cells(example)
        for number, row in enumerate(rows, first):
            for column, value in row.items():
                self._fill(self._cell(number, column), value, models.get(column))
        self._grow_tables(filled[0])
        return self._with_changes(filled)

    def with_cells(self, rows: Mapping[int, Mapping[int, CellValue]]) -> bytes:
        """Returns the workbook with these cells in the rows that it has."""
        name = self._name.casefold()
        filled = [CellRange(name, column + 1, row, column + 1, row) for row, own in rows.items() for column in own]
        if self._are_merged(filled):
            raise Unchangeable("some of those cells are merged")
        for row, own in rows.items():
            for column, value in own.items():
                self._fill(self._cell(row, column), value, None)
        return self._with_changes(by_column(filled))

    def _are_merged(self, cells: list[CellRange]) -> bool:
        merged = (range_of(self._name, one.get("ref", "")) for one in self._root.iterfind("{*}mergeCells/{*}mergeCell"))
        return any(one.meets(other) for one in merged for other in cells)

    def _with_changes(self, filled: list[CellRange]) -> bytes:
        self._data[:] = [self._rows[number] for number in sorted(self._rows)]
        for dimension in self._root.iterfind("{*}dimension"):
            parts = [range_of(self._name, dimension.get("ref", "A1")), *filled]
            dimension.set(
                "ref", f"A1:{get_column_letter(max(one.right for one in parts))}{max(one.bottom for one in parts)}"
            )
        sheets = {name: self._changed.get(part) for name, part in self._book.parts.items()}
        roots = {name: self._read(self._book.parts[name]) if root is None else root for name, root in sheets.items()}
        if stale := drop_stale_results(roots, filled):
            self._changed |= {self._book.parts[name]: roots[name] for name in stale}
            self._ask_for_calculation()
        return self._saved()

    def _read(self, name: str) -> etree._Element:
        return etree.fromstring(self._book.archive.read(name), etree.XMLParser(resolve_entities=False))

    def _part(self, name: str) -> etree._Element:
        """Returns a part that is about to change."""
        if name not in self._changed:
            self._changed[name] = self._read(name)
        return self._changed[name]

    def _cells(self, row: int) -> dict[int, etree._Element]:
        cells = self._rows[row].iterfind("{*}c") if row in self._rows else ()
        return {coordinate_to_tuple(cell.get("r", ""))[1] - 1: cell for cell in cells}

    def _cell(self, row: int, column: int) -> etree._Element:
        if row not in self._rows:
            self._rows[row] = _add(self._data, "row", r=str(row))
        cells, line = self._cells(row), self._rows[row]
        line.attrib.pop("spans", "")
        if column not in cells:
            cells[column] = _add(line, "c", r=f"{get_column_letter(column + 1)}{row}")
            line.insert(sorted(cells).index(column), cells[column])
        if cells[column].find("{*}f") is not None:
            raise Unchangeable(f"its cell {cells[column].get('r')} has a formula")
        return cells[column]

    def _fill(self, cell: etree._Element, value: CellValue, model: etree._Element | None) -> None:
        style = int(cell.get("s", 0)) or (0 if model is None else int(model.get("s", 0)))
        cell[:] = []
        cell.attrib.pop("t", "")
        cell.set("s", str(self._style_for(style, value)))
        if isinstance(value.value, Decimal):
            _add(cell, "v").text = f"{value.value:f}"
        elif isinstance(value.value, datetime.date):
            _add(cell, "v").text = str((value.value - self._book.epoch.date()).days)
        else:
            cell.set("t", "inlineStr")
            _add(_add(cell, "is"), "t", **{_SPACE: "preserve"}).text = escaped(value.value)

    def _style_for(self, style: int, value: CellValue) -> int:
        """Returns this style if it can show the value, and otherwise a copy with the value's own number format."""
        has, needs = kind_of_format(self._book.formats[style]), kind_of_format(value.form)
        plain = ("general", "number")
        shows_unit = all(unit in self._book.formats[style] for unit in value.form.split('"')[1::2])
        if shows_unit and (needs in ("text", has) or (has in plain and needs in plain)):
            return style
        if (style, value.form) not in self._styles:
            styles = self._part(STYLES)
            if (formats := styles.find("{*}numFmts")) is None:
                styles.insert(0, formats := _add(styles, "numFmts"))
            used = (int(one.get("numFmtId", 0)) for one in styles.iter("{*}numFmt"))
            number, cell_styles = str(max([FIRST_OWN_FORMAT, *used]) + 1), next(styles.iterfind("{*}cellXfs"))
            _add(formats, "numFmt", numFmtId=number, formatCode=value.form)
            cell_styles.append(own := copy.deepcopy(cell_styles[style]))
            own.attrib.update({"numFmtId": number, "applyNumberFormat": "1"})
            for listing in (formats, cell_styles):
                listing.set("count", str(len(listing)))
            self._styles[style, value.form] = len(cell_styles) - 1
        return self._styles[style, value.form]

    def _grow_tables(self, new: CellRange) -> None:
        """A formatted table grows with its rows, as it does when a person types them."""
        archive, part = self._book.archive, self._book.parts[self._name]
        listing = "{}/_rels/{}.rels".format(*posixpath.split(part))
        links = get_dependents(archive, listing) if listing in archive.namelist() else ()
        for name in (posixpath.normpath(link.target) for link in links if link.Type.endswith("/table")):
            table = self._read(name)
            own = range_of(self._name, table.get("ref", ""))
            if (
                own.meets(new._replace(top=new.top - 1))
                and own.bottom - int(table.get("totalsRowCount", 0)) < new.bottom
            ):
                if int(table.get("totalsRowCount", 0)):
                    raise Unchangeable("its table ends in a row of totals")
                for ranged in self._part(name).iter("{*}table", "{*}autoFilter"):
                    ranged.set("ref", re.sub(r"\d+$", str(new.bottom), ranged.get("ref", "")))

    def _ask_for_calculation(self) -> None:
        book = self._part(self._book.main_part)
        if (settings := book.find("{*}calcPr")) is None:
            later = [one for name in _AFTER_CALCULATION.split() for one in book.iterfind(f"{{*}}{name}")]
            settings = _add(book, "calcPr")
            if later:
                later[0].addprevious(settings)
        settings.set("fullCalcOnLoad", "1")

    def _saved(self) -> bytes:
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name in self._book.archive.namelist():
                if name in self._changed:
                    archive.writestr(name, etree.tostring(self._changed[name], encoding="UTF-8", standalone=True))
                else:
                    archive.writestr(name, self._book.archive.read(name))
        return content.getvalue()


def _add(parent: etree._Element, name: str, /, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)
