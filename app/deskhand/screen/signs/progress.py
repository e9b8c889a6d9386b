"""Says whether a window is still fetching something, so that what it shows may be out of date."""

import re

from deskhand.screen.matching import tidy
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import Role, State

# In any language, an application that is at work says so in a word or two that trail off, such as "Loading…".
_TRAILING_OFF = re.compile(r"\W*\w+(?: \w+)? ?(?:…|\.\.\.)")
_LISTED: frozenset[Role] = frozenset(("row", "item"))  # a list cuts its long texts short in the same way


def progress_notes(screen: Screen) -> set[str]:
    """Reading all texts off the pixels would take seconds, so only those that the application tells are looked at."""
    texts = [one for one in screen.elements if one.is_text] if screen.is_exact else []
    told = (text for text in texts if text.visible.area and _TRAILING_OFF.fullmatch(text.name))
    return {tidy(text.name) for text in told if not text.control and not text.nearest(_LISTED)}


def is_busy(screen: Screen) -> bool:
    """Return whether the application itself says that a part of the window is loading."""
    return screen.is_exact and any(State.BUSY in one.states for one in screen.elements)
