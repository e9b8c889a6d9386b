"""Windows' virtual keys: which one a name stands for, and what a key event means."""

import dataclasses
import time
import unicodedata
from collections.abc import Callable

from deskhand.desktop.portable.portable_listener import KeyDecoder
from deskhand.task.display.input_events import KeyEvent

# These share their codes with keys of the keypad. Without the "extended" flag, Shift+Left is the keypad's 4.
EXTENDED = {"pageup": 0x21, "pagedown": 0x22, "end": 0x23, "home": 0x24, "left": 0x25, "up": 0x26, "right": 0x27}
EXTENDED |= {"down": 0x28, "print": 0x2C, "insert": 0x2D, "delete": 0x2E, "super": 0x5B, "menu": 0x5D, "numlock": 0x90}
KEYS = {"backspace": 0x08, "tab": 0x09, "enter": 0x0D, "pause": 0x13, "capslock": 0x14, "escape": 0x1B, "space": 0x20}
KEYS |= {"shift": 0xA0, "ctrl": 0xA2, "alt": 0xA4} | {f"f{number}": 0x6F + number for number in range(1, 25)} | EXTENDED
_SHIFT, _CONTROL, _ALT, _RIGHT_ALT, _PACKET = 0x10, 0x11, 0x12, 0xA5, 0xE7
_NAMES = {code: name for name, code in KEYS.items()} | {0x5C: "super", 0xA1: "shift", 0xA3: "ctrl", _RIGHT_ALT: "alt"}
_NAMES |= {_SHIFT: "shift", _CONTROL: "ctrl", _ALT: "alt"}
# AltGr comes as a made-up left Ctrl with this bit in its scan code, and then the right Alt.
_MADE_UP = 0x200
_ACCENTS = {"´": "\u0301", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303", "¨": "\u0308", '"': "\u0308"}
_ACCENTS |= {"ˇ": "\u030c", "¸": "\u0327", "°": "\u030a", "˝": "\u030b", "˛": "\u0328", "΄": "\u0301"}
# Is given the key, its scan code, the keys that are held and Caps Lock. Returns the text, and whether it is a dead key.
Translate = Callable[[int, int, list[int], bool], tuple[str, bool]]


def code_of(name: str, key_for: Callable[[str], int]) -> int:
    """A letter's or a digit's key has its ASCII code in every layout, also in one without Latin letters."""
    if len(name) > 1:
        return KEYS.get(name, 0)
    return ord(name.upper()) if name.isascii() and name.isalnum() else key_for(name)


class HookDecoder:
    """Decodes the events of a keyboard hook. pynput itself knows neither the keypad's digits nor Caps Lock."""

    def __init__(self, keys: KeyDecoder, translate: Translate, caps_lock: bool) -> None:
        self._keys, self._translate, self._caps_lock = keys, translate, caps_lock
        self._alt_gr, self._accent, self._surrogate = False, "", ""

    def decode(self, key: int, scan: int, down: bool) -> KeyEvent | None:
        if key == _PACKET:
            return self._sent_as_text(chr(scan), down)
        if key == KEYS["ctrl"] and scan & _MADE_UP:
            self._alt_gr = down
            return None
        if name := _NAMES.get(key):
            self._caps_lock ^= name == "capslock" and down
            if name == "space" and self._accent and down:
                accent, self._accent = self._accent, ""
                return KeyEvent(time.monotonic(), name, down, accent)
            held = self._keys.modifiers
            is_alt_gr = key == _RIGHT_ALT and (self._alt_gr or (not down and "alt" not in held))
            event = self._keys.decode("altgr" if is_alt_gr else name, None, down)
            return dataclasses.replace(event, acts_alone=event.name in ("alt", "super"))
        return self._character(key, scan, down)

    def _character(self, key: int, scan: int, down: bool) -> KeyEvent:
        now, modifiers = time.monotonic(), self._keys.modifiers
        chord, held = set(modifiers) - {"shift"}, [_SHIFT] * ("shift" in modifiers)
        third_level = self._alt_gr or chord == {"ctrl", "alt"}
        text, is_dead = self._translate(key, scan, held + [_CONTROL, _ALT] * third_level, self._caps_lock)
        plain = chr(key).lower() if chr(key).isupper() and key < 0x80 else self._translate(key, scan, [], False)[0]
        if not text or (chord and not third_level):
            digit = chr(key) if "0" <= chr(key) <= "9" else ""
            return KeyEvent(now, digit or plain or "nosymbol", down, "", modifiers)
        if is_dead and not self._accent:
            self._accent = text if down else ""
            return KeyEvent(now, "compose", down)
        if down and self._accent:
            composed = unicodedata.normalize("NFC", text + _ACCENTS.get(self._accent, self._accent))
            text, self._accent = composed if len(composed) == 1 else self._accent + text, ""
        return KeyEvent(now, plain or text, down, text)

    def _sent_as_text(self, unit: str, down: bool) -> KeyEvent | None:
        """On-screen keyboards send UTF-16, in which an emoji has two units."""
        if not down:
            return None
        if "\ud800" <= unit < "\udc00":
            self._surrogate = unit
            return None
        text = (self._surrogate + unit).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self._surrogate = ""
        return KeyEvent(time.monotonic(), text.lower(), down, text)
