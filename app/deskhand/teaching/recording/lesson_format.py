"""Defines the moments of a recorded lesson, and the form in which they are stored."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import msgspec
import numpy as np

from deskhand.task.display.accessible import Tree
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Point
from deskhand.task.display.sheet import SheetGlimpse
from deskhand.teaching.recording.gestures import Gesture


@dataclass(frozen=True)
class Moment:
    """A gesture with the frames that were shown since the previous one. A lesson's last moment has no gesture."""

    views: tuple[Frame, ...]
    gesture: Gesture | None
    released: Frame | None = None  # the screen at the end of a drag
    sheets: tuple[SheetGlimpse, ...] = ()  # those since the start of the previous gesture
    # The other windows that were in front meanwhile. They are never stored, as the user may only have passed through.
    glances: tuple[Frame, ...] = ()


class _StoredView(msgspec.Struct, omit_defaults=True):
    picture: str
    windows: tuple[Window, ...]
    pointer: Point
    time: float
    trees: dict[int, Tree] = {}
    pointed: str = ""


class _StoredMoment(msgspec.Struct, omit_defaults=True):
    views: tuple[_StoredView, ...]
    gesture: Gesture | None
    released: _StoredView | None
    sheets: tuple[SheetGlimpse, ...] = ()


class _Windows(msgspec.Struct):
    windows: tuple[Window, ...]


class _Outline(msgspec.Struct):
    views: tuple[_Windows, ...]
    gesture: Gesture | None


def outline_of(text: str) -> tuple[Gesture | None, tuple[Window, ...]]:
    """Return a stored moment's gesture and the windows at that time. That is much quicker than unpacking it."""
    outline = msgspec.json.decode(text, type=_Outline)
    return outline.gesture, outline.views[-1].windows


def pack(moment: Moment, keep: Callable[[str, Callable[[], bytes]], None]) -> str:
    """Return the moment as JSON. `keep` gets each picture's name, and a function that makes its PNG if it is new."""

    def stored(frame: Frame) -> _StoredView:
        name = f"{frame.time:.6f}-{zlib.crc32(np.ascontiguousarray(frame.image).data):08x}"  # it may be blanked anew
        keep(name, lambda: cv2.imencode(".png", frame.image, [cv2.IMWRITE_PNG_COMPRESSION, 1])[1].tobytes())
        return _StoredView(name, frame.windows, frame.pointer, frame.time, dict(frame.trees), frame.pointed)

    gesture = moment.gesture
    if gesture and gesture.secret:
        gesture = msgspec.structs.replace(gesture, text="")
    released = stored(moment.released) if moment.released else None
    return msgspec.json.encode(
        _StoredMoment(tuple(map(stored, moment.views)), gesture, released, moment.sheets)
    ).decode()


def unpack(text: str, picture: Callable[[str], bytes]) -> Moment:
    stored = msgspec.json.decode(text, type=_StoredMoment)
    released = _frame(stored.released, picture) if stored.released else None
    return Moment(tuple(_frame(view, picture) for view in stored.views), stored.gesture, released, stored.sheets)


def last_view(text: str, picture: Callable[[str], bytes]) -> Frame:
    return _frame(msgspec.json.decode(text, type=_StoredMoment).views[-1], picture)


def _frame(view: _StoredView, picture: Callable[[str], bytes]) -> Frame:
    png = picture(view.picture)
    image = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR) if png else None
    if image is None:
        raise ValueError(f"picture {view.picture} is damaged")
    return Frame(image, view.windows, view.pointer, view.time, view.trees, view.pointed)
