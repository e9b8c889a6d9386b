"""The elements that are what a locator names, before its scopes say where."""

import math
import re
from collections.abc import Callable

from deskhand.locate.soft_evidence import id_of, role_of, trail_of
from deskhand.screen import matching
from deskhand.screen.element import ACTIONS, CONTROLS, INPUTS, Element
from deskhand.screen.pixels import icons
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.relations import is_level, labels_of, line_height
from deskhand.screen.running_text import words_like
from deskhand.screen.screen import Screen
from deskhand.screen.subject import is_worded
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Crop, FieldLocator, IconLocator, Locator, PassageLocator, TextLocator
from deskhand.task.text import template

# A field without a label may be this many times larger or smaller than it was, once the zoom is allowed for.
OTHER_SIZE = 1.8
# In heights of a text: words this close to it make it a part of running text.
RUNNING_TEXT = 1.5
_LEAVES = ("image", "text")
# In its own widths: a text that is longer than this around an icon's match makes that a letter.
WORD_AROUND = 3


class Candidates:
    def __init__(self, screen: Screen, values: template.Values, zoom: Callable[[], float]) -> None:
        self._screen, self._values, self._zoom = screen, values, zoom
        self.ticked: set[Element] = set()  # those that were found by how the lesson's click left them

    def of(self, locator: Locator, within: Element) -> list[Element]:
        match locator:
            case TextLocator():
                found = self._worded(locator, within)
            case IconLocator():
                found = self._icons(locator, within)
            case FieldLocator():
                found = self._fields(locator, within)
            case PassageLocator():
                wanted = template.fill(locator.text, self._values)
                found = words_like(self._screen, wanted, within.box) if self._screen.pixels is self._screen else []
            case _:
                found = [*within.texts(), *(one for one in within.walk() if one.value is not None)]
                found += (
                    [part for text in found for part in text.parts()]
                    if locator.kind == "value" and locator.inside
                    else []
                )
                found = found if locator.scopes else [one for one in found if self._is_where_it_was(locator, one)]
        return [element for element in found if self._is_in_its_region(locator, element)]

    def _is_where_it_was(self, locator: Locator, value: Element) -> bool:
        """For a value that has nothing around it to go by."""
        if locator.traits.exact and self._screen.is_exact:
            return trail_of(value) == locator.traits.trail and locator.traits.id in ("", id_of(value))
        return value.box.overlaps(Box(*(round(side * self._zoom()) for side in locator.box)))

    def _is_in_its_region(self, locator: Locator, element: Element) -> bool:
        """A dialog's button is not the page's, and a name in a side panel is not the one in the table."""
        if not (locator.traits.exact and self._screen.is_exact):
            return True
        taught, region = locator.traits.region, element.region
        if template.slots_in(locator.text):
            return taught == (region.role if region else None)
        return taught != "dialog" or any(one.role == "dialog" for one in element.ancestors())

    def _worded(self, locator: TextLocator, within: Element) -> list[Element]:
        screen, is_value = self._screen, bool(template.slots_in(locator.text))
        wanted = template.fill(locator.text, self._values, open_as="00")
        if not screen.is_exact and not is_value and locator.picture and not recogniser.can_read(wanted):
            return self._pictured(locator.picture, (), within)
        if template.has_open_holes(locator.text):
            lines = screen.lines_of(within, wanted)
            return [line for line in lines if matching.match_pattern(locator.text, self._values, line.name)]
        found = screen.find_text(wanted, within, is_value, locator.inside) if wanted else []
        return [element for element in found if self._is_what_it_was(locator, element)]

    def _is_what_it_was(self, locator: TextLocator, text: Element) -> bool:
        screen, control = self._screen, text.control
        if not screen.is_exact:
            beside = (one for one in screen.texts if is_level(one.box, text.box) and not one.box.overlaps(text.box))
            close = any(one.box.gap_x(text.box) < RUNNING_TEXT * line_height(text) for one in beside)
            return locator.role != "button" or locator.traits.exact or bool(control) or not close
        if locator.inside and locator.traits.exact and (kind := "".join(locator.traits.trail[:1])).startswith("text "):
            if "." in kind and trail_of(text)[0] != kind:
                return False  # the lesson's words were marked out in running text, and these are not
        is_records_name = bool(template.slots_in(locator.text) and text.record)  # it may be a link in some rows only
        if locator.traits.exact and (locator.role in CONTROLS) != bool(control) and not is_records_name:
            return False
        is_loose = locator.inside or locator.shares_control or template.slots_in(locator.text)
        if not control or control.role not in ACTIONS or is_loose or (control.is_record and not locator.traits.exact):
            return True
        return not shares_control(text)  # the words of "Delete all" may be two elements

    def _by_name(self, locator: Locator, within: Element) -> list[Element]:
        named = (one for one in within.walk() if one.role == locator.role and one.name and self._screen.is_exact)
        return [
            one
            for one in named
            if matching.match_pattern(locator.name, self._values, one.name)
            or matching.is_same(one.name, template.fill(locator.name, self._values), False)
        ]

    def _icons(self, locator: IconLocator, within: Element) -> list[Element]:
        if self._screen.is_exact and locator.name:
            return self._by_name(locator, within)
        if self._screen.is_exact and locator.role in ("checkbox", "slider"):
            if boxes := [one for one in within.walk() if one.role == locator.role]:
                return boxes
        if not locator.picture or (template.slots_in(locator.name) and not locator.scopes):
            return []  # that of another value looks just the same
        if not locator.clicked:
            found = self._pictured(locator.picture, locator.rivals, within)
            is_told = self._screen.is_exact and locator.traits.exact and locator.role in CONTROLS
            return [one for one in found if not is_told or role_of(one) == locator.role]
        before = self._pictured(locator.picture, (*locator.rivals, locator.clicked), within)
        after = [] if before else self._pictured(locator.clicked, (locator.picture,), within)
        self.ticked.update(after)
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

    def _fields(self, locator: Locator, within: Element) -> list[Element]:
        screen = self._screen
        fields = [one for one in within.walk() if one.role in INPUTS or (not screen.is_exact and _may_take_text(one))]
        if not (locator.text or locator.name):
            return [field for field in fields if self._fits_nameless(locator, field)]
        names = [template.fill(text, self._values) for text in (locator.name, locator.text) if text]
        if named := [one for one in fields if screen.is_exact and any(screen.is_named(one, name) for name in names)]:
            return named
        for name in reversed(names):
            labels = screen.find_text(name, screen.root, False)
            for rank in (0, 1):  # the label may be only the second likeliest one of its field
                near = (one for one in fields if any(_is_near(label, one) for label in labels))
                if found := [
                    one
                    for one in near
                    if any(_is_one_of(own, labels) for own in labels_of(screen, one)[rank : rank + 1])
                ]:
                    found = [one for one in found if any(is_level(one.box, label.box) for label in labels)] or found
                    found = [one for one in found if one.role in INPUTS] or found
                    return found if not rank or not screen.is_exact else [one for one in found if not one.name]
            if hinted := [one for one in fields if any(one.holds(label) for label in labels) and one.role in INPUTS]:
                return hinted
        return []

    def _fits_nameless(self, locator: Locator, field: Element) -> bool:
        if locator.traits.exact and self._screen.is_exact:
            return field.role == locator.role
        if locator.traits.exact and not field.box.overlaps(locator.box):
            return False  # without its tree, nothing but its place tells it from any other box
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


def _may_take_text(element: Element) -> bool:
    """Pixels take a full field for a button, and a full text area for a pane."""
    is_leaf = all(child.role in ("text", "image") for child in element.children)
    return element.role in ("button", "cell", "group", "item") and is_leaf


def _is_near(label: Element, field: Element) -> bool:
    reach = Box(field.box.x, field.box.y, field.box.w, field.box.h).grown(0, 2 * line_height(label))
    return label.box.gap_y(reach) < 0 and label.box.x < field.box.right


def _is_one_of(label: Element, labels: list[Element]) -> bool:
    return any(label.holds(other) or label.box.same_place(other.box) for other in labels)
