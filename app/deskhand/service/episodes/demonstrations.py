"""Turns what a person or a replay did into the lines of a training set, as a model would have seen and done it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2

from deskhand.agent.action_executor import has_changed
from deskhand.agent.actions import UNCHANGED
from deskhand.agent.models.model_choice import ModelChoice
from deskhand.agent.prompt import screen_lines
from deskhand.agent.screen_view import ScreenView, view_of
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box, Point
from deskhand.teaching import preview
from deskhand.teaching.recording.gestures import Gesture

Line = dict[str, Any]
_READER = ModelChoice("compatible", "", "", "pixels")


class Demonstrated(NamedTuple):
    frame: Frame  # just before it
    gesture: Gesture | None  # None for the screen at the end


def lines_of(episode: str, shown: Iterable[Demonstrated], answer: str, folder: Path) -> Iterator[Line]:
    """Yields a line for each gesture, and one that finishes. A secret ends them, as a later screen might show it."""
    earlier: tuple[Line, Frame] | None = None
    for number, (frame, gesture) in enumerate(shown, 1):
        if earlier:
            change = "the screen changed" if has_changed(earlier[1], frame) else UNCHANGED
            outcome = "it is read" if earlier[0]["action"]["action"] == "read" else change
            yield earlier[0] | {"result": f"{earlier[0]['reasoning']} -> {outcome}"}
        box, image = _area_of(frame, gesture), f"images/{episode}-{number}.png"
        (folder / image).write_bytes(cv2.imencode(".png", frame.image[box.slices])[1].tobytes())
        view = _view_within(box, frame, gesture)
        line = {
            "episode": episode,
            "step": number,
            "observation": {"image": image, "text": "\n".join(screen_lines(view, _READER)) if view.screens else ""},
            "reasoning": preview.words_for(gesture, frame) if gesture else "The job is done",
            "action": _action(gesture, box, view) if gesture else {"action": "finish", "text": answer},
        }
        earlier = line, frame
        if gesture and gesture.secret:
            break
    if earlier:
        yield earlier[0] | {"result": ""}


def _area_of(frame: Frame, gesture: Gesture | None) -> Box:
    """Returns the area of the gesture's windows. The picture is cropped to it, to hide whatever else was open."""
    touched = [frame.window_at(gesture.point)] if gesture and gesture.points else []
    touched += [frame.window_at(gesture.to)] if gesture and gesture.kind == "drag" else []
    behind = [frame.active] if not touched or touched[0].kind == "popup" else []
    return Box.around(window.box for window in (*touched, *behind)).clipped(frame.box)


def _view_within(box: Box, frame: Frame, gesture: Gesture | None) -> ScreenView:
    """A model sees only the front window. So the view is empty if the gesture went to another one."""
    is_in_front = not (gesture and gesture.points) or frame.window_at(gesture.point).app == frame.active.app
    return view_of(frame, lambda window: is_in_front and box.covers(window.box.clipped(frame.box)), (), lambda: None)


def _action(gesture: Gesture, box: Box, view: ScreenView) -> Line:
    def at(point: Point, prefix: str = "") -> Line:
        there = [(one.box.area, number) for number, one in enumerate(view.elements, 1) if one.box.holds(point)]
        item = {f"{prefix}item": min(there)[1]} if there else {}
        return item | {f"{prefix}x": point[0] - box.x, f"{prefix}y": point[1] - box.y}

    if gesture.kind == "type":
        return {"action": "secret"} if gesture.secret else {"action": "type", "text": gesture.text}
    if gesture.kind == "press":
        return {"action": "press", "keys": gesture.text, "count": gesture.count}
    held = {"keys": "+".join(gesture.modifiers)} if gesture.modifiers else {}
    details: dict[str, Line] = {
        "click": {"button": gesture.button, "count": gesture.count},
        "drag": at(gesture.to, "to_"),
        "wheel": {"action": "scroll", "right": gesture.to[0], "down": gesture.to[1]},
    }
    return {"action": gesture.kind} | at(gesture.point) | held | details.get(gesture.kind, {})
