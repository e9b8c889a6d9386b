"""A gesture in words and a picture, at once. What it means as a step is known only after the next one."""

import cv2

from deskhand.sight.change import changed_boxes
from deskhand.sight.stage import Scenes
from deskhand.task.frame import Frame
from deskhand.task.geometry import Box
from deskhand.task.model import Place, Press
from deskhand.task.wording import describe_step
from deskhand.teaching.describe import item_at
from deskhand.teaching.gestures import Gesture

PICTURE = (420, 56)


def words_for(gesture: Gesture, before: Frame) -> str:
    if gesture.kind == "type":
        return "Type a secret" if gesture.secret else f'Type "{gesture.text}"'
    if gesture.kind == "press":
        return describe_step(Press(id=0, place=Place("", "main", "", (0, 0)), chord=gesture.text), {})
    if gesture.kind == "wheel":
        return "Scroll"
    scene = Scenes()(before, before.window_at(gesture.point))
    reach = scene.text_height * (1.5 if gesture.kind == "read" else 0.5)
    item = item_at(scene, scene.from_screen(Box.at(gesture.point))[:2], reach)
    if gesture.kind == "read" and not item:
        return "I see nothing to read here"
    text = scene.read(item.box).text if item in scene.phrases and item else ""
    return f"{gesture.kind.capitalize()} {text if len(text) > 1 else 'here'}"


def picture_of(gesture: Gesture, before: Frame, after: Frame) -> bytes:
    """A JPEG of where it happened; empty if nothing shows that."""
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
