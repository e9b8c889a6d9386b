"""Reads a CSV or TSV file. It gives one table for each separator that it may have."""

import csv
import io
import re
from pathlib import Path

import chardet

from deskhand.papers.sheets.tables import (
    HEADER_WITHIN,
    MOST_CELLS,
    MOST_COLUMNS,
    MOST_FILLED_LINES,
    MOST_LINES,
    TOO_LONG,
    Line,
    Table,
)
from deskhand.task.errors import BadInput

SEPARATORS = ",;\t|"
# Only what spreadsheet programs write is offered as another reading.
_USUAL = re.compile(r"windows-|utf|cp874|cp9|gb|big5|shift|euc-kr|macroman", re.IGNORECASE)
# Another reading is offered if its confidence is this share of the best. docs/benchmarks.md has the measurement.
RIVAL_SHARE = 0.6
# Most files are Western European, so that reading takes a closer rival to be doubted.
WESTERN_RIVAL_SHARE = 0.98


def encodings_of(data: bytes) -> tuple[str, ...]:
    """Returns the likeliest encoding, and then those that the bytes fit nearly as well."""
    guesses = chardet.detect_all(data, ignore_threshold=True, max_bytes=len(data) + 1)
    usual = [guess for guess in guesses if _USUAL.match(guess["encoding"] or "")]
    is_western = data.decode(guesses[0]["encoding"] or "utf-8", "replace") == data.decode("cp1252", "replace")
    share = WESTERN_RIVAL_SHARE if is_western else RIVAL_SHARE
    close = [guess for guess in usual if guess["confidence"] >= share * usual[0]["confidence"]]
    return tuple(dict.fromkeys(guess["encoding"] or "utf-8" for guess in (guesses[0], *close)))


def text_tables(file: Path, data: bytes, encoding: str) -> list[Table]:
    data = data.removesuffix(b"\x1a")
    encodings = (encoding,) if encoding else encodings_of(data)
    try:
        text = data.decode(encodings[0]).removeprefix("\ufeff")
    except (LookupError, ValueError) as error:
        advice = "Name its encoding with --encoding, such as windows-1251, or save it as CSV UTF-8 or .xlsx."
        raise BadInput(f"I cannot read {file} as text in {encodings[0]}. {advice}") from error
    declared = re.match(r'"?sep=(.)"?\s*[\r\n]', text)
    separators = declared[1] if declared and declared[1] in SEPARATORS else SEPARATORS
    return [_separated(text, separator)._replace(encodings=encodings) for separator in separators]


def _separated(text: str, separator: str) -> Table:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    lines, number, count = list[Line](), 0, 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells := cells[:MOST_COLUMNS]):
                lines.append(Line(number, list(cells)))
                count += len(cells) - cells.count("")
            if number > MOST_LINES or len(lines) > MOST_FILLED_LINES or count > MOST_CELLS:
                return Table(separator, lines[:HEADER_WITHIN], True, TOO_LONG)
    except csv.Error as error:
        fault = f"row {number + 1} has a quotation mark out of place, or an endless cell ({error})"
        return Table(separator, lines, True, f"{fault}. Mend it, or save the file again")
    return Table(separator, lines, True)
