"""Reads a value off the screen. The recogniser errs silently, so one reading is never enough."""

import re
from collections import Counter

from deskhand.sight import recogniser
from deskhand.sight.patterns import match_reading
from deskhand.sight.scene import Scene
from deskhand.sight.wrapping import lines_of
from deskhand.task.errors import Stuck
from deskhand.task.geometry import Box
from deskhand.task.model import Mark
from deskhand.task.template import NUMBER, Values

# Neighbours that leave it open whether a stroke is I, l or 1, and a ring O or 0.
_DOUBTFUL_LETTER = re.compile(r"[a-z]I|[A-Z]{2}l|l[A-Z]|\d[IlO]|[IlO]\d")
CERTAIN = 0.99
LEGIBLE = 0.6


def read_value(scene: Scene, box: Box, mark: Mark, hole: int | None, values: Values) -> str:
    """The phrase in the box, or what stands in one open hole of the mark's text."""
    # A value that stood alone in the lesson may now be wrapped.
    lines = lines_of(scene, box) if mark.kind == "value" and mark.extent == "whole" else (box,)
    return " ".join(_read_line(scene, line, mark, hole, values) for line in lines)


def _read_line(scene: Scene, box: Box, mark: Mark, hole: int | None, values: Values) -> str:
    def value_in(text: str) -> str:
        if hole is None:
            return " ".join(text.split())
        match = match_reading(mark.text, values, text)
        return match[hole + 1].strip() if match else ""

    taught_number = bool(re.fullmatch(NUMBER, value_in(mark.shown)))
    views = [recogniser.PLAIN_VIEW, *recogniser.OTHER_VIEWS]
    readings = [scene.read(box, view) for view in views[:2]]
    opinions = Counter(value_in(reading.text) for reading in readings)
    value = next(iter(opinions))
    in_shape = bool(re.fullmatch(NUMBER, value)) == taught_number
    if len(opinions) > 1 or not in_shape or min(reading.weakest for reading in readings) < LEGIBLE:
        readings += [scene.read(box, view) for view in views[2:]]
        opinions = Counter(value_in(reading.text) for reading in readings)
        value, count = opinions.most_common(1)[0]
        in_shape = bool(re.fullmatch(NUMBER, value)) == taught_number
        if count < len(views) - in_shape:
            raise _unsure(" or ".join(f'"{text}"' for text in opinions))
    if not value or max(reading.confidence for reading in readings) < LEGIBLE:
        raise _unsure("nothing that I can read")
    if _is_amount(value_in(mark.shown)) and re.fullmatch(r"\D*[\d.,]+\D*", value) and not _is_amount(value):
        raise _unsure(f'"{value}", which is no proper number')
    if _DOUBTFUL_LETTER.search(value) and min(reading.weakest for reading in readings) < CERTAIN:
        raise _unsure(f'"{value}", where I, l and 1, or O and 0, look the same')
    return value


def _is_amount(text: str) -> bool:
    """Groups of digits with one mark between them, and decimals after the other."""
    return any(
        re.fullmatch(rf"\D*(?:\d+|\d{{1,3}}(?:[{a}]\d{{2,3}})*[{a}]\d{{3}})(?:[{b}]\d+)?\D*", text)
        for a, b in ((",", "."), (".", ","))
    )


def _unsure(what: str) -> Stuck:
    return Stuck(f"I could not read the value for sure: it looks like {what}. Zooming in usually helps.")
