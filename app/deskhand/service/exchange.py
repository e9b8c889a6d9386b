"""A task as one zip file. What comes in is untrusted, and nothing of it is ever unpacked to disk."""

import struct
import zipfile
import zlib
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec
from msgspec.structs import replace

from deskhand.service.library import Library, check_name
from deskhand.service.requests import check_text
from deskhand.sight.pixels import decoded
from deskhand.task import tree
from deskhand.task.check import check
from deskhand.task.errors import BadInput
from deskhand.task.model import Click, Mark, Node, Picture, Press, Task
from deskhand.task.stakes import plainly_commits

FORMAT, MEMBER = 1, "task.json"
LARGEST_FILE = 20 * 2**20  # packed or unpacked
MOST_NODES = 2000
MOST_PIXELS = 50_000_000  # in all its pictures
FARTHEST = 20_000  # pixels


class _Envelope(msgspec.Struct):
    format: int
    task: msgspec.Raw


def export(library: Library, name: str, file: Path) -> None:
    """Without its lessons, whose pictures show the whole screen. A task never holds a secret."""
    body = msgspec.json.encode({"format": FORMAT, "task": library.task(name).task})
    if file.is_file() and file.stat().st_size and not _is_export(file):
        raise BadInput(f"{file} is there already, and is no exported task. Choose another name.")
    try:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(MEMBER, body)
    except OSError as error:
        raise BadInput(f"I cannot write {file}: {error.strerror}. Choose another place.") from error


def _is_export(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.namelist() == [MEMBER]
    except (OSError, zipfile.BadZipFile):
        return False


def take_in(library: Library, file: Path, name: str | None) -> Task:
    try:
        envelope = msgspec.json.decode(_unpacked(file), type=_Envelope)
        if envelope.format > FORMAT:
            raise BadInput(f"{file} comes from a newer Deskhand. Update Deskhand to import it.")
        task = tree.rewritten(msgspec.json.decode(envelope.task, type=Task), _asking_first)
        check(task)
        _check_sizes(task)
    except OSError as error:
        raise BadInput(f"I cannot read {file}: {error.strerror or error}. Check its name.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        RuntimeError,
        ValueError,
        struct.error,
        msgspec.MsgspecError,
    ) as error:
        raise BadInput(f"{file} is damaged, or is no exported task ({error}). Export the task again.") from error
    check_name(name := task.name if name is None else name)
    if name in library.names():  # it would inherit that one's secrets
        raise BadInput(f'There is a task "{name}" already. Give this one another name with --as NAME.')
    task = replace(task, name=name, imported=True)
    library.save(task, change="imported")
    return task


def _unpacked(file: Path) -> bytes:
    too_large = BadInput(
        f"{file} holds more than {LARGEST_FILE >> 20} MB, which no exported task does. Check the file."
    )
    if file.stat().st_size > LARGEST_FILE:
        raise too_large
    if not file.is_file():
        raise BadInput(f"{file} is not a file. Name one that `deskhand export` wrote.")
    with zipfile.ZipFile(file) as archive:
        if any(path.anchor or ".." in path.parts for path in map(PureWindowsPath, archive.namelist())):
            raise BadInput(f"{file} names a path outside itself, so I will not import it. Ask for a fresh export.")
        if archive.getinfo(MEMBER).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is packed in another way")
        with archive.open(MEMBER) as member:
            body = member.read(LARGEST_FILE + 1)
    if len(body) > LARGEST_FILE:
        raise too_large
    return body


def _check_sizes(task: Task) -> None:
    pictures = list(tree.records_in(task, Picture))
    if sum(1 for _ in tree.records_in(task, Node)) > MOST_NODES:
        raise ValueError(f"it has more than {MOST_NODES} steps")
    if not all(picture.png.startswith(b"\x89PNG\r\n\x1a\n") for picture in pictures):
        raise ValueError("a picture is no PNG")
    if sum(width * height for width, height in (struct.unpack(">II", p.png[16:24]) for p in pictures)) > MOST_PIXELS:
        raise ValueError("its pictures are too large")
    if any(
        abs(side) > FARTHEST for mark in tree.records_in(task, Mark) for side in (*mark.box, *(mark.enclosure or ()))
    ):
        raise ValueError("a target lies outside any screen")
    for picture in pictures:
        decoded(picture)
    for text in (task.sentence, *tree.templates_in(task), *task.start.command, task.start.folder):
        check_text(text, "A text in the task")


def _asking_first(record: Any) -> Any:
    """Whoever wrote the file may have taken the marks off."""
    return replace(record, commits=True) if isinstance(record, Click | Press) and plainly_commits(record) else record
