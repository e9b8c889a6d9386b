"""Finds a passage of a text document by the words around it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deskhand.screen.element import Element
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import State
from deskhand.task.model.locators import Locator, slots_sought
from deskhand.task.text.template import Hole, Values, fill, parts, wording_of


class Extent(NamedTuple):
    """A passage that was found."""

    holder: int  # which of the texts it is in
    start: int
    end: int
    line: str
    is_sure: bool = True  # False if the words around it fit the line in more than one way


def writables_on(screen: Screen) -> list[Element]:
    """Return the paragraphs and text areas whose whole text is known."""
    return [one for one in screen.told if State.WRITABLE in one.states and one.value is not None]


def extents_in(texts: Sequence[str], passage: Locator, values: Values) -> list[Extent]:
    """Return each place that can be the passage. It may hold anything by now, if the words around it are there."""
    found = fitting_extents(texts, passage, values)
    if passage.among:
        return [found[passage.among[0]]] if len(found) == passage.among[1] else []
    if slots_sought(passage):  # a record's namesake counts, whatever it holds
        return found
    as_taught = [one for one in found if texts[one.holder][one.start : one.end] == passage.shown]
    has_words = any(re.search(r"\w", wording_of(scope.key.text)) for scope in passage.scopes)
    return (as_taught or found) if has_words else as_taught


def fitting_extents(texts: Sequence[str], passage: Locator, values: Values) -> list[Extent]:
    return list(_said(texts, fill(passage.text, values)) if passage.text else _enclosed(texts, passage, values))


def _lines(texts: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Yield each line, with the number of its text and where it starts in that."""
    for holder, text in enumerate(texts):
        start = 0
        for line in text.split("\n"):
            yield holder, start, line
            start += len(line) + 1


def _said(texts: Sequence[str], words: str) -> Iterator[Extent]:
    for holder, start, line in _lines(texts):
        for found in re.finditer(rf"(?<!\w)(?<!\d[.,]){re.escape(words)}(?!\w|[.,]\d)", line, re.IGNORECASE):
            yield Extent(holder, start + found.start(), start + found.end(), line)


def _enclosed(texts: Sequence[str], passage: Locator, values: Values) -> Iterator[Extent]:
    around = {"after": "", "before": ""} | {scope.relation: scope.key.text for scope in passage.scopes}
    *above, lead = around["after"].split("\n")
    shortest, longest = (
        re.compile(f"{_pattern(lead, values, gap)}({gap}){_pattern(around['before'], values, gap)}")
        for gap in (".*?", ".*")
    )
    earlier: list[str] = []
    for holder, start, line in _lines(texts):
        follows = len(earlier) >= len(above) and all(
            re.fullmatch(_pattern(taught, values, ".*"), shown)
            for taught, shown in zip(above[::-1], earlier[::-1], strict=False)
        )
        if follows and (first := shortest.fullmatch(line)) and (last := longest.fullmatch(line)):
            yield Extent(holder, start + first.start(1), start + first.end(1), line, first.span(1) == last.span(1))
        earlier.append(line)


def _pattern(template: str, values: Values, gap: str) -> str:
    def piece(part: str | Hole) -> str:
        if isinstance(part, str):
            return re.escape(part)
        return gap if part.is_open else rf"(?i:{re.escape(part.filled(values))})"

    return "".join(map(piece, parts(template)))
