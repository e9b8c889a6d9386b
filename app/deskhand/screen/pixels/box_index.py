"""Finds the boxes that overlap another, among the hundreds that a window has."""

from collections.abc import Iterable

import numpy as np

from deskhand.task.display.geometry import Box


class BoxIndex:
    def __init__(self, boxes: Iterable[Box]) -> None:
        self._left, self._top, width, height = np.array(list(boxes), np.int32).reshape(-1, 4).T
        self._right, self._bottom = self._left + width, self._top + height

    def overlapping(self, box: Box) -> list[int]:
        across = (self._left < box.right) & (self._right > box.x)
        return [*np.flatnonzero(across & (self._top < box.bottom) & (self._bottom > box.y)).tolist()]
