"""Reads a value from the screen. The recogniser can be wrong without warning, so pixels are read more than once."""

import re
from collections import Counter
from collections.abc import Callable

from deskhand.screen.element import Element
from deskhand.screen.matching import tidy
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.errors import Stuck
from deskhand.task.text.template import NUMBER

# Next to these characters it is unclear whether a stroke is I, l or 1, or whether a ring is O or 0.
_DOUBTFUL_LETTER = re.compile(r"[a-z]I|[A-Z]{2}l|l[A-Z]|\d[IlO]|[IlO]\d")
# These are thresholds on the recogniser's confidence.
CERTAIN, LEGIBLE = 0.99, 0.6


def read_value(screen: Screen, element: Element, example: str, cut: Callable[[str], str] = tidy) -> str:
    """Read the element's value. `cut` extracts it from the element's text, and `example` is what the lesson read."""
    if State.MASKED in element.states:
        raise Stuck("That is a masked field, which I never read.")
    if lines := [line for text in element.texts() for line in text.lines]:
        return " ".join(_read_line(screen.canvas, line, example, cut) for line in lines)
    words = " ".join(text.name for text in element.texts()) if element.value is None else element.value
    if not (value := cut(words)):
        raise Stuck("There is nothing to read there.")
    return value


def _read_line(canvas: Canvas, box: Box, example: str, cut: Callable[[str], str]) -> str:
    def is_in_shape(text: str) -> bool:
        return bool(re.fullmatch(NUMBER, text)) == bool(re.fullmatch(NUMBER, example))

    views = [recogniser.PLAIN_VIEW, *recogniser.OTHER_VIEWS]
    readings = [canvas.read(box, view) for view in views[:2]]
    opinions = Counter(cut(reading.text) for reading in readings)
    value = next(iter(opinions))
    if len(opinions) > 1 or not is_in_shape(value) or min(reading.weakest for reading in readings) < LEGIBLE:
        readings += [canvas.read(box, view) for view in views[2:]]
        opinions = Counter(cut(reading.text) for reading in readings)
        value, count = opinions.most_common(1)[0]
        if count < len(views) - is_in_shape(value):
            raise _unsure(" or ".join(f'"{text}"' for text in opinions))
    if not value or max(reading.confidence for reading in readings) < LEGIBLE:
        raise _unsure("nothing that I can read")
    if _is_amount(example) and re.fullmatch(r"\D*[\d.,]+\D*", value) and not _is_amount(value):
        raise _unsure(f'"{value}", which is no proper number')
    if _DOUBTFUL_LETTER.search(value) and min(reading.weakest for reading in readings) < CERTAIN:
        raise _unsure(f'"{value}", where I, l and 1, or O and 0, look the same')
    return value


def _is_amount(text: str) -> bool:
    """Return whether the text is a proper number, with one mark between groups and the other before decimals."""
    return any(
        re.fullmatch(rf"\D*(?:\d+|\d{{1,3}}(?:[{a}]\d{{2,3}})*[{a}]\d{{3}})(?:[{b}]\d+)?\D*", text)
        for a, b in ((",", "."), (".", ","))
    )


def _unsure(what: str) -> Stuck:
    return Stuck(f"I could not read the value for sure: it looks like {what}. Zooming in usually helps.")
