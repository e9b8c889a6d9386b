"""Measures how alike two pieces of ink look. This costs a thousandth of a reading, so it decides what to read first."""

import functools
import math
import unicodedata

import cv2
import numpy as np

from deskhand.task.display.frame import Image
from deskhand.task.display.geometry import Box

_HEIGHT = 12
_NARROWEST, _WIDEST, _BLUR = 6, 240, (5, 3)
_TINY = 1e-6
# These lay out the page that a text is sketched on: its height, the width for each letter and the spare width, all in
# pixels, and then the text's origin and font scale.
_PAGE, _LETTER, _SPARE, _START, _FONT_SIZE = 56, 30, 20, (4, 38), 0.9
# An underline lies below this share of a line's height, has this share of the strongest ink, and of the line's width.
_BASELINE, _RULE_INK, _RULE_LENGTH = 0.7, 0.25, 0.7
LONGEST_SKETCH, REMEMBERED_SKETCHES = 300, 256


def likeness(first: Image, second: Image) -> float:
    """Return a likeness from -1 to 1, whatever the sizes. The same words in the same font score 0.75 or more."""
    width = min(max(round(_HEIGHT * first.shape[1] / first.shape[0]), _NARROWEST), _WIDEST)
    return float(np.vdot(_outline(first, width), _outline(second, width)))


def not_underlined(ink: Image) -> Image:
    """Return the ink without a line under all of it, which would outweigh the letters of a link."""
    lower = ink[round(_BASELINE * len(ink)) :]
    ruled = np.flatnonzero((lower > _RULE_INK * ink.max()).mean(axis=1) > _RULE_LENGTH)
    if not ruled.size:
        return ink
    ink = ink.copy()
    ink[round(_BASELINE * len(ink)) + ruled] = 0
    return ink


def likeness_of_ends(model: Image, ink: Image, share: float) -> float:
    """Return the likeness of the starts or of the ends, whichever is greater.

    Only the ends are compared, because a value of another length shifts the rest of the text.
    """
    length = min(share * model.shape[1] / model.shape[0], ink.shape[1] / ink.shape[0])
    a, b = max(round(length * model.shape[0]), 2), max(round(length * ink.shape[0]), 2)
    return max(likeness(model[:, :a], ink[:, :b]), likeness(model[:, -a:], ink[:, -b:]))


def _outline(ink: Image, width: int) -> Image:
    small: Image = cv2.resize(ink, (width, _HEIGHT), interpolation=cv2.INTER_AREA).astype(np.float32)
    small = cv2.GaussianBlur(small, _BLUR, 0)
    small = small - cv2.mean(small)[0]
    return small / max(cv2.norm(small), _TINY)


def misfit(model: Image, box: Box) -> float:
    """Return how far the box's aspect ratio is from the model's, as a log ratio."""
    return abs(math.log((box.w + 1) / (box.h + 1) * model.shape[0] / model.shape[1]))


@functools.lru_cache(REMEMBERED_SKETCHES)
def sketch(text: str) -> Image:
    """Draw roughly how this text looks in a typical interface font."""
    letters = "".join(
        c if c.isascii() else "EB" if unicodedata.east_asian_width(c) in "WF" else "o"
        for c in unicodedata.normalize("NFKD", text[:LONGEST_SKETCH])
        if not unicodedata.combining(c)
    )
    page = np.zeros((_PAGE, _LETTER * len(letters) + _SPARE), np.uint8)
    cv2.putText(page, letters, _START, cv2.FONT_HERSHEY_SIMPLEX, _FONT_SIZE, (255,), 1, cv2.LINE_AA)
    x, y, w, h = cv2.boundingRect(page)
    return page[Box(x, y, w, h).grown(2).slices] if w else page
