"""Finds single words in running text. A tree has no boxes for those, so they are always read off the picture."""

import re
from collections.abc import Iterator

from deskhand.screen.element import Element
from deskhand.screen.screen import Screen
from deskhand.screen.senses.grouping import text_element
from deskhand.task.display.geometry import Box, Point

# A double click selects this much. The marks within a number or a placeholder belong to it.
_WORD = r"\w+(?:[.,'’-]\w+)*"


def word_near(screen: Screen, point: Point, pane: Box) -> Element | None:
    """Return the word that a caret at the point would be next to, or None if the point is past the end of the text."""
    here, lines = Box.at(point), _lines_in(screen, pane)
    if all(line.bottom < here.y or (line.y < here.y and line.right < here.x) for line in lines):
        return None
    line = min(lines, key=lambda one: (max(one.gap_y(here), 0), one.gap_x(here)))
    return min(_words_in(screen, line, _WORD), key=lambda word: word.box.gap_x(here), default=None)


def words_like(screen: Screen, wanted: str, pane: Box) -> list[Element]:
    pattern = rf"(?<!\w)(?<!\w[.,'’-]){re.escape(wanted)}(?!\w|[.,'’-]\w)"
    return [word for line in _lines_in(screen, pane) for word in _words_in(screen, line, pattern)]


def _lines_in(screen: Screen, pane: Box) -> list[Box]:
    return [line for text in screen.pixels.texts for line in text.lines if pane.holds(line.centre)]


def _words_in(screen: Screen, line: Box, pattern: str) -> Iterator[Element]:
    reading = screen.canvas.read(line)
    for found in re.finditer(pattern, reading.text if reading.is_text else ""):
        half_a_letter = line.w / len(reading.text) / 2
        left, right = (line.x + reading.centres[index] for index in (found.start(), found.end() - 1))
        box = Box.spanning(left - half_a_letter, line.y, right + half_a_letter, line.bottom).clipped(line)
        yield (word := text_element(screen.canvas, (box,), screen.pixels.at(box.centre).parent))
        word.name = found[0]
