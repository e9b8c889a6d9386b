"""Sorts the views before a gesture into the last step's result, hover menus, and the target before it was hovered."""

import dataclasses
import math
from typing import NamedTuple

import cv2
from msgspec.structs import replace

from deskhand.screen.pixels.canvas import ink_of
from deskhand.screen.pixels.change import changed_boxes
from deskhand.screen.pixels.ocr.likeness import likeness
from deskhand.screen.transition import ScreenOf
from deskhand.task.display.accessible import Accessible
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box, Point

SAME_THING = 0.6
# The pointer may highlight a control from within this many pixels of it.
HOVER_REACH = 22
# These are shares of the window. A larger change is a new page, which hovering does not cause.
HIGHLIGHT_AREA = 0.15
MENU_AREA = 0.4
# Anything that appears within this time of a gesture was caused by that gesture.
REACTION_SECONDS = 0.3
DEEPEST_MENU = 3
# The element that was meant may be this many text heights along its row from the pointer.
ROW_REACH = 8
# An element with less than this share of its later contrast was still fading in.
FADED = 0.3


class Approach(NamedTuple):
    settled: Frame  # the view after the previous gesture, and before any hovering
    hovers: list[tuple[Frame, Point]]
    resting: Frame


def approach_to(
    point: Point, views: tuple[Frame, ...], since: tuple[float, Point | None], screen_of: ScreenOf, depth: int = 0
) -> Approach:
    """Sort out the views before a gesture.

    `since` is when the previous gesture ended, and where it left the pointer.
    """
    last = views[-1]
    window = last.window_at(point)
    canvas = screen_of(last, window).canvas
    here = canvas.from_screen(Box.at(point))
    row = [item.box for item in canvas.items if item.box.gap_y(here) <= canvas.text_height / 2]
    nearest = min(row, key=here.distance, default=None)
    close = nearest is not None and (window.kind == "popup" or nearest.distance(here) <= ROW_REACH * canvas.text_height)
    subject = canvas.to_screen(nearest) if nearest and close else None
    first = len(views) - 1
    while first and views[first - 1].window_at(point).box == window.box and _shows(views[first - 1], last, subject):
        first -= 1
    reach = Box.around(filter(None, [subject, Box.at(point)])).grown(HOVER_REACH)
    away = [view for view in views[first:] if not reach.holds(view.pointer) and not _covered(view, reach)]
    resting = away[-1] if away and _changed_share(away[-1], last, window.box) < HIGHLIGHT_AREA else last
    if first and depth < DEEPEST_MENU and _came_by_hovering(views[first - 1], views[first], since):
        trigger = views[first].pointer
        outer = approach_to(trigger, views[:first], since, screen_of, depth + 1)
        return Approach(outer.settled, [*outer.hovers, (outer.resting, trigger)], resting)
    return Approach(resting, [], resting)


def with_earlier_trees(view: Frame, last: Frame) -> Frame:
    """Give the view the last view's trees, without the words that have appeared since, such as a hover menu's."""
    changes = changed_boxes(view.image, last.image)

    def as_it_was(part: Accessible) -> Accessible:
        box = part.box.clipped(last.box)
        is_new = part.role == "text" and any(map(box.overlaps, changes)) and not _shows(view, last, box)
        return replace(part, name="") if is_new else part

    return dataclasses.replace(view, trees={window: tuple(map(as_it_was, tree)) for window, tree in last.trees.items()})


def _shows(view: Frame, last: Frame, subject: Box | None) -> bool:
    if subject is None:
        return True
    region = subject.grown(2).clipped(last.box)
    inner = subject.moved(-region.x, -region.y)
    then, now = (ink_of(cv2.cvtColor(f.image[region.slices], cv2.COLOR_BGR2GRAY), inner) for f in (view, last))
    return int(then.max()) > FADED * int(now.max()) and likeness(then, now) >= SAME_THING


def _covered(view: Frame, box: Box) -> bool:
    return any(window.kind == "tip" and window.box.overlaps(box) for window in view.windows)


def _changed_share(first: Frame, second: Frame, window: Box) -> float:
    return sum(box.area for box in changed_boxes(first.image, second.image)) / max(window.area, 1)


def _came_by_hovering(before: Frame, after: Frame, since: tuple[float, Point | None]) -> bool:
    ended, left_at = since
    if after.time - ended < REACTION_SECONDS or (left_at and math.dist(left_at, after.pointer) < HOVER_REACH / 2):
        return False
    pointer, changes = Box.at(after.pointer), changed_boxes(before.image, after.image)
    opened = [
        window for window in after.windows if not before.window(window.id) and window.kind not in ("tip", "border")
    ]
    if opened:  # only a submenu counts, not a dialog or a list that was slow to open
        return opened[0].kind == "popup" and before.window_at(after.pointer).kind == "popup"
    near = any(box.distance(pointer) <= 2 * HOVER_REACH or box.gap_y(pointer) < HOVER_REACH / 2 for box in changes)
    return near and _changed_share(before, after, after.window_at(after.pointer).box) < MENU_AREA
