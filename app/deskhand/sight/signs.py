"""Looks among the text that has just appeared for what a lesson promised, and for complaints."""

import numpy as np

from deskhand.sight.layout import Item, ink_and_paper
from deskhand.sight.likeness import likeness, misfit, sketch
from deskhand.sight.patterns import share_shown
from deskhand.sight.pixels import decoded
from deskhand.sight.scene import Scene, ink_of
from deskhand.task import template
from deskhand.task.geometry import Box
from deskhand.task.model import Mark
from deskhand_resources import vocabulary

ENOUGH_OF_THE_WORDING = 0.7
READINGS_FOR_A_SIGN = 4
# So alike that the text need not be read.
SAME_INK = 0.97
# A few new phrases are all read for complaints; of a whole new page, only the red ones and the first long ones.
READINGS_FOR_COMPLAINTS = 6
LONGEST_MESSAGE = 70  # in line heights


def find_sign(scene: Scene, items: list[Item], sign: Mark, values: template.Values) -> str | None:
    """The text in which the sign shows."""
    wanted = template.fill(sign.text, values, open_as="00")
    boxes = [item.box for item in items if not item.is_icon]
    if sign.picture and wanted == sign.shown:
        taught = ink_of(decoded(sign.picture), sign.picture.inner)
        if any(misfit(taught, box) < 0.06 and likeness(taught, scene.ink(box)) > SAME_INK for box in boxes):
            return wanted
    model = sketch(wanted)
    ranked = sorted(boxes, key=lambda box: misfit(model, box) - likeness(model, scene.ink(box)))
    for box in ranked[:READINGS_FOR_A_SIGN]:
        if misfit(model, box) > 1.2 and len(boxes) > READINGS_FOR_A_SIGN:
            continue
        text = scene.read(box).text
        if share_shown(sign.text, values, text) < ENOUGH_OF_THE_WORDING and box.w > 12 * box.h:
            text = " ".join(reading.text for reading in scene.read_all(_with_wrapped_lines(box, boxes)))
        if share_shown(sign.text, values, text) >= ENOUGH_OF_THE_WORDING:
            return text
    return None


def _with_wrapped_lines(line: Box, boxes: list[Box]) -> list[Box]:
    return [box for box in boxes if box.gap_x(line) < 0 and box.gap_y(line) < line.h][:3]


def complaints(scene: Scene, items: list[Item]) -> dict[str, str]:
    """Words of error in the items, each with the phrase that it stands in."""
    boxes = [item.box for item in items if not item.is_icon and 2 <= item.box.w / item.box.h <= LONGEST_MESSAGE]
    if len(boxes) > READINGS_FOR_COMPLAINTS:
        red = [box for box in boxes if _is_red(scene, box)]
        sentences = [box for box in boxes if box.w >= 12 * box.h and box not in red]
        boxes = red[: READINGS_FOR_COMPLAINTS - 2] + sentences[:2]
    return {word: reading.text for reading in scene.read_all(boxes) for word in complaint_words(reading.text)}


def complaint_words(text: str) -> list[str]:
    return ["".join(word.casefold().split()) for word in vocabulary("complaints").findall(text)]


def _is_red(scene: Scene, box: Box) -> bool:
    blue, green, red = np.array(ink_and_paper(scene.image, box)).T
    return bool((red - np.maximum(blue, green) > [45, 18]).any())
