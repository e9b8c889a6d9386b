"""Reads OpenDocument spreadsheets with odfdo. They store each cell's text as it is shown."""

import io
from typing import Any

from deskhand.service.spreadsheets.tables import (
    MOST_COLUMNS,
    MOST_ROWS,
    TOO_LONG,
    UNCOMPUTED,
    Cell,
    Cells,
    Merge,
    Table,
    error_cell,
    worksheet,
)


def ods_tables(data: bytes) -> list[Table]:
    from odfdo import Document

    document = Document(io.BytesIO(data))
    return [_table(one) for index, one in enumerate(document.body.tables) if document.get_table_displayed(index)]


def _table(table: Any) -> Table:
    """A run of equal rows or cells is stored once with its length, and an empty one may reach to the sheet's end."""
    cells: Cells = {}
    hidden, merges, number = set[int](), list[Merge](), 1
    for row in table.get_elements("descendant::table:table-row"):
        own, column = dict[int, Cell](), 0
        for cell in row.children:
            places = range(column, min(column := column + _count(cell, "columns-repeated"), MOST_COLUMNS))
            if places and cell.tag == "table:table-cell" and (text := _shown(cell)):
                own |= dict.fromkeys(places, text)
                if (size := (_count(cell, "rows-spanned"), _count(cell, "columns-spanned"))) != (1, 1):
                    merges.append(Merge(number, places[0], *size))
        numbers = range(number, number := number + _count(row, "rows-repeated"))
        if own and len(cells) + len(numbers) > 2 * MOST_ROWS:
            return worksheet(table.name, cells, hidden, merges)._replace(fault=TOO_LONG)
        if own:
            cells |= {one: dict(own) for one in numbers}
            hidden.update(numbers if row.get_attribute("table:visibility") in ("collapse", "filter") else ())
    return worksheet(table.name, cells, hidden, merges)


def _count(element: Any, what: str) -> int:
    return max(int(element.get_attribute(f"table:number-{what}") or 1), 1)


def _shown(cell: Any) -> Cell:
    paragraphs = [one for one in cell.children if one.tag == "text:p"]  # this leaves out the cell's comment
    if not paragraphs:
        if value := cell.get_attribute("office:value") or cell.get_attribute("office:date-value"):
            return str(value)
        return UNCOMPUTED if cell.get_attribute("table:formula") and not cell.get_attribute("office:value-type") else ""
    text = "\n".join(map(_text_in, paragraphs))
    return error_cell(text) if cell.get_attribute("calcext:value-type") == "error" else text


def _text_in(element: Any) -> str:
    """odfdo's own text of a link has its address too."""
    if element.tag == "text:s":
        return " " * min(int(element.get_attribute("text:c") or 1), MOST_COLUMNS)
    marks = {"text:tab": "\t", "text:line-break": "\n"}
    return marks.get(element.tag) or element.text + "".join(
        _text_in(one) + (one.tail or "") for one in element.children
    )
