"""Finds text that runs over several lines."""

import bisect
import functools

from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.layout import ALIGNED
from deskhand.task.display.geometry import Box

MOST_LINES = 4
# The gap between two lines of one text is at most this share of their height.
LEADING = 0.75
# The starts of two lines of one text may differ by this share of their height.
INDENT = 0.2


def _follows(line: Box, last: Box) -> bool:
    close = line.cy > last.bottom and line.gap_y(last) <= LEADING * max(line.h, last.h)
    return close and max(line.h, last.h) < 2 * min(line.h, last.h)


def stack_from(canvas: Canvas, first: Box) -> tuple[Box, ...]:
    """Return the line and those centred right below it, as in a wrapped caption or button."""
    stack = [first]
    for item in canvas.phrases[bisect.bisect(canvas.phrases, first.y, key=lambda item: item.box.y) :]:
        if (line := item.box).y > stack[-1].bottom + 2 * stack[-1].h:
            break
        if abs(line.cx - stack[-1].cx) <= ALIGNED and _follows(line, stack[-1]) and len(stack) < MOST_LINES:
            stack.append(line)
    return tuple(stack)


@functools.lru_cache(2)
def blocks_in(canvas: Canvas) -> list[tuple[Box, ...]]:
    """Return the groups of a few left-aligned lines with space above and below, as in a narrow column of a table."""
    blocks: list[list[Box]] = []
    for line in (item.box for item in canvas.phrases):
        near = (block for block in reversed(blocks) if abs(block[-1].x - line.x) <= INDENT * line.h + 1)
        if (block := next(near, None)) and _follows(line, block[-1]):
            block.append(line)
        else:
            blocks.append([line])
    return [tuple(block) for block in blocks if 1 < len(block) < MOST_LINES]


def lines_of(canvas: Canvas, line: Box) -> tuple[Box, ...]:
    """Return the block that the line belongs to, or the line alone."""
    return next((block for block in blocks_in(canvas) if line in block), (line,))
