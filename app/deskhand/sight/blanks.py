"""Finds what has no look of its own: a field, whatever value stands somewhere, a cell, empty room."""

import math

from deskhand.sight.relations import Placed, Side, next_to, side_of
from deskhand.sight.scene import Scene
from deskhand.sight.wrapping import blocks_in
from deskhand.task.geometry import Box, Point
from deskhand.task.model import Mark, Target, is_one_line

OTHER_HEIGHT = 0.25  # as a log ratio
# Forms put their labels beside the fields or above them, by the width of the window.
_OTHER_SIDE: dict[Side, Side] = {"right": "below", "below": "right"}


def find(target: Target, scene: Scene, placed: list[Placed], zoom: float) -> list[Box]:
    mark = target.mark
    if mark.kind == "area":
        return _area(target, scene)
    if mark.kind == "spot":
        return _spot(scene, placed)
    candidates = _fields(mark, scene, zoom) if mark.kind == "field" else _values(mark, scene, zoom)
    label = next((anchor for anchor in placed if anchor.anchor.relation == "label"), None)
    candidates = [box for box in candidates if all(anchor is label or anchor.admits(box) for anchor in placed)]
    if label:
        return _labelled(mark, scene, label, candidates)
    if not placed:  # the only one of its kind, so it must be much like the taught one
        empty = not mark.shown
        candidates = [box for box in candidates if is_empty(scene, box) == empty and box.w < 3 * zoom * mark.box.w]
        misfits = {box: abs(math.log(box.h / (zoom * mark.box.h))) for box in candidates}
        candidates = [box for box in candidates if misfits[box] <= min(misfits.values()) + OTHER_HEIGHT]
    return [box for box in candidates if not any(box.same_place(anchor.box) for anchor in placed)]


def point_in(target: Target, scene: Scene, box: Box) -> Point:
    x, y = box.x + target.at[0] * box.w, box.y + target.at[1] * box.h
    if target.mark.kind == "field" and target.mark.shown and target.at[0] > 0.5:
        # The lesson put the caret after the field's text, which may be longer now.
        text_ends = max((item.box.right for item in scene.inside(box) if item.box.w > 1.5 * item.box.h), default=0)
        x = max(x, min(text_ends + 4, box.right - 3))
    return int(x), int(y)


def _fields(mark: Mark, scene: Scene, zoom: float) -> list[Box]:
    tall = not is_one_line(mark.box, scene.text_height / zoom)
    low, high = (0.3, 4.0) if tall else (0.55, 1.6)
    return [
        box
        for box in scene.surfaces
        if low <= box.h / (zoom * mark.box.h) <= high and box.w >= max(0.3 * min(zoom, 1) * mark.box.w, box.h * 0.9)
    ]


def _values(mark: Mark, scene: Scene, zoom: float) -> list[Box]:
    later = {line for block in blocks_in(scene) for line in block[1:]} if mark.extent == "whole" else set()
    lines = (item.box for item in scene.phrases if item.box not in later)
    return [line for line in lines if 0.5 <= line.h / (zoom * mark.box.h) <= 1.8]


def _labelled(mark: Mark, scene: Scene, label: Placed, candidates: list[Box]) -> list[Box]:
    then = label.anchor.mark.box
    side = side_of(then, mark.box)
    if box := next_to(scene, label.box, side, candidates):
        # If a value is missing, the next text along is some other label's.
        gap, taught_gap = box.distance(label.box), label.zoom * then.distance(mark.box)
        far = 3 * taught_gap + 8 * label.em if side in ("right", "left") else taught_gap + label.em
        if mark.kind == "field" or (gap <= far and not scene.read(box).text.endswith(":")):
            return [box]
    elif mark.kind == "field" and side in _OTHER_SIDE:
        return [box] if (box := next_to(scene, label.box, _OTHER_SIDE[side], candidates)) else []
    return []


def _spot(scene: Scene, placed: list[Placed]) -> list[Box]:
    heading = next((anchor for anchor in placed if anchor.anchor.relation == "column"), None)
    other = next((anchor for anchor in placed if anchor is not heading), None)
    if other is None:
        return []
    x, y = other.expected.centre
    if heading:
        x = heading.box.centre[0]
        if y <= heading.box.bottom or other.box.x <= x < other.box.right:
            return []
    return [Box.at((x, y)).grown(3)] if scene.box.holds((x, y)) else []


def _area(target: Target, scene: Scene) -> list[Box]:
    """Empty room in the pane that holds the same share of the window, as near to the taught point as there is."""
    taught, pane = target.mark.box, target.mark.enclosure
    assert pane
    window, (share_x, share_y) = scene.box, target.at
    wanted = Box.at((round(share_x * window.w), round(share_y * window.h)))
    least = 0.35 * pane.area / taught.area * window.area
    found = next((box for box in scene.surfaces if box.area >= least and box.distance(wanted) < 0.15 * window.w), None)
    if found is None:
        return []
    em = round(scene.text_height)
    taken = [item.box.grown(em) for item in scene.inside(found)]
    taken += [box for box in scene.surfaces if box.area < found.area and found.covers(box)] + scene.covered
    room = found.grown(-em)
    grid = [Box.at((x, y)) for x in range(room.x, room.right, 2 * em) for y in range(room.y, room.bottom, 2 * em)]
    spots = sorted([wanted, *grid] if room.covers(wanted) else grid, key=wanted.distance)
    return next(([spot] for spot in spots if not any(box.overlaps(spot) for box in taken)), [])


def is_empty(scene: Scene, box: Box) -> bool:
    return not any(item.box.w > item.box.h for item in scene.inside(box.grown(-3)))
