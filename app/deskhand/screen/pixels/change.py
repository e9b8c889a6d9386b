"""Finds what differs between two pictures of a window."""

from collections import Counter, defaultdict

import cv2

from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.layout import ALIGNED, Item
from deskhand.screen.pixels.ocr.likeness import likeness
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.task.display.frame import Image
from deskhand.task.display.geometry import Box, Point

# A pixel has changed if any colour channel differs by more than this. Fading scroll bars and dithering stay below it.
CHANGED_LEVEL = 14
WIDEST_CARET = 3
# Changes within this many pixels of each other, across and down, are joined into one region.
JOINED_X, JOINED_Y = 5, 3
SAME_SHAPES = 0.93  # the likeness above which two shapes are the same
LEAST_VOTES = 3
# A row's neighbours lie within NEIGHBOURS text heights, across and down. The share CAME_ALONG must move with the row.
NEIGHBOURS, CAME_ALONG = (12, 5), 0.7
NAMES_COMPARED = 3


def changed_boxes(before: Image, after: Image) -> list[Box]:
    """Return the regions that changed, ignoring a blinking caret."""
    if before.shape != after.shape:
        return [Box(0, 0, after.shape[1], after.shape[0])]
    if not before.size or cv2.norm(before, after, cv2.NORM_INF) <= CHANGED_LEVEL:
        return []
    mask = cv2.absdiff(before, after)
    if mask.ndim == 3:
        mask = cv2.bitwise_not(cv2.inRange(mask, (0, 0, 0), (CHANGED_LEVEL, CHANGED_LEVEL, CHANGED_LEVEL)))
    else:
        mask = cv2.threshold(mask, CHANGED_LEVEL, 255, cv2.THRESH_BINARY)[1]
    extent = Box(*cv2.boundingRect(mask))
    x, y = JOINED_X + 1, JOINED_Y + 1
    padded = cv2.copyMakeBorder(mask[extent.slices], y, y, x, x, cv2.BORDER_CONSTANT, value=(0,))
    joined = cv2.dilate(padded, cv2.getStructuringElement(cv2.MORPH_RECT, (2 * JOINED_X + 1, 2 * JOINED_Y + 1)))
    outlines = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    boxes = [
        Box(*cv2.boundingRect(outline)).grown(-JOINED_X, -JOINED_Y).moved(extent.x - x, extent.y - y)
        for outline in outlines
    ]
    return [box for box in boxes if box.w > WIDEST_CARET]


def differs(before: Canvas, after: Canvas, box: Box) -> bool:
    """Return whether this box changed. Screen coordinates are compared, as the two may be different windows."""
    region = after.to_screen(box).slices
    return bool(changed_boxes(before.frame.image[region], after.frame.image[region]))


def new_items(before: Canvas, after: Canvas) -> list[Item]:
    """Return the items that have appeared in the window. Items that only moved or were highlighted are not new."""
    if before.window.id == after.window.id and not changed_boxes(before.image, after.image):
        return []
    old = before.fingerprints.copy()
    moved_or_new = []
    for item in after.items:
        if differs(before, after, item.box):
            moved_or_new.append(item)
        else:
            old[after.fingerprint(item)] -= 1
    new = []
    for item in moved_or_new:
        if old[fingerprint := after.fingerprint(item)] > 0:
            old[fingerprint] -= 1
        elif not is_restyled(before, after, item.box):
            new.append(item)
    return new


def is_restyled(before: Canvas, after: Canvas, box: Box) -> bool:
    """Return whether the box shows the same shapes in other colours, as it may under the pointer."""
    then = before.from_screen(after.to_screen(box))
    if not before.box.covers(then):
        return False
    old, new = before.ink(then), after.ink(box)
    # A changed digit hardly lowers the likeness of a long phrase, so each short stretch is compared separately.
    stretches = [slice(x, x + 2 * box.h) for x in range(0, max(box.w - box.h, 1), box.h)]
    return old.shape == new.shape and all(
        likeness(old[:, part], new[:, part]) > SAME_SHAPES
        for part in stretches
        if max(old[:, part].max(), new[:, part].max())
    )


def scrolled_by(before: Canvas, after: Canvas) -> Point | None:
    """Return how far the content moved, or None if it did not move as a whole."""
    for key in (Canvas.fingerprint, _outline):
        places: dict[int, list[Box]] = defaultdict(list)
        for item in before.items:
            places[key(before, item)].append(item.box)
        votes: Counter[Point] = Counter()
        for item in after.items:
            olds = places[key(after, item)]
            if len(olds) == 1 and (olds[0].x == item.box.x) != (olds[0].y == item.box.y):
                votes[item.box.x - olds[0].x, item.box.y - olds[0].y] += 1
        (best, count), (_, second) = [*votes.most_common(2), ((0, 0), 0), ((0, 0), 0)][:2]
        if count > 2 * second and (count >= LEAST_VOTES or key is Canvas.fingerprint) and count:
            return best
    return None


def is_same_row(before: Canvas, row: Box, after: Canvas, shift: Point, pane: Box) -> bool:
    """Return whether a match after scrolling is the same row as before. It is if its neighbours moved with it."""
    if shift == (0, 0) and not differs(before, after, row):
        return True
    reach = row.grown(*(reach * before.text_height for reach in NEIGHBOURS)).clipped(pane)
    reach = reach.clipped(pane.moved(-shift[0], -shift[1]))
    column = [item.box for item in before.phrases if reach.covers(item.box) and item.box.right > row.x]
    now = [item.box for item in after.phrases]
    along = {box: other for box in column for other in now if _is_near(box.moved(*shift), other)}
    if len(along) < CAME_ALONG * len(column):
        return False
    # The rows of a table are all built alike, so only the names above and below tell one place in it from another.
    names = [box for box in along if abs(box.x - row.x) <= ALIGNED and not box.same_row(row)]
    nearest = sorted(names, key=row.gap_y)[:NAMES_COMPARED]
    changed = sum(blurred(before.read(box).text) != blurred(after.read(along[box]).text) for box in nearest)
    return 2 * changed <= len(nearest)


def _is_near(first: Box, second: Box) -> bool:
    return abs(first.y - second.y) <= ALIGNED and abs(first.x - second.x) <= 2 and abs(first.w - second.w) <= 2


def _outline(canvas: Canvas, item: Item) -> int:
    """Hash the widths of an item and its words, as text that scrolls by a fraction of a pixel keeps only its shape."""
    return hash((item.box.w, tuple(word.w for word in item.words)))
