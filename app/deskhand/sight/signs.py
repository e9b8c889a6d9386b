"""Looks among the text that has just appeared for what a lesson promised, and for complaints."""

import numpy as np

from deskhand.sight.layout import Item, ink_and_paper
from deskhand.sight.likeness import likeness, likeness_of_ends, misfit, sketch
from deskhand.sight.patterns import share_shown
from deskhand.sight.pixels import decoded
from deskhand.sight.scene import Scene, ink_of
from deskhand.task import template
from deskhand.task.frame import Image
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
    models = [sketch(wanted)]
    if sign.picture:  # it knows how long the open holes were
        models.append(taught := ink_of(decoded(sign.picture), sign.picture.inner))
        copies = (box for box in boxes if misfit(taught, box) < 0.06 and likeness(taught, scene.ink(box)) > SAME_INK)
        if wanted == sign.shown and any(copies):
            return wanted
    ranked = sorted(boxes, key=lambda box: min(misfit(m, box) - _likeness_at_an_end(m, scene.ink(box)) for m in models))
    for box in ranked[:READINGS_FOR_A_SIGN]:
        if min(misfit(model, box) for model in models) > 1.2 and len(boxes) > READINGS_FOR_A_SIGN:
            continue
        text = scene.read(box).text
        if share_shown(sign.text, values, text) < ENOUGH_OF_THE_WORDING and box.w > 12 * box.h:
            text = " ".join(reading.text for reading in scene.read_all(_with_wrapped_lines(box, boxes)))
        if share_shown(sign.text, values, text) >= ENOUGH_OF_THE_WORDING:
            return text
    return None


def _likeness_at_an_end(model: Image, ink: Image) -> float:
    return max(likeness(model, ink), likeness_of_ends(model, ink, 0.25))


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
