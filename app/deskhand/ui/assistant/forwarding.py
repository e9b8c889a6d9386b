"""Converts Qt's key events to input for the assistant's desktop."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

_K, _M = Qt.Key, Qt.KeyboardModifier
_MODIFIERS = {"ctrl": _M.ControlModifier, "alt": _M.AltModifier, "super": _M.MetaModifier, "shift": _M.ShiftModifier}
_NAMES: dict[int, str] = {_K.Key_Return: "enter", _K.Key_Enter: "enter", _K.Key_Tab: "tab", _K.Key_Backtab: "tab"}
_NAMES |= {_K[f"Key_F{number}"]: f"f{number}" for number in range(1, 13)}
_NAMES |= {_K[f"Key_{name}"]: name.lower() for name in ("Backspace", "Delete", "Escape", "Insert", "Space", "Menu")}
_NAMES |= {
    _K[f"Key_{name}"]: name.lower() for name in ("Left", "Right", "Up", "Down", "Home", "End", "PageUp", "PageDown")
}


class KeyForwarder:
    """Forwards keys. Characters go as text, so the local layout applies, and Shift only with keys that type nothing."""

    def __init__(self, send: Callable[..., None]) -> None:
        self._send, self._held = send, set[str]()

    def hold(self, modifiers: Qt.KeyboardModifier) -> None:
        wanted = {name for name, flag in _MODIFIERS.items() if modifiers & flag}
        for name in wanted ^ self._held:
            self._send(input="key", name=name, down=name in wanted)
        self._held = wanted

    def type(self, text: str) -> None:
        self.hold(_M.NoModifier)
        self._send(input="text", text=text[:10_000])

    def press(self, event: QKeyEvent) -> None:
        modifiers, key, text = event.modifiers(), event.key(), event.text()
        chord = modifiers & (_M.ControlModifier | _M.AltModifier | _M.MetaModifier)
        # Windows reports AltGr as Ctrl+Alt, and on macOS Alt types characters.
        composed = chord & _M.AltModifier and not (text.isascii() and text.isalnum())
        if key == _K.Key_Control:  # Ctrl is sent by itself, because two taps mean "read this"
            self.hold(_M.ControlModifier)
        elif text and text.isprintable() and (not chord or composed):
            self.type(text)
        elif name := _NAMES.get(key) or (chr(key).lower() if 0x20 < key < 0x7F else ""):
            self.hold(modifiers)
            for down in (True, False):
                self._send(input="key", name=name, down=down)

    def release(self, event: QKeyEvent) -> None:
        if event.key() in (_K.Key_Control, _K.Key_Alt, _K.Key_Meta, _K.Key_Shift):
            self.hold(_M.NoModifier)

    def let_go(self) -> None:
        self._held.clear()
        self._send(input="release")
