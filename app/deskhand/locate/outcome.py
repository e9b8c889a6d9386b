"""What comes of resolving a locator."""

from dataclasses import dataclass

from deskhand.screen.element import Element
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Box, Point
from deskhand.task.model.locators import Locator


@dataclass(frozen=True)
class Found:
    screen: Screen
    locator: Locator
    element: Element
    keys: tuple[Element, ...]  # the texts of its scopes
    why: str
    rivals: int  # how many more fitted, and lost on evidence
    zoom: float = 1
    is_set: bool = False  # it looks as the lesson's click left it

    @property
    def point(self) -> Point:
        """On screen."""
        box, (across, down), (dx, dy) = self.element.visible, self.locator.at, self.locator.shift
        if self.locator.kind == "text" and not (
            self.element.lines or self.screen.measures_like(self.locator.traits) or dx
        ):
            across = 0.5  # the lesson's share was of a phrase that pixels had joined
        x, y = box.x + across * box.w + dx * self.zoom, box.y + down * box.h + dy * self.zoom
        return self.screen.to_screen(Box.at((int(x), int(y))))[:2]


@dataclass(frozen=True)
class Missing:
    screen: Screen
    what: str = ""  # the text that was not found, if it was a text
    container: Element | None = None  # its row or card, if that was found


@dataclass(frozen=True)
class Ambiguous:
    screen: Screen
    elements: tuple[Element, ...]


Outcome = Found | Missing | Ambiguous
