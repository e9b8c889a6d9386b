"""What stands around a place on the taught screen: its twins, its row, its label, the heading of its column."""

import itertools
import re
from collections.abc import Iterable

import numpy as np

from deskhand.sight import icons
from deskhand.sight.layout import Item, ink_and_paper, other_hue
from deskhand.sight.likeness import likeness, misfit
from deskhand.sight.relations import Side, next_to
from deskhand.sight.scene import Scene
from deskhand.sight.texts import WIDE_GAP
from deskhand.task.geometry import Box
from deskhand.task.model import Picture

SAME_WORDS = 0.9
MOST_NEIGHBOURS = 8
LONGEST_LABEL = 6  # words
RIVALS = 4


def readable(scene: Scene, boxes: Iterable[Box], most: int = MOST_NEIGHBOURS) -> list[Box]:
    """Of the first few, those that hold text."""
    few = [box for box in boxes if box.w <= 45 * box.h][:most]
    return [
        box
        for box, reading in zip(few, scene.read_all(few), strict=True)
        if reading.is_text and not is_pictures(scene, box)
    ]


def is_pictures(scene: Scene, box: Box) -> bool:
    """A toolbar's icons stand like letters, and can be read as some. But text has one ink."""
    if box.h < 1.4 * scene.text_height or len(scene.read(box).text.replace(" ", "")) > box.w / box.h + 0.5:
        return False
    ink, paper = ink_and_paper(scene.image, box)
    pixels, way = scene.image[box.slices].reshape(-1, 3) - paper.astype(float), ink - paper
    astray = np.linalg.norm(np.cross(pixels, way), axis=1) > 25 * np.linalg.norm(way)
    return bool(astray.mean() > 0.08 or scene.read(box).weakest < 0.9)


def text_twins(scene: Scene, box: Box) -> list[Box]:
    ink = scene.ink(box)
    others = (item.box for item in scene.phrases if not item.box.same_place(box) and misfit(ink, item.box) < 0.12)
    alike = [other for other in others if likeness(ink, scene.ink(other)) >= SAME_WORDS]
    text = scene.read(box).text
    return [other for other in alike if likeness(ink, scene.ink(other)) > 0.99 or scene.read(other).text == text]


def icon_twins_and_rivals(scene: Scene, box: Box, picture: Picture) -> tuple[list[Box], list[Box]]:
    places = (place for place in icons.places_like(scene, picture, scene.box, 1.0, 80) if not place.same_place(box))
    scored = sorted(((icons.resemblance(scene, place, picture), place) for place in places), reverse=True)
    twins = [place for score, place in scored if score >= icons.SURE]
    rivals: list[Box] = []
    for score, place in scored:
        if score < icons.SURE and all(likeness(scene.ink(place), scene.ink(rival)) < 0.95 for rival in rivals):
            rivals.append(place)
    return twins, rivals[:RIVALS]


def row_of(scene: Scene, box: Box) -> list[Box]:
    """The other phrases of the row, nearest first."""
    slack = max(0.6 * scene.text_height, min(box.h, 2 * scene.text_height) / 2)
    row = (item.box for item in scene.phrases if abs(item.box.cy - box.cy) <= slack and item.box.gap_x(box) > 0)
    return sorted(row, key=box.distance)


def nearest(scene: Scene, box: Box) -> list[Box]:
    return sorted((item.box for item in scene.phrases if not item.box.same_place(box)), key=box.distance)


def aligned(first: Box, second: Box, slack: float) -> bool:
    return min(abs(first.x - second.x), abs(first.right - second.right), abs(first.cx - second.cx)) <= slack


def has_alternatives(scene: Scene, box: Box, narrow: bool = False) -> bool:
    """Whether it is one of several of its kind: rows, options, tabs, keys."""
    em = scene.text_height
    return any(
        0.6 <= other.h / box.h <= 1.7
        and (
            (aligned(box, other, 0.4 * em) and box.gap_y(other) <= 6 * em)
            or (box.same_row(other) and box.gap_x(other) <= 10 * em)
        )
        for other in nearest(scene, box)
        if not narrow or other.w < 1.5 * other.h
    )


def label_of(scene: Scene, box: Box, sides: tuple[Side, ...]) -> list[Box]:
    """Short text that stands next to the box, the likeliest label first."""
    outside = [item.box for item in scene.phrases if not item.box.overlaps(box.grown(-2))]
    found = readable(scene, filter(None, (next_to(scene, box, side, outside) for side in sides)))

    def cost(label: Box) -> float:
        text = scene.read(label).text
        beside = label.same_row(box)
        distance = label.distance(box) / scene.text_height * (0.1 if beside else 1)
        return distance - 4 * text.endswith((":", "*", "?")) + 3 * bool(re.search(r"\d", text))

    return sorted((label for label in found if len(scene.read(label).text.split()) <= LONGEST_LABEL), key=cost)


def words_in_same_ink(scene: Scene, item: Item, word: Box) -> Box:
    """The words around this one up to a wide gap or a change of colour: one link, or one entry of a menu bar."""
    words = list(item.words)
    start = end = words.index(word) if word in words else 0
    spaces = [b.x - a.right for a, b in itertools.pairwise(words)]

    def joined(index: int) -> bool:
        inks = [ink_and_paper(scene.image, box) for box in words[index : index + 2]]
        wide = spaces[index] >= WIDE_GAP * item.box.h and scene.read(item.box).text.istitle()
        return not wide and not (min(words[index].w, words[index + 1].w) > item.box.h and other_hue(*inks))

    while start and joined(start - 1):
        start -= 1
    while end < len(spaces) and joined(end):
        end += 1
    return Box.around(words[start : end + 1]) if word in words else item.box


def is_cell(scene: Scene, box: Box) -> bool:
    """Whether the bordered box has others of its size right above or below it, and others right beside it."""
    touching = [other for other in scene.surfaces if other != box and box.distance(other) <= 5]
    stacked = any(abs(other.x - box.x) <= 4 and abs(other.w - box.w) <= 6 and other.y != box.y for other in touching)
    return stacked and any(
        abs(other.y - box.y) <= 4 and abs(other.h - box.h) <= 6 for other in touching if other.x != box.x
    )


def cell_of(scene: Scene, box: Box) -> Box | None:
    """The cell of a ruled grid that the box is, or stands in."""
    cell = box if box in scene.surfaces else scene.control_around(box)
    return cell if cell and is_cell(scene, cell) else None


def column_above(scene: Scene, box: Box) -> list[Box]:
    """The phrases above the box in its column of a table, from the top down."""
    if cell := cell_of(scene, box):
        return _bordered_column(scene, cell)
    companions = [other for other in row_of(scene, box) if other.w > 1.5 * other.h][:2]
    column: list[Box] = []
    current, pitch = box, 4 * scene.text_height
    for item in reversed(scene.phrases):
        above = item.box
        if above.cy > current.y or (above.gap_x(box) > 0 and not aligned(above, box, 0.5 * scene.text_height)):
            continue
        if current.cy - above.cy > (1.6 * pitch if column else pitch):
            break
        row = row_of(scene, above)
        exact = aligned(above, current, 0.3 * scene.text_height)
        beside = [other for other in row if any(other.gap_x(companion) < 0 for companion in companions)]
        # A heading may be centred over its column. Past a heading, though, only chance lines things up.
        if not beside or (not exact and column and stands_out(scene, [current, *column[1:], box])):
            break
        pitch = current.cy - above.cy
        column.insert(0, current := above)
    return column


def _bordered_column(scene: Scene, cell: Box) -> list[Box]:
    top = cell
    for other in sorted(scene.surfaces, key=lambda surface: -surface.y):
        if other.y < top.y and abs(other.x - cell.x) <= 5 and abs(other.w - cell.w) <= 8:
            if other.gap_y(top) > 3 * cell.h:
                break
            top = other
    # Heading cells often have no borders of their own.
    reach = Box.spanning(cell.x, top.y - 1.4 * cell.h, cell.right, cell.y)
    return [item.box for item in scene.phrases if reach.holds(item.box.centre) and item.box.w <= cell.w]


def stands_out(scene: Scene, column: list[Box]) -> bool:
    """Whether the first phrase is set off from those below it as a heading is: by background, weight or capitals."""
    top, below = column[0], column[1:3]
    if not below:
        return False
    paper = ink_and_paper(scene.image, top)[1]
    if len(below) > 1 and all(np.abs(paper - ink_and_paper(scene.image, box)[1]).max() > 3 for box in below):
        return True
    text, others = scene.read(top).text, [scene.read(box).text for box in below]
    if text.isupper() and len(text) > 2 and not any(other.isupper() for other in others):
        return True
    if not re.search(r"\d", text) and all(re.search(r"\d", other) for other in others):
        return True
    return all(_stroke(scene, top) > 1.25 * _stroke(scene, box) for box in below)


def _stroke(scene: Scene, box: Box) -> float:
    """How thick its strokes are: ink over outline."""
    ink = scene.ink(box).astype(np.float32)
    return float(ink.sum() / max(np.abs(np.diff(ink, axis=1)).sum(), 1))
