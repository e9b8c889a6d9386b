"""Small JSON files in the data folder that only the user can read. Backups leave them out."""

import os
from pathlib import Path
from typing import TypeVar

import msgspec

from deskhand.service.library.library import Unwritable

Content = TypeVar("Content")


def read_private(file: Path, kind: type[Content]) -> Content:
    """A file that is missing or damaged counts as empty."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError):
        return kind()


def write_private(file: Path, content: bytes) -> None:
    try:
        (draft := file.with_name(f"{file.name}.new")).touch(0o600)
        with draft.open("wb") as opened:
            opened.write(content)
            opened.flush()
            os.fsync(opened.fileno())
        draft.replace(file)
    except OSError as error:
        raise Unwritable(f"I cannot write {file}: {error.strerror}. Make room, and try again.") from error
