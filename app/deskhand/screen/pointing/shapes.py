"""Finds the words that are written on a drawn shape, such as a room on a plan or a box in a diagram."""

import cv2
import numpy as np

from deskhand.screen.element import Element
from deskhand.screen.relations import LARGEST_RECORD
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Point

SAME_FILL = (6, 6, 6)  # how far each colour may be from that under the point
MOST_TEXTS = 3  # an area with more is a panel
AROUND = 2  # pixels


def words_on_shape(screen: Screen, point: Point) -> list[Element]:
    """Return the texts that lie wholly on the evenly coloured area around the point, whatever its outline."""
    image, window = screen.canvas.image, screen.box
    if not window.holds(point):
        return []
    mask = np.zeros((window.h + 2, window.w + 2), np.uint8)
    flags = cv2.FLOODFILL_MASK_ONLY | cv2.FLOODFILL_FIXED_RANGE | 4
    area = cv2.floodFill(image.copy(), mask, point, (0, 0, 0), SAME_FILL, SAME_FILL, flags)[0]
    if area > LARGEST_RECORD * window.area:
        return []

    def is_on_it(text: Element) -> bool:
        box = text.box.grown(AROUND)
        corners = ((x, y) for x in (box.x, box.right - 1) for y in (box.y, box.bottom - 1))
        return window.covers(box) and all(mask[y + 1, x + 1] for x, y in corners)

    texts = list(filter(is_on_it, screen.pixels.texts))
    return texts if len(texts) <= MOST_TEXTS else []


def as_told(screen: Screen, seen: Element) -> tuple[Screen, Element]:
    """Return the application's own element for words that were read off the picture, if it has one."""
    told = next((one for one in screen.told if one.is_text and one.visible.same_place(seen.box)), None)
    return (screen, told) if told else (screen.pixels, seen)
