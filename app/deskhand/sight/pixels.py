"""The cheapest evidence: the taught pixels themselves, at the taught size."""

import functools
from typing import NamedTuple

import cv2
import numpy as np

from deskhand.sight.scene import Scene
from deskhand.task.errors import BadInput
from deskhand.task.frame import Image
from deskhand.task.geometry import Box, Point
from deskhand.task.model import Picture

# Correlation from which a place may hold the same text on another background or between pixels.
NEAR_COPY = 0.8
# The same for the shrunken search, in which a copy loses up to 0.25 by falling between pixels.
COARSE_COPY = 0.62
MOST_COPIES = 60
# Grey levels by which a pixel of an exact copy may differ.
SAME_PIXEL = 10


class Copy(NamedTuple):
    box: Box
    exact: bool  # the same pixels in the same surroundings


def take_picture(scene: Scene, box: Box, of_text: bool = False) -> Picture:
    """Text gets room at its ends, which shows that no more letters follow."""
    whole = (box.grown(0.8 * box.h, 2) if of_text else box.grown(3)).clipped(scene.box)
    return Picture(cv2.imencode(".png", scene.grey[whole.slices])[1].tobytes(), box.moved(-whole.x, -whole.y))


@functools.lru_cache(256)
def decoded(picture: Picture) -> Image:
    grey = cv2.imdecode(np.frombuffer(picture.png, np.uint8), cv2.IMREAD_GRAYSCALE) if picture.png else None
    if grey is None or not picture.inner.area or not Box(0, 0, *grey.shape[::-1]).covers(picture.inner):
        raise BadInput("A picture in this task is damaged. Teach the task again.")
    return grey


def find_copies(scene: Scene, picture: Picture) -> list[Copy]:
    """Every place that looks like the picture, so that one exact copy is known to be the only one."""
    whole, inner = decoded(picture), picture.inner
    core = inner.grown(2).clipped(Box(0, 0, *whole.shape[::-1]))
    patch = whole[core.slices]
    if core.w >= scene.box.w or core.h >= scene.box.h:
        return []
    step = 4 if inner.h >= 26 else 3 if inner.w >= 40 else 2
    coarse = np.abs(cv2.matchTemplate(_shrunk(scene.grey, step), _shrunk(patch, step), cv2.TM_CCOEFF_NORMED))
    copies = []
    for _, (x, y) in peaks(coarse, COARSE_COPY, (core.w // step, core.h // step), MOST_COPIES):
        region = Box(x * step, y * step, core.w, core.h).grown(step + 1).clipped(scene.box)
        if region.w < core.w or region.h < core.h:
            continue
        fine = np.abs(cv2.matchTemplate(scene.grey[region.slices], patch, cv2.TM_CCOEFF_NORMED))
        _, score, _, (dx, dy) = cv2.minMaxLoc(fine)
        if score < NEAR_COPY:
            continue
        left, top = region.x + dx - core.x, region.y + dy - core.y
        seen = scene.grey[Box(left, top, *whole.shape[::-1]).slices]
        exact = seen.shape == whole.shape and cv2.norm(seen, whole, cv2.NORM_INF) <= SAME_PIXEL
        copies.append(Copy(inner.moved(left, top), exact))
    return copies


def peaks(scores: Image, least: float, size: Point, most: int) -> list[tuple[float, Point]]:
    """The best places of a score map that do not overlap. Uses the map up."""
    found: list[tuple[float, Point]] = []
    while len(found) < most:
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        if score < least:
            break
        found.append((score, (x, y)))
        scores[Box.at((x, y)).grown(max(size[0] * 0.6, 1), max(size[1] * 0.6, 1)).slices] = 0
    return found


def _shrunk(grey: Image, step: int) -> Image:
    height, width = (max(side // step, 1) for side in grey.shape)
    small = cv2.resize(grey[: height * step, : width * step], (width, height), interpolation=cv2.INTER_AREA)
    return cv2.blur(small, (2, 2))
