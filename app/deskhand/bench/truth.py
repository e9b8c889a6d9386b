"""Where an application itself says that its controls are, through the accessibility bus. Only the benchmark asks."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from deskhand.task.frame import Window
from deskhand.task.geometry import Box

Node = tuple[str, str]  # a name on the bus, and a path
_ROOT = "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"
_SENSITIVE, _SHOWING, _PAGE = 1 << 24, 1 << 25, 95
# AT-SPI's numbers, as its names differ between toolkits.
ROLES = {7: "check box", 11: "list", 32: "item", 33: "menu", 35: "menu", 37: "tab", 40: "field", 43: "button"}
ROLES |= {44: "option", 56: "cell", 62: "button", 79: "field", 88: "link", 91: "item", 129: "button", 130: "switch"}
_CLIPPING = {31, 49, 55, 65, 66, _PAGE}  # lists, scrolled panes, tables, trees and pages
MOST_CHILDREN, DEEPEST = 300, 60


class Control(NamedTuple):
    role: str
    name: str
    box: Box  # on screen


class _Frame(NamedTuple):
    scale: float = 1
    x: float = 0
    y: float = 0

    def placed(self, box: Box) -> Box:
        left, top = self.x + box.x * self.scale, self.y + box.y * self.scale
        return Box.spanning(left, top, left + box.w * self.scale, top + box.h * self.scale)


class Truth:
    def __init__(self, address: str) -> None:
        self._bus = open_dbus_connection(address)

    def close(self) -> None:
        self._bus.close()

    def controls(self, window: Window) -> list[Control]:
        """Those that show and can be used."""
        for top in (top for program in self._children(_ROOT) for top in self._children(program)):
            with contextlib.suppress(DBusErrorResponse, TimeoutError):
                if self._state(top) & _SHOWING and self._name(top).startswith(window.title[:20]):
                    # Some toolkits count in points, and some take the title bar for a part of the window.
                    own, real = self._box(top), window.box
                    scale = round(real.w / own.w * 4) / 4
                    frame = (
                        _Frame()
                        if scale == 1
                        else _Frame(scale, real.x - own.x * scale, real.bottom - own.bottom * scale)
                    )
                    return list(self._inside(top, frame, real, real, 0))
        return []

    def _inside(self, node: Node, frame: _Frame, parent: Box, visible: Box, depth: int) -> Iterator[Control]:
        for child in self._children(node)[:MOST_CHILDREN] if depth < DEEPEST else ():
            with contextlib.suppress(DBusErrorResponse, TimeoutError):
                if (state := self._state(child)) & _SHOWING:
                    own, number = self._box(child), self._call(child, "Accessible", "GetRole")
                    # Chromium counts its own controls in points, and a page's in pixels.
                    inner = _Frame(1, parent.x - own.x, parent.y - own.y) if number == _PAGE else frame
                    box = inner.placed(own)
                    if (
                        (role := ROLES.get(number))
                        and state & _SENSITIVE
                        and min(box.w, box.h) > 5
                        and visible.covers(box)
                    ):
                        yield Control(role, " ".join(self._name(child).split()), box)
                    shown = visible.clipped(box) if number in _CLIPPING else visible
                    yield from self._inside(child, inner, box, shown, depth + 1)

    def _children(self, node: Node) -> list[Node]:
        with contextlib.suppress(DBusErrorResponse, TimeoutError):
            return list(self._call(node, "Accessible", "GetChildren"))
        return []

    def _state(self, node: Node) -> int:
        return int(self._call(node, "Accessible", "GetState")[0])

    def _box(self, node: Node) -> Box:
        return Box(*self._call(node, "Component", "GetExtents", "u", 0))

    def _name(self, node: Node) -> str:
        return str(self._call(node, "", "Get", "ss", "org.a11y.atspi.Accessible", "Name")[1])

    def _call(self, node: Node, interface: str, method: str, signature: str | None = None, *arguments: object) -> Any:
        whole = f"org.a11y.atspi.{interface}" if interface else "org.freedesktop.DBus.Properties"
        message = new_method_call(DBusAddress(node[1], node[0], whole), method, signature, arguments)
        return unwrap_msg(self._bus.send_and_get_reply(message, timeout=5))[0]
