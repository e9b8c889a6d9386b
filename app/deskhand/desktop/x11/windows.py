"""The windows of an X display, with or without a window manager."""

import contextlib
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace
from Xlib import X
from Xlib.error import XError
from Xlib.protocol import event, request

from deskhand.desktop.x11.keyboard import REMAP_PAUSE
from deskhand.task.display.frame import Window, WindowKind
from deskhand.task.display.geometry import Box

_TIPS = ("TOOLTIP", "NOTIFICATION", "DND")
LONGEST_PING = 10.0
ICON_SIDE, LONGEST_ICONS = 48, 2**19  # pixels


class _Identity(NamedTuple):
    """The properties of a window that do not change while it is visible, and so can be cached."""

    client: Any
    app: str
    kind: WindowKind
    pid: int


class X11Windows:
    def __init__(self, display: Any) -> None:
        self._display, self._root = display, display.screen().root
        self._known: dict[int, _Identity] = {}

    def visible(self) -> tuple[Window, ...]:
        """List the visible windows, the topmost first."""
        tops = self._root.query_tree().children[::-1]
        # A desktop has hundreds of these, so ask for all before waiting for the first.
        asked = [request.GetWindowAttributes(display=self._display.display, window=t.id, defer=True) for t in tops]
        focus, found, known = self._focus(), [], {}
        for top, attributes in zip(tops, asked, strict=True):
            with contextlib.suppress(XError):  # it closed meanwhile
                attributes.reply()
                if attributes.map_state != X.IsViewable or attributes.win_class == X.InputOnly:
                    continue
                if min((box := self._box(top))[2:]) > 4:
                    who = known[top.id] = self._known.get(top.id) or self._identify(top, attributes.override_redirect)
                    if who.kind == "main":  # an office suite's window gets its class only with its document
                        who = who._replace(app=self._class_of(who.client))
                    found += self._with_border(self._window(who, box, who.client.id in focus), who, top)
        self._known = {top: who for top, who in known.items() if who.app or who.kind != "main"}
        return tuple(self._completed(found))

    def _with_border(self, window: Window, who: _Identity, top: Any) -> list[Window]:
        if who.client.id == top.id:
            return [window]
        corner, size = self._root.translate_coords(who.client, 0, 0), who.client.get_geometry()
        inner = Box(corner.x, corner.y, size.width, size.height).clipped(window.box)
        if not inner.area or inner.y - window.box.y < 8:
            return [window]
        return [replace(window, box=inner), replace(window, id=-window.id, kind="border", active=False)]

    def on_top(self, title: str) -> Box | None:
        """Return the box of the topmost window if it shows and has this title. This is far cheaper than `visible`."""
        with contextlib.suppress(XError, IndexError):
            top = self._root.query_tree().children[-1]
            if (
                top.get_attributes().map_state == X.IsViewable
                and bytes(self._property(top, "_NET_WM_NAME")) == title.encode()
            ):
                return self._box(top)
        return None

    def icon(self, window: int) -> bytes:
        """The property holds pictures of several sizes, each as its width, its height and its ARGB pixels."""
        import cv2
        import numpy as np

        pictures = []
        with contextlib.suppress(XError):
            found = self._display.create_resource_object("window", window).get_property(
                self._atom("_NET_WM_ICON"), X.AnyPropertyType, 0, LONGEST_ICONS
            )
            rest = np.array(found.value if found else (), "<u4")
            while len(rest) > 2 and 0 < (size := int(rest[0]) * int(rest[1])) <= len(rest) - 2:
                pictures.append(rest[2 : 2 + size].view(np.uint8).reshape(rest[1], rest[0], 4))
                rest = rest[2 + size :]
        best = min(pictures, key=lambda picture: abs(len(picture) - ICON_SIDE), default=None)
        return b"" if best is None else cv2.imencode(".png", best)[1].tobytes()

    def hidden(self) -> list[Window]:
        found = []
        for window_id in self._property(self._root, "_NET_CLIENT_LIST"):
            with contextlib.suppress(XError):
                client = self._display.create_resource_object("window", window_id)
                if client.get_attributes().map_state != X.IsViewable:
                    found.append(self._window(self._identify(client, False), self._box(client), False))
        return found

    def activate(self, window: Window) -> None:
        client = self._display.create_resource_object("window", abs(window.id))
        if self._property(self._root, "_NET_SUPPORTING_WM_CHECK"):
            # 2 says that the user asked for it, which gets past the guard against focus stealing.
            self.ask_manager(client.id, "_NET_ACTIVE_WINDOW", 2, X.CurrentTime)
        else:
            client.configure(stack_mode=X.Above)
            client.set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
        self._display.sync()

    def place(self, window: int, box: Box) -> None:
        both_ways = (self._atom(f"_NET_WM_STATE_MAXIMIZED_{way}") for way in ("VERT", "HORZ"))
        self.ask_manager(window, "_NET_WM_STATE", 0, *both_ways)
        self.ask_manager(window, "_NET_MOVERESIZE_WINDOW", 0xF00, *box)  # 0xF00 applies x, y, width and height

    def set_note(self, window: int, note: bytes) -> None:
        client = self._display.create_resource_object("window", window)
        client.change_property(self._atom("_DESKHAND_NOTE"), self._atom("UTF8_STRING"), 8, note)
        self._display.sync()

    def note(self, window: int) -> bytes:
        with contextlib.suppress(XError):
            return bytes(self._property(self._display.create_resource_object("window", window), "_DESKHAND_NOTE"))
        return b""

    def ask_manager(self, window: int, what: str, *data: int) -> None:
        message = event.ClientMessage(window=window, client_type=self._atom(what), data=(32, [*data, 0, 0, 0][:5]))
        self._root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._display.sync()

    def catch_up(self) -> Iterator[None]:
        """Wait until the focused application has handled its input so far. It answers a ping only after that input."""
        started, ping = time.monotonic(), self._atom("_NET_WM_PING")
        active = next((window for window in self.visible() if window.active), None)
        client = self._display.create_resource_object("window", active.id if active else self._root.id)
        if waiting := bool(active and ping in self._property(client, "WM_PROTOCOLS")):
            # GTK answers to those who watch the root's children, and Qt to those who watch the root.
            self._root.change_attributes(event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask)
            data = (32, [ping, int(started * 1000) & 0x7FFFFFFF, client.id, 0, 0])
            client.send_event(event.ClientMessage(window=client, client_type=self._atom("WM_PROTOCOLS"), data=data))
            self._display.flush()
        while time.monotonic() - started < (LONGEST_PING if waiting else REMAP_PAUSE):
            yield
            time.sleep(0.01)
            while self._display.pending_events():
                reply = self._display.next_event()
                waiting &= not (reply.type == X.ClientMessage and reply.data[1][0] == ping)
        self._root.change_attributes(event_mask=0)

    def _completed(self, windows: list[Window]) -> Iterator[Window]:
        """Fill in the application of each menu, which often names none, and mark the active window.

        Without a window manager, the keys go to the topmost window.
        """
        real = [window for window in windows if window.kind in ("main", "dialog")]
        active = next((window for window in real if window.active), None)
        if active is None and real and not self._property(self._root, "_NET_SUPPORTING_WM_CHECK"):
            active = real[0]
        for window in windows:
            app = active.app if active and window.kind == "popup" else window.app
            yield replace(window, app=app, active=window is active)

    def _focus(self) -> set[int]:
        """The focused window and its parents."""
        chain: set[int] = set()
        window = self._display.get_input_focus().focus
        with contextlib.suppress(XError):
            while not isinstance(window, int) and window.id != self._root.id:
                chain.add(window.id)
                window = window.query_tree().parent
        return chain

    def _identify(self, top: Any, unmanaged: bool) -> _Identity:
        client = top if unmanaged else self._client_in(top, depth=2) or top
        types = [self._display.get_atom_name(atom) for atom in self._property(client, "_NET_WM_WINDOW_TYPE")]
        kind: WindowKind = "main"
        if any(name.endswith(_TIPS) for name in types):
            kind = "tip"
        elif unmanaged:
            kind = "popup"
        elif any(name.endswith("DIALOG") for name in types) or self._property(client, "WM_TRANSIENT_FOR"):
            kind = "dialog"
        return _Identity(client, self._class_of(client), kind, next(iter(self._property(client, "_NET_WM_PID")), 0))

    def _class_of(self, client: Any) -> str:
        return bytes(self._property(client, "WM_CLASS")).rstrip(b"\0").rpartition(b"\0")[2].decode("latin-1")

    def _client_in(self, window: Any, depth: int) -> Any:
        if self._property(window, "WM_STATE"):
            return window
        children = window.query_tree().children[::-1] if depth else []
        return next(filter(None, (self._client_in(child, depth - 1) for child in children)), None)

    def _window(self, who: _Identity, box: Box, active: bool) -> Window:
        title = bytes(self._property(who.client, "_NET_WM_NAME")).decode(errors="replace")
        title = title or bytes(self._property(who.client, "WM_NAME")).decode("latin-1")
        if len(shadow := self._property(who.client, "_GTK_FRAME_EXTENTS")) == 4:
            box = Box.spanning(box.x + shadow[0], box.y + shadow[2], box.right - shadow[1], box.bottom - shadow[3])
        return Window(who.client.id, who.app, title, who.kind, box, active, who.pid)

    @staticmethod
    def _box(window: Any) -> Box:
        geometry = window.get_geometry()
        border = 2 * geometry.border_width
        return Box(geometry.x, geometry.y, geometry.width + border, geometry.height + border)

    def _property(self, window: Any, name: str) -> list[int]:
        found = window.get_property(self._atom(name), X.AnyPropertyType, 0, 1024)
        return list(found.value) if found else []

    def _atom(self, name: str) -> int:
        return int(self._display.get_atom(name))
