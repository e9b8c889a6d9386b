"""Makes elements of a picture's phrases and icons, and groups them by borders, fills and repetition."""

import itertools
from collections import Counter
from functools import partial

import numpy as np

from deskhand.screen.element import Element
from deskhand.screen.pixels.canvas import TALLEST_CONTROL, Canvas
from deskhand.screen.pixels.layout import READING_BAND
from deskhand.screen.senses.captions import captions_in, picture_above
from deskhand.screen.senses.sighted import join_icon, note_sighted_containers, sighted_controls
from deskhand.screen.senses.wrapping import stack_from
from deskhand.task.display.accessible import Role, State
from deskhand.task.display.geometry import Box

# Edges that are meant to line up may differ by this many pixels.
SLACK = 4
# In text heights: the least and greatest height of a row between two rules, and the least length of those rules.
LOWEST_ROW, TALLEST_ROW, SHORTEST_ROW = 1.15, 12, 8
NARROWEST_FIELD, MOST_IN_A_CONTROL = 2.5, 3  # text heights; texts and icons
BUTTON_PADDING = 0.8  # text heights
_BOXED = ("group", "button", "field", "header")


def text_element(canvas: Canvas, lines: tuple[Box, ...], parent: Element | None = None) -> Element:
    element = Element("text", Box.around(lines), partial(_words, canvas, lines), parent)
    element.lines, element.is_text = lines, True
    return element


def _words(canvas: Canvas, lines: tuple[Box, ...]) -> str:
    return " ".join(reading.text for reading in canvas.read_all(list(lines)) if reading.is_text)


def grouped(canvas: Canvas) -> Element:
    root, surfaces = Element("window", canvas.box), [box for box in canvas.surfaces if box != canvas.box]
    # The hole in a large letter or in a check box is not a surface.
    surfaces = [
        box for box in surfaces if box.w > 2 * box.h or not any(item.box.covers(box) for item in canvas.touching(box))
    ]
    rows = [row for band in _rows(canvas, surfaces) for row in _split(band, surfaces)]
    groups = [Element("group", box) for box in surfaces if not any(_is_its_row(canvas, box, row) for row in rows)]
    for group in groups:
        group.has_border = True
    containers = [*(Element("row", box) for box in rows), *groups, *sighted_controls(canvas, groups)]
    leaves, captioned = _leaves(canvas)
    containers = [one for one in containers if not any(item.box.grown(SLACK).covers(one.box) for item in captioned)]
    containers = sorted([*containers, *captioned], key=lambda element: element.box.area)
    _nest(root, containers, leaves)
    for element in containers:
        element.children.sort(key=lambda child: (child.box.y // READING_BAND, child.box.x))
        join_icon(element)
        element.role = "cell" if element in groups and _is_a_cell(element) else element.role
        element.role = _role_by_shape(element, canvas) if element.role == "group" else element.role
        element.role = "button" if element.role == "field" and _is_tight(element) else element.role
        if element.role in ("field", "group") and element.box.h > TALLEST_CONTROL * canvas.text_height:
            element.states |= State.MULTILINE
    for element in containers:
        siblings = element.parent.children if element.parent else []
        if _holds_several(element) and any(_are_alike(element, other) for other in siblings):
            element.role = "item"
        element.is_record = element.role in ("row", "item")
    _attach_headings(containers)
    note_sighted_containers(canvas, containers)
    return root


def _attach_headings(containers: list[Element]) -> None:
    """Attach a grid's headings, which have borders of their own and touch its top cells or the start of its rows."""
    cells = [one for one in containers if one.role == "cell" and one.parent]
    for box in (one for one in containers if one.role in _BOXED and len(one.texts()) in (1, 2) and cells):
        own, parent = box.box, box.parent
        touching = [cell for cell in cells if cell.box.distance(own) <= 2 * SLACK]
        if any(cell.box.y > own.cy and -cell.box.gap_x(own) > cell.box.w / 2 for cell in touching):
            box.role = "header"
        elif parent and (row := next((c.parent for c in touching if c.box.x > own.cx and c.box.same_row(own)), None)):
            parent.children.remove(box)
            box.role, box.parent, row.children = "cell", row, [box, *row.children]
            row.box = row.visible = Box.spanning(min(own.x, row.box.x), row.box.y, row.box.right, row.box.bottom)


def _leaves(canvas: Canvas) -> tuple[list[Element], list[Element]]:
    """Return two lists: the loose phrases and icons, and the large icons with captions, as in a file manager."""
    items: list[Element] = []
    for phrase in canvas.phrases:
        if any(item.box.holds(phrase.box.centre) for item in items):
            continue
        for line in captions_in(canvas, phrase):
            if picture := picture_above(canvas, line):
                caption = text_element(canvas, lines := stack_from(canvas, line))
                for one in lines if len(lines) > 1 else ():
                    caption.adopt(text_element(canvas, (one,)))
                items.append(item := Element("item", Box.around([picture, caption.box])))
                item.adopt(Element("image", picture))
                item.adopt(caption)
    loose = [one for one in canvas.items if not any(item.box.grown(1).holds(one.box.centre) for item in items)]
    worded = set(canvas.phrases)
    return [text_element(canvas, (one.box,)) if one in worded else Element("image", one.box) for one in loose], items


def _rows(canvas: Canvas, surfaces: list[Box]) -> list[Box]:
    """Return the bands between rules of equal length. The first and the last row may lack their outer rule."""
    em = canvas.text_height
    small = [box for box in surfaces if box.h <= TALLEST_CONTROL * em and len(canvas.inside(box)) <= 1]
    stacks: list[list[Box]] = []
    for rule in sorted((rule for rule in canvas.rules if rule.w >= SHORTEST_ROW * em), key=lambda rule: rule.y):
        if any(_lines_up(rule, box, 2 * SLACK) and rule.gap_y(box) <= SLACK for box in small):
            continue  # this rule is the border of a field
        if stack := next((stack for stack in stacks if _lines_up(rule, stack[-1], 2 * SLACK)), None):
            stack.append(rule)
        else:
            stacks.append([rule])
    rows: list[Box] = []
    for stack in stacks:
        bands = [Box.spanning(a.x, a.bottom, a.right, b.y) for a, b in itertools.pairwise(stack)]
        bands = [band for band in bands if LOWEST_ROW * em <= band.h <= TALLEST_ROW * em]
        repeated = [band for band in bands if any(0 <= band.gap_y(other) <= SLACK for other in bands)]
        for band, way in ((bands[0], -1), (bands[-1], 1)) if bands else ():
            beyond = band.moved(0, way * (band.h + 1))
            if _has_like_columns(canvas, band, beyond) and not any(
                rule.overlaps(beyond.grown(0, -SLACK)) for rule in stack
            ):
                repeated += [band, beyond]
        rows += [band for band in dict.fromkeys(repeated) if _has_content(canvas, band)]
    return rows


def _has_content(canvas: Canvas, band: Box) -> bool:
    """A tall band without words is an empty text area, which may have a grip in its corner."""
    is_tall = band.h > TALLEST_CONTROL * canvas.text_height
    return any(not (is_tall and item.is_icon and item.box.h < canvas.text_height) for item in canvas.inside(band))


def _split(band: Box, surfaces: list[Box]) -> list[Box]:
    """Split a band into the rows that its cells show, because a spreadsheet's cursor breaks the rules under it."""
    levels = Counter[tuple[int, int]]()
    for box in surfaces:
        if band.holds(box.centre) and box.w < band.w / 2:
            levels[box.y, box.h] += box.w
    rows = [band._replace(y=y, h=h) for (y, h), width in sorted(levels.items()) if width > band.w / 2]
    return rows if len(rows) > 1 and all(0 <= a.gap_y(b) <= SLACK for a, b in itertools.pairwise(rows)) else [band]


def _has_like_columns(canvas: Canvas, band: Box, other: Box) -> bool:
    ours, theirs = ([item.box for item in canvas.inside(box) if box.covers(item.box)] for box in (band, other))
    return bool(ours) and 2 * sum(any(box.gap_x(one) < 0 for one in theirs) for box in ours) > len(ours)


def _lines_up(first: Box, second: Box, slack: int = SLACK) -> bool:
    return abs(first.x - second.x) <= slack and abs(first.right - second.right) <= slack


def _is_its_row(canvas: Canvas, surface: Box, row: Box) -> bool:
    """A list's last row may have the colour of the empty room below it, and then the two are one surface."""
    if not (_lines_up(surface, row, 2 * SLACK) and abs(surface.y - row.y) <= 2 * SLACK):
        return False
    is_as_tall = abs(surface.y - row.y) + abs(surface.h - row.h) <= 2 * SLACK
    return is_as_tall or (surface.h > row.h and all(row.holds(item.box.centre) for item in canvas.inside(surface)))


def _nest(root: Element, containers: list[Element], leaves: list[Element]) -> None:
    """Put each element into the smallest container around it. `containers` must be sorted smallest first."""
    sides = np.array([(c.box.x, c.box.y, c.box.right, c.box.bottom, c.box.area) for c in containers]).reshape(-1, 5)
    left, top, right, bottom, area = sides.T
    for element in (*leaves, *containers):
        box = element.box.grown(-min(SLACK, element.box.w // 2), -min(SLACK, element.box.h // 2))
        around = (left <= box.x) & (top <= box.y) & (right >= box.right) & (bottom >= box.bottom)
        found = np.flatnonzero(around & (area > element.box.area))
        (containers[found[0]] if found.size else root).adopt(element)
    root.children.sort(key=lambda child: (child.box.y // READING_BAND, child.box.x))


def _is_a_cell(element: Element) -> bool:
    """A sheet's cursor makes its cell look like a field."""
    box, row = element.box, element.parent
    if element.role not in ("group", "field") or not row or row.role != "row" or row.box.h - box.h > SLACK:
        return False
    beside = (one for one in row.children if one is not element and one.role not in ("text", "image"))
    return any(box.gap_x(one.box) <= SLACK for one in beside)


def _role_by_shape(element: Element, canvas: Canvas) -> Role:
    """The network misses some plain boxes, and finds no more fields than their borders do."""
    box, em = element.box, canvas.text_height
    inside = [child.box for child in element.children if child.box.w > SLACK]  # not the caret
    if any(child.children and child.has_border for child in element.children) or box.w >= canvas.box.w - 2 * SLACK:
        return "group"
    if len(inside) > (0 if box.h > TALLEST_CONTROL * em else MOST_IN_A_CONTROL):
        return "group"
    if inside and abs(Box.around(inside).cx - box.cx) <= em:
        return "button"
    return "field" if box.w >= NARROWEST_FIELD * em and box.h >= LOWEST_ROW * em else "group"


def _is_tight(box: Element) -> bool:
    """A field's text starts at its edge, and only a button is made to fit its words with room on both sides."""
    if len(box.children) != 1 or not (text := box.children[0]).is_text:
        return False
    return abs(text.box.cx - box.box.cx) <= SLACK / 2 and text.box.x - box.box.x >= text.box.h * BUTTON_PADDING


def _holds_several(element: Element) -> bool:
    """A low box with just one thing in it is rather a control that the network has missed."""
    return element.role == "group" and len(element.children) > (0 if State.MULTILINE in element.states else 1)


def _are_alike(first: Element, second: Element) -> bool:
    a, b = first.box, second.box
    same_size = abs(a.w - b.w) <= SLACK and max(a.h, b.h) <= 2 * min(a.h, b.h)
    return first is not second and same_size and bool(second.children) and second.role in ("group", "item", "field")
