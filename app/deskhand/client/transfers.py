"""Reads and writes the user's files that are sent to the service or received from it."""

import hashlib
import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from deskhand.task.errors import BadInput

LARGEST_FILE = 100 * 2**20
LARGEST_SOUND = 25 * 2**20
LARGEST_EXPORT = 20 * 2**20  # packed or unpacked
EXPORT_MEMBER = "task.json"


def read(file: Path, largest: int) -> bytes:
    try:
        if file.stat().st_size > largest:
            raise BadInput(f"{file} holds more than {largest >> 20} MB, which is too much. Check the file.")
        if not file.is_file():
            raise BadInput(f"{file} is not a file. Check its name.")
        return file.read_bytes()
    except OSError as error:
        raise BadInput(f"I cannot read {file}: {error.strerror or error}. Check its name.") from error


def write(file: Path, content: bytes, replace: bool = False) -> None:
    try:
        with file.open("wb" if replace else "xb") as opened:
            opened.write(content)
    except FileExistsError as error:
        raise BadInput(f"{file} is there already. Choose another name.") from error
    except OSError as error:
        raise BadInput(f"I cannot write {file}: {error.strerror}. Choose another place.") from error


def write_export(file: Path, content: bytes) -> None:
    """Write an exported task. It may overwrite an earlier export, but no other file."""
    if file.is_file() and file.stat().st_size and not _is_export(file):
        raise BadInput(f"{file} is there already, and is no exported task. Choose another name.")
    write(file, content, replace=True)


def _is_export(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.namelist() == [EXPORT_MEMBER]
    except (OSError, zipfile.BadZipFile):
        return False


def uploaded(file: Path, request: Callable[..., Any], by_content: bool = False) -> str:
    """Copy a file into a remote service's shared folder, and return its path there.

    The copy is named after the file's path, so that a batch can be resumed and different files do not clash.
    One that is named `by_content` is never changed, as a run that waits to read it needs.
    """
    content = read(file, LARGEST_FILE)
    mark = hashlib.sha256(content if by_content else bytes(file.absolute())).hexdigest()[:8]
    name = f"{re.sub(r'[^A-Za-z0-9 _-]', '_', file.stem)[:80]}-{mark}{file.suffix}"
    return str(request("POST", "/file", name=name, content=content, replace=True)["path"])
