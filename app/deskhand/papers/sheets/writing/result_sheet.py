"""Writes a table as a new file, in which text never becomes a formula."""

import csv
import io
import itertools
import re
import shutil
import stat
from collections.abc import Sequence
from pathlib import Path

from deskhand.papers.sheets.writing.column_values import CellValue, values_of
from deskhand.task.errors import BadInput

KINDS = (".csv", ".tsv", ".xlsx")
COLUMN_WIDTH = 18  # characters; in a narrower column, a date or an amount may show as ###


class Unchangeable(Exception):
    """A file cannot be changed safely. The message says why, as the end of a sentence."""


def place_for(source: Path, wanted: Path | None) -> Path:
    """Returns the path for the results. The default is an unused name beside the source file."""
    if wanted is None:
        ending = source.suffix.lower()
        kind = ending if ending in KINDS else ".xlsx" if ending in (".xls", ".ods") else ".csv"
        return unused_name(source.with_name(f"{source.stem}-results{kind}"))
    if wanted.suffix.lower() not in KINDS or wanted.exists():
        raise BadInput(f"--results needs the name of a new file that ends in {', '.join(KINDS)}.")
    return wanted


def unused_name(file: Path) -> Path:
    names = (f"{file.stem}{f'-{n}' * (n > 1)}{file.suffix}" for n in itertools.count(1))
    return next(path for name in names if not (path := file.with_name(name)).exists())


def write(file: Path, table: Sequence[Sequence[str]]) -> None:
    replace_with(file, content_for(file.suffix, table))


def check_free(file: Path) -> None:
    if any(file.with_name(lock).exists() for lock in (f"~${file.name}", f".~lock.{file.name}#")):
        raise Unchangeable("it is open in a spreadsheet program, which would undo my change")
    if not file.stat().st_mode & stat.S_IWUSR:
        raise Unchangeable("it is marked as read-only")


def replace_with(file: Path, content: bytes) -> None:
    """Writes the file atomically, so that a crash leaves the previous version whole."""
    file = file.resolve()
    draft = file.with_name(f".{file.name}.new")
    try:
        draft.write_bytes(content)
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def content_for(ending: str, table: Sequence[Sequence[str]]) -> bytes:
    if ending.lower() == ".xlsx":
        return _as_workbook(table)
    return as_csv(table, "excel-tab" if ending.lower() == ".tsv" else "excel")


def as_csv(table: Sequence[Sequence[str]], dialect: str = "excel") -> bytes:
    # Quote every cell: a program that splits at ";" could otherwise start a new cell, and a formula, inside one.
    csv.writer(text := io.StringIO(), dialect, quoting=csv.QUOTE_ALL).writerows(map(defused, row) for row in table)
    return text.getvalue().encode("utf-8-sig")


def defused(text: str) -> str:
    return f"'{text}" if re.match(r"\s*[=+\-@]|[\t\r]", text) and not re.fullmatch(r"-\d[\d.,]*", text) else text


def escaped(text: str) -> str:
    """Returns a text as a workbook stores it. XML has no control characters, so they are written as _x0007_."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)", lambda one: f"_x{ord(one[0]):04X}_", text)


def _as_workbook(table: Sequence[Sequence[str]]) -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for column, (heading, *texts) in enumerate(zip(*table, strict=True), 1):
        for row, (value, form) in enumerate([CellValue(heading), *values_of(texts)], 1):
            cell = sheet.cell(row, column, escaped(value) if isinstance(value, str) else value)
            cell.number_format = form
            if isinstance(value, str):
                cell.data_type = "s"  # openpyxl would take "=1+1" for a formula
        sheet.column_dimensions[cell.column_letter].width = COLUMN_WIDTH
    sheet.title, sheet.freeze_panes = "Results", "A2"
    book.save(content := io.BytesIO())
    return content.getvalue()
