"""Lets work wait for room on the disk, and go on by itself once there is some."""

import shutil
from collections.abc import Callable
from typing import TypeVar

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, Unwritable
from deskhand.task.errors import Stopped

LEAST_ROOM = 200_000_000  # bytes; with less, browsers begin to fail
RETRY_SECONDS = 1.0
Result = TypeVar("Result")


def is_nearly_full(library: Library) -> bool:
    return shutil.disk_usage(library.store.folder).free < LEAST_ROOM


def patiently(write: Callable[[], Result], context: JobContext) -> Result:
    """Calls `write` until the disk takes it. A single command at a terminal fails instead, as its user is there."""
    try:
        return write()
    except Unwritable as error:
        if not (context.access.queues or context.waits_for_room):
            raise
        context.tell("paused", f"{error} I will go on as soon as I can keep my records.")
    with context.access.resting():
        while not context.stop.wait(RETRY_SECONDS):
            try:
                return write()
            except Unwritable:
                continue
    raise Stopped("You stopped the run.")
