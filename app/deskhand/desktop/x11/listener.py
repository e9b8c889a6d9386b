"""Hears all input through the RECORD extension.

pynput uses it too, but decodes keys without Caps Lock, AltGr, dead keys or groups, and cannot see a keycode
being remapped for one character, as on-screen keyboards and xdotool do.
"""

import contextlib
import struct
import threading
import time
from collections.abc import Iterator
from typing import Any

import Xlib.display
from Xlib import X
from Xlib.ext import record

from deskhand.desktop.protocol import Listener
from deskhand.desktop.x11 import keymap
from deskhand.desktop.x11.keymap import ALT, CAPS_LOCK, CONTROL, GROUP, SHIFT, SUPER, Keymap
from deskhand.task.display.input_events import MODIFIERS, Button, ButtonEvent, InputEvent, KeyEvent, Motion, WheelEvent
from deskhand.task.errors import DesktopError

BUTTONS: dict[int, Button] = {1: "left", 2: "middle", 3: "right"}
WHEEL = {4: (0, -1), 5: (0, 1), 6: (-1, 0), 7: (1, 0)}
_MODIFIER_BITS = dict(zip(MODIFIERS, (CONTROL, ALT, SUPER, SHIFT), strict=True))
_CHANGE_KEYBOARD_MAPPING = 100
_EVENT = struct.Struct("=BBxxI12xhh4xH2x")  # type, detail, time, root x and y, state
# The layout is reloaded after a pause in typing of this many seconds, because the user may have switched it.
LAYOUT_LASTS = 0.3


@contextlib.contextmanager
def listening(display: str, listener: Listener) -> Iterator[None]:
    control, stream = Xlib.display.Display(display), Xlib.display.Display(display)
    if not control.has_extension("RECORD"):
        raise DesktopError(f"The X server of {display} has no RECORD extension, so I cannot watch it. Enable RECORD.")
    nothing = dict.fromkeys(("core_replies", "delivered_events", "errors"), (0, 0))
    wanted = nothing | {
        "core_requests": (_CHANGE_KEYBOARD_MAPPING,) * 2,
        "device_events": (X.KeyPress, X.MotionNotify),
        "ext_requests": (0, 0, 0, 0),
        "ext_replies": (0, 0, 0, 0),
        "client_started": False,
        "client_died": False,
    }
    context = control.record_create_context(0, [record.AllClients], [wanted])
    control.sync()
    decoder, heard = _Decoder(display), threading.Event()

    def receive(reply: Any) -> None:
        heard.set()
        if reply.category == record.FromClient and not reply.client_swapped:
            decoder.note_remap(reply.data)
        elif reply.category == record.FromServer:
            for event in filter(None, map(decoder.decode, _EVENT.iter_unpack(reply.data))):
                listener(event)

    def run() -> None:
        # A display that dies is reported by the next grab, in the thread that can act on it.
        with contextlib.closing(decoder), contextlib.suppress(Xlib.error.ConnectionClosedError, DesktopError, OSError):
            stream.record_enable_context(context, receive)

    thread = threading.Thread(target=run, name="listener", daemon=True)
    thread.start()
    try:
        if not heard.wait(10):
            raise DesktopError(f"The X server of {display} does not pass input on. Try again.")
        yield
    finally:
        with contextlib.suppress(Xlib.error.ConnectionClosedError, OSError):
            control.record_disable_context(context)
            control.sync()
            thread.join(2)
            control.close()
            stream.close()


class _Decoder:
    def __init__(self, display: str) -> None:
        self._keymap = Keymap(display)
        self._loaded = 0.0
        self._remapped: dict[int, list[int]] = {}

    def close(self) -> None:
        self._keymap.close()

    def note_remap(self, data: bytes) -> None:
        while len(data) >= 8 and data[0] == _CHANGE_KEYBOARD_MAPPING:
            count, length, first, width = struct.unpack_from("=xBHBB", data)
            if not length:
                return
            keysyms = struct.unpack_from(f"={count * width}I", data, 8)
            for index in range(count):
                self._remapped[first + index] = list(keysyms[index * width : (index + 1) * width])
            data = data[4 * length :]

    def decode(self, fields: tuple[int, ...]) -> InputEvent | None:
        kind, detail, stamp, x, y, state = fields
        now = time.monotonic()
        age = ((int(now * 1000) - stamp) % 2**32) / 1000
        when = now - age if age < 5 else now  # a server on another machine has another clock
        modifiers = tuple(name for name, bit in _MODIFIER_BITS.items() if state & bit)
        if kind == X.MotionNotify:
            return Motion(when, (x, y))
        if kind in (X.KeyPress, X.KeyRelease):
            return self._key(when, detail, state, kind == X.KeyPress, modifiers)
        if detail in BUTTONS:
            return ButtonEvent(when, (x, y), BUTTONS[detail], kind == X.ButtonPress, modifiers)
        return WheelEvent(when, (x, y), WHEEL[detail], modifiers) if detail in WHEEL and kind == X.ButtonPress else None

    def _key(self, when: float, code: int, state: int, down: bool, modifiers: tuple[str, ...]) -> KeyEvent:
        if when - self._loaded > LAYOUT_LASTS:
            self._keymap.reload()
        self._loaded = when
        keysym = self._keysym(code, state)
        name = keymap.name_of(keysym)
        if state & (CONTROL | ALT | SUPER):
            name, modifiers = self._chord(code, state, modifiers)
            return KeyEvent(when, name, down, "", modifiers)
        composed = self._keymap.compose(keysym) if down else None
        if composed == "":
            return KeyEvent(when, "compose", down)
        return KeyEvent(when, name, down, composed or keymap.character_of(keysym), modifiers)

    def _chord(self, code: int, state: int, modifiers: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
        state &= ~(CONTROL | ALT | SUPER | CAPS_LOCK)
        # Applications take Ctrl+С in a Cyrillic layout for the Latin letter on the same key.
        groups = [state & GROUP, *range(0, GROUP + 1, 0x2000)]
        names = [keymap.name_of(self._keysym(code, state & ~(GROUP | SHIFT) | group)) for group in groups]
        name = next((name for name in names if name.isascii()), names[0])
        shifted = keymap.name_of(self._keysym(code, state))
        if len(shifted) == 1 and not shifted.isalpha() and shifted != name:  # record the symbol, not the Shift key
            return shifted, tuple(modifier for modifier in modifiers if modifier != "shift")
        return name, modifiers

    def _keysym(self, code: int, state: int) -> int:
        if any(levels := self._remapped.get(code, [])):
            return levels[1] if state & SHIFT and len(levels) > 1 and levels[1] else levels[0]
        return self._keymap.keysym(code, state)
