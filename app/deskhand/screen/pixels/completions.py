"""Detects that an application has auto-completed typed text, which it shows as selected letters right after it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.task.display.frame import Image
from deskhand.task.display.geometry import Box

# A selection differs from the background by more grey levels than this. Chromium's pale blue is 45 from white.
OTHER_PAPER = 30
NARROWEST = 3  # pixels: the width of a selected "l"; a caret is at most two wide
# A selection is at least LOWEST_BAND of its line's height, and its share of ink is between LEAST_INK and MOST_INK.
LOWEST_BAND, LEAST_INK, MOST_INK = 0.9, 0.05, 0.75
# As shares of a selection's height: the widest gap to the letters before it, and the greatest height of those letters.
TOUCHING, TALLEST_LETTERS = 0.25, 0.9


def is_completed(before: Canvas, canvas: Canvas, lines: list[Box], typed: str) -> bool:
    wanted = blurred(typed)
    for line in lines:
        if not blurred(canvas.read(line).text).startswith(wanted):
            continue
        area = Box.spanning(line.x, line.y - line.h // 2, line.right + line.h, line.bottom + line.h // 2)
        area = area.clipped(canvas.box)
        grey = canvas.grey[area.slices].astype(int)
        paper = int(
            np.bincount(canvas.grey[line._replace(x=max(line.x - 1, 0), w=line.h // 2).slices].ravel()).argmax()
        )
        for band in _bands(grey, paper, line.h):
            region = canvas.to_screen(band.moved(area.x, area.y)).slices
            is_new = not np.array_equal(before.frame.image[region], canvas.frame.image[region])
            if is_new and _follows_letters(grey, paper, band):
                return True
    return False


def _bands(grey: Image, paper: int, height: int) -> Iterator[Box]:
    """Yield the patches that have another background colour and ink on them. A block cursor has no ink."""
    tops: dict[tuple[int, int], tuple[int, int]] = {}
    bottoms = {}
    for y, row in enumerate(grey):
        cuts = [0, *(np.flatnonzero(np.abs(np.diff(row)) > 2) + 1).tolist(), len(row)]
        for run in pairwise(cuts[1:]):
            colour = int(row[run[0]])
            if run[1] - run[0] >= NARROWEST and abs(colour - paper) > OTHER_PAPER:
                if abs(tops.setdefault(run, (y, colour))[1] - colour) <= 2:
                    bottoms[run] = y + 1
    for (left, right), (top, colour) in tops.items():
        band = Box.spanning(left, top, right, bottoms[left, right])
        if (
            band.h >= LOWEST_BAND * height
            and LEAST_INK < (np.abs(grey[band.slices] - colour) > OTHER_PAPER).mean() < MOST_INK
        ):
            yield band


def _follows_letters(grey: Image, paper: int, band: Box) -> bool:
    """Return whether the band touches the letters before it and is taller than they are, unlike an "E" or a button."""
    inked = np.abs(grey[band.y : band.bottom, : band.x] - paper) > OTHER_PAPER
    return bool(
        inked[:, -max(int(TOUCHING * band.h), NARROWEST) :].any()
        and not inked[0].any()
        and inked.any(axis=1).mean() < TALLEST_LETTERS
    )
