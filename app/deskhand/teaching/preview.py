"""Previews a gesture at once, in words and a picture. Its meaning as a step is known only after the next gesture."""

import cv2

from deskhand.screen.matching import LONGEST_QUOTE, tidy
from deskhand.screen.pixels.change import changed_boxes
from deskhand.screen.pointing.subject import subject_at
from deskhand.screen.screens import screen_of
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box
from deskhand.task.model.steps import Place, Press
from deskhand.task.wording import describe_step
from deskhand.teaching.locators.value_locators import value_at
from deskhand.teaching.recording.gestures import Gesture

PICTURE = (420, 56)


def words_for(gesture: Gesture, before: Frame) -> str:
    if gesture.kind == "type":
        return "Type a secret" if gesture.secret else f'Type "{gesture.text}"'
    if gesture.kind == "press":
        return describe_step(Press(id=0, place=Place("", "main", "", (0, 0)), chord=gesture.text), {})
    if gesture.kind == "wheel":
        return "Scroll"
    screen = screen_of(before, before.window_at(gesture.point))
    found = (value_at if gesture.kind == "read" else subject_at)(screen, screen.local(gesture.point))
    if not found:
        return "I see nothing to read here"
    element, control = found[1], found[1].control
    text = tidy(element.name)[:LONGEST_QUOTE] if element.is_text or control else ""
    if gesture.kind == "click" and len(text) > 1 and control and control.role == "button":
        return f'Press "{text}"'
    return f"{gesture.kind.capitalize()} {text if len(text) > 1 else 'here'}"


def picture_of(gesture: Gesture, before: Frame, after: Frame) -> bytes:
    """Return a JPEG of where the gesture happened, or empty bytes if there is nothing to show."""
    if gesture.points:
        frame, (x, y) = before, gesture.point
    elif gesture.kind == "type" and not gesture.secret and (changes := changed_boxes(before.image, after.image)):
        frame, (x, y) = after, max(changes, key=lambda box: box.area).centre
    else:
        return b""
    (width, height), window = PICTURE, frame.window_at((x, y)).box.clipped(frame.box)
    left = max(min(x - width * 2 // 3, window.right - width), window.x)
    box = Box(left, max(min(y - height // 2, window.bottom - height), window.y), width, height).clipped(window)
    return cv2.imencode(".jpg", frame.image[box.slices])[1].tobytes() if box.area else b""
