"""Turns a CSV, TSV or xlsx file into tables of text. A text file gives one for each separator that it may have."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from deskhand.service.spreadsheets.cells import UnclearCell, shown
from deskhand.task.errors import BadInput

LARGEST_FILE = 10 * 2**20
LARGEST_UNPACKED = 30 * 2**20
MOST_ROWS = 10_000
MOST_LINES = 100_000  # this includes empty lines
MOST_COLUMNS = 500
SEPARATORS = ",;\t|"

Cell = str | UnclearCell  # an unclear cell matters only in a column that is used


class Line(NamedTuple):
    number: int  # the row number that the user's spreadsheet program shows
    cells: list[Cell]
    hidden: bool = False


class Table(NamedTuple):
    name: str  # the worksheet's name, or the separator of a text file
    lines: list[Line]
    is_text: bool
    fault: str = ""  # why it could not be read to its end


def tables_in(file: Path) -> list[Table]:
    try:
        with file.open("rb") as opened:
            data = opened.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"I cannot read {file}: {error.strerror}. Check its name.") from error
    if len(data) > LARGEST_FILE:
        raise BadInput(f"{file} is larger than {LARGEST_FILE >> 20} MB. Split it into smaller files.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{file} is an old Excel file, or has a password. Save it as .xlsx without one, or as CSV.")
    return _worksheets(file, data) if data.startswith(b"PK\x03\x04") else list(_separated(text_of(file, data)))


def text_of(file: Path, data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data:
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    else:
        # Windows-1252 decodes nearly any bytes, so it is not tried on data that contains UTF-8.
        mixed = re.search(rb"\xc3[\x80-\xbf]|\xe2\x80|^\xef\xbb\xbf", data)
        encodings = ["utf-8-sig"] if mixed else ["utf-8", "cp1252"]
    for encoding in encodings:
        try:
            return data.decode(encoding).removesuffix("\x1a")
        except UnicodeDecodeError:
            continue
    raise BadInput(f"{file} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8, or as .xlsx.")


def _separated(text: str) -> Iterator[Table]:
    declared = re.match(r'"?sep=(.)"?\s*[\r\n]', text)
    for separator in declared[1] if declared and declared[1] in SEPARATORS else SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
        lines, fault, number = [], "", 0
        try:
            for number, cells in enumerate(reader, 1):
                if number > MOST_LINES:
                    fault = f"it has more than {MOST_ROWS} rows. Split it into smaller files"
                    break
                lines.append(Line(number, list(cells)))
        except csv.Error as error:
            fault = f"row {number + 1} has a quotation mark out of place ({error}). Mend it, or save the file again"
        yield Table(separator, lines, True, fault)


def _worksheets(file: Path, data: bytes) -> list[Table]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
                raise BadInput(f"{file} holds more than {LARGEST_UNPACKED >> 20} MB. Split it into smaller files.")
            values, formulas = (openpyxl.load_workbook(io.BytesIO(data), data_only=only) for only in (True, False))
    except BadInput:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise BadInput(f"{file} is damaged, or is no .xlsx file. Save it again as .xlsx or as CSV.") from error
    tables = []
    for sheet in (sheet for sheet in values.worksheets if sheet.sheet_state == "visible"):
        rows: dict[int, dict[int, Cell]] = {}
        # openpyxl's iterators would create every empty cell, up to the last one that was ever formatted.
        for (row, column), cell in sorted(sheet._cells.items()):
            if column <= MOST_COLUMNS and (text := shown(cell, formulas[sheet.title].cell(row, column))):
                rows.setdefault(row, {})[column] = text
        lines = [
            Line(row, [cells.get(c, "") for c in range(1, max(cells) + 1)], sheet.row_dimensions[row].hidden)
            for row, cells in rows.items()
        ]
        tables.append(Table(sheet.title, lines, False))
    return tables
