"""Converts between the system's coordinates and the frame's pixels."""

from typing import NamedTuple

from deskhand.task.display.geometry import Box, Point


class Space(NamedTuple):
    origin: Point  # top left of all monitors together; negative if one is left of or above the main one
    scale: float  # pixels of the frame for each of the system's units

    def to_frame(self, point: tuple[float, float]) -> Point:
        return round((point[0] - self.origin[0]) * self.scale), round((point[1] - self.origin[1]) * self.scale)

    def box_to_frame(self, left: float, top: float, width: float, height: float) -> Box:
        return Box.spanning(*self.to_frame((left, top)), *self.to_frame((left + width, top + height)))

    def to_system(self, point: Point) -> Point:
        return round(point[0] / self.scale) + self.origin[0], round(point[1] / self.scale) + self.origin[1]
