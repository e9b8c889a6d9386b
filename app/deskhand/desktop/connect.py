"""Picks the desktop back end for this system."""

import os
import sys

from deskhand.desktop.obstacles import NO_LESSON
from deskhand.desktop.protocol import Desktop
from deskhand.task.errors import BadInput


def connect(display: str | None) -> Desktop:
    """Connect to the named X display, or to the user's own screen if `display` is None."""
    if display and not sys.platform.startswith("linux"):
        raise BadInput("--display names an X display, which only Linux has here. Use --here instead.")
    if sys.platform == "win32":
        from deskhand.desktop.win32.win32_desktop import Win32Desktop

        return Win32Desktop()
    if sys.platform == "darwin":
        from deskhand.desktop.macos.mac_desktop import MacDesktop

        return MacDesktop()
    if not display and is_wayland():
        from deskhand.desktop.wayland.wayland_desktop import WaylandDesktop

        return WaylandDesktop()
    if not (name := display or os.environ.get("DISPLAY")):
        raise BadInput("There is no screen to work on. Run this inside a desktop session, or name one with --display.")
    from deskhand.desktop.x11.x11_desktop import X11Desktop

    desktop = X11Desktop(name)
    if desktop.is_xwayland:
        desktop.close()
        raise BadInput(f"The display {name} is Xwayland, which shows only a part of the screen. Use --here instead.")
    return desktop


def is_wayland() -> bool:
    return os.environ.get("XDG_SESSION_TYPE") == "wayland" or bool(os.environ.get("WAYLAND_DISPLAY"))


def check_lessons_can_be_heard() -> None:
    """Refuse a lesson on the user's own screen before the user is asked to share it."""
    if sys.platform.startswith("linux") and is_wayland():
        raise BadInput(NO_LESSON)
