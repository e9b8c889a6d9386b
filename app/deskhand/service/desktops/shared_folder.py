"""The folder that the user shares with the assistant's desktop."""

import contextlib
import re
from pathlib import Path

from deskhand.client.transfers import LARGEST_FILE
from deskhand.task.errors import BadInput
from deskhand.task.reply_models import SharedFile

MOST_LISTED = 1000


def listing(folder: Path) -> list[SharedFile]:
    found: list[SharedFile] = []
    for file in sorted(folder.glob("[!.]*"))[:MOST_LISTED]:
        with contextlib.suppress(OSError):
            if file.is_file() and not file.is_symlink():
                about = file.stat()
                found.append({"file": file.name, "bytes": about.st_size, "changed": about.st_mtime})
    return found


def existing(folder: Path, name: str) -> Path:
    if not (file := _inside(folder, name)).is_file():
        raise BadInput(f'There is no file "{name}" in the shared folder. `deskhand desktop files` lists them.')
    return file


def read(folder: Path, name: str) -> bytes:
    file = existing(folder, name)
    try:
        if file.stat().st_size > LARGEST_FILE:
            raise BadInput(f"{name} is larger than {LARGEST_FILE >> 20} MB. Copy it from {folder} by other means.")
        return file.read_bytes()
    except OSError as error:
        raise BadInput(f"I cannot read {name}: {error.strerror}. Check the shared folder.") from error


def write(folder: Path, name: str, content: bytes, replace: bool) -> None:
    file, draft = _inside(folder, name), folder / f".{name[:100]}.new"
    try:
        if file.exists() and not replace:
            raise BadInput(f'There is a file "{name}" in the shared folder already. Give this one another name.')
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        draft.write_bytes(content)
        draft.replace(file)
    except OSError as error:
        raise BadInput(f"I cannot write {name}: {error.strerror}. Check the shared folder.") from error


def _inside(folder: Path, name: str) -> Path:
    plain = re.fullmatch(r"[^./\\][^/\\:]*", name) and name.isprintable() and len(name.encode()) <= 255
    if not plain or (folder / name).is_symlink():
        raise BadInput(f'"{name[:100]}" is not the plain name of a file in the shared folder. Leave out any path.')
    return folder / name
