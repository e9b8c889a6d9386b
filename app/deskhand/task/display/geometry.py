"""Points and boxes, in pixels of the frame: the origin is the top left of all monitors together."""

import math
from collections.abc import Iterable
from typing import NamedTuple

Point = tuple[int, int]
SAME_POINT = 3  # pixels


class Box(NamedTuple):
    x: int
    y: int
    w: int
    h: int

    @staticmethod
    def spanning(left: float, top: float, right: float, bottom: float) -> "Box":
        return Box(round(left), round(top), max(round(right) - round(left), 0), max(round(bottom) - round(top), 0))

    @staticmethod
    def around(boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*((b.x, b.y, b.right, b.bottom) for b in boxes), strict=True)
        return Box.spanning(min(lefts), min(tops), max(rights), max(bottoms))

    @staticmethod
    def at(point: Point) -> "Box":
        return Box(*point, 1, 1)

    @property
    def right(self) -> int:
        return self.x + self.w

    @property
    def bottom(self) -> int:
        return self.y + self.h

    @property
    def cx(self) -> float:
        return self.x + self.w / 2

    @property
    def cy(self) -> float:
        return self.y + self.h / 2

    @property
    def centre(self) -> Point:
        return int(self.cx), int(self.cy)

    @property
    def area(self) -> int:
        return self.w * self.h

    @property
    def slices(self) -> tuple[slice, slice]:
        """The slices that crop an image to this box. Parts outside the image are cut off."""
        return slice(max(self.y, 0), max(self.bottom, 0)), slice(max(self.x, 0), max(self.right, 0))

    def moved(self, dx: float, dy: float) -> "Box":
        return Box(round(self.x + dx), round(self.y + dy), self.w, self.h)

    def grown(self, dx: float, dy: float | None = None) -> "Box":
        dy = dx if dy is None else dy
        return Box.spanning(self.x - dx, self.y - dy, self.right + dx, self.bottom + dy)

    def clipped(self, other: "Box") -> "Box":
        return Box.spanning(
            max(self.x, other.x), max(self.y, other.y), min(self.right, other.right), min(self.bottom, other.bottom)
        )

    def holds(self, point: tuple[float, float]) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def covers(self, other: "Box") -> bool:
        return self.x <= other.x and self.y <= other.y and self.right >= other.right and self.bottom >= other.bottom

    def gap_x(self, other: "Box") -> int:
        """Return the horizontal gap between the boxes, which is negative if they overlap horizontally."""
        return max(self.x, other.x) - min(self.right, other.right)

    def gap_y(self, other: "Box") -> int:
        """Return the vertical gap between the boxes, which is negative if they overlap vertically."""
        return max(self.y, other.y) - min(self.bottom, other.bottom)

    def distance(self, other: "Box") -> float:
        return math.hypot(max(self.gap_x(other), 0), max(self.gap_y(other), 0))

    def overlaps(self, other: "Box") -> bool:
        return self.gap_x(other) < 0 and self.gap_y(other) < 0

    def same_place(self, other: "Box") -> bool:
        """Return whether the boxes outline the same thing: they share more than half of the smaller one."""
        return 2 * self.clipped(other).area > min(self.area, other.area)

    def same_row(self, other: "Box") -> bool:
        return -2 * self.gap_y(other) >= min(self.h, other.h)
