"""Listens to all input through pynput, and corrects the key events that it reports."""

import contextlib
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

from deskhand.desktop.portable.space import Space
from deskhand.desktop.protocol import Listener
from deskhand.task.display.geometry import Point
from deskhand.task.display.input_events import MODIFIERS, ButtonEvent, KeyEvent, Motion, WheelEvent

_NAMES = {"cmd": "super", "esc": "escape", "alt_gr": "altgr"}


class KeyDecoder:
    def __init__(self, option_types: bool = sys.platform == "darwin") -> None:
        """Set `option_types` if Alt with a key types a character, as on macOS."""
        self._option_types = option_types
        self._held: set[str] = set()
        self._accent = ""

    @property
    def modifiers(self) -> tuple[str, ...]:
        return tuple(name for name in MODIFIERS if name in self._held)

    def decode(self, name: str | None, character: str | None, down: bool, accent: str | None = None) -> KeyEvent:
        """A key has a name or a character; a dead key also has the combining `accent`."""
        now, modifiers = time.monotonic(), self.modifiers
        if name:
            name = _NAMES.get(name) or name.removesuffix("_l").removesuffix("_r")
            name = _NAMES.get(name, name).replace("_", "")
            (self._held.add if down else self._held.discard)(name)
            types_space = name == "space" and set(modifiers) <= {"shift"}
            return KeyEvent(now, name, down, " " if types_space else "", modifiers)
        if accent or not character:
            self._accent = accent or ""
            return KeyEvent(now, "compose", down)
        if character < " ":  # Windows reports Ctrl+A as the control character 1
            return KeyEvent(now, chr(ord(character) + 64).lower(), down, "", modifiers)
        chord = set(modifiers) - {"shift"}
        # Windows reports AltGr as Ctrl and Alt.
        alt_gr = "altgr" in self._held or (
            chord == {"ctrl", "alt"} and not (character.isascii() and character.isalnum())
        )
        if chord and not alt_gr and not (self._option_types and chord == {"alt"}):
            return KeyEvent(now, character.lower(), down, "", modifiers)
        text = unicodedata.normalize("NFC", character + self._accent)
        self._accent = "" if down else self._accent
        return KeyEvent(now, character.lower(), down, text)


def pynput_keyboard_listener(keys: KeyDecoder, listener: Listener) -> Any:
    import pynput

    def on_key(key: Any, down: bool) -> None:
        name, character, accent = (getattr(key, field, None) for field in ("name", "char", "combining"))
        listener(keys.decode(name, character, down, accent))

    return pynput.keyboard.Listener(lambda key: on_key(key, True), lambda key: on_key(key, False))


@contextlib.contextmanager
def listening(
    space: Space, pointer: Point, listener: Listener, keyboard: Callable[[KeyDecoder, Listener], Any]
) -> Iterator[None]:
    import pynput

    keys = KeyDecoder()

    def on_move(x: float, y: float) -> None:
        nonlocal pointer
        # Windows reports a move of no distance whenever another window comes under the pointer.
        if pointer != (pointer := space.to_frame((x, y))):
            listener(Motion(time.monotonic(), pointer))

    def on_click(x: float, y: float, button: Any, down: bool) -> None:
        if button.name in ("left", "middle", "right"):
            listener(ButtonEvent(time.monotonic(), space.to_frame((x, y)), button.name, down, keys.modifiers))

    def on_scroll(x: float, y: float, dx: float, dy: float) -> None:
        listener(WheelEvent(time.monotonic(), space.to_frame((x, y)), (round(dx), -round(dy)), keys.modifiers))

    with keyboard(keys, listener), pynput.mouse.Listener(on_move, on_click, on_scroll):
        yield
