"""Finds a locator's elements by how they look."""

from deskhand.screen.candidates.any_candidates import Candidates
from deskhand.screen.contents.running_text import words_like
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.relations import is_level, line_height
from deskhand.task.display.accessible import State
from deskhand.task.model.locators import FieldLocator, PassageLocator, TextLocator
from deskhand.task.text import template

# In heights of a text: words this close to it make it a part of running text.
RUNNING_TEXT = 1.5
NARROWEST_PANE = 0.25  # as a share of its width in the lesson


class SeenCandidates(Candidates):
    def _words(self, locator: PassageLocator, within: Element) -> list[Element]:
        return words_like(self._screen, template.fill(locator.text, self._values), within.box)

    def _is_what_it_was(self, locator: TextLocator, text: Element) -> bool:
        if locator.role != "button" or locator.traits.exact or text.control:
            return True
        beside = (one for one in self._screen.texts if is_level(one.box, text.box) and not one.box.overlaps(text.box))
        return not any(one.box.gap_x(text.box) < RUNNING_TEXT * line_height(text) for one in beside)

    def _fields(self, locator: FieldLocator, within: Element) -> list[Element]:
        fields = [one for one in within.walk() if one.role in INPUTS or _may_take_text(one)]
        if locator.text or locator.name:
            return self._labelled(locator, fields, lambda field: True)
        # Without the lesson's tree, nothing but its place tells a field from any other box.
        placed = (one for one in fields if not locator.traits.exact or one.box.overlaps(locator.box))
        alike = (field for field in placed if self._has_the_shape_of(locator, field))
        return [one for one in alike if State.MULTILINE not in one.states or self._is_the_pane(locator, one)]

    def _is_the_pane(self, locator: FieldLocator, pane: Element) -> bool:
        """Many panes are about as tall as each other, and so is the scroll bar beside each."""
        then = self._taught_box(locator)
        return pane.box.w > NARROWEST_PANE * then.w and bool(locator.scopes or pane.box.same_place(then))


def _may_take_text(element: Element) -> bool:
    """Pixels take a full field for a button, and a full text area for a pane."""
    is_leaf = all(child.role in ("text", "image") for child in element.children)
    return element.role in ("button", "cell", "group", "item") and is_leaf
