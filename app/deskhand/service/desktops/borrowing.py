"""Makes it bearable that a run which nobody has just asked for takes the user's only screen."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from deskhand.task.errors import DesktopError

if TYPE_CHECKING:
    from deskhand.desktop.protocol import Desktop, SharedScreen

# A run starts once the user has rested this long. Someone who never rests gets it after LONGEST_WAIT all the same.
IDLE_SECONDS, LONGEST_WAIT = 30, 15 * 60
IN_USE = "Waiting until you have left the mouse and the keyboard alone for half a minute."


def is_in_use(screen: "SharedScreen", waited: float) -> bool:
    return waited < LONGEST_WAIT and screen.idle_seconds() < IDLE_SECONDS


@contextlib.contextmanager
def windows_put_back(desktop: "Desktop", screen: "SharedScreen") -> Iterator[None]:
    """Windows that the run has opened stay open, behind the user's, as they may show its result."""
    before, minimised = desktop.grab(), {window.id for window in desktop.hidden_windows()}
    try:
        yield
    finally:
        with contextlib.suppress(DesktopError):
            if not desktop.obstacle():
                now = desktop.grab()
                for window in (one for one in now.windows if one.id in minimised):
                    screen.minimise(window)
                if before.active.id != now.active.id and now.window(before.active.id):
                    desktop.activate(before.active)
                desktop.move(before.pointer)
