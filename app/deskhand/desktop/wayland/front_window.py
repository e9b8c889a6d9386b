"""Finds the window in front through AT-SPI, because Wayland lets no program list the windows of others."""

import contextlib
import zlib
from typing import NamedTuple

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from deskhand.desktop.atspi import roles
from deskhand.desktop.atspi.bus import Address, Bus, Unanswered, attribute, method, pid_of
from deskhand.desktop.atspi.reader import REGISTRY
from deskhand.task.display.frame import Window, WindowKind
from deskhand.task.display.geometry import Box

_ACTIVE = 1 << 1
_SHELLS = ("gnome-shell", "mutter", "plasmashell")  # their own surfaces always count as active
_WINDOW_WITHOUT_FRAME = 69


class _Surface(NamedTuple):
    address: Address
    title: str
    kind: WindowKind
    is_active: bool
    area: int  # in the system's units; its place is not known


class FrontWindow:
    def __init__(self) -> None:
        self._bus: Bus | None = None
        self._application: Address | None = None
        self.largest_area = 0  # of the front application's windows
        launcher = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")
        with contextlib.suppress(OSError, DBusErrorResponse, Unanswered), open_dbus_connection("SESSION") as session:
            self._bus = Bus(
                unwrap_msg(session.send_and_get_reply(new_method_call(launcher, "GetAddress"), timeout=5))[0]
            )
            # Chromium says which window is active only while someone listens for that.
            registry = REGISTRY[0], "/org/a11y/atspi/registry"
            self._bus.ask([method(registry, "Registry", "RegisterEvent", "sass", "window:activate", [], "")])

    def windows(self, screen: Box) -> tuple[Window, ...]:
        """Return the front application's open menu, its active window and its other ones, each as the whole screen."""
        with contextlib.suppress(Unanswered):
            applications = self._bus.ask([method(REGISTRY, "Accessible", "GetChildren")])[0] if self._bus else ()
            for application in sorted(map(tuple, applications or ()), key=lambda one: one != self._application):
                with contextlib.suppress(Unanswered):
                    if windows := self._of((application[0], application[1]), screen):
                        return windows
        self.largest_area = 0
        return ()

    def _of(self, application: Address, screen: Box) -> tuple[Window, ...]:
        assert self._bus
        questions = attribute(application, "Accessible", "Name"), method(application, "Accessible", "GetChildren")
        name, tops, pid = self._bus.ask([*questions, pid_of(application)])
        surfaces = [one for top in tops or () if name not in _SHELLS and (one := self._surface((top[0], top[1])))]
        if not any(one.is_active for one in surfaces):
            return ()
        self._application, self.largest_area = application, max(one.area for one in surfaces)
        surfaces.sort(key=lambda one: (one.kind != "popup", not one.is_active))
        front = next((one for one in surfaces if one.kind != "popup"), None)
        return tuple(
            Window(
                zlib.crc32(" ".join(one.address).encode()),
                name or "",
                one.title,
                one.kind,
                screen,
                one is front,
                pid or 0,
            )
            for one in surfaces
        )

    def _surface(self, top: Address) -> _Surface | None:
        assert self._bus
        states, role, title, box = self._bus.ask(
            [
                method(top, "Accessible", "GetState"),
                method(top, "Accessible", "GetRole"),
                attribute(top, "Accessible", "Name"),
                method(top, "Component", "GetExtents", "u", 0),
            ]
        )
        if not (states and states[0] & roles.SHOWING and box) or role in roles.IGNORED:
            return None
        is_popup = role in (_WINDOW_WITHOUT_FRAME, roles.MENU) or roles.ROLES.get(role) == "menu"
        kind: WindowKind = "popup" if is_popup else "dialog" if roles.ROLES.get(role) == "dialog" else "main"
        return _Surface(top, title or "", kind, bool(states[0] & _ACTIVE), box[2] * box[3])

    def close(self) -> None:
        if self._bus:
            self._bus.close()
