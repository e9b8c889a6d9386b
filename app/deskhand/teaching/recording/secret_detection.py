"""Detects from the screen whether typed text was a secret."""

import re

import cv2
import numpy as np

from deskhand.screen.pixels.canvas import MARGIN, ink_of
from deskhand.screen.pixels.change import changed_boxes
from deskhand.screen.pixels.layout import find_layout
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.ocr.likeness import likeness
from deskhand.screen.pixels.ocr.reading import SAME_TEXT, blurred
from deskhand.task.display.frame import Frame, Image
from deskhand.task.display.geometry import Box

# A shorter text that does not show on the screen is taken for a shortcut.
SHORTEST_UNSEEN_SECRET = 4
# This is the likeness of a phrase to itself shifted by one character. Stars measured 0.84 or more, and words at most
# 0.76.
SAME_SHAPE = 0.8
MOST_LINES = 12
# More dots than CHANCE_DOTS cannot be chance, and no more than ENOUGH_DOTS are ever required.
CHANCE_DOTS, ENOUGH_DOTS = 3, 6
# In pixels: the largest dot, a star's least height and least width, and the widest gap in a line of changes.
LARGEST_DOT, LOWEST_STAR, NARROWEST_STAR, LINE_GAP = 24, 4, 3, 30
# Up to this many pixels on each side of the changes are searched too.
ROOM_BESIDE = 40
LAGGING_KEYS = 1.5
# These thresholds are shares of the strongest ink. Dots that touch come apart at the higher one.
INK_LEVELS = 0.45, 0.8
# A dot fills at least DOT_FILL of its box, and the next dot starts within DOT_STEP of its widths.
DOT_FILL, DOT_STEP = 0.35, 2.6
MOST_MARKS = 40


def is_masked(text: str, before: Frame, after: Frame) -> bool:
    """Return whether the typed text showed as a row of dots or stars or, as in a terminal, not at all."""
    changes = changed_boxes(before.image, after.image)
    if not changes:
        return len(text.strip()) >= SHORTEST_UNSEEN_SECRET
    if len(set(text)) < 2:
        return False
    # The screen may lag a key or two behind, and a long password overflows its field.
    least = max(2, min(len(text) - 2, ENOUGH_DOTS))
    grey = cv2.cvtColor(after.image, cv2.COLOR_BGR2GRAY)
    own_repeats = max(len(run) for run in _runs_of(text))
    lines = _lines(changes)
    dots = max(_dots_in(grey[line.grown(min(2 * line.h, ROOM_BESIDE), MARGIN).slices]) for line in lines)
    dotted = dots >= least and dots > own_repeats
    if dotted and dots > CHANCE_DOTS:
        return True
    # A few dots or a repeating shape can be chance, but in that case the text itself can be read on the screen.
    unrepeating = len(text) >= SHORTEST_UNSEEN_SECRET and len(set(text)) > 2
    crops = [after.image[line.grown(2 * MARGIN).slices] for line in lines[:MOST_LINES]]
    suspect = (dotted and dots >= len(text) - 1) or (unrepeating and any(_repeats(crop, text) for crop in crops))
    return suspect and not any(_shows(crop, text) for crop in crops)


def _shows(image: Image, text: str) -> bool:
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    boxes = sorted(item.box for item in find_layout(grey).items)[:MOST_LINES]
    seen = "".join(recogniser.read(ink_of(grey, box)).text for box in boxes)
    wanted, seen = (re.sub(r"[\W_]", "", blurred(words)) for words in (text, seen))
    return bool(wanted) and wanted[: max(len(wanted) - 2, 2)] in seen  # the screen may lag


def _repeats(image: Image, text: str) -> bool:
    """Return whether a phrase repeats one shape about once for each character of the text.

    Stars run into each other, so they cannot be counted.
    """
    grey, count = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), len(text)
    whole = Box(0, 0, grey.shape[1], grey.shape[0]).grown(-1)  # ignore the items that the crop cuts through
    for box in (item.box for item in find_layout(grey).items if whole.covers(item.box) and item.box.h >= LOWEST_STAR):
        ink = ink_of(grey, box)
        for period in range(max(round(box.w / (count + 1)), NARROWEST_STAR), round(box.w / (count - LAGGING_KEYS)) + 1):
            if likeness(ink[:, 1:-period], ink[:, 1 + period :]) >= SAME_SHAPE:
                reading = recogniser.read(ink)  # "8899" is nearly one shape too
                return reading.doubt(text) > SAME_TEXT and not (reading.is_text and len(set(reading.text)) > 2)
    return False


def _runs_of(text: str) -> list[str]:
    runs = [text[0]]
    for character in text[1:]:
        runs += [runs.pop() + character] if character == runs[-1][0] else [character]
    return runs


def _lines(changes: list[Box]) -> list[Box]:
    lines: list[Box] = []
    for box in sorted(changes):
        for index, line in enumerate(lines):
            if line.same_row(box) and line.gap_x(box) < LINE_GAP:
                lines[index] = Box.around([line, box])
                break
        else:
            lines.append(box)
    return lines


def _dots_in(grey: Image) -> int:
    """Return the length of the longest row of equal, round, evenly spaced marks."""
    ink = cv2.absdiff(grey, np.full_like(grey, np.bincount(grey.ravel()).argmax()))
    longest = 0
    for share in INK_LEVELS:
        stats = cv2.connectedComponentsWithStats((ink > share * ink.max()).astype(np.uint8))[2][1:].tolist()
        marks = sorted(
            Box(x, y, w, h)
            for x, y, w, h, area in stats
            if 2 <= h <= LARGEST_DOT and abs(w - h) <= 2 and area >= DOT_FILL * w * h
        )
        for index, first in enumerate(marks[:MOST_MARKS]):
            row = [first]
            for mark in marks[index + 1 :]:
                alike = max(abs(mark.y - first.y), abs(mark.w - first.w), abs(mark.h - first.h)) <= 1
                step = mark.x - row[-1].x
                even = step <= DOT_STEP * first.w + 2 if len(row) < 2 else abs(step - (row[1].x - first.x)) <= 1
                if alike and even and _is_solid(ink, mark):
                    row.append(mark)
            longest = max(longest, len(row))
    return longest


def _is_solid(ink: Image, mark: Box) -> bool:
    """Return whether the mark is filled. Letters such as o, e and a are the size of a dot, but are hollow."""
    middle = ink[mark.grown(-((mark.w - 1) // 3), -((mark.h - 1) // 3)).slices]
    return bool(middle.min() > INK_LEVELS[0] * ink[mark.slices].max())
