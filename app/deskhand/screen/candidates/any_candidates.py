"""What the search for a locator's elements has in common, whichever sense the screen was read by."""

import abc
import math
import re
from collections.abc import Callable

from deskhand.screen import matching
from deskhand.screen.contents.written_lines import lines_like
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.pixels import icons
from deskhand.screen.pixels.resemblance import resemblance
from deskhand.screen.pointing.subject import is_worded
from deskhand.screen.relations import is_level, labels_of, line_height
from deskhand.screen.screen import Screen
from deskhand.screen.structure import role_of
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Crop, FieldLocator, IconLocator, Locator, PassageLocator, TextLocator
from deskhand.task.text import template

# A field without a label may be this many times larger or smaller than it was, once the zoom is allowed for.
OTHER_SIZE = 1.8
_LEAVES = ("image", "text")
# In its own widths: a text that is longer than this around an icon's match makes that a letter.
WORD_AROUND = 3


class Candidates(abc.ABC):
    def __init__(self, screen: Screen, values: template.Values, zoom: Callable[[], float]) -> None:
        self._screen, self._values, self._zoom = screen, values, zoom
        self.ticked: set[Element] = set()  # those that were found by how the lesson's click left them

    def of(self, locator: Locator, within: Element) -> list[Element]:
        match locator:
            case TextLocator():
                return self._worded(locator, within)
            case IconLocator():
                return self._icons(locator, within)
            case FieldLocator():
                return self._fields(locator, within)
            case PassageLocator():
                return self._words(locator, within)
        found = [*within.texts(), *(one for one in within.walk() if one.value is not None)]
        found += [part for text in found for part in text.parts()] if locator.kind == "value" and locator.inside else []
        return found if locator.scopes else [one for one in found if self._is_where_it_was(locator, one)]

    @abc.abstractmethod
    def _words(self, locator: PassageLocator, within: Element) -> list[Element]:
        """Return single words in running text."""

    @abc.abstractmethod
    def _is_what_it_was(self, locator: TextLocator, text: Element) -> bool:
        """Return whether a text with the right words is also the right kind of thing."""

    @abc.abstractmethod
    def _fields(self, locator: FieldLocator, within: Element) -> list[Element]: ...

    def _is_where_it_was(self, locator: Locator, value: Element) -> bool:
        """This is for a value that has nothing around it to go by."""
        return value.box.overlaps(self._taught_box(locator))

    def _taught_box(self, locator: Locator) -> Box:
        """Return the lesson's box at today's zoom."""
        return Box(*(round(side * self._zoom()) for side in locator.box))

    def _worded(self, locator: TextLocator, within: Element) -> list[Element]:
        screen, is_value = self._screen, bool(template.slots_in(locator.text))
        wanted = template.fill(locator.text, self._values, open_as="00")
        if not is_value and locator.picture and not screen.can_read(wanted):
            return self._pictured(locator.picture, (), within)
        if template.has_open_holes(locator.text):
            lines = screen.lines_of(within, wanted)
            if locator.role == "field":
                lines = lines + lines_like(template.fill(locator.text, self._values, open_as="x"), within)
            return [line for line in lines if matching.match_pattern(locator.text, self._values, line.name)]
        found = screen.find_text(wanted, within, is_value, locator.inside) if wanted else []
        had_a_count = matching.without_count(locator.shown) == wanted != locator.shown
        if (
            wanted
            and not is_value
            and (had_a_count or not any(matching.bare(wanted, False) in one.name for one in found))
        ):
            found = self._counted(locator.text, within) or found
        return [element for element in found if self._is_what_it_was(locator, element)]

    def _counted(self, label: str, within: Element) -> list[Element]:
        """Return the texts that are this label with a count after it."""
        pattern = f"{label} ({template.Hole(template.ANY_NUMBER)})"
        lines = self._screen.lines_of(within, template.fill(pattern, {}, open_as="0"))
        return [line for line in lines if matching.match_pattern(pattern, {}, line.name)]

    def _icons(self, locator: IconLocator, within: Element) -> list[Element]:
        if not locator.picture or (template.slots_in(locator.name) and not locator.scopes):
            return []  # that of another value looks just the same
        if not locator.clicked:
            return self._pictured(locator.picture, locator.rivals, within)
        before = self._pictured(locator.picture, (*locator.rivals, locator.clicked), within)
        after = self._pictured(locator.clicked, (locator.picture,), within)
        # A toggle in one state looks much like itself in the other, moved aside by the way of its knob.
        canvas, picture, clicked = self._screen.canvas, locator.picture, locator.clicked
        better = [(one.box, resemblance(canvas, one.box, clicked)) for one in after]
        before = [
            one
            for one in before
            if not any(box.overlaps(one.box) and score > resemblance(canvas, one.box, picture) for box, score in better)
        ]
        self.ticked.update(() if before else after)
        return before or after

    def _pictured(self, picture: Crop, rivals: tuple[Crop, ...], within: Element) -> list[Element]:
        screen, region = self._screen, within.visible.clipped(self._screen.box)
        found = []
        for box in icons.find_icon(screen.canvas, picture, rivals, region, self._zoom()) if region.area else ():
            there = screen.at(box.centre)
            is_in_a_text = there.role == "text" and there.box.grown(1).covers(box) and there.box.w > WORD_AROUND * box.w
            if is_in_a_text and picture.inner.w < 2 * picture.inner.h and is_worded(screen, there):
                continue  # it is a letter
            found.append(icon := Element("image", box, parent=there.parent if there.role in _LEAVES else there))
            icon.handle = there.handle
        return found

    def _labelled(
        self, locator: FieldLocator, fields: list[Element], may_be_second: Callable[[Element], bool]
    ) -> list[Element]:
        """Return the fields with the locator's label beside or in them. It may be only a field's second likeliest."""
        screen = self._screen
        for name in filter(None, (locator.text, locator.name)):
            labels = (
                self._worded(TextLocator(locator.box, name), screen.root)
                if template.has_open_holes(name)
                else screen.find_text(template.fill(name, self._values), screen.root, False)
            )
            near = [one for one in fields if any(_is_near(label, one) for label in labels)]
            for rank in (0, 1):
                if found := [
                    one
                    for one in near
                    if any(_is_one_of(own, labels) for own in labels_of(screen, one)[rank : rank + 1])
                ]:
                    found = [one for one in found if any(is_level(one.box, label.box) for label in labels)] or found
                    found = [one for one in found if one.role in INPUTS] or found
                    found = [one for one in found if one.handle and one.role == locator.role] or found
                    return [one for one in found if not rank or may_be_second(one)]
            if hinted := [one for one in fields if any(one.holds(label) for label in labels) and one.role in INPUTS]:
                return hinted
        return []

    def _has_the_shape_of(self, locator: FieldLocator, field: Element) -> bool:
        if field.role not in INPUTS and locator.role != "dropdown" and State.MULTILINE not in field.states:
            return role_of(field) == locator.role
        return abs(math.log(max(field.box.h, 1) / (locator.box.h * self._zoom()))) <= math.log(OTHER_SIZE)


def shares_control(text: Element) -> bool:
    """Whether its control has other words. A count on a badge is none."""
    others = (
        one
        for one in (text.control or text).texts()
        if not one.holds(text) and one.box.overlaps((text.control or text).box)
    )
    return any(re.search(r"[^\W\d]{2}", one.name) for one in others)


def _is_near(label: Element, field: Element) -> bool:
    reach = Box(field.box.x, field.box.y, field.box.w, field.box.h).grown(0, 2 * line_height(label))
    return label.box.gap_y(reach) < 0 and label.box.x < field.box.right


def _is_one_of(label: Element, labels: list[Element]) -> bool:
    return any(label.holds(other) or label.box.same_place(other.box) for other in labels)
