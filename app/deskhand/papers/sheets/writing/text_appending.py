"""Adds lines to a CSV or TSV file. The bytes that it had stay as they are."""

import codecs
import csv
import io
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain

from deskhand.papers.sheets.amounts import decimal_mark_in
from deskhand.papers.sheets.tables import Table
from deskhand.papers.sheets.writing.column_values import CellValue
from deskhand.papers.sheets.writing.result_sheet import Unchangeable, defused

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def with_lines(data: bytes, table: Table, rows: Sequence[dict[int, tuple[str, CellValue]]]) -> bytes:
    """Each row has its cells by their column, as they were read and as values."""
    marked = [encoding for mark, encoding in _MARKS.items() if data.startswith(mark)]
    is_ascii = data.isascii() and b"\0" not in data
    encodings = marked or (["utf-8"] if is_ascii else table.encodings)
    text = (data := data.removesuffix(b"\x1a")).decode(encodings[0])
    ending = next((one for one in ("\r\n", "\n", "\r") if one in text), "\r\n")
    added = ending + _lines(table, rows, ending)
    try:
        ways = {added.encode(encoding) for encoding in encodings}
    except UnicodeEncodeError as error:
        raise Unchangeable(f'its encoding has no "{error.object[error.start]}"') from error
    if len(ways) > 1:
        raise Unchangeable("I cannot tell its encoding for sure")
    last_breaks = text[len(text.rstrip("\r\n")) :].encode(encodings[0])
    # Without this mark, Excel would read the new letters in the computer's own code page.
    mark = codecs.BOM_UTF8 * (is_ascii and not added.isascii())
    if mark and text.startswith("sep="):
        raise Unchangeable("its first line keeps Excel from reading letters with accents")
    return mark + data.removesuffix(last_breaks) + ways.pop()


def _lines(table: Table, rows: Sequence[dict[int, tuple[str, CellValue]]], ending: str) -> str:
    """An amount gets the decimal mark of the other amounts, or its program would not take it for a number."""
    width = max(len(line.cells) for line in table.lines)
    columns = [[str(line.cell(place)) for line in table.lines] for place in range(width)]
    marks = [decimal_mark_in(column) or decimal_mark_in(chain(*columns)) for column in columns]

    def written(text: str, cell: CellValue, mark: str) -> str:
        is_amount = isinstance(cell.value, Decimal) and not cell.form.endswith("%") and '"' not in cell.form
        return f"{cell.value:f}".replace(".", mark) if is_amount and mark else defused(text)

    writer = csv.writer(added := io.StringIO(), delimiter=table.name, quoting=csv.QUOTE_ALL, lineterminator=ending)
    writer.writerows(
        [written(*row[place], marks[place]) if place in row else "" for place in range(width)] for row in rows
    )
    return added.getvalue()
