"""Finds the screen on which a step was taught, among the stored lessons of its task."""

import contextlib
import itertools
from functools import partial
from typing import NamedTuple

import msgspec

from deskhand.screen.relations import containers_of
from deskhand.screen.screen import Screen
from deskhand.screen.screens import screen_of
from deskhand.service.library.library import Library
from deskhand.task import tree
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.model.step_parts import by_a_click, gestures_of
from deskhand.task.model.steps import FileChoice, Fill, Keying, Pointed, Step, Typing
from deskhand.task.model.tasks import Task
from deskhand.teaching.recording import lesson_format
from deskhand.teaching.recording.gestures import Gesture

LESSONS_SEARCHED = 5
# A click on the padding of a button or a row may be this many of their widths from the words that it is known by.
REACH = 3


class TaughtScreen(NamedTuple):
    screen: Screen
    point: Point | None  # where the lesson pointed, relative to the window


def shown_gesture(step: Step) -> Step:
    """Returns the gesture that best shows what the step acts on: the field that it fills, or else its own."""
    if isinstance(step, Fill):
        return gestures_of(by_a_click(step))[0]
    return gestures_of(step)[0] if isinstance(step, FileChoice) else step


def taught_screen(library: Library, task: Task, step: Step) -> TaughtScreen | None:
    """Returns None if no lesson has the step, as for a task that was imported."""
    wanted = step if isinstance(step, Fill) and step.tabs is not None else shown_gesture(step)
    for lesson in library.store.lessons(task.name, LESSONS_SEARCHED):
        with contextlib.suppress(msgspec.DecodeError, ValueError):
            bodies = library.store.moments(lesson)
            outlines = [lesson_format.outline_of(body) for body in bodies]
            if (index := _moment_of(wanted, task, outlines)) is None:
                continue
            gesture, windows = outlines[index]
            assert gesture
            window = _window_of(gesture, windows)
            # Keys show only afterwards.
            later = index + (isinstance(wanted, Typing) and index + 1 < len(bodies))
            frame = lesson_format.last_view(bodies[later], partial(library.store.picture, lesson))
            if window and (window := frame.window(window.id)):
                screen = screen_of(frame, window)
                return TaughtScreen(screen, screen.local(gesture.point) if gesture.points else None)
    return None


def _moment_of(wanted: Step, task: Task, outlines: list[tuple[Gesture | None, tuple[Window, ...]]]) -> int | None:
    """Goes through the task and the lesson side by side, as two pages may have a button in the same place."""
    start = 0
    for step in tree.steps_in(task.steps):
        for one in gestures_of(step):
            fitting = [n for n, (gesture, windows) in enumerate(outlines) if gesture and _fits(one, gesture, windows)]
            index = next((n for n in fitting if n >= start), fitting[-1] if fitting else None)
            if one == wanted:
                return index
            start = start if index is None else max(start, index + 1)
    return None


def _window_of(gesture: Gesture, windows: tuple[Window, ...]) -> Window | None:
    return next((one for one in windows if (one.box.holds(gesture.point) if gesture.points else one.active)), None)


def _fits(step: Step, gesture: Gesture, windows: tuple[Window, ...]) -> bool:
    window, place = _window_of(gesture, windows), step.place
    if not window or window.app != place.app:
        return False
    if not isinstance(step, Pointed):
        return gesture.text == step.chord if isinstance(step, Keying) else gesture.kind == "type"
    point = Box.at((gesture.point[0] - window.box.x, gesture.point[1] - window.box.y))
    box = step.target.shown_at or step.target.box
    is_near = box.gap_y(point) <= place.text_height and box.gap_x(point) <= REACH * max(place.text_height, box.w)
    return gesture.points and gesture.kind != "wheel" and window.kind == place.kind and is_near


def outlines_of(step: Step, screen: Screen) -> tuple[Box | None, list[Box]]:
    """Returns the box of the step's target, and those of the row, the section or the texts that it is known by."""
    gesture = shown_gesture(step)
    target = gesture.target if isinstance(gesture, Pointed) else gesture.into if isinstance(gesture, Typing) else None
    if not target or target.kind == "area":
        return None, []
    around = [scope.key.box for scope in target.scopes if scope.needed]
    keys = [scope.key.box for scope in target.scopes if scope.relation == "in"]
    if keys or target.in_row:
        containers = containers_of(screen.at(target.box.centre))
        fitting = (
            one.box for one in containers if all(one.box.holds(key.centre) for key in keys) and (keys or one.is_record)
        )
        around += itertools.islice(fitting, 1)
    return target.box, around
