"""Finds what differs in a window before and after a step. Teaching and replay share this code, as they must agree."""

import itertools
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from deskhand.screen.element import INPUTS, Element
from deskhand.screen.matching import tidy
from deskhand.screen.pixels.change import changed_boxes, new_items
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import State
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box

_LASTING = State.CHECKED | State.EXPANDED | State.SELECTED | State.DISABLED
ScreenOf = Callable[[Frame, Window], Screen]


@dataclass(frozen=True)
class Transition:
    before: Screen
    after: Screen
    opened: list[Window]
    closed: bool  # the step's own window is gone

    @cached_property
    def new(self) -> list[Element]:
        """The texts and icons that have appeared. An element that only moved is not new."""
        told = [one for one in _only_in(self.after, self.before) if not any(map(one.box.overlaps, self._uncovered))]
        # A tree leaves out what is behind a dialog until that closes, so a visible text is new only if its pixels
        # changed.
        return [one for one in told if one.lines or not one.is_in_view or any(map(one.visible.overlaps, self.changes))]

    @cached_property
    def _uncovered(self) -> list[Box]:
        """The parts that another main window hid before. They come into view when a click raises the window."""
        window, frame = self.before.window, self.before.frame
        above = itertools.takewhile(lambda one: one.id != window.id, frame.windows)
        is_raised = (
            window.id == self.after.window.id
            and self.after.window.active
            and not window.active
            and frame.window(window.id)
        )
        return [self.before.canvas.from_screen(one.box) for one in above if is_raised and one.kind == "main"]

    @cached_property
    def lost(self) -> list[Element]:
        return _only_in(self.before, self.after)

    @cached_property
    def changes(self) -> list[Box]:
        return changed_boxes(self.before.canvas.image, self.after.canvas.image)

    @property
    def knows_states(self) -> bool:
        return self.after.knows_states and (self.before.knows_states or bool(self.opened))

    @cached_property
    def in_pixels(self) -> "Transition":
        if not (self.before.is_exact or self.after.is_exact):
            return self
        return Transition(self.before.pixels, self.after.pixels, self.opened, self.closed)


def transition(before: Frame, after: Frame, window: Window, screen_of: ScreenOf) -> Transition:
    shown = window_of_effect(before, after, window)
    then = screen_of(before, before.window(shown.id) or shown)
    return Transition(then, screen_of(after, shown), opened_since(before, after, window), not after.window(window.id))


def window_of_effect(before: Frame, after: Frame, window: Window) -> Window:
    """Return the window that shows the effect of a step in `window`."""
    still_there = after.window(window.id) if window.kind not in ("popup", "border") else None
    return (
        next((one for one in opened_since(before, after, window) if one.kind != "popup"), None)
        or still_there
        or after.active
    )


def opened_since(before: Frame, after: Frame, own: Window) -> list[Window]:
    """A new tab counts too: another window of the same application has come forward with a new title."""

    def is_new(window: Window) -> bool:
        if not (then := before.window(window.id)):
            return True
        has_come_forward = window.active and not then.active and window.id != own.id and own.kind == "main"
        return has_come_forward and (window.kind, window.app) == ("main", own.app) and window.title != then.title

    return [one for one in after.windows if one.kind not in ("tip", "border") and is_new(one)]


def _only_in(screen: Screen, other: Screen) -> list[Element]:
    if screen.is_exact and (other.is_exact or not other.frame.window(screen.window.id)):
        known = Counter(tidy(text.name) for text in _lasting(other)) if other.is_exact else Counter()
        # Among equal texts, those whose handles were there before count as the old ones.
        texts = sorted(_lasting(screen), key=lambda text: not (other.is_exact and text.handle in other.by_handle))
        new = set()
        for text in texts:
            known[name := tidy(text.name)] -= 1
            new |= {text} if known[name] < 0 else set()
        return [text for text in _lasting(screen) if text in new]
    boxes = [item.box for item in new_items(other.canvas, screen.canvas)]
    leaves = [one for one in screen.pixels.elements if one.is_text or one.role == "image"] if boxes else []
    return [leaf for leaf in leaves if not leaf.is_part and any(leaf.box.covers(box) for box in boxes)]


def _lasting(screen: Screen) -> list[Element]:
    return [text for text in screen.texts if not text.nearest(INPUTS - {"dropdown"})]


def is_unchanged(before: Screen, after: Screen) -> bool:
    if before.is_exact and after.is_exact:
        return _state_of(before) == _state_of(after)
    change = Transition(before.pixels, after.pixels, [], False)
    return not (change.new or change.lost)


def _state_of(screen: Screen) -> list[tuple[object, ...]]:
    return [(one.role, one.name, one.value, one.states & _LASTING) for one in screen.elements if one.role != "group"]
