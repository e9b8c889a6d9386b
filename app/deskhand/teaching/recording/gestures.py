"""Groups input events into gestures, which are what a person would say they did."""

import dataclasses
import math
from typing import Literal

from msgspec import Struct

from deskhand.task.display.geometry import Point
from deskhand.task.display.input_events import MODIFIERS, Button, ButtonEvent, InputEvent, KeyEvent, Motion, WheelEvent

# GTK's and Qt's defaults are 5 px for a double click, and 8 to 10 px for a drag.
DOUBLE_CLICK_DISTANCE = 5
DRAG_DISTANCE = 8
READ_TAPS_SECONDS = 0.8
_SILENT_KEYS = {*MODIFIERS, "altgr", "capslock", "numlock", "compose", "mode_switch", "nosymbol"}
MOST_CLICKS = 3
# After a tap of Alt, keys choose from Office's ribbon or a menu. No path there is longer, or ends in a late digit.
MOST_KEY_TIPS, MOST_WITH_DIGITS = 4, 2


class Gesture(Struct, omit_defaults=True):
    # A person's hovering is not recorded as a gesture.
    kind: Literal["click", "drag", "wheel", "read", "type", "press", "hover"]
    start: float
    end: float
    point: Point = (0, 0)
    to: Point = (0, 0)  # where a drag ended, or the notches of the wheel
    button: Button = "left"
    modifiers: tuple[str, ...] = ()
    count: int = 1
    text: str = ""  # what was typed, or the chord
    secret: bool = False

    @property
    def points(self) -> bool:
        return self.kind not in ("type", "press")


class GestureReader:
    """Appends to `gestures` as events come in. All gestures but the last are final."""

    def __init__(self, pointer: Point) -> None:
        self.gestures: list[Gesture] = []
        self._pointer = pointer
        self._open = False  # the last gesture can still be continued
        self._pressed_at = 0.0
        self._caret = 0
        self._ctrl_down: float | None = None
        self._ctrl_tapped: float | None = None
        self._lone: KeyEvent | None = None  # a modifier that is down, with no other input since
        self._key_tips: int | None = None  # how many keys have followed a tap of Alt

    def cut(self) -> None:
        """End the current gesture, so that the next event begins a new one."""
        self._open = False

    def read(self, point: Point, when: float) -> None:
        """Add a read gesture, as if Ctrl had been tapped twice at the point."""
        self._begin(Gesture("read", when, when, point))

    def hear(self, event: InputEvent) -> None:
        if isinstance(event, Motion):
            self._pointer = event.point
            return
        lone, self._lone = self._lone, None
        if isinstance(event, KeyEvent) and event.acts_alone:
            self._modifier(event, lone)
        elif isinstance(event, KeyEvent) and event.name == "ctrl":
            self._ctrl(event)
        elif isinstance(event, KeyEvent):
            if event.down:
                self._ctrl_down = self._ctrl_tapped = None
                self._key(event)
        else:
            self._pointer, self._ctrl_down, self._ctrl_tapped, self._key_tips = event.point, None, None, None
            self._button(event) if isinstance(event, ButtonEvent) else self._wheel(event)

    def _current(self, kind: str) -> Gesture | None:
        return self.gestures[-1] if self._open and self.gestures[-1].kind == kind else None

    def _begin(self, gesture: Gesture) -> None:
        self.gestures.append(gesture)
        self._open = True

    def _modifier(self, event: KeyEvent, lone: KeyEvent | None) -> None:
        self._ctrl_down = self._ctrl_tapped = None
        if event.down:  # a key that is held goes down again and again
            self._lone = lone if event.name in event.modifiers else None if event.modifiers else event
        elif lone and lone.name == event.name:
            self._begin(Gesture("press", lone.time, event.time, text=event.name))
            self._key_tips = 0 if event.name == "alt" and self._key_tips is None else None

    def _is_a_key_tip(self, event: KeyEvent) -> bool:
        count, self._key_tips = self._key_tips, None
        most = MOST_WITH_DIGITS if event.text.isdigit() else MOST_KEY_TIPS
        if count is None or count >= most or not event.text.isalnum() or event.text != event.name:
            return False
        self._key_tips = count + 1
        return True

    def _ctrl(self, event: KeyEvent) -> None:
        if event.down:
            self._ctrl_down = self._ctrl_down or event.time
            return
        tapped, self._ctrl_down = self._ctrl_down, None
        if tapped and self._ctrl_tapped and event.time - self._ctrl_tapped <= READ_TAPS_SECONDS:
            self._begin(Gesture("read", self._ctrl_tapped, event.time, self._pointer))
            tapped = None
        self._ctrl_tapped = tapped

    def _button(self, event: ButtonEvent) -> None:
        click = self._current("click")
        if click and click.button != event.button:
            click = None
        if not event.down:
            if click:
                click.end = event.time
                if math.dist(click.point, event.point) > DRAG_DISTANCE:
                    click.kind, click.to = "drag", event.point
            return
        quick = event.time - self._pressed_at <= event.doubles_within
        if (
            click
            and quick
            and click.count < MOST_CLICKS
            and math.dist(click.point, event.point) <= DOUBLE_CLICK_DISTANCE
        ):
            click.count += 1
        else:
            self._begin(Gesture("click", event.time, event.time, event.point, (0, 0), event.button, event.modifiers))
        self._pressed_at = event.time

    def _wheel(self, event: WheelEvent) -> None:
        wheel = self._current("wheel")
        if wheel and wheel.modifiers == event.modifiers:
            wheel.to, wheel.end = (wheel.to[0] + event.notches[0], wheel.to[1] + event.notches[1]), event.time
        else:
            self._begin(Gesture("wheel", event.time, event.time, event.point, event.notches, "left", event.modifiers))

    def _key(self, event: KeyEvent) -> None:
        if not event.text and (event.name in _SILENT_KEYS or event.name.startswith("iso_")):
            return
        if event.name == "linefeed":  # some programs that send keys have it for Enter
            event = dataclasses.replace(event, name="enter")
        if self._is_a_key_tip(event):
            event = dataclasses.replace(event, text="")
        typing = self._current("type")
        if event.text and not typing:
            self._begin(typing := Gesture("type", event.time, event.time))
            self._caret = 0
        if typing and self._edit(typing, event):
            typing.end = event.time
        elif (press := self._current("press")) and press.text == event.chord and event.name != "enter":
            press.count, press.end = press.count + 1, event.time
        else:
            self._begin(Gesture("press", event.time, event.time, text=event.chord))

    def _edit(self, typing: Gesture, event: KeyEvent) -> bool:
        """Apply the key to the text typed so far, if it stays within that text. Return whether it did."""
        head, tail = typing.text[: self._caret], typing.text[self._caret :]
        if event.text:
            head += event.text
        elif event.chord == "backspace" and head:
            head = head[:-1]
        elif event.chord == "ctrl+backspace" and head:
            head = head.rstrip().removesuffix(head.split()[-1] if head.split() else "")
        elif event.chord == "delete" and tail:
            tail = tail[1:]
        elif event.chord == "left" and head:
            head, tail = head[:-1], head[-1] + tail
        elif event.chord == "right" and tail:
            head, tail = head + tail[0], tail[1:]
        elif event.chord == "end" and tail:
            head, tail = head + tail, ""
        else:
            return False
        typing.text, self._caret = head + tail, len(head)
        return True
