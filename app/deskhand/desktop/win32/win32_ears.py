"""Hears input on Windows. It decodes the hooks' events itself where pynput loses something."""

import ctypes
from typing import Any

from deskhand.desktop.portable.portable_listener import Ears
from deskhand.desktop.win32 import user32, virtual_keys
from deskhand.task.display.input_events import STOP_CHORD

_KEY_DOWN = (0x100, 0x104)  # WM_KEYDOWN and WM_SYSKEYDOWN
_WHEELS = {0x20E: (1, 0), 0x20A: (0, 1)}  # WM_MOUSEHWHEEL and WM_MOUSEWHEEL
NOTCH = 120


class Win32Ears(Ears):
    def double_click_seconds(self) -> float:
        return user32.double_click_seconds()

    def keyboard(self) -> Any:
        import pynput

        decoder = virtual_keys.HookDecoder(self.keys, user32.text_of_key, user32.caps_lock_is_on())

        def hear(message: int, data: Any) -> bool:
            if event := decoder.decode(data.vkCode, data.scanCode, message in _KEY_DOWN):
                self.tell(event)
                if event.chord == STOP_CHORD:  # in Word and Excel it would open Print
                    listener.suppress_event()
            return False  # pynput need not decode it too; the application still gets it

        listener = pynput.keyboard.Listener(win32_event_filter=hear)
        return listener

    def mouse(self, **options: object) -> Any:
        turned = dict.fromkeys(_WHEELS, 0)

        def hear(message: int, data: Any) -> bool:
            """A touchpad turns by parts of a notch, each of which pynput would round down."""
            if message not in _WHEELS:
                return True
            turned[message] += ctypes.c_short(data.mouseData >> 16).value
            if notches := int(turned[message] / NOTCH):
                turned[message] -= notches * NOTCH
                self.on_scroll(data.pt.x, data.pt.y, *(notches * way for way in _WHEELS[message]))
            return False

        return super().mouse(win32_event_filter=hear)
