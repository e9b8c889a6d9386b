"""Finds captions under large icons, as in a file manager."""

import numpy as np

from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.layout import ALIGNED, FAINT_EDGE, Item
from deskhand.task.display.geometry import Box

LONGEST_CAPTION = 5  # words
# In text heights: how far to each side and above a caption its picture is sought, and the widest gap between the two.
REACH_ASIDE, REACH_UP, WIDEST_GAP = 3, 8, 1.5
# A picture has this least height in text heights, and a width between these multiples of its own height.
LOWEST_PICTURE, NARROWEST, WIDEST = 1.7, 0.4, 1.7


def picture_above(canvas: Canvas, line: Box) -> Box | None:
    """Return the large icon that has this line as its caption, or None."""
    em = canvas.text_height
    reach = Box.spanning(
        line.cx - REACH_ASIDE * em, line.y - REACH_UP * em, line.cx + REACH_ASIDE * em, line.y - 2
    ).clipped(canvas.box)
    has_a_shape = any(item.is_icon for item in canvas.touching(reach)) or canvas.has_a_surface_in(reach)
    if reach.h < 2 * em or not has_a_shape:
        return None
    crop = canvas.grey[reach.slices].astype(np.int16)
    inked = np.abs(crop - np.median(crop[-1])) > FAINT_EDGE
    rows = np.flatnonzero(inked.any(axis=1))
    if not rows.size:
        return None
    # The picture reaches from the lowest ink up to the first empty rows.
    top = int(rows[np.flatnonzero(np.diff(rows, prepend=-reach.h) > 2)[-1]])
    columns = np.flatnonzero(inked[top:].any(axis=0))
    picture = Box.spanning(columns[0], top, columns[-1] + 1, rows[-1] + 1).moved(reach.x, reach.y)
    alone = reach.grown(-1, 0).covers(picture) and abs(picture.cx - line.cx) <= em / 2
    shaped = picture.h >= LOWEST_PICTURE * em and NARROWEST <= picture.w / picture.h <= WIDEST
    is_above = alone and shaped and picture.gap_y(line) <= WIDEST_GAP * em
    return picture if is_above and not _is_a_list(canvas, picture, line) else None


def _is_a_list(canvas: Canvas, picture: Box, line: Box) -> bool:
    """Return whether the supposed picture is really list entries, which a border beside them joins into one shape."""
    entries = (item.box for item in canvas.phrases if picture.holds(item.box.centre) and item.box.w > 2 * item.box.h)
    return sum(abs(box.x - line.x) <= ALIGNED and 2 * box.h > line.h for box in entries) >= 2


def captions_in(canvas: Canvas, phrase: Item) -> list[Box]:
    """Split a phrase into captions, because long captions can be as close together as words.

    The result is empty unless every word belongs to a caption with a picture above it.
    """
    words, found = list(phrase.words), []
    while words:
        runs = (words[:count] for count in range(1, min(len(words), LONGEST_CAPTION) + 1))
        if not (run := next((run for run in runs if picture_above(canvas, Box.around(run))), None)):
            return []
        found.append(Box.around(run))
        del words[: len(run)]
    return found
