"""The tree sense, which makes elements from an application's accessibility tree."""

import difflib
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from deskhand.screen import matching
from deskhand.screen.element import ACTIONS, Element
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.screen import NEAR_MISS, TREE_LAG, Screen
from deskhand.screen.senses.pixel_screen import PixelScreen
from deskhand.screen.senses.repeats import mark_records
from deskhand.task.display.accessible import Role, State, Tree
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box

# An element with one of these roles shows its name as text, unless one of its children does.
_WORDED: frozenset[Role] = ACTIONS | {"text", "cell", "header", "heading", "item", "group", "status"}
_CLIPPING: frozenset[Role] = frozenset(("document", "pane"))
_CLIPPING_OUTSIDE_PAGES: frozenset[Role] = frozenset(("group", "list", "table"))
_INLINE: frozenset[Role] = frozenset(("text", "link"))
# The parts of one phrase touch, as each space belongs to one of them. This share of a line's height allows for
# rounding.
TOUCHING = 0.15
NOTHING = Box(0, 0, 0, 0)
LONGEST_NAME = 200  # characters
WRAPPED = 1.8  # in heights of a line
UNSEEN = 2  # pixels across and down


class TreeScreen(Screen):
    is_exact, source, lag = True, "its tree", TREE_LAG

    def __init__(self, canvas: Canvas, tree: Tree) -> None:
        super().__init__(canvas)
        self.tree = tree

    @cached_property
    def pixels(self) -> Screen:
        return PixelScreen(self.canvas)

    @cached_property
    def root(self) -> Element:
        elements: list[Element] = []
        views: list[Box] = []  # for each element, the area in which its children are visible
        scrolled = {part.parent for part in self.tree if part.states & State.OUT_OF_VIEW and part.box.area}
        for index, part in enumerate(self.tree):
            box = self.canvas.from_screen(part.box) if part.box.area else NOTHING
            element = Element(part.role, box, part.name)
            element.states, element.value = State(part.states), part.value
            element.handle, element.id, element.style = part.handle, part.id, part.style
            view = views[part.parent] if elements else self.box
            element.visible = NOTHING if State.OUT_OF_VIEW in element.states else box.clipped(view)
            # On a web page a child may lie outside its parent. In other applications it is cut off there.
            clips = part.role in _CLIPPING or (not part.style and part.role in _CLIPPING_OUTSIDE_PAGES)
            clips |= part.role == "list" and index in scrolled
            views.append(view.clipped(box) if clips and box.area else view)
            elements.append(elements[part.parent].adopt(element) if elements else element)
        for element in reversed(elements):
            _settle(element, self.box)
        elements[0].box = elements[0].visible = self.box
        return elements[0]

    def at_frame(self, frame: Frame, window: Window) -> Screen:
        return self if frame is self.frame else TreeScreen(Canvas(frame, window), self.tree)

    def find_text(self, wanted: str, within: Element, is_value: bool, inside: bool = False) -> list[Element]:
        texts = [element for element in within.walk() if element.is_text and not element.nearest(_FIELD)]
        whole = [one for one in texts if matching.is_same(one.name, wanted, is_value) and (inside or not one.is_part)]
        whole = [one for one in whole if not any(other is not one and one.holds(other) for other in whole)]
        if whole or not inside:
            same_case = [one for one in whole if matching.bare(one.name, is_value) == matching.bare(wanted, is_value)]
            return same_case or whole
        phrases = (one for one in texts if not one.is_part)
        return [one for one in phrases if any(matching.places_in(matching.tidy(one.name), wanted))]

    def is_named(self, element: Element, wanted: str) -> bool:
        return matching.is_same(element.name, wanted, False)

    def lines_of(self, within: Element, like: str) -> list[Element]:
        return [line for text in within.texts() for line in _lines(text)]

    def part_of(self, text: Element, span: tuple[int, int]) -> Element:
        return text

    def nearest_text(self, wanted: str) -> Element | None:
        names = {
            matching.tidy(text.name): text for text in self.elements if text.is_text and len(text.name) < LONGEST_NAME
        }
        names.pop(wanted, None)
        return next((names[name] for name in difflib.get_close_matches(wanted, names, 1, NEAR_MISS)), None)


_FIELD: frozenset[Role] = frozenset(("field",))


def _settle(element: Element, window: Box) -> None:
    """Correct an element's role and structure. This must be called for children before their parent."""
    if element.role == "table" or (element.role == "list" and any(one.role == "cell" for one in element.children)):
        element.role = "table"
        _gather_rows(element)
    if element.role == "cell" and element.parent and element.parent.role == "cell" and not element.name:
        element.role = "group" if element.children else "image"  # GTK gives a row's icon a cell of its own
    if element.role == "status" and element.style and 0 < max(element.box[2:]) <= UNSEEN:
        element.children = []  # this message is only for screen readers, and repeats what shows elsewhere
    if element.style and len(element.children) == 1 and _has_lost_its_box(only := element.children[0]):
        only.box, only.visible = element.box, element.visible
    if element.role == "dropdown" and (shown := " ".join(text.name for text in element.texts())):
        element.name = element.name.removesuffix(f" {shown}")  # so that the name does not depend on the choice
    if element.role == "image":
        element.states &= ~State.DISABLED  # a file manager never says that its icons are enabled
    _drop_shadows(element)
    _join_phrases(element)
    _gather_sections(element, window)
    mark_records(element.children, window)

    inner = [child for child in element.children if child.box.overlaps(element.box) or not element.box.area]
    has_words = any(child.texts() for child in inner)
    if element.role == "text" and (element.style or not element.name) and (element.style or element.children):
        _unwrap(element)
    elif element.role in _WORDED and matching.tidy(element.name) and not has_words:
        is_container = element.role in ("group", "status", "cell", "header") and inner
        element.is_text = not is_container and not (element.role == "group" and element.style) and not _is_menu(element)


def _drop_shadows(parent: Element) -> None:
    """A field that suggests may lie on a nameless second one, which shows the rest of the word. They are one field."""
    for under, over in itertools.pairwise(list(parent.children)):
        if under.role == over.role == "field" and not under.name and over.box.area and under.box == over.box:
            over.states |= under.states & State.FOCUSED
            parent.children.remove(under)


def _has_lost_its_box(text: Element) -> bool:
    """Chromium may give no box for a text that a script wrote, although it says that the text shows."""
    return text.role == "text" and text.is_text and not text.box.area and State.OUT_OF_VIEW not in text.states


def _unwrap(wrapper: Element) -> None:
    """Replace a span or an emphasis around one text with that text. Any other wrapper becomes a group or an icon."""
    if len(wrapper.children) != 1 or (only := wrapper.children[0]).role != "text":
        wrapper.role = "group" if wrapper.children else "image"
        return
    wrapper.name, wrapper.is_text, wrapper.children = only.name, only.is_text, []
    wrapper.box, wrapper.visible = only.box, only.visible
    for child in only.children:
        wrapper.adopt(child)


def _is_menu(element: Element) -> bool:
    """Return whether this is an open menu's title or a tab with its page, whose children lie outside it.

    If so, also give it a text child that carries its name.
    """
    if element.role in ("option", "tab") and element.children:
        if not all(element.box.covers(child.box) for child in element.children):
            words = Element("text", element.box, element.name, element)
            words.visible, words.is_text = element.visible, True
            element.children.insert(0, words)
            return True
    return False


def _join_phrases(parent: Element) -> None:
    """Join the texts that run on, like a sentence with a link in it, into one text with parts."""
    runs: list[list[Element]] = []
    for child in parent.children:
        if runs and _runs_on(runs[-1][-1], child):
            runs[-1].append(child)
        else:
            runs.append([child])
    parent.children = []
    for run in runs:
        worded = [one for one in run if one.role != "text" or one.children or matching.tidy(one.name)]
        if len(worded) < 2 or all(one.role == "link" for one in worded):
            parent.children += worded
            continue
        name = "".join("".join(text.name for text in one.texts()) or one.name for one in run)
        phrase = parent.adopt(Element("text", Box.around(one.box for one in run), name))
        phrase.visible, phrase.is_text = _around(one.visible for one in run), True
        for one in worded:
            phrase.adopt(one)


def _runs_on(first: Element, second: Element) -> bool:
    if not (first.role in _INLINE and second.role in _INLINE and first.box.area and second.box.area):
        return False
    if not first.handle or not (first.parent and first.parent.style):  # only web pages split a phrase into parts
        return False
    line = min(first.box.h, second.box.h)
    is_wrapped = max(first.box.h, second.box.h) > WRAPPED * line and first.box.overlaps(second.box)
    return first.box.same_row(second.box) and (is_wrapped or abs(second.box.x - first.box.right) <= TOUCHING * line + 1)


def _gather_rows(table: Element) -> None:
    """Group a table's cells into rows, because GTK and Qt list the cells without rows."""
    if any(child.role == "row" for child in table.children) or not table.children:
        return
    levels = [list(run) for _, run in itertools.groupby(table.children, lambda cell: cell.box.area and cell.box.y)]
    placed = [len(level) for level in levels if level[0].box.area and level[-1].role != "header"]
    width = Counter(placed).most_common(1)[0][0] if placed else 1
    table.children = []
    for level in levels:
        headers = [cell for cell in level if cell.role == "header" and not cell.box.area]
        cells = [cell for cell in level if cell not in headers]
        size = len(cells) if level[0].box.area else width
        for members in (cells[start : start + size] for start in range(0, len(cells), size)):
            _enclose(table, "row", members)


def _gather_sections(parent: Element, window: Box) -> None:
    """Make a section from each heading to the next one, whether or not the page has a container for it."""
    starts = [index for index, child in enumerate(parent.children) if child.role == "heading" and child.box.area]
    if len(starts) < 2:
        return
    children, parent.children = parent.children, parent.children[: starts[0]]
    for start, end in itertools.pairwise([*starts, len(children)]):
        mark_records(children[start:end], window)
        _enclose(parent, "section", children[start:end])


def _enclose(parent: Element, role: Role, members: list[Element]) -> None:
    container = parent.adopt(Element(role, _around(one.box for one in members)))
    container.visible = _around(one.visible for one in members)
    for member in members:
        container.adopt(member)


def _around(boxes: Iterable[Box]) -> Box:
    return Box.around([box for box in boxes if box.area] or [NOTHING])


def _lines(text: Element) -> list[Element]:
    """Split a text at its line breaks. The boxes are estimates, because a line may be wrapped."""
    lines = re.split(r"\n", text.name.strip("\n"))
    if len(lines) == 1:
        return [text]
    found, height = [], text.box.h / len(lines)
    for number, line in enumerate(lines):
        if line.strip():
            box = Box.spanning(
                text.box.x, text.box.y + number * height, text.box.right, text.box.y + (number + 1) * height
            )
            found.append(element := Element("text", box, line, text.parent))
            element.is_text, element.visible, element.handle = True, box.clipped(text.visible), text.handle
    return found
