"""What a model gets to see: the window in front, and a numbered list of what sight found in it."""

import difflib
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote_plus

import cv2
import numpy as np

from deskhand.agent.reply import Mistake
from deskhand.sight.reading import blurred
from deskhand.sight.scene import Scene
from deskhand.task.frame import Frame, Image, Window
from deskhand.task.geometry import Box, Point
from deskhand.teaching import surroundings as around

# A line takes some 40 ms to read the first time, and 12 tokens each time.
MOST_PHRASES, MOST_ICONS, MOST_FIELDS = 200, 60, 40
HIDDEN = "•••"
# Of a secret's characters, in a line that may have been misread or cut off.
SECRET_SHARE = 0.6


@dataclass(frozen=True)
class Element:
    kind: Literal["text", "field", "icon"]
    text: str  # of a field or an icon, the label beside it
    box: Box  # on screen


@dataclass(frozen=True)
class View:
    frame: Frame
    scenes: list[Scene]  # of the windows that are shown, the topmost first
    box: Box
    image: Image
    title: str
    elements: list[Element]  # numbered from 1
    others: list[str]  # the titles of the windows that are not shown
    is_whole: bool = True

    def scene_at(self, point: Point) -> Scene:
        window = self.frame.window_at(point)
        if scene := next((scene for scene in self.scenes if scene.window.id == window.id), None):
            if scene.to_screen(scene.box).holds(point):
                return scene
        raise Mistake("That point is outside the window that you see.")

    def named(self, label: str, prefer_fields: bool) -> Element:
        """One match or none, as in a replay."""
        wanted = blurred(label).rstrip(":")
        found = [one for one in self.elements if wanted and blurred(one.text).rstrip(":") == wanted]
        fields, texts = ([one for one in found if one.kind == kind] for kind in ("field", "text"))
        found = (fields or texts or found) if prefer_fields else (texts or found)
        if len(found) != 1:
            numbers = " and ".join(str(self.elements.index(one) + 1) for one in found[:8])
            raise Mistake(f"That label fits items {numbers}. Give one." if found else "Nothing has that label.")
        return found[0]

    def signature(self, with_digits: bool = True) -> int:
        icons = [s.fingerprint(item) for s in self.scenes for item in s.items if item.is_icon and item.box.w > 4]
        texts = "|".join([self.title, *(one.text for one in self.elements)])
        return hash((texts if with_digits else re.sub(r"\d+", "", texts), *icons))

    def picture(self, size: Point) -> bytes:
        if not self.scenes:
            return b""
        return cv2.imencode(".png", cv2.resize(self.image, size, interpolation=cv2.INTER_AREA))[1].tobytes()


def view_of(
    frame: Frame, may_see: Callable[[Window], bool], secrets: Collection[str], heed_stop: Callable[[], object]
) -> View:
    """Other windows stay out of the picture, and so does any line that shows a secret."""
    real = [window for window in frame.windows if window.kind in ("main", "dialog")]
    front = frame.active if frame.active.id or not real else real[0]
    popups = [window for window in frame.windows if window.kind == "popup" and window.app == front.app]
    shown = [*popups, front] if front.id and may_see(front) else []
    scenes = [scene for window in shown if (scene := Scene(frame, window)).box.area]
    box = Box.around(scene.to_screen(scene.box) for scene in scenes) if scenes else frame.box
    image, elements = np.zeros_like(frame.image), []
    for scene in reversed(scenes):
        image[scene.to_screen(scene.box).slices] = scene.image
        for covered in scene.covered:
            image[scene.to_screen(covered.clipped(scene.box)).slices] = 0
    for scene in scenes:
        texts = []
        for item in scene.phrases[: None if secrets else MOST_PHRASES]:
            heed_stop()
            if holds_secret((reading := scene.read(item.box)).text, secrets):
                image[scene.to_screen(item.box).grown(3).slices] = 0
                texts.append(Element("text", HIDDEN, scene.to_screen(item.box)))
            elif reading.is_text:
                texts.append(Element("text", reading.text, scene.to_screen(item.box)))
        found = [*texts[:MOST_PHRASES], *_fields(scene, texts), *_icons(scene, texts)]
        elements += _in_reading_order(found)
    titles = [HIDDEN if holds_secret(unquote_plus(w.title), secrets) else w.title for w in (front, *real)]
    others = [title for title, window in zip(titles[1:], real, strict=True) if window not in shown and may_see(window)]
    is_whole = all(len(scene.phrases) <= MOST_PHRASES for scene in scenes)
    return View(frame, scenes, box, image[box.slices], titles[0] * bool(scenes), elements, others, is_whole)


def _in_reading_order(elements: list[Element]) -> list[Element]:
    rows: list[list[Element]] = []
    for one in sorted(elements, key=lambda one: one.box.cy):
        if rows and one.box.cy - (first := rows[-1][0].box).cy <= min(first.h, one.box.h) / 2:
            rows[-1].append(one)
        else:
            rows.append([one])
    return [one for row in rows for one in sorted(row, key=lambda one: one.box.x)]


def holds_secret(text: str, secrets: Collection[str]) -> bool:
    seen = blurred(text)
    for secret in map(blurred, secrets):
        blocks = difflib.SequenceMatcher(None, secret, seen, autojunk=False).get_matching_blocks()
        if secret and (
            secret in seen or sum(b.size for b in blocks if b.size > 2) > max(SECRET_SHARE * len(secret), 3)
        ):
            return True
    return False


def is_button(scene: Scene, control: Box) -> bool:
    """What it holds stands in its middle."""
    inside = [item.box for item in scene.inside(control) if item.box.w > 4]
    centred = bool(inside) and abs(Box.around(inside).cx - control.cx) <= scene.text_height
    return centred and len(inside) <= 3


def is_field(scene: Scene, box: Box) -> bool:
    em, inside = scene.text_height, scene.inside(box)
    if box.w < 2.5 * em or box.h < 1.1 * em or box.area > 0.5 * scene.box.area or is_button(scene, box):
        return False
    holds_boxes = any(other != box and box.covers(other) and other.w > 2 * em for other in scene.surfaces)
    edge_to_edge = box.x <= 1 and box.right >= scene.box.right - 1
    return len(inside) <= 3 and not holds_boxes and not edge_to_edge and not around.is_cell(scene, box)


def _fields(scene: Scene, texts: list[Element]) -> Iterator[Element]:
    known = {one.box: one.text for one in texts}
    for box in [box for box in scene.surfaces[-4 * MOST_FIELDS :] if is_field(scene, box)][:MOST_FIELDS]:
        near = [*around.label_of(scene, box, ("left", "above")), *(item.box for item in scene.inside(box))]
        label = next((known[place] for place in map(scene.to_screen, near) if place in known), "")
        yield Element("field", label, scene.to_screen(box))


def _icons(scene: Scene, texts: list[Element]) -> Iterator[Element]:
    known, em = {one.box for one in texts}, scene.text_height
    boxes = (scene.to_screen(item.box) for item in scene.items if min(item.box.w, item.box.h) >= 0.6 * em)
    for box in [box for box in boxes if box not in known and box.w < 4 * box.h][:MOST_ICONS]:
        row = (one for one in texts if one.box.same_row(box))
        yield Element(
            "icon", min(row, key=lambda one: one.box.distance(box), default=Element("text", "", box)).text, box
        )
