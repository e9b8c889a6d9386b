"""Writes the sheet of results, in which text never becomes a formula."""

import csv
import io
import itertools
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from deskhand.task.errors import BadInput

KINDS = (".csv", ".tsv", ".xlsx")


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


def put_text(cell: Any, text: str) -> None:
    """Fills a workbook's cell so that a formula or leading zeros stay text."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    cell.value = ILLEGAL_CHARACTERS_RE.sub("", text)
    cell.data_type, cell.number_format = "s", "@"


def _as_workbook(table: Sequence[Sequence[str]]) -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row, texts in enumerate(table, 1):
        for column, text in enumerate(texts, 1):
            put_text(sheet.cell(row, column), text)
    sheet.title, sheet.freeze_panes = "Results", "A2"
    book.save(content := io.BytesIO())
    return content.getvalue()
