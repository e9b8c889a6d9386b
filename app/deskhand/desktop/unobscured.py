"""Takes Deskhand's blue cursor out of the frames of the user's own screen."""

import dataclasses
import time
from collections.abc import Callable

from deskhand.task.display.cursor_and_hotkeys import OVERLAY_MARGIN, OVERLAY_TITLE
from deskhand.task.display.frame import Frame, Image
from deskhand.task.display.geometry import Box
from deskhand.task.errors import Stuck

LONGEST_WAIT, LOOK_EVERY = 5.0, 0.03


class CursorEraser:
    """Puts back the pixels that were there before the cursor came, and notes those places as hidden."""

    def __init__(self, grab: Callable[[], Frame], cursor_now: Callable[[], Box | None] = lambda: None) -> None:
        """`cursor_now` says where the cursor is, as it may come between the list of windows and the screenshot."""
        self._grab, self._cursor_now = grab, cursor_now
        self._image: Image | None = None
        self._until: dict[Box, float] = {}  # when each place that the cursor was at has been repainted

    def frame(self) -> Frame:
        frame = self._marked()
        if frame.hidden and (self._image is None or self._image.shape != frame.image.shape):
            frame = without_cursor(self._marked)
        if frame.hidden and self._image is not None:
            frame = dataclasses.replace(frame, image=frame.image.copy())
            for box in frame.hidden:
                frame.image[box.slices] = self._image[box.slices]
        self._image = frame.image
        return frame

    def _marked(self) -> Frame:
        frame, now = self._grab(), time.monotonic()
        shown = filter(None, [*(one.box for one in frame.windows if one.title == OVERLAY_TITLE), self._cursor_now()])
        self._until = {box: until for box, until in self._until.items() if until > now}
        self._until |= {box.clipped(frame.box): now + OVERLAY_MARGIN for box in shown}
        windows = tuple(one for one in frame.windows if one.title != OVERLAY_TITLE)
        return dataclasses.replace(frame, windows=windows, hidden=tuple(self._until)) if self._until else frame


def without_cursor(grab: Callable[[], Frame]) -> Frame:
    """Wait for a frame in which nothing is hidden."""
    deadline = time.monotonic() + LONGEST_WAIT
    while (frame := grab()).hidden:
        if time.monotonic() > deadline:
            raise Stuck("My own cursor stays in the way. Quit Deskhand's window, and try again.")
        time.sleep(LOOK_EVERY)
    return frame
