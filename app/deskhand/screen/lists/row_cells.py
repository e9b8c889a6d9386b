"""Splits one row into its cells, so that the same column can be found in every row."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from deskhand.screen.element import Element
from deskhand.screen.lists.type_face import TYPE_FACE, face_of
from deskhand.screen.matching import tidy
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.relations import is_under
from deskhand.screen.structure import build_of
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Column

_CELL_ROLES = ("cell", "header")
_PRESSED = ("button", "checkbox")
LONGEST_CELL = 500  # characters


class Heading(NamedTuple):
    name: str
    lane: Box


class Cell(NamedTuple):
    element: Element
    text: str
    group: str  # these two are as in `Column`
    loose: str
    label: str
    is_button: bool


class ShownRow:
    def __init__(self, element: Element, headings: Sequence[Heading] = (), canvas: Canvas | None = None) -> None:
        self.element, self._headings, self._canvas = element, headings, canvas

    @cached_property
    def boxes(self) -> list[Element]:
        """The row's table cells. A card has none."""
        return [child for child in self.element.children if child.role in _CELL_ROLES]

    @cached_property
    def cells(self) -> list[Cell]:
        is_lined_up = self._headings and not self.element.handle and not self.boxes
        cells = list(self._in_table() if self.boxes or is_lined_up else self._in_card())
        # A cell's button must not change the number of its texts, as it may show only under the pointer.
        return [
            cell._replace(group=f"{cell.group} button", loose=f"{cell.loose} button") if cell.is_button else cell
            for cell in cells
        ]

    @cached_property
    def texts(self) -> dict[str, str]:
        """What the row shows, by group and number."""
        counts, texts = defaultdict[str, int](int), {}
        for cell in self.cells:
            texts[f"{cell.group}#{counts[cell.group]}"] = cell.text
            counts[cell.group] += 1
        return texts

    @property
    def words(self) -> list[str]:
        return [cell.text for cell in self.cells if not cell.is_button]

    @property
    def is_a_card(self) -> bool:
        return not self.boxes

    @property
    def shape(self) -> set[str]:
        return {f"cell {n}" for n in range(len(self.boxes))} or {
            cell.loose for cell in self.cells if not cell.is_button
        }

    def _in_table(self) -> Iterator[Cell]:
        for number, box in enumerate(self.boxes or sorted(self.element.children, key=lambda one: one.box.x)):
            heading = self._heading_of(number, box)
            for element in _contents(box):
                place = f"column {number + 1}" + " part" * _is_inside_phrase(element)
                group = heading + " part" * _is_inside_phrase(element) if heading else place
                yield self._cell(element, group, group, heading)

    def _heading_of(self, number: int, box: Element) -> str:
        if len(self._headings) == len(self.boxes) and self.element.handle:
            return self._headings[number].name
        return next((one.name for one in self._headings if is_under(box.box, one.lane._replace(y=-box.box.h))), "")

    def _in_card(self) -> Iterator[Cell]:
        label = ""
        for element in _contents(self.element):
            inner = [] if element is self.element else [element]
            inner += _until(self.element, element.ancestors()) if inner else []
            kinds = tuple(f"{one.role} {one.style}".strip() for one in reversed(inner))
            cell = self._cell(element, "/".join(kinds), "/".join(build_of(kinds)), label)
            yield cell._replace(group=label, loose=label) if label else cell
            label = cell.text.removesuffix(":").strip() if cell.text.endswith(":") else ""

    def _cell(self, element: Element, group: str, loose: str, label: str) -> Cell:
        control = element.control
        is_button = bool(control and control.role in _PRESSED and not control.holds(self.element))
        text = tidy(element.name if element.value is None else element.value)[:LONGEST_CELL]
        return Cell(element, text, group, loose, label, is_button)

    def column_of(self, cell: Cell) -> Column:
        peers = [one for one in self.cells if one.group == cell.group]
        index = peers.index(cell)
        own_label = found[1] if (found := re.match(r"([^\W\d_][^\d:]{1,30}): \S", cell.text)) else ""
        return Column(cell.group, cell.loose, index, len(peers), (not index and cell.label) or own_label, cell.text)

    def cell(self, column: Column) -> Cell | None:
        if column == TYPE_FACE:  # it is not among the cells, because a row stays the same row when it has been read
            face = face_of(self._canvas, self.element) if self._canvas else ""
            return Cell(self.element, face, column.group, column.loose, column.label, False) if face else None

        peers = [one for one in self.cells if one.group == column.group]
        if (
            len(peers) != column.count
            and len(like := [c for c in self.cells if c.loose == column.loose]) == column.count
        ):
            # The class of a status changes with the status. But a text of another kind is another column.
            if column.index < len(like) and (peers or _form(like[column.index].text) == _form(column.example)):
                return like[column.index]
        if len(peers) == column.count:
            return peers[column.index] if column.index < len(peers) else None
        # The row has a text more or less than in the lesson, such as a badge.
        alike = [one for one in peers if _form(one.text) == _form(column.example)]
        ends = peers[:1] if column.index == 0 else peers[-1:] if column.index == column.count - 1 else []
        return alike[0] if len(alike) == 1 else next((one for one in ends if one in alike), None)

    def text(self, column: Column) -> str:
        return cell.text if (cell := self.cell(column)) else ""

    def cell_at(self, element: Element) -> Cell | None:
        """Return the cell that holds the element. For a part of a phrase, that is the part if it is a link."""
        around = [cell for cell in self.cells if cell.element.holds(element) or cell.element.box == element.box]
        inside = [cell for cell in self.cells if element.holds(cell.element) and not _is_inside_phrase(cell.element)]
        return next(reversed(around), inside[0] if len(inside) == 1 else None)


def _until(outer: Element, ancestors: Iterator[Element]) -> Iterator[Element]:
    for one in ancestors:
        if one is outer:
            return
        yield one


def _is_inside_phrase(element: Element) -> bool:
    return any(one.is_text for one in element.ancestors())


def _contents(container: Element) -> Iterator[Element]:
    """Yield the phrases, each followed by its parts, and the fields and named pictures."""
    if State.MASKED in container.states:
        return
    if container.value is not None or (container.role == "image" and container.handle and container.name):
        yield container
    elif container.is_text:
        yield from (one for one in (container, *container.parts()) if one.name.strip())
    elif container.role == "dropdown" and container.handle:
        yield from [one for one in container.texts() if one.is_selected or one.box.overlaps(container.box)][:1]
    else:
        for child in container.children:
            yield from _contents(child)


def _form(text: str) -> tuple[bool, bool, bool]:
    return bool(re.search(r"\d", text)), bool(re.search(r"[^\W\d_]{3}", text)), "@" in text
