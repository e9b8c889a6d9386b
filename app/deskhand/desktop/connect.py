"""Picks the desktop back end for this system."""

import os
import sys

from deskhand.desktop.protocol import Desktop
from deskhand.task.errors import BadInput

WAYLAND = (
    "This screen uses Wayland, which lets no program watch it or work on it. "
    "Use the assistant's desktop (leave out --here), or log in to an X11 (Xorg) session."
)


def connect(display: str | None) -> Desktop:
    """Connect to the named X display, or to the user's own screen if `display` is None."""
    if not sys.platform.startswith("linux"):
        if display:
            raise BadInput("--display names an X display, which only Linux has here. Use --here instead.")
        from deskhand.desktop.portable import PortableDesktop

        return PortableDesktop()
    if not display and (os.environ.get("XDG_SESSION_TYPE") == "wayland" or os.environ.get("WAYLAND_DISPLAY")):
        raise BadInput(WAYLAND)
    if not (name := display or os.environ.get("DISPLAY")):
        raise BadInput("There is no screen to work on. Run this inside a desktop session, or name one with --display.")
    from deskhand.desktop.x11.x11_desktop import X11Desktop

    desktop = X11Desktop(name)
    if desktop.is_xwayland:
        desktop.close()
        raise BadInput(WAYLAND)
    return desktop
