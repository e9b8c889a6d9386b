"""A screen is one window of a frame, with its elements. Other packages ask it, and never one of the senses."""

import abc
import difflib
import re
from functools import cached_property

from deskhand.screen import matching
from deskhand.screen.element import Element
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.layout import READING_BAND
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.task.display.accessible import Role, State
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.model.locators import Traits

# An element counts as visible if `Screen.shows` scores at least this. Text that is cut off still scores more.
BORNE_OUT = 0.45
MOST_LINES = 4
# Chromium reports a change up to half a second after it has drawn it.
TREE_LAG = 0.55
_FLOATING: frozenset[Role] = frozenset(("dialog", "menu"))
NEAR_MISS = 0.7  # a text must be this similar to a missing one to be named as the nearest
NEARLY = 0.99  # the highest score of an inexact match; only the exact words score 1

NEAR = 800  # pixels


class Screen(abc.ABC):
    is_exact: bool  # names, roles and states come from the application; only `screen` itself may ask this
    source: str  # what it was read from, for a run's trace
    lag: float  # how many seconds its elements may be behind its picture

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.frame: Frame = canvas.frame
        self.window: Window = canvas.window
        self.box = canvas.box

    @property
    @abc.abstractmethod
    def root(self) -> Element: ...

    @property
    @abc.abstractmethod
    def pixels(self) -> "Screen":
        """The same window, read from its pixels alone."""

    @abc.abstractmethod
    def at_frame(self, frame: Frame, window: Window) -> "Screen":
        """Return this screen with the pixels of another frame, and the same tree."""

    @abc.abstractmethod
    def find_text(self, wanted: str, within: Element, is_value: bool, inside: bool = False) -> list[Element]:
        """Return the texts that equal `wanted`.

        Set `is_value` for a slot's value, and `inside` to accept a part of a longer text.
        """

    @abc.abstractmethod
    def is_named(self, element: Element, wanted: str) -> bool:
        """Return whether the element's text can be `wanted`."""

    @abc.abstractmethod
    def lines_of(self, within: Element, like: str) -> list[Element]:
        """Return the lines of text to try a pattern on.

        From pixels, only those most like `like`, as reading is slow.
        """

    @abc.abstractmethod
    def part_of(self, text: Element, span: tuple[int, int]) -> Element:
        """Return the smallest element that holds this span of the text's name."""

    @abc.abstractmethod
    def nearest_text(self, wanted: str) -> Element | None:
        """Return the text that came closest in a failed search for `wanted`."""

    @cached_property
    def elements(self) -> list[Element]:
        return list(self.root.walk())

    @cached_property
    def texts(self) -> list[Element]:
        return self.root.texts()

    def texts_near(self, box: Box) -> list[Element]:
        """Return the texts within a window's height of the box. A long page has thousands of others."""
        top, bottom = box.y - NEAR, box.bottom + NEAR
        return [one for one in self.texts if one.box.y < bottom and one.box.y + one.box.h > top]

    @property
    def knows_states(self) -> bool:
        """Whether the focus, ticks and the like are known, so that no sign of one means that it is not there."""
        return self.is_exact

    @property
    def sees_beyond_view(self) -> bool:
        """Whether elements that are scrolled out of view are known."""
        return self.is_exact

    def can_confirm(self, traits: Traits) -> bool:
        """Return whether an element's role, id and containers can be held against those from a lesson."""
        return self.is_exact and traits.exact

    def measures_like(self, traits: Traits) -> bool:
        """Return whether boxes and containers are drawn around the same things as they were in the lesson."""
        return self.is_exact == traits.exact

    def can_read(self, text: str) -> bool:
        return self.is_exact or recogniser.can_read(text)

    def affordable(self, texts: list[Element], most: int) -> list[Element]:
        """Return all the texts, or the first `most` where reading each one takes time."""
        return texts if self.is_exact else texts[:most]

    @property
    def told(self) -> list[Element]:
        """The elements whose roles and states the application itself has told. There may be none."""
        return self.elements if self.is_exact else []

    @cached_property
    def by_handle(self) -> dict[str, Element]:
        return {element.handle: element for element in self.told if element.handle}

    @property
    def focus(self) -> Element | None:
        """The innermost element that has the focus, or None if that is not known."""
        return next((one for one in reversed(self.told) if State.FOCUSED in one.states), None)

    def at(self, point: Point) -> Element:
        return self.all_at(point)[0]

    def all_at(self, point: Point) -> list[Element]:
        """Return the innermost elements at the point, starting with the one that is likeliest to be on top."""
        there = [element for element in self.elements if element.visible.holds(point)]
        outer = {ancestor for element in there for ancestor in element.ancestors()}
        hit = self.by_handle.get(self.frame.pointed)

        def height(leaf: Element) -> tuple[int, ...]:
            is_solid = leaf.is_text or leaf.control is not None or leaf.role == "image" or leaf.entry is not None
            floats = leaf.nearest(_FLOATING) is not None
            # The box of a wrapped part of a phrase also covers the other parts on those lines.
            phrase = next((one for one in leaf.ancestors() if one.is_text and one in there), leaf)
            return bool(hit and hit.holds(leaf)), floats, is_solid, is_solid * there.index(phrase), -leaf.box.area

        return sorted((element for element in there if element not in outer), key=height, reverse=True) or [self.root]

    def shows(self, element: Element, canvas: Canvas | None = None) -> float:
        """Score from 0 to 1 how well the pixels show an element's text. The pixels decide what is really visible."""
        canvas, wanted = canvas or self.canvas, blurred(matching.bare(element.name, False))
        area = element.visible
        if element.role == "cell" and element.parent and element.parent.children[0] is element:
            # GTK leaves room for an expander out of a row's first cell, also where the text is drawn in that room.
            area = Box.spanning(max(area.x - area.h, 0), area.y, area.right, area.bottom)
        lines = list(element.lines) or sorted(canvas.words_in(area), key=lambda box: (box.y // READING_BAND, box.x))
        seen = blurred("".join(reading.text for reading in canvas.read_all(lines[:MOST_LINES])))
        lead, found, trail = seen.partition(wanted)
        if found and not re.search(r"\w", trail) and len(re.findall(r"\w", lead)) <= (element.role != "text"):
            return 1.0
        return min(difflib.SequenceMatcher(None, wanted[: len(seen) + 2], seen).ratio(), NEARLY) if seen else 0.0

    def site_of(self, element: Element | None = None) -> str:
        """Return the site of the page or frame around the element, or of the window's page. It is empty if unknown."""
        around = element.lineage() if element else self.elements if self.is_exact else ()
        return next((one.id for one in around if one.role == "document" and "://" in one.id), "")

    def to_screen(self, box: Box) -> Box:
        return self.canvas.to_screen(box)

    def local(self, point: Point) -> Point:
        return self.canvas.from_screen(Box.at(point))[:2]
