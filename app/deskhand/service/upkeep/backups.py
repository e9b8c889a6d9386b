"""Writes the data folder to one zip file. Secrets are not in that folder, and its sign-ins and tokens are left out."""

import contextlib
import json
import os
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from deskhand.task.errors import BadInput
from deskhand_memory import copies
from deskhand_memory.database import FILE, now

FORMAT = 1
MANIFEST, PREFS = "backup.json", "window.json"
FOLDERS = ("runs", "shared")


def back_up(folder: Path, file: Path, even_if_damaged: bool = False) -> None:
    """The file appears only once it is whole. It may take the place of an earlier backup, but of nothing else."""
    if file.exists() and not is_backup(file):
        raise BadInput(f"{file} is there already, and is no backup. Choose another name.")
    try:
        with tempfile.TemporaryDirectory(prefix=".deskhand-", dir=file.parent) as scratch:
            (draft := Path(scratch) / "backup.zip").touch(0o600)
            databases = _database_files(folder, Path(scratch), even_if_damaged)
            if file.exists() and not copies.has_content(databases[0]) and _has_content(file, Path(scratch) / "old"):
                raise BadInput(
                    f"{folder} has no tasks, and {file} has, so I keep that. Check --home, or choose another name."
                )
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "made": now()}))
                for database in databases:
                    archive.write(database, database.name)
                _add_prefs(archive, folder / PREFS)
                for one in _files_in(folder, Path(scratch), file):
                    with contextlib.suppress(FileNotFoundError):  # a run may delete old pictures meanwhile
                        archive.write(one, one.relative_to(folder).as_posix())
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(file)
    except (OSError, sqlite3.OperationalError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"I cannot write {file}: {reason}. Choose another place, or make room.") from error


def is_backup(file: Path) -> bool:
    with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return MANIFEST in archive.namelist()
    return False


def _has_content(backup: Path, scratch: Path) -> bool:
    with contextlib.suppress(KeyError, zipfile.BadZipFile, zlib.error), zipfile.ZipFile(backup) as archive:
        return copies.has_content(Path(archive.extract(FILE, scratch)))
    return False


def _database_files(folder: Path, scratch: Path, even_if_damaged: bool) -> list[Path]:
    if not copies.damage_in(folder / FILE):
        copies.snapshot(folder / FILE, scratch / FILE)
        return [scratch / FILE]
    if not even_if_damaged:
        raise BadInput(f"{folder / FILE} is damaged, so a backup would be too. Run `deskhand doctor`.")
    return sorted(folder.glob(f"{FILE}*"))


def _add_prefs(archive: zipfile.ZipFile, file: Path) -> None:
    with contextlib.suppress(FileNotFoundError, ValueError, AttributeError):
        prefs = json.loads(file.read_bytes())
        archive.writestr(PREFS, json.dumps({key: one for key, one in prefs.items() if key not in ("server", "token")}))


def _files_in(folder: Path, scratch: Path, backup: Path) -> Iterator[Path]:
    """A backup may be written into the shared folder, and must not hold itself."""
    for file in (file for name in FOLDERS for file in sorted((folder / name).rglob("*"))):
        if file.is_file() and not file.is_symlink() and file != backup and scratch not in file.parents:
            yield file
