"""Hears input on macOS, where no listener gets the keys that are typed into a password field (Apple's TN2150)."""

import ctypes
import importlib
import threading
import time
from collections.abc import Callable
from typing import Any

from deskhand.desktop.portable.portable_listener import Ears
from deskhand.desktop.protocol import Listener
from deskhand.task.display.input_events import UNHEARD, KeyEvent

POLL_SECONDS = 0.03
_CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"


class HiddenKeys:
    """Tells of each key that the system has counted while it hid them."""

    def __init__(self, count: Callable[[], int], are_hidden: Callable[[], bool], tell: Listener) -> None:
        self._count, self._are_hidden, self._tell = count, are_hidden, tell
        self._known, self._were_hidden = count(), are_hidden()

    def look(self) -> None:
        count, are_hidden = self._count(), self._are_hidden()
        # The Tab that led into the field was heard, though it is counted only now.
        for _ in range(count - self._known if are_hidden and self._were_hidden else 0):
            self._tell(KeyEvent(time.monotonic(), "nosymbol", True, UNHEARD))
        self._known, self._were_hidden = count, are_hidden


class MacEars(Ears):
    def double_click_seconds(self) -> float:
        return float(importlib.import_module("AppKit").NSEvent.doubleClickInterval())

    def keyboard(self) -> Any:
        quartz, are_hidden = importlib.import_module("Quartz"), ctypes.CDLL(_CARBON).IsSecureEventInputEnabled
        are_hidden.restype = ctypes.c_bool
        hidden = HiddenKeys(
            lambda: quartz.CGEventSourceCounterForEventType(
                quartz.kCGEventSourceStateHIDSystemState, quartz.kCGEventKeyDown
            ),
            are_hidden,
            self.tell,
        )

        def watch() -> None:
            while True:
                time.sleep(POLL_SECONDS)
                hidden.look()

        threading.Thread(target=watch, daemon=True).start()
        return super().keyboard()
