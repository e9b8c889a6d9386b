"""Works out how elements belong together, for both senses: a text's containers, a field's label, a cell's heading."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import numpy as np

from deskhand.screen.element import CONTROLS, INPUTS, Element
from deskhand.screen.pixels.layout import ALIGNED, ink_and_paper
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import Role, State
from deskhand.task.display.geometry import Box

# A container up to this many text heights tall is a single line with its padding.
ONE_LINE = 4.0
# A container that takes up more than this share of its window is a pane, even if another is built like it.
LARGEST_RECORD = 0.4

# A label may be this many of its own heights above its field, and this many to the left of it.
LABEL_ABOVE, LABEL_LEFT = 1.8, 30
# A label's cost is about its gap in heights. Being in another pane adds OTHER_PANE, and a colon multiplies it by COLON.
OTHER_PANE, COLON = 20, 0.3
# The rows of a table that has no rules are at most this many text heights apart.
ROW_GAP = 4.0
RULE = 6  # the most pixels between two rows that touch
EMPTY_ROWS = 2  # this many empty rows mark the end of a sheet's data
LONGEST_LABEL = 80  # characters
_TABLE: frozenset[Role] = frozenset(("table",))
_CELLS: frozenset[Role] = frozenset(("cell", "header"))
FIRST_LINE = 40  # a tall field's label is beside this many pixels at its top
GAP_ABOVE_COST = 1.5
# A heading stands out if its background differs by this many grey levels, or its strokes are this many times as thick.
HEADING_PAPER, BOLD = 3, 1.25
MOST_NEIGHBOURS, MOST_HEADINGS = 3, 8
SHORTEST_LIST = 6  # texts
# Two lines in one font may differ in height by this share.
SAME_HEIGHT = 0.4
# A text between two fields belongs to the upper one if the lower one is this many times as far away.
NEARER = 3
DEEPEST_INDENT = 3.5  # text heights
HANGING = 0.75  # a label may be this many of its own heights below its field


def line_height(text: Element) -> int:
    return max(text.lines[0].h if text.lines else text.box.h, 1)


def containers_of(text: Element) -> Iterator[Element]:
    """Yield the text's containers, the innermost first.

    If nothing marks off its row, a row is guessed from the elements that are level with it.
    """
    in_a_row = False
    for container in text.ancestors():
        if not in_a_row and not container.is_record and container.box.h > ONE_LINE * line_height(text):
            in_a_row = True
            yield _level_with(text, container)
        in_a_row |= container.is_record
        yield container


def _level_with(text: Element, container: Element) -> Element:
    box = text.box.grown(0, line_height(text) / 2)
    line = Element("row", Box(container.box.x, box.y, container.box.w, box.h), parent=container)
    level = (one for one in container.children if is_level(one.box, text.box) and one.box.h <= ONE_LINE * box.h / 2)
    line.children = [
        one for one in level if one.holds(text) or not any(_is_whole_record(inner) for inner in one.walk())
    ]
    line.is_guess, line.visible = True, line.box.clipped(container.visible)
    return line


def _is_whole_record(element: Element) -> bool:
    """Return whether the element is a record with several parts, unlike an entry that is a single link."""
    return element.is_record and sum(not leaf.children for leaf in element.walk()) > 1


def records_between(element: Element, container: Element) -> int:
    inner = (one for one in element.ancestors() if container.holds(one) and one is not container)
    return 0 if container.is_guess else sum(map(_is_whole_record, inner))


def is_level(first: Box, second: Box) -> bool:
    return bool(first.area and second.area) and abs(first.cy - second.cy) <= max(first.h, second.h) / 2


def place_from(key: Element, element: Element, container: Element) -> int:
    """Return how many texts after the key the element is: 1 if it is the next, and negative if it comes before."""

    def order(one: Element) -> tuple[float, float]:
        return 0 if is_level(one.box, key.box) else one.box.cy - key.box.cy, one.box.cx

    start, end = sorted((order(key), order(element)))
    others = (text for text in container.texts() if not any(text.box.same_place(one.box) for one in (key, element)))
    return (1 if order(key) < order(element) else -1) * (1 + sum(start < order(text) < end for text in others))


def labels_of(screen: Screen, element: Element, below_too: bool = False) -> list[Element]:
    """Return the nearest text on each side where a label can be, the likeliest first."""
    box, costs = element.box, dict[str, tuple[float, Element]]()
    first_line = box._replace(h=min(box.h, FIRST_LINE))
    fields = [one.box for one in screen.elements if one.role in INPUTS and not one.holds(element) and one.box.area]
    for text in screen.texts_near(box):
        own, height = text.box, line_height(text)
        if not own.area or own.overlaps(box.grown(-2)) or text.holds(element):
            continue
        if (is_level(own, box) or is_level(own, first_line)) and 0 <= box.x + 2 - own.right <= LABEL_LEFT * height:
            between = Box.spanning(own.right, own.cy, box.x, own.cy + 1)
            side, cost = "left", (box.x - own.right) / height / 2
            is_parted = any(between.overlaps(field) and not field.covers(own) for field in fields)
            if is_parted and not _labels_the_line_of(text, element):
                continue
        elif _is_its_term(text, element) or (
            own.gap_x(box) < 0 and own.gap_y(box) <= LABEL_ABOVE * height and (own.cy < box.y or below_too)
        ):
            if _is_other_record(text, element) or any(_hangs_under(text, field, [box]) for field in fields):
                continue
            if element.role in INPUTS and any(_stands_before(text, field) for field in fields):
                continue
            astray = min(abs(own.x - box.x), abs(own.cx - box.cx)) / height
            side, cost = (
                "above" if own.cy < box.y else "below",
                GAP_ABOVE_COST * max(own.gap_y(box), 0) / height + astray / 2,
            )
        else:
            continue
        if side not in costs or own.distance(box) < costs[side][1].box.distance(box):
            costs[side] = cost, text
    if not costs and element.role in INPUTS:
        if hanging := [text for text in screen.texts if _hangs_under(text, box, fields) and not text.box.covers(box)]:
            costs["below"] = 0, min(hanging, key=lambda text: text.box.x)
    usable = [(cost, text) for cost, text in costs.values() if _may_be_label(screen, text)]
    usable = [(cost, text) for cost, text in usable if not _is_another_panes(screen, text, element)]
    usable = [(cost, text) for cost, text in usable if not _is_of_a_list_beside(text, element)]
    return [text for _, text in sorted(usable, key=lambda pair: _label_cost(pair[0], pair[1], element))]


def _labels_the_line_of(text: Element, field: Element) -> bool:
    """A line of a form may have one label for a drop-down list and a field. Their roles then tell them apart."""
    row = field.record
    if not (row and row.handle and row.holds(text) and field.role in INPUTS):
        return False
    words = [one for one in row.texts() if not one.nearest(INPUTS)]
    return words == [text] and sum(one.role == field.role for one in row.walk()) == 1


def _is_its_term(text: Element, value: Element) -> bool:
    """Return whether the value is indented right under the text. A short term then ends before its value begins."""
    own, box, height = text.box, value.box, line_height(text)
    is_right_above = own.cy < box.y and own.gap_y(box) <= height / 2
    return value.is_text and is_right_above and 0 < box.x - own.x <= DEEPEST_INDENT * height


def _stands_before(text: Element, field: Box) -> bool:
    """Return whether the text is the label of a field that begins right after its colon."""
    is_next_to_it = is_level(text.box, field) and 0 <= field.x + 2 - text.box.right <= line_height(text)
    return is_next_to_it and text.name.rstrip(" *").endswith(":")


def _hangs_under(text: Element, field: Box, others: list[Box]) -> bool:
    """Return whether the text belongs to the field above it, being right under it and much nearer than to the next."""
    own, gap = text.box, max(text.box.y - field.bottom, 1)
    if own.cy < field.bottom or own.gap_x(field) >= 0 or gap > HANGING * line_height(text) or text.name.endswith(":"):
        return False
    return all(other.y - own.bottom > NEARER * gap for other in others if other.y > own.cy and own.gap_x(other) < 0)


def is_a_value(text: Element, field: Element) -> bool:
    """Return whether a text beside a field is data and no label: a clock, a count, or a cell of a list's row."""
    words, row = text.name.strip(), text.record
    if words.endswith((":", "*")):
        return False
    if row and row.role == "row" and row.handle and (table := row.region):
        others = (line for line in table.walk() if line.role == "row" and line is not row)
        has_headings = any(one.role == "header" for line in others for one in line.children[1:])
        if has_headings or (len(row.texts()) > 2 and not row.holds(field)):  # an editor may float over its cell
            return True
    return bool(re.match(r"\W?\d", words)) and not re.search(r"[^\W\d_]{4}", words)


def label_in_phrase(text: Element) -> Element | None:
    """Return the label in the text's own phrase, such as "Phone:" when only the number follows it."""
    phrase = next((one for one in text.ancestors() if one.is_text), None)
    if phrase and len(phrase.children) == 2 and phrase.children[1].holds(text):
        return phrase.children[0] if phrase.children[0].name.rstrip().endswith(":") else None
    return None


def _is_other_record(text: Element, element: Element) -> bool:
    record = text.record
    is_heading = text.nearest(frozenset(("header",))) is not None
    return bool(record and element.record and not record.holds(element) and len(record.texts()) > 1 and not is_heading)


def _may_be_label(screen: Screen, text: Element) -> bool:
    if screen.is_exact:
        is_content = bool(text.nearest(INPUTS) or (text.control and text.control.role != "checkbox"))
    else:  # a label in a table's cell looks like the text of a field, but for its colon
        is_content = bool(text.nearest(INPUTS)) and not text.name.endswith(":")
    return not is_content and 0 < len(text.name) <= LONGEST_LABEL and bool(re.search(r"\w", text.name))


def _label_cost(cost: float, text: Element, element: Element) -> float:
    return cost * (COLON if text.name.rstrip(" *").endswith(":") else 1) + OTHER_PANE * _is_elsewhere(text, element)


def _is_elsewhere(text: Element, element: Element) -> bool:
    pane = next((one for one in text.ancestors() if one.box.h > ONE_LINE * line_height(text)), None)
    return (pane is not None and not pane.holds(element)) or text.region is not element.region


def _is_another_panes(screen: Screen, text: Element, element: Element) -> bool:
    """Return whether the text is in another pane with fields of its own, and so cannot be this element's label.

    Only the panes of an accessibility tree are reliable enough for this.
    """
    apart = [one for one in text.ancestors() if not one.holds(element)]
    has_fields = bool(apart) and any(one.role in INPUTS for one in apart[-1].walk())
    return screen.is_exact and has_fields and _is_elsewhere(text, element) and is_level(text.box, element.box)


def _is_set_alike(first: Element, second: Element) -> bool:
    """The ink of a line begins a pixel or two in, and is as tall as its letters happen to be."""
    if first.lines:
        return abs(first.box.x - second.box.x) <= ALIGNED
    return (first.box.x, first.box.h) == (second.box.x, second.box.h)


def _is_of_a_list_beside(text: Element, element: Element) -> bool:
    """Return whether the text is only by chance level with the element. Most labels have something beside them."""
    if not is_level(text.box, element.box) or text.name.rstrip(" *").endswith(":"):
        return False
    side_bar = text.nearest(frozenset(("list", "table"))) if text.role in ("item", "cell") else None
    if side_bar and not side_bar.holds(element):
        return True
    shared = next(one for one in text.ancestors() if one.holds(element) or not one.parent)
    own = [one for one in shared.texts() if _is_set_alike(one, text)]
    if len(own) < SHORTEST_LIST:
        return False
    beside = (one for one in shared.walk() if one.box.x > text.box.right and (one.is_text or one.control is one))
    levels, reach = sorted(one.box.cy for one in beside), text.box.h
    spans = (bisect_right(levels, one.box.cy + reach) - bisect_left(levels, one.box.cy - reach) for one in own)
    return 2 * sum(map(bool, spans)) < len(own)


def _has_several_headings(cell: Element) -> bool:
    """Pixels take a row of headings without rules between them for one heading."""
    texts = [] if cell.handle else cell.texts()
    return any(one.box.gap_x(texts[0].box) > texts[0].box.h for one in texts[1:])


def lane_of(heading: Element) -> Box:
    """Return a box as wide as the heading's column. Without borders, it reaches halfway to the headings beside it."""
    box, parent = heading.box, heading.surroundings
    cell = heading.nearest(_CELLS) or _own_box(heading)
    if cell and not (cell.role == "header" and _has_several_headings(cell)):
        return cell.box
    beside = [
        one.box for one in (parent.texts() if parent else ()) if is_level(one.box, box) and one.box.gap_x(box) > 0
    ]
    left = min((box.x - other.right for other in beside if other.x < box.x), default=0)
    right = min((other.x - box.right for other in beside if other.x > box.x), default=0)
    return Box.spanning(box.x - (left or right) / 2, box.y, box.right + (right or left) / 2, box.bottom)


def _own_box(text: Element) -> Element | None:
    """Return the box that the pixels show around this text and no other words. A sort arrow is not a word."""
    if not (text.lines and (box := text.parent) and box.has_border and box.role in CONTROLS | {"group"}):
        return None
    if State.MULTILINE in box.states:
        return None
    return None if any(one.box.w > 2 * one.box.h and not one.box.overlaps(text.box) for one in box.texts()) else box


def is_under(box: Box, lane: Box) -> bool:
    return -2 * box.gap_x(lane) >= min(box.w, lane.w) and box.cy > lane.y


def headings_of(screen: Screen, element: Element) -> list[Element]:
    """Return the texts at the top of the element's column, the topmost first."""
    cell = element.nearest(_CELLS)
    box = cell.box if cell else element.box
    if table := element.nearest(_TABLE):
        rows = [row for row in table.walk() if row.role == "row" and row.nearest(_TABLE) is table][:2]
        cells = [one for row in rows if not row.holds(element) for one in row.children if is_under(box, one.box)]
        return [text for one in cells for text in sorted(one.texts(), key=lambda text: text.role != "text")[:1]]
    column: list[Element] = []
    for text in sorted((text for text in screen.texts if text.box.bottom <= box.y + 2), key=lambda one: -one.box.y):
        last = column[-1] if column else element
        if is_level(text.box, last.box) or not is_under(box, lane_of(text)):
            continue
        band, ours, theirs = text.record or text.surroundings, last.nearest(_CELLS), text.nearest(_CELLS)
        rows_touch = last.record and band and abs(band.box.gap_y(last.record.box)) <= RULE
        in_grid = ours and theirs and (theirs.role == "header" or abs(theirs.box.w - ours.box.w) <= RULE)
        if not (rows_touch or in_grid) and (last.record or text.box.gap_y(last.box) > ROW_GAP * line_height(text)):
            break
        column.append(text)
        is_heading = theirs.role == "header" if theirs else ours or (_own_box(text) and not _own_box(last))
        if is_heading or (last.record and not text.record):
            break
    # A table has more than one column.
    return [
        top for top in column[::-1][:2] if any(is_level(top.box, one.box) for one in screen.texts if one is not top)
    ]


def cell_after_last(screen: Screen, lane: Box) -> Element | None:
    """Return the column's cell in the row after the last filled one, if more empty rows show below it."""
    grid = {one.record for one in screen.elements if one.role == "cell" and one.box.cy > lane.y}
    rows = sorted((row for row in grid if row and row.box.gap_x(lane) < 0), key=lambda row: row.box.y)
    filled = [index for index, row in enumerate(rows) if not _is_empty(row, lane)]
    if not filled or len(rows) - filled[-1] <= EMPTY_ROWS:
        return None
    last, empty = rows[filled[-1] : filled[-1] + 2]
    cells = (one for one in empty.children if one.role == "cell" and is_under(one.box, lane))
    return next(cells, None) if empty.box.gap_y(last.box) <= RULE else None


def _is_empty(row: Element, lane: Box) -> bool:
    """Return whether the row holds nothing but its row number."""
    marks = [one for one in row.walk() if one.is_text or one.value or (one.role == "image" and one.box.h > RULE)]
    return len(marks) <= 1 and all(one.box.right <= lane.x and one.name.strip().isdigit() for one in marks)


def stands_out(screen: Screen, heading: Element, element: Element) -> bool:
    """Return whether the text is styled as a heading of the element below it, and so is not just the first row."""
    if heading.nearest(frozenset(("header",))):
        return True
    below = _next_below(screen, heading) or [element]
    if heading.name.isupper() and not any(one.name.isupper() for one in below):
        return True
    if _heads_numbers(heading, below):
        return True
    # Headings come as a row, so "Status" is one if "Amount" beside it is.
    beside = heading.record.texts()[:MOST_HEADINGS] if heading.record and heading.nearest(_CELLS) else []
    if not any(re.search(r"\d", one.name) for one in beside[1:]):  # the first may be the row's number
        if any(_heads_numbers(one, _next_below(screen, one)) for one in beside):
            return True
    if not all(one.is_in_view for one in (heading, *below)):
        return False
    canvas = screen.canvas
    papers = [ink_and_paper(canvas.image, one.visible)[1] for one in (heading, *below)]
    strokes = [_stroke(screen, one) for one in (heading, *below)]
    other_paper = len(below) > 1 and all(np.abs(papers[0] - paper).max() > HEADING_PAPER for paper in papers[1:])
    return other_paper or all(strokes[0] > BOLD * stroke for stroke in strokes[1:])


def _next_below(screen: Screen, heading: Element) -> list[Element]:
    lane = lane_of(heading)
    below = [text for text in screen.texts if text.box.y > heading.box.bottom and is_under(text.box, lane)]
    return sorted(below, key=lambda text: text.box.y)[:2]


def _heads_numbers(heading: Element, below: list[Element]) -> bool:
    has_digits = [bool(re.search(r"\d", one.name)) for one in (heading, *below)]
    return bool(below) and not has_digits[0] and all(has_digits[1:])


def _stroke(screen: Screen, text: Element) -> float:
    """Return the mean width of the text's strokes."""
    ink = screen.canvas.ink(text.visible)
    share = ink / max(int(ink.max()), 1)
    return float(share.sum() / max(np.abs(np.diff(share, axis=1)).sum() / 2, 1))


def peers_of(record: Element) -> list[Element]:
    siblings = record.parent.children if record.parent else []
    return [one for one in siblings if one is not record and one.is_record and one.role == record.role]


def neighbour_of(screen: Screen, element: Element) -> Element | None:
    """Return the nearest other text of more than one character."""
    others = [text for text in screen.texts_near(element.box) if text.box.area and not text.box.overlaps(element.box)]
    nearest = sorted(others, key=lambda text: text.box.distance(element.box) + 2 * max(text.box.gap_y(element.box), 0))
    return next((text for text in nearest[:MOST_NEIGHBOURS] if len(text.name) > 1), None)
