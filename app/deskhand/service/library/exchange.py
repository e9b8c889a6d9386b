"""Exports and imports a task as one zip file. An imported file is untrusted, and is never unpacked to disk."""

import io
import struct
import sys
import zipfile
import zlib
from pathlib import PureWindowsPath
from typing import Any

import msgspec
from msgspec.structs import replace

from deskhand.client.transfers import EXPORT_MEMBER as MEMBER
from deskhand.client.transfers import LARGEST_EXPORT as LARGEST_FILE
from deskhand.screen.pixels.pictures import decoded
from deskhand.service.library.library import Library, check_name
from deskhand.service.library.linking import self_contained
from deskhand.service.library.text_limits import check_text
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.formats.portability import for_system
from deskhand.task.formats.upgrade import FORMAT_OFFSET, task_from
from deskhand.task.model.locators import BaseLocator, Crop
from deskhand.task.model.step_effects import Download
from deskhand.task.model.steps import Node, Step
from deskhand.task.model.tasks import Start, Task
from deskhand.task.step_risk import plainly_commits
from deskhand.task.validation import check

FORMAT = 3
IS_MAC = sys.platform == "darwin"
MOST_NODES = 2000
MOST_PIXELS = 50_000_000  # the total for all of a task's pictures
FARTHEST = 20_000  # pixels


class _Envelope(msgspec.Struct):
    format: int
    task: msgspec.Raw
    mac: bool = False  # its shortcuts are those of macOS


def packed(library: Library, name: str) -> bytes:
    """Zips a task without its lessons, whose pictures show the whole screen. A task itself never holds a secret."""
    task = tree.rewritten(self_contained(library.task(name).task), _without_paths)
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            MEMBER, msgspec.json.encode({"format": FORMAT, "task": task} | ({"mac": True} if IS_MAC else {}))
        )
    return content.getvalue()


def take_in(library: Library, content: bytes, file: str, name: str | None) -> Task:
    """Imports a task from a zip file's content. `file` is the name to use in error messages."""
    try:
        envelope = msgspec.json.decode(_unpacked(content, file), type=_Envelope)
        if envelope.format > FORMAT:
            raise BadInput(f"{file} comes from a newer Deskhand. Update Deskhand to import it.")
        task = for_system(task_from(envelope.task, envelope.format + FORMAT_OFFSET), envelope.mac, IS_MAC)
        task = tree.rewritten(tree.rewritten(task, _asking_first), _without_paths)
        if self_contained(task) != task:  # it would get at a task of that name here, and at its secrets
            raise ValueError("it calls a task that it does not hold")
        check(task)
        _check_sizes(task)
    except (
        OSError,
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
    if name in library.names():  # the import would inherit the existing task's secrets
        raise BadInput(f'There is a task "{name}" already. Give this one another name with --as NAME.')
    task = replace(task, name=name, imported=True)
    library.save(task, change="imported")
    return task


def _unpacked(content: bytes, file: str) -> bytes:
    too_large = BadInput(
        f"{file} holds more than {LARGEST_FILE >> 20} MB, which no exported task does. Check the file."
    )
    if len(content) > LARGEST_FILE:
        raise too_large
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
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
    pictures = list(tree.records_in(task, Crop))
    if sum(1 for _ in tree.records_in(task, Node)) > MOST_NODES:
        raise ValueError(f"it has more than {MOST_NODES} steps")
    if not all(picture.png.startswith(b"\x89PNG\r\n\x1a\n") for picture in pictures):
        raise ValueError("a picture is no PNG")
    if sum(width * height for width, height in (struct.unpack(">II", p.png[16:24]) for p in pictures)) > MOST_PIXELS:
        raise ValueError("its pictures are too large")
    if any(abs(side) > FARTHEST for locator in tree.records_in(task, BaseLocator) for side in locator.box):
        raise ValueError("a target lies outside any screen")
    for picture in pictures:
        decoded(picture)
    starts = tree.records_in(task, Start)
    for text in (task.sentence, *tree.templates_in(task), *(w for s in starts for w in (*s.command, s.folder))):
        check_text(text, "A text in the task")


def _without_paths(record: Any) -> Any:
    """Drops the places that a task writes files to. They are for each computer's user to choose."""
    if isinstance(record, Task):
        return replace(record, table_file=None)
    return replace(record, move_to="") if isinstance(record, Download) else record


def _asking_first(record: Any) -> Any:
    """Marks the steps that commit again, because the file's author may have removed the marks."""
    return replace(record, commits=True) if isinstance(record, Step) and plainly_commits(record) else record
