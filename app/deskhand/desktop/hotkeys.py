"""Prints each of the given hotkeys whenever it is pressed, in any application, until standard input closes.

It runs as a separate process, because the input libraries clash with Qt on macOS. A line that begins with "!" names a
hotkey that could not be registered, usually because another program has it.
"""

import os
import sys
import threading
from functools import partial


def _say(line: str) -> None:
    print(line, flush=True)


def _listen_on_x11(chords: list[str]) -> None:
    import Xlib.display
    import Xlib.error
    from Xlib import XK, X

    masks = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "super": X.Mod4Mask, "shift": X.ShiftMask}
    display, grabbed = Xlib.display.Display(), {}
    for chord in chords:
        *modifiers, name = chord.split("+")
        code = display.keysym_to_keycode(XK.string_to_keysym(name) or XK.string_to_keysym(name.capitalize()))
        taken = Xlib.error.CatchError()
        for locks in (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask) if code else ():
            mask = locks | sum(masks[modifier] for modifier in modifiers)
            display.screen().root.grab_key(code, mask, False, X.GrabModeAsync, X.GrabModeAsync, onerror=taken)
            grabbed[code, mask] = chord
        display.sync()
        if taken.get_error() or not code:
            _say(f"!{chord}")
    while True:
        if (event := display.next_event()).type == X.KeyPress and (
            key := (event.detail, event.state & 0xFF)
        ) in grabbed:
            _say(grabbed[key])


def _listen_on_windows(chords: list[str]) -> None:
    """A registered hotkey does not reach the application in front."""
    from ctypes import byref, wintypes

    from deskhand.desktop.win32 import user32, virtual_keys

    masks, no_repeat, hotkey_message = {"alt": 1, "ctrl": 2, "shift": 4, "super": 8}, 0x4000, 0x312
    user = user32.library("user32")
    for number, chord in enumerate(chords):
        *modifiers, name = chord.split("+")
        mask, key = sum(masks[modifier] for modifier in modifiers), virtual_keys.code_of(name, user32.key_for)
        if not (key and user.RegisterHotKey(None, number, mask | no_repeat, key)):
            _say(f"!{chord}")
    while user.GetMessageW(byref(message := wintypes.MSG()), None, 0, 0) > 0:
        if message.message == hotkey_message:
            _say(chords[message.wParam])


def _listen_on_macos(chords: list[str]) -> None:
    from pynput.keyboard import GlobalHotKeys

    def spelt(chord: str) -> str:
        return "+".join(key if len(key) == 1 else f"<{key.replace('super', 'cmd')}>" for key in chord.split("+"))

    # On any thread but the main one, macOS may end the process when it asks for the keyboard's layout.
    GlobalHotKeys({spelt(chord): partial(_say, chord) for chord in chords}).run()


def _end_with_input() -> None:
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_input, daemon=True).start()
    {"win32": _listen_on_windows, "darwin": _listen_on_macos}.get(sys.platform, _listen_on_x11)(sys.argv[1:])
