"""Says whether a window is still fetching something, so that what it shows may be out of date."""

import re

from deskhand.screen.element import Element
from deskhand.screen.matching import tidy
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import Role, State

# In any language, an application that is at work says so in a word or two that trail off, such as "Loading…".
_TRAILING_OFF = re.compile(r"\W*\w+(?: \w+)? ?(?:…|\.{2,})")
WIDEST_NOTE = 12  # in its own heights
_LISTED: frozenset[Role] = frozenset(("row", "item"))  # a list cuts its long texts short in the same way


def progress_notes(screen: Screen) -> set[str]:
    """The entries of a menu trail off for another reason."""
    texts = (one for one in screen.elements if one.is_text and one.visible.area and screen.window.kind != "popup")
    notes = (text for text in texts if _trails_off(screen, text) and not text.control and not text.nearest(_LISTED))
    return {tidy(text.name).rstrip(".… ") for text in notes}


def _trails_off(screen: Screen, text: Element) -> bool:
    """Reading all texts off the pixels would take seconds, so only a short one whose end lies low is read."""
    if text.lines:
        ink, height = screen.canvas.ink(text.box), text.box.h
        if (
            not 2 * height < text.box.w < WIDEST_NOTE * height
            or ink[: height // 2, -height // 2 :].max() > ink.max() / 3
        ):
            return False
    return bool(_TRAILING_OFF.fullmatch(text.name))


def is_busy(screen: Screen) -> bool:
    """Return whether the application itself says that a part of the window is loading."""
    return screen.is_exact and any(State.BUSY in one.states for one in screen.elements)
