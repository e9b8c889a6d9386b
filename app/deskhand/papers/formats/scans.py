"""Reads the picture of a page: it sets the page upright, finds its lines, and reads each."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from PIL import Image as Pillow

from deskhand.papers.document import Phrase
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.ocr.reading import LIKELY_TEXT, SURE_LETTER, Reading
from deskhand.task.display.frame import Image
from deskhand.task.display.geometry import Box

SCALE = 200 / 72  # pixels for each point
DETECTOR = "models/PP-OCRv6_det_small.onnx"
DETECTOR_SIDE, DETECTOR_STEP, LEAST_CHANCE = 1280, 32, 0.3
MOST_SLANT, SLANT_STEP = 5.0, 0.1  # degrees
SHORTEST_RULE = 75  # pixels; no stroke of a letter is that long
WIDEST_SPACE = 0.9  # in heights of a line's ink
LINES_TRIED = 6  # to tell whether a page is upside down


def read_page(picture: Pillow.Image) -> tuple[list[Phrase], float]:
    """Return the phrases, and the degrees by which the picture was turned to get their places."""
    picture = picture.convert("L")
    small = picture.reduce(3)
    slants = [(*_slant_of(_ink_of(upright(small, quarter))), quarter) for quarter in (0, 90)]
    _, slant, quarter = max(slants, key=lambda one: one[0] * (1.5 if not one[2] else 1))
    ink = _without_rules(_ink_of(upright(picture, turn := quarter + slant)))
    boxes = list(_lines_in(ink))
    widest = [ink[box.slices] for box in sorted(boxes, key=lambda box: -min(box.w, 12 * box.h))[:LINES_TRIED]]
    if (own := _legibility(widest)) < LIKELY_TEXT and _legibility([line[::-1, ::-1] for line in widest]) > own:
        ink, turn, (height, width) = ink[::-1, ::-1], turn + 180, ink.shape
        boxes = [Box(width - box.right, height - box.bottom, box.w, box.h) for box in boxes]
    return [phrase for box in boxes if (phrase := _phrase_in(ink, box))], turn


def upright(picture: Pillow.Image, turn: float) -> Pillow.Image:
    quarters = 90 * round(turn / 90)
    return picture.rotate(quarters, expand=True).rotate(turn - quarters, Pillow.Resampling.BICUBIC, fillcolor="white")


def _ink_of(picture: Pillow.Image) -> Image:
    """Return how far each pixel differs from the paper around it. That evens out shadows, and bars with white text."""
    grey = np.asarray(picture)
    paper = cv2.medianBlur(cv2.resize(grey, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), 11)
    return cv2.absdiff(grey, cv2.resize(paper, grey.shape[::-1]))


def _slant_of(ink: Image) -> tuple[float, float]:
    """Return how sharply the lines stand out at the best angle, and that angle."""
    rows, columns = np.nonzero(ink > 40)

    def sharpness(angle: float) -> float:
        levels = np.round(rows - columns * np.tan(np.radians(angle))).astype(int)
        return float((np.diff(np.bincount(levels - levels.min())) ** 2).sum()) if len(rows) else 0.0

    angles = sorted(np.arange(-MOST_SLANT, MOST_SLANT, SLANT_STEP).round(1).tolist(), key=abs)
    return sharpness(best := max(angles, key=sharpness)), best


def _without_rules(ink: Image) -> Image:
    marked = (ink > 50).astype(np.uint8)
    shapes = (np.ones(shape, np.uint8) for shape in ((1, SHORTEST_RULE), (SHORTEST_RULE, 1)))
    rules = np.maximum(*(cv2.morphologyEx(marked, cv2.MORPH_OPEN, shape) for shape in shapes))
    return np.where(cv2.dilate(rules, np.ones((3, 3), np.uint8)) > 0, 0, ink).astype(np.uint8)


@functools.cache
def _detector() -> Any:
    return recogniser.session_for(DETECTOR)


def _lines_in(ink: Image) -> Iterator[Box]:
    """The detector marks the core of each line. The ink around that gives its height, and the gaps in it."""
    zoom = min(DETECTOR_SIDE / max(ink.shape), 1)
    size = [max(round(side * zoom / DETECTOR_STEP), 1) * DETECTOR_STEP for side in ink.shape[::-1]]
    page = 1 - cv2.resize(ink, size, interpolation=cv2.INTER_AREA).astype(np.float32) / 127.5
    chances = _detector().run(None, {_detector().get_inputs()[0].name: np.repeat(page[None, None], 3, axis=1)})[0]
    cores = (cv2.resize(chances[0, 0], ink.shape[::-1]) > LEAST_CHANCE).astype(np.uint8)
    cores = cv2.morphologyEx(cores, cv2.MORPH_CLOSE, np.ones((1, 31), np.uint8))
    whole = Box(0, 0, *ink.shape[::-1])
    for x, y, w, h, _ in cv2.connectedComponentsWithStats(cores)[2][1:].tolist():
        core, room = Box(x, y, w, h), max(h, 12)
        around = Box(x - room, y - room, w + 2 * room, h + 2 * room).clipped(whole)
        yield from _parted(_marks_on(core, around, ink)) if h > 3 else ()


def _marks_on(core: Box, around: Box, ink: Image) -> list[Box]:
    """Return the letters and signs of the core's line, from left to right."""
    crop = ink[around.slices]
    found = cv2.connectedComponentsWithStats((crop > max(int(crop.max()) * 0.35, 25)).astype(np.uint8))[2][1:]
    marks = [Box(around.x + x, around.y + y, w, h) for x, y, w, h, area in found.tolist() if area > 3]
    own = [one for one in marks if core.y - 2 <= one.cy <= core.bottom + 2 and one.h < around.h - 2]
    if not own:
        return []
    line = Box.around(own)
    small = [one for one in marks if 2 * one.h < line.h and line.y - line.h / 4 < one.cy < line.bottom + line.h / 6]
    return sorted({*own, *small})


def _parted(marks: list[Box]) -> Iterator[Box]:
    height, runs = max((one.h for one in marks), default=0), list[Box]()
    for mark in marks:
        if runs and mark.x - runs[-1].right < WIDEST_SPACE * height:
            runs[-1] = Box.around((runs[-1], mark))
        else:
            runs.append(mark)
    line = Box.around(marks) if marks else None
    return (run._replace(y=line.y, h=line.h) for run in runs if line and 2 * run.h > height)


def _read(line: Image, view: recogniser.LineView = recogniser.PLAIN_VIEW) -> Reading:
    return recogniser.read(np.ascontiguousarray(line), view)


def _legibility(lines: list[Image]) -> float:
    return sum(_read(line).confidence for line in lines) / max(len(lines), 1)


def _phrase_in(ink: Image, box: Box) -> Phrase | None:
    """Digits have no language to bear them out, so a line that has some is read a second time."""
    reading = _read(line := ink[box.slices])
    if not (text := reading.text) or reading.confidence < LIKELY_TEXT / 2:
        return None
    doubtful = {index for index, chance in enumerate(reading.chances) if chance < SURE_LETTER and text[index] != " "}
    if any(map(str.isdigit, text)):
        second, start = _read(line, recogniser.OTHER_VIEWS[0]).text.replace(" ", ""), 0
        for word in text.split(" "):
            doubtful |= set() if word in second else set(range(start, start + len(word)))
            start += len(word) + 1
    inner = (box.x + (a + b) / 2 for a, b in itertools.pairwise(reading.centres))
    edges = tuple(edge / SCALE for edge in (box.x, *inner, box.right))
    # A line's ink is lower than its type, by more if it has no letter that hangs down.
    spare = box.h * (0.1 if any(letter in "gjpqy(@/" for letter in text) else 0.25)
    return Phrase(text, edges, (box.y - spare) / SCALE, (box.bottom + spare) / SCALE, tuple(sorted(doubtful)))
