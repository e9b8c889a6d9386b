"""The mouse and keyboard events that a desktop reports. Times are on the monotonic clock.

A key's name is its character without Shift ("a"), or a lower-case word ("enter", "f2", "ctrl").
"""

import sys
from dataclasses import dataclass
from typing import Literal

from deskhand.task.display.geometry import Point

Button = Literal["left", "middle", "right"]

MODIFIERS = ("ctrl", "alt", "super", "shift")
# This chord ends a lesson or a run, whichever window has the focus.
STOP_CHORD = "ctrl+shift+f12"
SELECT_ALL = "super+a" if sys.platform == "darwin" else "ctrl+a"
PASTE = "super+v" if sys.platform == "darwin" else "ctrl+v"
DOUBLE_CLICK_SECONDS = 0.4  # GTK's and Qt's default
# The text of a key that the system hid from all listeners, as macOS does while a password is typed.
UNHEARD = "\ufffd"


@dataclass(frozen=True)
class Motion:
    time: float
    point: Point


@dataclass(frozen=True)
class ButtonEvent:
    time: float
    point: Point
    button: Button
    down: bool
    modifiers: tuple[str, ...] = ()
    doubles_within: float = DOUBLE_CLICK_SECONDS  # the user may have set the system to another time


@dataclass(frozen=True)
class WheelEvent:
    time: float
    point: Point
    notches: Point  # positive values scroll right and down
    modifiers: tuple[str, ...] = ()


@dataclass(frozen=True)
class KeyEvent:
    time: float
    name: str
    down: bool
    text: str = ""  # the text that the key typed, after the layout, dead keys and Caps Lock are applied
    modifiers: tuple[str, ...] = ()
    acts_alone: bool = False  # a tap of this modifier does something on this system, as Alt does on Windows

    @property
    def chord(self) -> str:
        return "+".join((*self.modifiers, "plus" if self.name == "+" else self.name))


InputEvent = Motion | ButtonEvent | WheelEvent | KeyEvent


def keys_of(chord: str) -> list[str]:
    return ["+" if name == "plus" else name for name in chord.split("+")]
