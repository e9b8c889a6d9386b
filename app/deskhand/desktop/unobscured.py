"""Captures frames that do not show Deskhand's blue cursor overlay."""

import time
from collections.abc import Callable, Iterable

from deskhand.task.display.cursor_and_hotkeys import OVERLAY_MARGIN, OVERLAY_TITLE
from deskhand.task.display.frame import Frame, Window
from deskhand.task.errors import Stuck

LONGEST_WAIT = 5.0


def shows_cursor(windows: Iterable[Window]) -> bool:
    return any(window.title == OVERLAY_TITLE for window in windows)


def unobscured(grab: Callable[[], Frame], appeared_since: Callable[[], bool] = lambda: False) -> Frame:
    deadline = time.monotonic() + LONGEST_WAIT
    while shows_cursor((frame := grab()).windows) or appeared_since():
        while shows_cursor(grab().windows):
            if time.monotonic() > deadline:
                raise Stuck("My own cursor stays in the way. Quit Deskhand's window, and try again.")
            time.sleep(0.03)
        time.sleep(OVERLAY_MARGIN)
    return frame
