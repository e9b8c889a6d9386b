"""Finds the mark that a key puts on a line. Such a key often switches, so a second press gives another mark or none."""

from deskhand.screen.pixels import icons
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.ocr.reading import SURE_LETTER
from deskhand.screen.pixels.pictures import take_picture
from deskhand.screen.pixels.resemblance import resemblance
from deskhand.screen.transition import Transition
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import TextLocator
from deskhand.task.model.step_effects import LineMark

# In heights of the line's text: the least width and the greatest height of a mark, and how far off it is looked for.
NARROWEST, TALLEST, REACH = 0.6, 2.5, 2


def mark_brought(change: Transition, clicked: TextLocator) -> LineMark | None:
    """Return the mark that has come beside the clicked text, if that text still stands on its line."""
    line, before, after = clicked.box, change.before.canvas, change.after.canvas
    if change.opened or change.closed or before.box != after.box:
        return None
    on_its_line = [box for box in change.changes if box.y <= line.cy < box.bottom and box.h <= TALLEST * line.h]
    beside = [box for box in on_its_line if not line.x <= box.x < line.right]
    if not beside or not any(item.box.same_place(line) and item.box.w >= line.w / 2 for item in after.phrases):
        return None
    box = _start_of(min(beside, key=line.distance), line, after)
    if box.w < NARROWEST * line.h or _is_writing(after, box):
        return None
    mark = LineMark(take_picture(after, box), take_picture(before, box), (box.cx - line.x) / line.h, line.h)
    return mark if has_mark(after, line, mark) and not has_mark(before, line, mark) else None


def has_mark(canvas: Canvas, line: Box, mark: LineMark) -> bool:
    """`line` is the box of the text that was clicked."""
    place = Box.at((round(line.x + mark.offset * line.h), round(line.cy))).grown(REACH * line.h, line.h / 2)
    found = icons.find_icon(canvas, mark.picture, (mark.before,), place, line.h / mark.text_height)
    return any(resemblance(canvas, box, mark.picture) >= icons.SURE for box in found)


def _start_of(changed: Box, line: Box, canvas: Canvas) -> Box:
    """A mark before a text may push that text aside, which is then a part of what has changed."""
    pushed = (item.box.x for item in canvas.touching(changed) if item.box.x >= line.x and item.box.w > 2 * changed.h)
    return changed._replace(w=min(changed.w, changed.h, *(start - changed.x for start in pushed)))


def _is_writing(canvas: Canvas, box: Box) -> bool:
    """A count or a date will be another one in the next run."""
    reading = canvas.read(box)
    return any(one.isascii() and one.isalnum() for one in reading.text) and reading.weakest > SURE_LETTER
