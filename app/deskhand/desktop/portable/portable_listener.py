"""Listens to all input through pynput, in a helper process, and corrects the key events that it reports."""

import contextlib
import os
import queue
import sys
import threading
import time
import unicodedata
from collections.abc import Iterator
from typing import Any

from deskhand.desktop.portable.helper_process import HelperLine, HelperProcess
from deskhand.desktop.portable.space import Space
from deskhand.desktop.protocol import Listener
from deskhand.task.display.geometry import Point
from deskhand.task.display.input_events import (
    DOUBLE_CLICK_SECONDS,
    MODIFIERS,
    ButtonEvent,
    KeyEvent,
    Motion,
    WheelEvent,
)
from deskhand.task.errors import DesktopError

_NAMES = {"cmd": "super", "esc": "escape", "alt_gr": "altgr"}
STARTING_SECONDS = 30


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


class Ears:
    """Hears input through pynput, in the helper process. Each system corrects what pynput reports there."""

    tell: Listener

    def __init__(self, space: Space, pointer: Point) -> None:
        self._space, self._pointer = space, pointer
        self.keys = KeyDecoder()

    def double_click_seconds(self) -> float:
        return DOUBLE_CLICK_SECONDS

    def keyboard(self) -> Any:
        """Return a pynput listener that has not been started."""
        import pynput

        def on_key(key: Any, down: bool) -> None:
            name, character, accent = (getattr(key, field, None) for field in ("name", "char", "combining"))
            self.tell(self.keys.decode(name, character, down, accent))

        return pynput.keyboard.Listener(lambda key: on_key(key, True), lambda key: on_key(key, False))

    def mouse(self, **options: object) -> Any:
        import pynput

        return pynput.mouse.Listener(self._on_move, self._on_click, self.on_scroll, **options)

    def _on_move(self, x: float, y: float) -> None:
        # Windows reports a move of no distance whenever another window comes under the pointer.
        if (point := self._space.to_frame((x, y))) != self._pointer:
            self._pointer = point
            self.tell(Motion(time.monotonic(), point))

    def _on_click(self, x: float, y: float, button: Any, down: bool) -> None:
        if button.name in ("left", "middle", "right"):
            point, within = self._space.to_frame((x, y)), self.double_click_seconds()
            self.tell(ButtonEvent(time.monotonic(), point, button.name, down, self.keys.modifiers, within))

    def on_scroll(self, x: float, y: float, dx: float, dy: float) -> None:
        notches = round(dx), -round(dy)
        self.tell(WheelEvent(time.monotonic(), self._space.to_frame((x, y)), notches, self.keys.modifiers))


def _hear(line: HelperLine, ears: Ears) -> None:
    """The keyboard is heard on the main thread, as macOS may end a process that asks for the layout on another."""
    events = queue.SimpleQueue[object]()
    ears.tell = events.put  # a hook must never wait for the pipe
    keyboard, mouse = ears.keyboard(), ears.mouse()

    def pass_on() -> None:
        keyboard.wait()
        mouse.wait()
        line.send("ready")
        while True:
            line.send(events.get())

    def end_with_parent() -> None:
        with contextlib.suppress(EOFError):
            line.receive()
        os._exit(0)

    mouse.start()
    for work in (pass_on, end_with_parent):
        threading.Thread(target=work, daemon=True).start()
    keyboard.run()


@contextlib.contextmanager
def listening(ears: Ears, listener: Listener) -> Iterator[None]:
    def pass_on() -> None:
        with contextlib.suppress(EOFError):
            while True:
                listener(helper.receive())

    with contextlib.closing(HelperProcess(_hear, ears)) as helper:
        giving_up = threading.Timer(STARTING_SECONDS, helper.close)
        giving_up.start()
        try:
            helper.receive()
        except EOFError as error:
            raise DesktopError("I cannot hear the mouse and the keyboard. Run deskhand doctor.") from error
        finally:
            giving_up.cancel()
        threading.Thread(target=pass_on, name="input", daemon=True).start()
        yield
