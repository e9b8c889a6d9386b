"""Finds the place that a model means: an item of its list, a label, a part of a row, a cell or a point."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from deskhand.agent.models.model_choice import ModelChoice
from deskhand.agent.reply import Deed, Mistake
from deskhand.agent.screen_view import ScreenView, shown_as
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.lists.row_cells import ShownRow
from deskhand.screen.lists.shown_lists import ShownList, lists_around
from deskhand.screen.matching import is_same
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Point
from deskhand.task.display.sheet import cell_named

WORDS_NAMED, LONGEST_NAME = 3, 80


class OutOfView(Mistake):
    def __init__(self, handle: str) -> None:
        super().__init__("That is out of view. Scroll to it first.")
        self.handle = handle


def point_of(view: ScreenView, choice: ModelChoice, deed: Deed) -> Point | None:
    if deed.row:
        return _in_row(view, deed.row, deed.label)
    if deed.cell:
        if not (view.sheet and (cell := cell_named(deed.cell))):
            raise Mistake("There is no such cell.")
        if not (box := view.sheet.state(cell).box).area:
            raise OutOfView("")
        return box.centre
    if deed.item:
        if not 0 < deed.item <= len(view.elements):
            raise Mistake(f"There is no item {deed.item}.")
        return view.elements[deed.item - 1].box.centre
    if deed.label:
        return view.named(deed.label, deed.action in ("type", "secret")).box.centre
    return choice.on_screen(deed.x, deed.y, view.box) if deed.x >= 0 and deed.y >= 0 else None


def end_of_drag(deed: Deed) -> Deed:
    return Deed(action="drag", item=deed.to_item, label=deed.to_label, x=deed.to_x, y=deed.to_y)


def carried_over(deed: Deed, seen: ScreenView, now: ScreenView) -> Deed:
    """Aim a later action of a turn at the very thing that the model saw. A list may have moved up since."""
    if deed.to_item or deed.to_x >= 0 or (deed.x >= 0 and not (deed.item or deed.label or deed.cell or deed.row)):
        if seen.signature() != now.signature():
            raise Mistake('The screen has changed, so point anew. In "then", an "item" or a "label" lasts longer.')
    if not 0 < deed.item <= len(seen.elements) or deed.row:
        return deed
    old = seen.elements[deed.item - 1]
    record = _record_of(seen, old.box.centre)
    same = [
        one
        for one in now.elements
        if (one.kind, one.text) == (old.kind, old.text) and _record_of(now, one.box.centre) == record
    ]
    if len(same := [one for one in same if one.box == old.box] or same) != 1:
        raise Mistake(f"Item {deed.item} is no longer there.")
    return replace(deed, item=now.elements.index(same[0]) + 1)


def _record_of(view: ScreenView, point: Point) -> str:
    screen = view.screen_at(point)
    return record_at(screen, point)


def record_at(screen: Screen, point: Point, secrets: Collection[str] = ()) -> str:
    """Return the first texts of the record that the point is in, or ""."""
    rows = (row for shown, row in _rows_around(screen, screen.at(screen.local(point))) if is_a_record(shown, row))
    return next(
        (
            ", ".join([shown_as(word, secrets) for word in row.words[:WORDS_NAMED] if word])[:LONGEST_NAME]
            for row in rows
        ),
        "",
    )


def is_a_record(shown: ShownList, row: ShownRow) -> bool:
    """The lines of a form and the entries of a menu repeat too."""
    is_a_form = not shown.headings and any(one.role in INPUTS for one in row.element.walk())
    return len(row.cells) > 1 and not is_a_form and not row.element.nearest(frozenset(("menu", "navigation")))


def _rows_around(screen: Screen, element: Element) -> Iterator[tuple[ShownList, ShownRow]]:
    return ((shown, row) for shown in lists_around(screen, element) if (row := shown.row_of(element)))


def _in_row(view: ScreenView, words: str, label: str) -> Point:
    screen = view.screens[-1] if view.screens else None
    texts = screen.find_text(words, screen.root, is_value=True) if screen else []
    rows = {
        found[1].element: (text, found[1])
        for text in texts
        if screen and (found := next(_rows_around(screen, text), None))
    }
    if not screen or len(rows) != 1:
        raise Mistake(f'{len(rows)} rows have the text "{words}". Give a text that only one row has.')
    ((named, row),) = rows.values()
    parts = [cell.element for cell in row.cells if is_same(cell.text, label, False)]
    parts = parts or [cell.element for cell in row.cells if is_same(cell.label, label, False)]
    parts = (parts or [one for one in row.element.walk() if one.role == label]) if label else [named]
    if not parts or any(not one.box.overlaps(parts[0].box) for one in parts if one.box.area):
        raise Mistake(f'The row of "{words}" has {"more than one" if parts else "no"} "{label}".')
    if not parts[0].is_in_view:
        raise OutOfView(next((one.handle for one in parts[0].lineage() if one.handle), ""))
    return screen.to_screen(parts[0].visible).centre
