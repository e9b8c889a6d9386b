"""Reads what a control shows."""

import re

from deskhand.screen.contents.echo import content_of
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.matching import tidy
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Box

# A border taller than this many text heights belongs to the form, not to the control.
TALLEST_FRAME = 8
# Only this many letters of a value are compared, because its control may cut it short.
TELLING_START = 12
MOST_LINES = 8
BORDER = 3  # pixels


def name_of(element: Element) -> str:
    control = element.control or element
    return tidy(control.name or " ".join(text.name for text in control.texts()))


def frame_of(screen: Screen, box: Box) -> Box:
    """Return the border around a control, whose text or input area may be only a small part of it."""
    border = screen.canvas.enclosure(box)
    return border if border and border.h <= TALLEST_FRAME * screen.canvas.text_height else box


def read_in(screen: Screen, box: Box) -> str:
    """Read the text in the box from the pixels."""
    lines = screen.canvas.words_in(box)[:MOST_LINES]
    return " ".join(reading.text for reading in screen.canvas.read_all(lines) if reading.is_text)


def told_in(screen: Screen, box: Box) -> list[str]:
    """Return the texts and field contents that the accessibility tree has in the box."""
    there = [one for one in screen.told if one.visible.area and box.holds(one.visible.centre)]
    return [
        tidy(one.name if one.is_text else content_of(one) or "") for one in there if one.is_text or one.role in INPUTS
    ]


def shows(screen: Screen, box: Box, text: str) -> bool:
    """Return whether the control in this box shows the text."""

    def is_told(area: Box) -> bool:
        return any(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", one, re.IGNORECASE) for one in told_in(screen, area))

    if is_told(box) or is_told(frame := frame_of(screen, box)):
        return True
    return blurred(text)[:TELLING_START] in blurred(read_in(screen, Box.around([box, frame])))


def begins_with(screen: Screen, control: Element, text: str) -> bool:
    """Return whether the control shows these whole words first. What cannot be read is taken to do so."""
    inner = control.visible.grown(-BORDER)
    if (
        not recogniser.can_read(text)
        or not (shown := [*filter(None, told_in(screen, inner)), read_in(screen, inner)])[0]
    ):
        return True
    starts = (" ".join(words[:count]) for words in map(str.split, shown) for count in range(1, len(words) + 1))
    wanted = blurred(text)
    if any(one == wanted or (len(one) >= TELLING_START and wanted.startswith(one)) for one in map(blurred, starts)):
        return True
    return any(inner.holds(one.box.centre) for one in screen.pixels.find_text(text, screen.pixels.root, True))
