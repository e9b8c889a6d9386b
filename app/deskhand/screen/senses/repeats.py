"""Tells which of a tree's siblings are records: the rows, cards or entries of one list."""

import itertools
from collections import Counter

from deskhand.screen.element import Element
from deskhand.screen.relations import LARGEST_RECORD
from deskhand.task.display.geometry import Box

# LEAST_ENTRIES touching boxes, each PADDED times as tall as its one line of text, are the entries of a custom list.
LEAST_ENTRIES, PADDED = 3, 1.4
WIDTH_STEP = 4  # the widths of similar cards may differ by this many pixels


def mark_records(siblings: list[Element], window: Box) -> None:
    """Rows and entries always count, and other containers do if they repeat."""
    containers = [one for one in siblings if one.role in ("group", "link", "button") and len(one.texts()) >= 1]
    containers = [one for one in containers if sum(not inner.children for inner in one.walk()) >= 2]
    containers = [one for one in containers if not _is_the_main_pane(one, containers, window)]
    builds = Counter(map(_build, containers))
    for element in siblings:
        element.is_record = element.role in ("row", "item", "option")
    for element in containers:
        element.is_record = builds[_build(element)] > 1
    entries = [one for one in siblings if one.role == "group" and "." in one.style and _is_padded_line(one)]
    if len(entries) >= LEAST_ENTRIES and all(_are_stacked(*pair) for pair in itertools.pairwise(entries)):
        for element in entries:
            element.is_record = True


def _build(element: Element) -> tuple[object, ...]:
    first = element.children[0] if element.children else element
    return element.role, element.style.partition(".")[0], first.role, first.style, round(element.box.w / WIDTH_STEP)


def _is_the_main_pane(element: Element, siblings: list[Element], window: Box) -> bool:
    """A page's head, body and foot are built alike too. A long post among short ones shares a class with them."""
    if element.box.area <= LARGEST_RECORD * window.area:
        return False
    others = [one for one in siblings if one is not element]
    shares_a_class = "." in element.style and any(one.style == element.style for one in others)
    return not shares_a_class and element.box.h > 2 * sum(one.box.h for one in others)


def _is_padded_line(element: Element) -> bool:
    texts = element.texts()
    return len(texts) == 1 and 0 < PADDED * texts[0].box.h <= element.box.h and not texts[0].control


def _are_stacked(upper: Element, lower: Element) -> bool:
    is_alike = upper.style == lower.style and abs(upper.box.w - lower.box.w) <= WIDTH_STEP
    return is_alike and abs(lower.box.y - upper.box.bottom) <= WIDTH_STEP
