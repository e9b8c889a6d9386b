"""Converts a task from an earlier format to the current one. This keeps its slots and the ids of its steps."""

import hashlib
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from deskhand.task.formats import format3, format4
from deskhand.task.formats.from_format3 import from_format3
from deskhand.task.formats.from_format4 import from_format4
from deskhand.task.model.tasks import Task

FORMAT = 5
FORMAT_OFFSET = 2  # the formats of exports and of a fleet's jobs began at 1, when tasks were in format 3


def former_task(body: msgspec.Raw | str, number: int, decode: Callable[..., Any] = msgspec.json.decode) -> Any:
    """Decode a task of format 3 or 4 as it is."""
    return decode(body, type=format4.TaskV4 if number == 4 else format3.TaskV3)


def upgraded(task: format3.TaskV3 | format4.TaskV4) -> Task:
    return from_format4(from_format3(task) if isinstance(task, format3.TaskV3) else task)


def task_from(body: msgspec.Raw, number: int, decode: Callable[..., Any] = msgspec.json.decode) -> Task:
    """Decode a task that is in the format with this number."""
    task: Task = decode(body, type=Task) if number == FORMAT else upgraded(former_task(body, number, decode))
    return task


def digest(task: Task | format3.TaskV3 | format4.TaskV4) -> str:
    """Hash everything that decides what a run does, which leaves out the task's name and sentences.

    An approval is valid only for the hash that it was given to.
    """
    return hashlib.sha256(msgspec.json.encode(replace(task, name="", sentence="", wordings=()))).hexdigest()
