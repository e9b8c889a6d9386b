"""A frame is a picture of the desktop at one moment, with its windows and their accessibility trees."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
from numpy.typing import NDArray

from deskhand.task.display.accessible import Tree
from deskhand.task.display.geometry import Box, Point

Image = NDArray[Any]  # rows of BGR pixels, or of grey ones
WindowKind = Literal[
    "main",
    "dialog",
    "popup",  # a menu or a drop-down list
    "tip",  # a tooltip or a notification, which no step relies on
    # A title bar, kept apart so that its buttons are not taken for the page's; its id is minus its window's id.
    "border",
]


class Window(msgspec.Struct, frozen=True, omit_defaults=True):
    id: int
    app: str
    title: str
    kind: WindowKind
    box: Box
    active: bool = False
    pid: int = 0


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image
    windows: tuple[Window, ...]  # the visible windows, topmost first
    pointer: Point
    time: float  # on the monotonic clock
    trees: Mapping[int, Tree] = field(default_factory=dict)  # by window id, for the windows whose tree was read
    pointed: str = ""  # the handle of the node that the application said was under the pointer
    hidden: tuple[Box, ...] = ()  # places under Deskhand's own cursor, whose pixels are from an earlier frame

    @property
    def box(self) -> Box:
        return Box(0, 0, self.image.shape[1], self.image.shape[0])

    @property
    def whole(self) -> Window:
        """A stand-in window that covers the whole frame, for when the system reports no window."""
        return Window(0, "", "", "main", self.box)

    @property
    def active(self) -> Window:
        """The window that keys go to."""
        return next((window for window in self.windows if window.active), self.whole)

    def window_at(self, point: Point) -> Window:
        return next((window for window in self.windows if window.box.holds(point)), self.whole)

    def window(self, window_id: int) -> Window | None:
        return next((window for window in (*self.windows, self.whole) if window.id == window_id), None)
