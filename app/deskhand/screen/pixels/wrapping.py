"""Text that runs over several lines."""

import bisect
import functools

from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.layout import ALIGNED
from deskhand.task.display.geometry import Box

MOST_LINES = 4
# The widest gap between two lines of one text, as a share of their height.
LEADING = 0.75
# As a share of their height: how far the starts of two lines of one text may differ.
INDENT = 0.2


def _follows(line: Box, last: Box) -> bool:
    close = line.cy > last.bottom and line.gap_y(last) <= LEADING * max(line.h, last.h)
    return close and max(line.h, last.h) < 2 * min(line.h, last.h)


def stack_from(canvas: Canvas, first: Box) -> tuple[Box, ...]:
    """The line and those centred right below it, as in a wrapped caption or button."""
    stack = [first]
    for item in canvas.phrases[bisect.bisect(canvas.phrases, first.y, key=lambda item: item.box.y) :]:
        if (line := item.box).y > stack[-1].bottom + 2 * stack[-1].h:
            break
        if abs(line.cx - stack[-1].cx) <= ALIGNED and _follows(line, stack[-1]) and len(stack) < MOST_LINES:
            stack.append(line)
    return tuple(stack)


@functools.lru_cache(2)
def blocks_in(canvas: Canvas) -> list[tuple[Box, ...]]:
    """A few lines that start alike, with room above and below them, as in a narrow column of a table."""
    blocks: list[list[Box]] = []
    for line in (item.box for item in canvas.phrases):
        near = (block for block in reversed(blocks) if abs(block[-1].x - line.x) <= INDENT * line.h + 1)
        if (block := next(near, None)) and _follows(line, block[-1]):
            block.append(line)
        else:
            blocks.append([line])
    return [tuple(block) for block in blocks if 1 < len(block) < MOST_LINES]


def lines_of(canvas: Canvas, line: Box) -> tuple[Box, ...]:
    """The block that the line belongs to, or the line alone."""
    return next((block for block in blocks_in(canvas) if line in block), (line,))
