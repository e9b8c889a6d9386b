"""Tells bold rows from plain ones. In many lists of mail, nothing else shows which are unread."""

import numpy as np

from deskhand.screen.element import Element
from deskhand.screen.pixels.canvas import Canvas
from deskhand.task.display.frame import Image
from deskhand.task.model.locators import Column

TYPE_FACE = Column("type face", label="the type", example="bold")
# A letter's stem as a share of a capital's height. Four fonts at 11 to 28 pixels measured 0.11 to 0.16, and from 0.18
# in bold. Between these two, nothing is said.
THICKEST_PLAIN, THINNEST_BOLD = 0.16, 0.17
LOWEST_WORD = 0.7  # of the usual height; a line that is cut off would seem bold
SHORTEST_WORD = 2  # in its own heights; a shorter text has too few stems to go by
# Shares of the strongest ink: what counts as ink at all, and as the body of a line and not its descenders.
INK, BODY = 0.25, 0.4


def face_of(canvas: Canvas, row: Element) -> str:
    """Return "bold" or "plain", or "" if the picture does not tell. Only the sender may be bold, or the subject."""
    words = canvas.words_in(row.visible) if row.is_all_in_view else []
    words = [box for box in words if box.h >= LOWEST_WORD * canvas.text_height]

    weights = sorted(weight_of(canvas.ink(box)) for box in words if box.w > SHORTEST_WORD * box.h)
    if not weights:
        return ""
    weight = float(np.median(weights[len(weights) // 2 :]))
    return "bold" if weight > THINNEST_BOLD else "plain" if weight < THICKEST_PLAIN else ""


def weight_of(ink: Image) -> float:
    """Return how thick the stems of a line of text are, for its height. Most strokes across a line are stems."""
    share = np.pad(ink / max(int(ink.max()), 1), ((0, 0), (1, 1)))
    inked, lines = share > INK, share.sum(axis=1)
    top, baseline = np.flatnonzero(inked.any(axis=1))[0], np.flatnonzero(lines > BODY * lines.max())[-1]
    edges = np.flatnonzero(np.diff(inked.ravel().astype(np.int8)))
    total = np.cumsum(share.ravel())
    widths = total[edges[1::2] + 1] - total[edges[::2] - 1]
    return float(np.median(widths) / (baseline - top + 1))
