"""Reads windows through the calls of Windows or macOS, and describes them in Deskhand's terms."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from msgspec.structs import replace

from deskhand.desktop.portable.space import Space
from deskhand.task.display.accessible import Accessible, Tree
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.sheet import CellAt, CellState, cell_named

READING_SECONDS, QUESTION_SECONDS = 5.0, 1.5
MOST_NODES = 6000
LONGEST_TEXT = 20_000


@dataclass
class NativeNode:
    """An element as its system describes it, with each property under the system's own name."""

    handle: str
    properties: dict[str, Any]
    children: list["NativeNode"] = field(default_factory=list)
    page: str = ""  # a web page's whole address, which stays out of the tree because it may hold a secret
    sheet: str | None = None  # the name of the sheet, if it is a spreadsheet's grid


class NativeCell(NamedTuple):
    name: str
    text: str
    place: tuple[float, float, float, float] | None  # in the system's units; None if it is out of view
    has_focus: bool

    @property
    def address(self) -> CellAt | None:
        """Some versions of Excel quote the column, so that a screen reader spells it out."""
        return cell_named(re.sub(r'[\s"]', "", self.name))


# Describes a node, given its ancestors and its parent's index. None leaves it out with all that is in it.
Describe = Callable[[NativeNode, Sequence[Accessible], int, Space], Accessible | None]


class TreeCalls(Protocol):
    """A system's own calls. Points are in its units."""

    @property
    def describe(self) -> Describe: ...

    def read(self, window: Window, space: Space) -> NativeNode | None: ...

    def handle_at(self, point: Point) -> str: ...

    def scroll_to(self, handle: str) -> bool: ...

    def selection(self, handle: str) -> tuple[int, int] | None: ...

    def cell(self, grid: str, row: int, column: int) -> NativeCell | None:
        """Rows and columns are counted as the grid counts them."""

    def cell_at(self, point: Point) -> NativeCell | None: ...

    def cursor(self, grid: str) -> tuple[NativeCell | None, bool]:
        """Return the cell that has the focus, and whether more than one is selected."""


class ShownSheet(NamedTuple):
    handle: str
    name: str
    box: Box


class WindowReading(NamedTuple):
    tree: Tree = ()
    page: str = ""
    sheet: ShownSheet | None = None


def flattened(root: NativeNode, describe: Describe, space: Space) -> WindowReading:
    tree, page, sheet = list[Accessible](), "", None
    waiting: list[tuple[NativeNode, tuple[Accessible, ...], int]] = [(root, (), -1)]
    while waiting:
        node, ancestors, parent = waiting.pop()
        if part := describe(node, ancestors, parent, space):
            tree.append(part)
            page = page or node.page * node.page.startswith("http")
            if node.sheet is not None and not sheet and part.box.area:
                sheet = ShownSheet(node.handle, node.sheet, part.box)
            # A field's children only repeat its text.
            inner = [] if part.role == "field" and (part.value is not None or not part.style) else node.children
            waiting += [(child, (*ancestors, part), len(tree) - 1) for child in reversed(inner)]
    return WindowReading(_with_inline_wrappers(tree) if len(tree) > 1 else (), page, sheet)


def _with_inline_wrappers(tree: list[Accessible]) -> Tree:
    """Neither system tells a span from a div. But a span is no larger than the text in it."""
    counts = Counter(part.parent for part in tree)
    for part in reversed(tree[1:]):
        wrapper = tree[part.parent]
        is_plain = wrapper.role == "group" and wrapper.style and not wrapper.style.startswith("label")
        if is_plain and counts[part.parent] == 1 and part.role == "text" and part.box.grown(1).covers(wrapper.box):
            tree[part.parent] = replace(wrapper, role="text")
    return tuple(tree)


class TreeReader:
    def __init__(self, calls: TreeCalls) -> None:
        self._calls = calls
        self.handle_at, self.scroll_to, self.selection = calls.handle_at, calls.scroll_to, calls.selection

    def read(self, window: Window, space: Space) -> WindowReading:
        root = self._calls.read(window, space)
        return flattened(root, self._calls.describe, space) if root else WindowReading()

    def cells(self, grid: str, wanted: Sequence[CellAt], space: Space) -> list[CellState] | None:
        """Return None unless each cell bears its own address, since a cell that is not told must not pass for empty."""
        # A grid may count its headings as a row and a column, or count from the first cell in view.
        if not (probe := self._calls.cell(grid, 1, 1)) or not (known := probe.address):
            return None
        found = []
        for address in wanted:
            cell = self._calls.cell(grid, address.row + 1 - known.row, address.column + 1 - known.column)
            if not cell or cell.address != address:
                return None
            box = space.box_to_frame(*cell.place) if cell.place else Box(0, 0, 0, 0)
            found.append(CellState(cell.text, None, box, cell.has_focus))
        return found

    def cell_at(self, point: Point) -> CellAt | None:
        return cell.address if (cell := self._calls.cell_at(point)) else None

    def cursor(self, grid: str) -> tuple[CellAt | None, bool]:
        """Return the one selected cell, and whether the sheet has the focus."""
        cell, is_one_of_several = self._calls.cursor(grid)
        address = cell.address if cell else None
        return None if is_one_of_several else address, address is not None
