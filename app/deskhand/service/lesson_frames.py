"""Reads what a task's stored lessons showed."""

import contextlib
from collections.abc import Iterable, Iterator
from functools import partial

import msgspec

from deskhand.screen.screens import screen_of
from deskhand.service.library.library import Library
from deskhand.task import tree
from deskhand.task.display.frame import Frame
from deskhand.task.model.tasks import Do, Task
from deskhand.teaching.recording import lesson_format

LESSONS_COMPARED = 3


def frames_of(library: Library, lessons: Iterable[int]) -> Iterator[Frame]:
    """Yields the screen before each gesture, and at each lesson's end."""
    for number in lessons:
        for body in library.store.moments(number):
            with contextlib.suppress(msgspec.DecodeError, ValueError):
                yield lesson_format.last_view(body, partial(library.store.picture, number))


def was_shown(library: Library, task: Task, app: str, words: str) -> bool:
    """Returns whether this application showed these words in a lesson of the task, or of one that it calls."""
    names = [task.name, *(call.task for call in tree.records_in(task, Do))]
    lessons = [lesson for name in names for lesson in library.store.lessons(name, LESSONS_COMPARED)]
    screens = (
        screen_of(frame, one) for frame in frames_of(library, lessons) for one in frame.windows if one.app == app
    )
    return any(one.is_in_view for screen in screens for one in screen.find_text(words, screen.root, is_value=False))
