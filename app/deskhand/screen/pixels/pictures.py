"""Crops, decodes and helps to find the small pictures that a task keeps of its targets."""

import functools

import cv2
import numpy as np

from deskhand.screen.pixels.canvas import MARGIN, Canvas
from deskhand.task.display.frame import Image
from deskhand.task.display.geometry import Box, Point
from deskhand.task.errors import BadInput
from deskhand.task.model.locators import Crop

# Matches that are closer together than this share of the picture's size count as one.
SAME_PEAK = 0.6
REMEMBERED_PICTURES = 256


def take_picture(canvas: Canvas, box: Box) -> Crop:
    whole = box.grown(MARGIN).clipped(canvas.box)
    return Crop(cv2.imencode(".png", canvas.grey[whole.slices])[1].tobytes(), box.moved(-whole.x, -whole.y))


@functools.lru_cache(REMEMBERED_PICTURES)
def decoded(picture: Crop) -> Image:
    grey = cv2.imdecode(np.frombuffer(picture.png, np.uint8), cv2.IMREAD_GRAYSCALE) if picture.png else None
    if grey is None or not picture.inner.area or not Box(0, 0, *grey.shape[::-1]).covers(picture.inner):
        raise BadInput("A picture in this task is damaged. Teach the task again.")
    return grey


def peaks(scores: Image, least: float, size: Point, most: int) -> list[tuple[float, Point]]:
    """Return the best places in a score map that do not overlap. This overwrites `scores`."""
    found: list[tuple[float, Point]] = []
    while len(found) < most:
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        if score < least:
            break
        found.append((score, (x, y)))
        scores[Box.at((x, y)).grown(max(size[0] * SAME_PEAK, 1), max(size[1] * SAME_PEAK, 1)).slices] = 0
    return found
