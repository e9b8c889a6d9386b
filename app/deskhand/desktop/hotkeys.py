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


def _listen_elsewhere(chords: list[str]) -> None:
    from pynput.keyboard import GlobalHotKeys

    def spelt(chord: str) -> str:
        return "+".join(key if len(key) == 1 else f"<{key.replace('super', 'cmd')}>" for key in chord.split("+"))

    with GlobalHotKeys({spelt(chord): partial(_say, chord) for chord in chords}) as listener:
        listener.join()


def _end_with_input() -> None:
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_input, daemon=True).start()
    (_listen_on_x11 if sys.platform.startswith("linux") else _listen_elsewhere)(sys.argv[1:])
