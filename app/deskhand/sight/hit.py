"""A place where a mark was found."""

from enum import IntEnum
from typing import NamedTuple

from deskhand.task.geometry import Box

SAME_PIXELS = "the same pixels"


class Grade(IntEnum):
    EXACT = 0
    OTHER_CASE = 1
    LOOSE = 2  # but for an icon or punctuation beside it, or a line break


class Hit(NamedTuple):
    box: Box
    zoom: float  # its size now over its size in the lesson
    how: str  # for the trace
    grade: Grade = Grade.EXACT
    first_line: Box | None = None  # if the text is wrapped
