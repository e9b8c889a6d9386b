"""Finds a locator's elements by the roles and names that their application tells."""

from deskhand.screen import matching
from deskhand.screen.candidates.any_candidates import Candidates, shares_control
from deskhand.screen.element import ACTIONS, CONTROLS, INPUTS, Element
from deskhand.screen.structure import id_of, role_of, trail_of
from deskhand.task.model.locators import FieldLocator, IconLocator, Locator, PassageLocator, TextLocator
from deskhand.task.text import template


class ToldCandidates(Candidates):
    def of(self, locator: Locator, within: Element) -> list[Element]:
        return [element for element in super().of(locator, within) if _is_in_its_region(locator, element)]

    def _words(self, locator: PassageLocator, within: Element) -> list[Element]:
        return []  # a tree has no boxes for them

    def _is_where_it_was(self, locator: Locator, value: Element) -> bool:
        if not locator.traits.exact:
            return super()._is_where_it_was(locator, value)
        return trail_of(value) == locator.traits.trail and locator.traits.id in ("", id_of(value))

    def _is_what_it_was(self, locator: TextLocator, text: Element) -> bool:
        control = text.control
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

    def _icons(self, locator: IconLocator, within: Element) -> list[Element]:
        alike = [one for one in within.walk() if one.role == locator.role]
        if locator.name:
            return [one for one in alike if self._has_the_name(one, locator.name)]
        if alike and locator.role in ("checkbox", "slider"):
            return alike
        has_a_role = locator.traits.exact and locator.role in CONTROLS and not locator.clicked
        return [one for one in super()._icons(locator, within) if not has_a_role or role_of(one) == locator.role]

    def _fields(self, locator: FieldLocator, within: Element) -> list[Element]:
        fields, names = (
            [one for one in within.walk() if one.role in INPUTS],
            [*filter(None, (locator.name, locator.text))],
        )
        if not names and locator.traits.exact:
            return [field for field in fields if field.role == locator.role]
        if not names:
            return [field for field in fields if self._has_the_shape_of(locator, field)]
        named = [one for one in fields if any(self._has_the_name(one, name) for name in names)]
        return named or self._labelled(locator, fields, lambda field: not field.name)

    def _has_the_name(self, element: Element, name: str) -> bool:
        if template.has_open_holes(name) or element.role not in INPUTS:
            if element.name and matching.match_pattern(name, self._values, element.name):
                return True
        return matching.is_same(element.name, template.fill(name, self._values), False)


def _is_in_its_region(locator: Locator, element: Element) -> bool:
    """A dialog's button is not the page's, and a name in a side panel is not the one in the table."""
    if not locator.traits.exact:
        return True
    taught, region = locator.traits.region, element.region
    if template.slots_in(locator.text):
        return taught == (region.role if region else None)
    return taught != "dialog" or any(one.role == "dialog" for one in element.ancestors())
