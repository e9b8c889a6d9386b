"""Removes the underline of an access key, as in a menu on Windows. With it, "File" reads as "Eile"."""

import cv2
import numpy as np

from deskhand.task.display.frame import Image

# These are shares of the brightest ink. An underline is drawn without smoothing, unlike the foot of a round letter.
INK, SOLID = 0.35, 0.85
# These are shares of the line's height.
LOWEST_LETTER, WIDEST_LETTER, THICKEST = 0.4, 1.1, 0.1


def without_underline(line: Image) -> Image:
    """`line` is a crop in which the ink is bright. An underscore stays, as no letter stands on it."""
    height, inked = len(line), (line > INK * line.max()).astype(np.uint8)
    bottoms = [y + h for _, y, _, h in _blots(inked) if h >= LOWEST_LETTER * height]
    if not bottoms or (baseline := min(bottoms)) >= height:
        return line
    marks = [
        (slice(baseline + y, baseline + y + h), slice(x, x + w))
        for x, y, w, h in _blots(inked[baseline:])
        if h <= max(THICKEST * height, 1) and h < w <= WIDEST_LETTER * height
    ]
    solid = [mark for mark in marks if line[mark].min() >= SOLID * line.max() and inked[: baseline - 2, mark[1]].any()]
    if len(solid) != 1:
        return line
    line = line.copy()
    line[solid[0]] = 0
    return line[: int(np.flatnonzero(line.any(axis=1))[-1]) + 2]


def _blots(inked: Image) -> list[list[int]]:
    """Return the left, top, width and height of each connected part."""
    return list(cv2.connectedComponentsWithStats(inked)[2][1:, :4].tolist())
