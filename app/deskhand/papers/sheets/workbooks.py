"""Opens a spreadsheet by what it is, whatever its name ends in."""

import io
import warnings
import zipfile
from pathlib import Path

from deskhand.papers.sheets.tables import Table
from deskhand.task.errors import BadInput

LARGEST_FILE = 10 * 2**20
LARGEST_UNPACKED = 30 * 2**20
_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def tables_in(file: Path, encoding: str = "") -> list[Table]:
    """Returns the visible worksheets. `encoding` is for a text file, whose encoding is otherwise detected."""
    try:
        with file.open("rb") as opened:
            data = opened.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"I cannot read {file}: {error.strerror}. Check its name.") from error
    if len(data) > LARGEST_FILE:
        raise BadInput(f"{file} is larger than {LARGEST_FILE >> 20} MB. Split it into smaller files.")
    if not data.startswith((_ZIP, _COMPOUND)):
        from deskhand.papers.sheets.text_files import text_tables

        return text_tables(file, data, encoding)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _worksheets(file, data)
    except BadInput:
        raise
    except Exception as error:  # the libraries pass on whatever their parsers raise
        advice = "Save it again without a password, as .xlsx, .ods or CSV."
        raise BadInput(f"{file} is damaged, has a password, or is no spreadsheet. {advice}") from error


def _worksheets(file: Path, data: bytes) -> list[Table]:
    """Each reader is imported only when it is needed, because its library takes long to load."""
    if data.startswith(_COMPOUND):
        from deskhand.papers.sheets.xls_files import xls_tables

        return xls_tables(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            raise BadInput(f"{file} holds more than {LARGEST_UNPACKED >> 20} MB. Split it into smaller files.")
        if "content.xml" in archive.namelist():
            from deskhand.papers.sheets.ods_files import ods_tables

            return ods_tables(archive.read("content.xml"))
    from deskhand.papers.sheets.xlsx_files import xlsx_tables

    return xlsx_tables(data)
