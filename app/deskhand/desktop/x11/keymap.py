"""The X server's keyboard layout, through libxkbcommon: what a key types, and which key types a character."""

import ctypes
import functools
import os
from ctypes import c_char_p, c_int, c_size_t, c_uint32, c_void_p
from typing import Any, NamedTuple

from deskhand.task.errors import DesktopError

SHIFT, CAPS_LOCK, CONTROL, ALT, NUM_LOCK, SUPER, ALT_GR = 0x01, 0x02, 0x04, 0x08, 0x10, 0x40, 0x80
GROUP = 0x6000
KEYCODES = range(8, 256)
_COMPOSING, _COMPOSED, _CANCELLED = 1, 2, 3

# This maps Deskhand's key names to X's.
KEYSYM_NAMES = {
    "enter": "Return",
    "backspace": "BackSpace",
    "pageup": "Prior",
    "pagedown": "Next",
    "ctrl": "Control_L",
    "shift": "Shift_L",
    "alt": "Alt_L",
    "super": "Super_L",
    "capslock": "Caps_Lock",
    "numlock": "Num_Lock",
    "altgr": "ISO_Level3_Shift",
}
_OUR_NAMES = {theirs.removesuffix("_L"): ours for ours, theirs in KEYSYM_NAMES.items()}
_OUR_NAMES |= {"ISO_Left_Tab": "tab", "Meta": "alt", "Page_Up": "pageup", "Page_Down": "pagedown"}

_FUNCTIONS: dict[str, dict[str, tuple[Any, ...]]] = {
    "libxcb.so.1": {
        "xcb_connect": (c_void_p, c_char_p, c_void_p),
        "xcb_disconnect": (None, c_void_p),
    },
    "libxkbcommon-x11.so.0": {
        "xkb_x11_setup_xkb_extension": (c_int, c_void_p, c_int, c_int, c_int, c_void_p, c_void_p, c_void_p, c_void_p),
        "xkb_x11_get_core_keyboard_device_id": (c_int, c_void_p),
        "xkb_x11_keymap_new_from_device": (c_void_p, c_void_p, c_void_p, c_int, c_int),
    },
    "libxkbcommon.so.0": {
        "xkb_context_new": (c_void_p, c_int),
        "xkb_context_unref": (None, c_void_p),
        "xkb_context_set_log_level": (None, c_void_p, c_int),
        "xkb_keymap_unref": (None, c_void_p),
        "xkb_keymap_num_layouts_for_key": (c_uint32, c_void_p, c_uint32),
        "xkb_state_new": (c_void_p, c_void_p),
        "xkb_state_unref": (None, c_void_p),
        "xkb_state_update_mask": (c_int, c_void_p, *[c_uint32] * 6),
        "xkb_state_key_get_one_sym": (c_uint32, c_void_p, c_uint32),
        "xkb_keysym_to_utf32": (c_uint32, c_uint32),
        "xkb_utf32_to_keysym": (c_uint32, c_uint32),
        "xkb_keysym_from_name": (c_uint32, c_char_p, c_int),
        "xkb_keysym_get_name": (c_int, c_uint32, c_char_p, c_size_t),
        "xkb_compose_table_new_from_locale": (c_void_p, c_void_p, c_char_p, c_int),
        "xkb_compose_table_unref": (None, c_void_p),
        "xkb_compose_state_new": (c_void_p, c_void_p, c_int),
        "xkb_compose_state_unref": (None, c_void_p),
        "xkb_compose_state_feed": (c_int, c_void_p, c_uint32),
        "xkb_compose_state_get_status": (c_int, c_void_p),
        "xkb_compose_state_get_utf8": (c_int, c_void_p, c_char_p, c_size_t),
    },
}


@functools.cache
def _functions() -> dict[str, Any]:
    found = {}
    for file, functions in _FUNCTIONS.items():
        try:
            library = ctypes.CDLL(file)
        except OSError as error:
            raise DesktopError(f"{file} is missing. Install the system package libxkbcommon-x11-0.") from error
        for name, (result, *arguments) in functions.items():
            found[name] = function = getattr(library, name)
            function.restype, function.argtypes = result, arguments
    return found


def _call(name: str, *arguments: object) -> int:
    return int(_functions()[name](*arguments) or 0)


def character_of(keysym: int) -> str:
    character = chr(_call("xkb_keysym_to_utf32", keysym))
    return character if character >= " " and character != "\x7f" else ""


def keysym_of(name: str) -> int:
    """Return the keysym for a character or a key name, or 0 if there is none."""
    name = {"\n": "enter", "\t": "tab"}.get(name, name)
    if len(name) == 1:
        return _call("xkb_utf32_to_keysym", ord(name))
    return _call("xkb_keysym_from_name", KEYSYM_NAMES.get(name, name).encode(), 1)


def name_of(keysym: int) -> str:
    if character := character_of(keysym):
        return "space" if character == " " else character
    name = ctypes.create_string_buffer(64)
    _call("xkb_keysym_get_name", keysym, name, len(name))
    theirs = name.value.decode().removeprefix("KP_").removesuffix("_L").removesuffix("_R")
    return _OUR_NAMES.get(theirs, theirs.lower())


class Key(NamedTuple):
    code: int
    modifiers: int  # SHIFT and ALT_GR


class Keymap:
    """The display's keyboard layout. Only one thread may use it.

    It has its own XCB connection, because losing that is an error, whereas Xlib would exit the process.
    """

    def __init__(self, display: str) -> None:
        self._connection = _call("xcb_connect", display.encode(), None)
        self._context = _call("xkb_context_new", 0)
        _call("xkb_context_set_log_level", self._context, 10)
        _call("xkb_x11_setup_xkb_extension", self._connection, 1, 0, 0, None, None, None, None)
        self._map = self._state = self._compose = 0

    def reload(self) -> None:
        device = _call("xkb_x11_get_core_keyboard_device_id", self._connection)
        fresh = _call("xkb_x11_keymap_new_from_device", self._context, self._connection, device, 0)
        if not fresh:
            raise DesktopError("I could not read the keyboard layout of the display. Is it still running?")
        _call("xkb_state_unref", self._state)
        _call("xkb_keymap_unref", self._map)
        self._map, self._state = fresh, _call("xkb_state_new", fresh)

    def keysym(self, code: int, state: int) -> int:
        """Return the keysym that a keycode gives. `state` is as in an X event: the modifiers and the layout's group."""
        _call("xkb_state_update_mask", self._state, state & 0xFF, 0, 0, 0, 0, (state & GROUP) >> 13)
        return _call("xkb_state_key_get_one_sym", self._state, code)

    def keys(self, state: int) -> dict[int, Key]:
        """The simplest key for each keysym of the current group."""
        found: dict[int, Key] = {}
        for modifiers in (0, SHIFT, ALT_GR, ALT_GR | SHIFT):
            for code in KEYCODES:
                keysym = self.keysym(code, state & (GROUP | NUM_LOCK) | modifiers)
                # Past the main block lie media keys that hold "(" or "€", which many applications ignore.
                if keysym and (code <= 135 or not character_of(keysym)):
                    found.setdefault(keysym, Key(code, modifiers))
        return found

    def spare_codes(self) -> list[int]:
        # Keycode 8 is skipped, because it means "no key" to applications that use evdev's codes.
        return [code for code in KEYCODES[1:] if not _call("xkb_keymap_num_layouts_for_key", self._map, code)]

    def compose(self, keysym: int) -> str | None:
        """The text that this key completes after a dead key, "" in mid-sequence, and None outside of one."""
        if not self._compose:
            for locale in (os.environ.get("LC_ALL") or os.environ.get("LANG") or "C", "en_US.UTF-8"):
                usable = "utf" in locale.lower() and not self._compose
                if usable and (table := _call("xkb_compose_table_new_from_locale", self._context, locale.encode(), 0)):
                    self._compose = _call("xkb_compose_state_new", table, 0)
                    _call("xkb_compose_table_unref", table)
        if not self._compose or not _call("xkb_compose_state_feed", self._compose, keysym):
            return None
        status = _call("xkb_compose_state_get_status", self._compose)
        if status != _COMPOSED:
            return "" if status in (_COMPOSING, _CANCELLED) else None
        text = ctypes.create_string_buffer(256)
        _call("xkb_compose_state_get_utf8", self._compose, text, len(text))
        return text.value.decode()

    def close(self) -> None:
        _call("xkb_compose_state_unref", self._compose)
        _call("xkb_state_unref", self._state)
        _call("xkb_keymap_unref", self._map)
        _call("xkb_context_unref", self._context)
        _call("xcb_disconnect", self._connection)
        self._compose = self._state = self._map = self._context = self._connection = 0  # closing twice does no harm
