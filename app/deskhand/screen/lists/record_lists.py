"""Finds the list that a locator's record belongs in, whether or not the record itself is there."""

from deskhand.screen.element import Element
from deskhand.screen.screen import Screen
from deskhand.screen.structure import build_of, trail_of
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Locator, with_keys
from deskhand.task.text.template import ANY_TEXT, Hole, slots_in

# A list with room for more rows than this beyond those in its tree makes its rows only as they come into view.
SPARE_ROWS = 3


def texts_like(target: Locator, screen: Screen, exactly: bool = False) -> list[Element]:
    """Those that stand where the lesson's record had its name. With `exactly`, their own class counts too."""
    key = next((one for one in with_keys(target) if slots_in(one.text) or one.text == str(Hole(ANY_TEXT))), None)
    if not (key and key.traits.exact and screen.is_exact):
        return []
    texts = [one for one in screen.elements if one.is_text and build_of(trail_of(one)) == build_of(key.traits.trail)]
    return [one for one in texts if not exactly or trail_of(one)[:1] == key.traits.trail[:1]]


def records_like(target: Locator, screen: Screen) -> list[Element]:
    """The rows of the list in which the lesson picked a record, if the tree shows that list."""
    texts = texts_like(target, screen)
    records = list(dict.fromkeys(text.record for text in texts if text.record))
    # Controls that are built alike and stand together, as the titles of an accordion do, are a list too.
    controls = list(dict.fromkeys(text.control for text in texts if text.control))
    is_list = len(controls) > 1 and len({control.parent for control in controls}) == 1
    return records or (controls if is_list else [])


def is_whole(record: Element, screen: Screen) -> bool:
    """Whether the tree holds all the rows of the record's list."""
    if (
        not screen.is_exact
        or not (holder := record.parent)
        or any(State.PARTIAL in one.states for one in (*holder.walk(), record.region or holder))
    ):
        return False
    rows = [one.box for one in holder.children if one.box.area and one.texts()] or [record.box]
    while holder.parent and len(holder.parent.texts()) == len(holder.texts()) and holder.parent.parent:
        holder = holder.parent
    filled, room, shown = Box.around(rows), holder.box, holder.visible
    beyond = max(min(filled.y, shown.y) - room.y, room.bottom - max(filled.bottom, shown.bottom)) if shown.area else 0
    return beyond <= SPARE_ROWS * max(record.box.h, 1)


def has_same_neighbours(first: Element, second: Element) -> bool:
    """Whether two looks at a list show the same record. A virtual list makes its rows anew, so handles cannot tell."""
    if first.lines or second.lines:  # reading three rows off the pixels would take too long
        return False
    before, after = _rows_around(first), _rows_around(second)
    pairs = [(one, other) for one, other in zip(before, after, strict=True) if one and other]
    return len(pairs) > 1 and all(one == other for one, other in pairs)


def _rows_around(element: Element) -> list[list[str]]:
    """The texts of the row above its record, of the record, and of the row below. A missing row has none."""
    if not (record := element.record) or not record.parent or not record.box.area:
        return [[], [], []]
    rows = sorted((one for one in record.parent.children if one.is_record and one.box.area), key=lambda one: one.box.y)
    texts = [[], *([text.name for text in row.texts()] for row in rows), []]
    return texts[rows.index(record) :][:3]
