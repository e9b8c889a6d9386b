"""Reads a CSV or TSV file. It gives one table for each separator that it may have."""

import csv
import io
import locale
import re
from pathlib import Path

import chardet

from deskhand.service.spreadsheets.tables import MOST_LINES, TOO_LONG, Line, Table
from deskhand.task.errors import BadInput

SEPARATORS = ",;\t|"
# These are what Excel and its like write. The bytes do not tell Windows-1250 or 1257 from 1252, so the locale does.
_LATIN = dict.fromkeys(("cs", "hr", "hu", "pl", "ro", "sk", "sl"), "cp1250") | dict.fromkeys(
    ("et", "lt", "lv"), "cp1257"
)
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "cp949", "big5"),
)


def text_of(file: Path, data: bytes, encoding: str = "") -> tuple[str, str]:
    """Returns the text, and the name of its encoding."""
    data = data.removesuffix(b"\x1a")
    latin = _LATIN.get(locale.normalize((locale.getlocale()[0] or "").partition("_")[0])[:2], "cp1252")
    encoding = (
        encoding
        or chardet.detect(data, include_encodings=(latin, *_ENCODINGS), max_bytes=len(data) + 1)["encoding"]
        or "utf-8"
    )
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (LookupError, ValueError) as error:
        advice = "Name its encoding with --encoding, such as windows-1251, or save it as CSV UTF-8 or .xlsx."
        raise BadInput(f"I cannot read {file} as text in {encoding}. {advice}") from error


def text_tables(file: Path, data: bytes, encoding: str) -> list[Table]:
    text, encoding = text_of(file, data, encoding)
    declared = re.match(r'"?sep=(.)"?\s*[\r\n]', text)
    separators = declared[1] if declared and declared[1] in SEPARATORS else SEPARATORS
    return [_separated(text, separator, encoding) for separator in separators]


def _separated(text: str, separator: str, encoding: str) -> Table:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    lines, fault, number = [], "", 0
    try:
        for number, cells in enumerate(reader, 1):
            if number > MOST_LINES:
                fault = TOO_LONG
                break
            lines.append(Line(number, list(cells)))
    except csv.Error as error:
        fault = f"row {number + 1} has a quotation mark out of place ({error}). Mend it, or save the file again"
    return Table(separator, lines, True, fault, encoding)
