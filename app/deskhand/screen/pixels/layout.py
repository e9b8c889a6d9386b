"""Cuts a picture of a window into phrases and icons, without reading anything.

Everything works on edges, so that light and dark themes give the same boxes.
"""

import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from deskhand.task.display.frame import Image
from deskhand.task.display.geometry import Box

# These are differences in grey level. Disabled text passes INK_EDGE, and zebra stripes do not.
# FAINT_EDGE lets through the palest field border that was seen.
INK_EDGE = 24
FAINT_EDGE = 7
# A straight run of more pixels than this is a rule or a border. No letter has one, even in a heading at 200%.
RULE_WIDTH = 35
RULE_HEIGHT = 41
_POST = np.ones((RULE_HEIGHT, 1), np.uint8)
TALLEST_TEXT = 72
# These gaps are shares of the line's height. A space is about 0.35, and up to 0.85 in a fixed-width font.
WORD_GAP = 0.14
PHRASE_GAP = 0.9
# In pixels: the least height of a line of text, and how far apart two boxes may start and still be aligned.
LOWEST_TEXT, ALIGNED = 6, 3
# Boxes whose tops fall in one band of so many pixels are read from left to right.
READING_BAND = 8
# A pixel counts as ink from this share of the strongest pixel upwards.
INKED = 0.25
# A rule may come in pieces. In pixels: the shortest piece, the widest break between pieces, and the thickest rule.
RULE_PIECE, RULE_BREAK, THICKEST_RULE = 15, 5, 6
# A straight edge of STRAIGHT pixels is extended to SEALED pixels, to close the gaps at corners.
STRAIGHT, SEALED = 21, 25
# How much of a run, out of 255, must be edge for it to be a rule (a horizontal line) or a post (a vertical one).
RULE_LEVEL, POST_LEVEL = 200, 150
# A surface has at least this width and height in pixels, and fills at least this share of its box.
SURFACE_WIDTH, SURFACE_HEIGHT, SURFACE_FILL = 12, 10, 0.3
# A surface is not a check box if it is BUTTON_WIDTH pixels wide and BUTTON_SHAPE times as wide as it is tall, or if it
# is at least KEY_HEIGHT by KEY_WIDTH pixels.
BUTTON_WIDTH, BUTTON_SHAPE, KEY_HEIGHT, KEY_WIDTH = 24, 1.15, 28, 18
LOPSIDED = 3  # pixels
# In pixels: the smallest area that counts as ink, the tallest blob, and the smallest and the widest outline.
SPECK, TALLEST_BLOB, SMALLEST_OUTLINE, WIDEST_OUTLINE = 3, 3 * TALLEST_TEXT, 11, 3 * RULE_WIDTH
# A scrap is a leftover piece of a border. These are its thickness in pixels, its greatest width in its own heights, the
# same for a scrap between two rules, and the least height in pixels of a lone side.
SCRAP_STROKE, SCRAP_SHAPE, SCRAP_BETWEEN, LONE_SIDE = 3, 1.3, 0.7, 18
# These describe an outline: its least width in its own heights, the greatest share of ink in its middle, and the least
# share of each side that is drawn.
OUTLINE_SHAPE, OUTLINE_INK, OUTLINE_SIDE = 0.9, 0.1, 0.72
LETTER_SHAPE = 1.2  # the greatest width of a round letter, in its own heights
# Letters of one phrase differ in height by at most LETTER_HEIGHTS times, unless the gap between them is within
# CLOSE_LETTERS of the taller one's height.
LETTER_HEIGHTS, CLOSE_LETTERS = 2.2, 0.55
# These limit a dot or an accent: its height, its gap and its distance off the line, as shares of its letter's height,
# and then its height in pixels.
MARK_HEIGHT, MARK_GAP, MARK_OFF, TALLEST_MARK = 0.45, 0.25, 0.17, 8
# A line with tall letters is up to this many times as tall as one with only small letters.
ASCENDERS = 1.8
NARROWEST_ICON = 0.55  # in its own heights
# In pixels: the least width of a phrase, and the least width and height of a thin letter that stands alone.
NARROWEST_PHRASE, THIN_LETTER = 5, (3, 8)


@dataclass(frozen=True)
class Item:
    """A phrase with its words, or an icon, which has none."""

    box: Box
    words: tuple[Box, ...] = ()

    @property
    def is_icon(self) -> bool:
        return not self.words


@dataclass(frozen=True)
class Layout:
    items: list[Item]  # top to bottom
    surfaces: list[Box]  # flat areas with a border all round: fields, buttons, cells and panes; smallest first
    rules: list[Box]  # long horizontal lines, including the faintest ones


def find_layout(grey: Image, is_text: Callable[[Box], bool] = lambda word: True) -> Layout:
    across, down = np.zeros_like(grey), np.zeros_like(grey)
    if min(grey.shape) > 1:
        across[:, 1:] = cv2.absdiff(grey[:, 1:], grey[:, :-1])
        down[1:] = cv2.absdiff(grey[1:], grey[:-1])
    faint_across, faint_down = _over(across, FAINT_EDGE), _over(down, FAINT_EDGE)
    across, down = _over(across, INK_EDGE), _over(down, INK_EDGE)
    surfaces, sides = _surfaces(_sealed(faint_across, faint_down))
    rules, posts = _borders(faint_across, faint_down, sides)
    blobs, frames = _blobs((across | down) & ~(rules | posts), rules, posts, is_text)
    items = [Item(box) for box in frames]
    lines = [_words(line) for line in _lines(blobs, rules, posts)]
    heights = [word.h for words in lines for word in words if word.w > 2 * word.h and word.h >= LOWEST_TEXT]
    usual_height = statistics.median(heights) if heights else 0
    for words in lines:
        items += _split_at_icons(words, usual_height, is_text)
    items = _with_words_in_line(items)
    return Layout(sorted(items, key=lambda item: (item.box.y, item.box.x)), surfaces, _rule_boxes(faint_down))


def _with_words_in_line(items: list[Item]) -> list[Item]:
    """The network may take a number on a key for an icon. No icon has just the top and foot of the texts by it."""
    lines = Counter((item.box.y, item.box.h) for item in items if not item.is_icon)
    return [
        Item(one.box, (one.box,)) if one.is_icon and lines[one.box.y, one.box.h] > 1 and _is_wide(one.box) else one
        for one in items
    ]


def _is_wide(box: Box) -> bool:
    return box.w > LETTER_SHAPE * box.h


def ink_and_paper(image: Image, box: Box) -> tuple[Image, Image]:
    """Return the colour of the box's content, and the colour of its background."""
    crop = image[box.grown(1).slices].astype(np.int16)
    rim = np.concatenate([crop[0], crop[-1]])
    paper = np.sort(rim, axis=0)[len(rim) // 2]
    pixels = crop.reshape(-1, 3)
    strength = np.abs(pixels - paper).sum(axis=1)
    # All inked pixels count, so that the colour fringes of subpixel rendering cancel out.
    return pixels[strength >= INKED * strength.max()].mean(axis=0), paper


def _over(levels: Image, least: int) -> Image:
    return cv2.threshold(levels, least, 255, cv2.THRESH_BINARY)[1]


def _components(mask: Image, connectivity: int) -> tuple[Image, Image]:
    """Return the image of component labels, and the x, y, width, height and area of each label from 1 on."""
    try:  # 16-bit labels are twice as fast, but allow only 65,535 components
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=connectivity, ltype=cv2.CV_16U)
    except cv2.error:
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=connectivity)
    return labels, stats[1:]


def _rule_boxes(down: Image) -> list[Box]:
    """Return the long horizontal lines. Small gaps are closed first, as grid lines have no edge where they cross."""
    lines = cv2.morphologyEx(
        cv2.morphologyEx(down, cv2.MORPH_OPEN, np.ones((1, RULE_PIECE), np.uint8)),
        cv2.MORPH_CLOSE,
        np.ones((2, RULE_BREAK), np.uint8),
    )
    boxes = (
        Box(*cv2.boundingRect(outline))
        for outline in cv2.findContours(lines, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    )
    return [box for box in boxes if box.w >= 2 * RULE_WIDTH and box.h <= THICKEST_RULE]


def _sealed(across: Image, down: Image) -> Image:
    """Return all edges, with straight ones extended a little, as a slightly rounded corner leaves a gap in a border."""
    least, longer = np.ones((1, STRAIGHT), np.uint8), np.ones((1, SEALED), np.uint8)
    level, upright = cv2.dilate(cv2.erode(down, least), longer), cv2.dilate(cv2.erode(across, least.T), longer.T)
    return cv2.max(cv2.max(across, down), cv2.max(level, upright))


def _surfaces(edges: Image) -> tuple[list[Box], list[Box]]:
    """Return the surfaces, and the sides of those larger than a check box, which may be too short to count as rules."""
    labels, stats = _components(~edges, 4)
    _, _, widths, heights, areas = stats.T
    flat = (widths >= SURFACE_WIDTH) & (heights >= SURFACE_HEIGHT) & (areas >= SURFACE_FILL * widths * heights)
    surfaces: list[Box] = []
    sides: list[Box] = []
    for index in np.flatnonzero(flat).tolist():
        surfaces.append(box := Box(*stats[index, :4].tolist()))
        is_wide = box.h >= SURFACE_WIDTH and box.w >= max(BUTTON_SHAPE * box.h, BUTTON_WIDTH)
        if is_wide or (box.h >= KEY_HEIGHT and box.w >= KEY_WIDTH):
            sides += _sides(box, labels[box.slices], index + 1)
    return sorted(surfaces, key=lambda box: box.area), sides


def _sides(box: Box, labels: Image, label: int) -> Iterator[Box]:
    """Yield the surface's sides that are borders.

    The far sides of an L-shaped area are not, and may run through text.
    """
    x, y, w, h = box
    for edge, side in ((labels[0], Box(x - 1, y - 2, w + 2, 3)), (labels[-1], Box(x - 1, y + h, w + 2, 2))):
        if h <= TALLEST_TEXT or np.count_nonzero(edge == label) >= w / 2:
            yield side
    for edge, side in ((labels[:, 0], Box(x - 2, y - 1, 3, h + 2)), (labels[:, -1], Box(x + w, y - 1, 2, h + 2))):
        rows = np.flatnonzero(edge == label)
        # In a tight highlight a letter can cut the surface off, and then that end is lopsided.
        if len(rows) >= h / 2 if h > TALLEST_TEXT else h >= BUTTON_WIDTH or abs(rows[0] + rows[-1] + 1 - h) <= LOPSIDED:
            yield side


def _borders(across: Image, down: Image, sides: list[Box]) -> tuple[Image, Image]:
    """Return masks of the horizontal and of the vertical lines that are not part of any text.

    Grid lines have no edge where they cross, so both kinds may have small gaps.
    """
    # A line of text also has long runs of vertical change, but it is full of horizontal change as well.
    level = _over(cv2.blur(cv2.subtract(down, across), (RULE_WIDTH, 1)), RULE_LEVEL)
    rules = cv2.dilate(level, np.ones((1, RULE_WIDTH), np.uint8)) & down
    unbroken = cv2.morphologyEx(across, cv2.MORPH_CLOSE, np.ones((3, 1), np.uint8))
    upright = _over(cv2.blur(cv2.subtract(across, down), (1, RULE_HEIGHT)), POST_LEVEL) & cv2.erode(unbroken, _POST)
    posts = cv2.dilate(upright, _POST)
    for side in sides:
        (rules if side.w > side.h else posts)[side.slices] = 255
    return rules, posts


def _blobs(edges: Image, rules: Image, posts: Image, is_text: Callable[[Box], bool]) -> tuple[list[Box], list[Box]]:
    """Return two lists: the connected pieces of ink, without scraps of borders, and the outlines around things."""
    labels, stats = _components(edges, 8)
    blobs: list[Box] = []
    frames: list[Box] = []
    for label, (x, y, w, h, area) in enumerate(stats.tolist(), 1):
        box = Box(x, y, w, h)
        if area < SPECK or h > TALLEST_BLOB or _is_scrap(box, area, rules, posts):
            continue
        is_hollow = min(w, h) >= SMALLEST_OUTLINE and w < WIDEST_OUTLINE and _is_outline(labels[box.slices] == label)
        is_a_letter = is_hollow and w < LETTER_SHAPE * h and is_text(box) and not _holds_ink(labels[box.slices], label)
        if h > TALLEST_TEXT or (is_hollow and not is_a_letter):
            frames.append(box)
        else:
            blobs.append(box)
    return blobs, frames


def _is_scrap(box: Box, area: int, rules: Image, posts: Image) -> bool:
    """Return whether the blob is the side or the corner of a border whose long edges were removed."""
    x, y, w, h = box
    if w > SCRAP_SHAPE * h + SCRAP_STROKE + 1 and h > SCRAP_STROKE:
        return False
    left = max(x - 2, 0)
    above = bool(rules[max(y - 1, 0) : y + 2, left : x + w + 2].any())
    below = bool(rules[max(y + h - 2, 0) : y + h + 1, left : x + w + 2].any())
    if above and below:
        return w <= SCRAP_BETWEEN * h or h <= SCRAP_STROKE
    if not (above or below):
        return w <= 2 and bool(posts[max(y - 1, 0) : y + h + 1, max(x - 1, 0) : x + w + 1].any())
    beside_post = bool(posts[max(y - 2, 0) : y + h + 2, left : x + w + 2].any())
    return (beside_post and area <= SCRAP_STROKE * (w + h)) or (w <= 2 and h >= LONE_SIDE)


def _holds_ink(labels: Image, own: int) -> bool:
    """A key's outline has a character in it, and an O has none."""
    return bool(((labels != own) & (labels > 0)).any())


def _is_outline(mask: Image) -> bool:
    """Return whether the mask is a rectangle with an empty inside, like a check box or a key."""
    h, w = mask.shape
    middle = mask[h // 4 + 1 : h - h // 4, max(h // 4, 3) + 1 : w - max(h // 4, 3)]
    if w < OUTLINE_SHAPE * h or np.count_nonzero(middle) >= OUTLINE_INK * middle.size:
        return False
    sides = (mask[0] | mask[1], mask[-1] | mask[-2], mask[:, 0] | mask[:, 1], mask[:, -1] | mask[:, -2])
    return all(np.count_nonzero(side) >= OUTLINE_SIDE * side.size for side in sides)


def _lines(blobs: list[Box], rules: Image, posts: Image) -> list[list[Box]]:
    """Group the blobs that stand side by side with at most a space between them."""
    if not blobs:
        return []
    blobs = sorted(blobs, key=lambda box: box.x)
    group = list(range(len(blobs)))

    def root(index: int) -> int:
        while group[index] != index:
            group[index] = group[group[index]]
            index = group[index]
        return index

    for first, second in _neighbours(np.array(blobs)):
        a, b = blobs[first], blobs[second]
        if b.x > a.right and posts[int(a.cy), a.right : b.x].any():
            continue
        upper, lower = (a, b) if a.y < b.y else (b, a)
        if lower.y < upper.bottom or not rules[upper.bottom : lower.y, b.x].any():
            group[root(second)] = root(first)
    lines: dict[int, list[Box]] = {}
    for index, box in enumerate(blobs):
        lines.setdefault(root(index), []).append(box)
    return _rejoin(list(lines.values()), posts)


def _neighbours(blobs: Image) -> list[tuple[int, int]]:
    """Return the index pairs of blobs that are in one phrase, the left one first. `blobs` must be sorted by x."""
    x, y, w, h = blobs.T
    counts = np.searchsorted(x, x + w + 2 * h + 4) - np.arange(len(x)) - 1
    a = np.repeat(np.arange(len(x)), counts)
    b = a + 1 + np.arange(len(a)) - np.repeat(np.cumsum(counts) - counts, counts)
    shared = np.minimum(y[a] + h[a], y[b] + h[b]) - np.maximum(y[a], y[b])
    close = shared > -TALLEST_MARK
    a, b, shared = a[close], b[close], shared[close]
    gap = x[b] - x[a] - w[a]
    low, high = np.minimum(h[a], h[b]), np.maximum(h[a], h[b])
    beside = (shared >= low / 2) & (gap <= PHRASE_GAP * np.minimum(high, LETTER_HEIGHTS * low + 2))
    beside &= (high <= LETTER_HEIGHTS * low) | (gap <= CLOSE_LETTERS * high)
    # Dots, accents, commas and underscores hang just off the line.
    mark = (low <= MARK_HEIGHT * high) & (gap <= MARK_GAP * high) & (shared >= -MARK_OFF * high) & (low <= TALLEST_MARK)
    return list(zip(a[beside | mark].tolist(), b[beside | mark].tolist(), strict=True))


def _rejoin(lines: list[list[Box]], posts: Image) -> list[list[Box]]:
    """Join pieces across a space that looked wide only because the letters on both sides of it are small."""
    joined: list[list[Box]] = []
    open_ends: list[tuple[Box, list[Box]]] = []
    for line in lines:
        box = Box.around(line)
        open_ends = [end for end in open_ends if end[0].x + end[0].w + TALLEST_TEXT > box.x]
        for index, (other, members) in enumerate(open_ends):
            high, low = max(box.h, other.h), min(box.h, other.h)
            if abs(box.y - other.y) > high or not box.same_row(other) or box.gap_x(other) > PHRASE_GAP * high:
                continue
            if high <= ASCENDERS * low + 1 and not posts[int(box.cy), other.right : box.x].any():
                members += line
                open_ends[index] = (Box.around([box, other]), members)
                break
        else:
            joined.append(line)
            open_ends.append((box, line))
    return joined


def _words(line: list[Box]) -> list[Box]:
    height = Box.around(line).h
    words: list[Box] = []
    for box in sorted(line):
        if words and box.x - words[-1].right < max(WORD_GAP * height, 2):
            words[-1] = Box.around([words[-1], box])
        else:
            words.append(box)
    return words


def _towers_over(word: Box, line: list[Box]) -> bool:
    """Return whether it is a square that is far taller than all the words beside it, as no letter is."""
    others = [other.h for other in line if other is not word and other.w > 2 * other.h]
    return bool(others) and word.h > ASCENDERS * max(others) and word.w < LETTER_SHAPE * word.h


def _split_at_icons(words: list[Box], usual_height: float, is_text: Callable[[Box], bool]) -> list[Item]:
    """Separate the icons from a line, such as a check box before its label, and split the phrases that they joined."""
    icons: list[Item] = []
    runs: list[list[Box]] = [[]]
    texts = [word for word in words if is_text(word) and not _towers_over(word, words)]
    height = max((word.h for word in texts), default=0)
    for word in words:
        # A minus, an ellipsis or a 1 is too small for the network to judge, and a value would be another without it.
        is_a_mark = word.h < MARK_HEIGHT * height or (word.w < NARROWEST_ICON * word.h and word.h <= height + 1)
        if word not in texts and not is_a_mark:
            icons.append(Item(word))
            runs.append([])
        elif runs[-1] and word.x - runs[-1][-1].right > PHRASE_GAP * max(height, min(usual_height, ASCENDERS * height)):
            runs.append([word])
        else:
            runs[-1].append(word)
    thin, tall_enough = THIN_LETTER
    found = [*icons, *(Item(Box.around(run), tuple(run)) for run in runs if run)]
    return [one for one in found if one.box.w >= NARROWEST_PHRASE or (one.box.w >= thin and one.box.h >= tall_enough)]
