"""Paints over what a stored picture must not show."""

from collections.abc import Collection, Iterable

import numpy as np

from deskhand.task.display.frame import Frame, Image
from deskhand.task.display.geometry import Box

GREY = 128


def only_windows(frame: Frame, own: Collection[int]) -> Image:
    """Return the picture with all but these windows in grey. The id 0 stands for what lies outside every window."""
    image = frame.image.copy() if 0 in own or not frame.windows else np.full_like(frame.image, GREY)
    for window in reversed(frame.windows):
        part = window.box.clipped(frame.box).slices
        image[part] = frame.image[part] if abs(window.id) in own else GREY

    return image


def without_ink(image: Image, boxes: Iterable[Box]) -> Image:
    """Return the picture with each box in the colour that most of it has, so that a field looks empty."""
    image, whole = image.copy(), Box(0, 0, image.shape[1], image.shape[0])
    for box in boxes:
        if (part := image[box.clipped(whole).slices]).size:
            part[:] = np.median(part, axis=(0, 1))
    return image
