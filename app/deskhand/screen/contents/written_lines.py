"""Gives the lines of a plain text editor, whose tree tells the whole text as the value of one field."""

import re
from collections.abc import Iterator

from deskhand.screen.element import Element
from deskhand.task.display.accessible import State

# A space parts nothing for sure, as a name may have any number of words. Nor does a comma inside a number.
_MARK = re.compile(r"( ?(?:[;|]|(?<!\d),|,(?!\d)|:(?= )|(?<= )[-–](?= )) ?)")


def pieces_of(line: str) -> list[str]:
    """Split a line at its commas and like marks. Every other piece is such a mark."""
    return _MARK.split(line)


def lines_like(example: str, within: Element) -> list[Element]:
    """A line with a piece more or less would give the value of another column."""
    count = len(pieces_of(example))
    return [line for line in written_lines(within) if len(pieces_of(line.name)) == count]


def written_lines(within: Element) -> Iterator[Element]:
    """A tree has no boxes for the lines, so each gets the field's. They are for reading only."""
    for field in within.walk():
        if field.role == "field" and State.MULTILINE in field.states and field.value and not field.texts():
            for text in filter(str.strip, field.value.splitlines()):
                line = Element("field", field.visible, text, field)
                line.is_text, line.visible = True, field.visible
                yield line
