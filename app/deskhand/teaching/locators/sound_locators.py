"""Tries the locators that are offered for an element on the lesson's own screen, and keeps the first that holds."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from deskhand.locate.outcome import Found
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.element import Element
from deskhand.screen.pointing.click_intent import Sequel
from deskhand.screen.screen import Screen
from deskhand.screen.signs.progress import progress_notes
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Locator, SpotLocator, slots_sought
from deskhand.task.model.steps import Place
from deskhand.teaching.locators.rehearsal import reaches_other_records
from deskhand.teaching.slots.sentence import Sentence

MOST_RETRIED = 3


@dataclass(frozen=True)
class Context(Sequel):
    """What the rest of the lesson says about a gesture."""

    sentence: Sentence
    earlier: Screen | None = None  # the window as it was before the previous step
    unscrolled: Screen | None = None  # the window before the wheel was turned
    filled: list[Box] = field(default_factory=list)
    list_label: str = ""  # the label of the drop-down list that the previous step clicked


def place_of(screen: Screen, element: Element | None = None) -> Place:
    window, size = screen.window, (screen.box.w, screen.box.h)
    site, notes = screen.site_of(element), tuple(sorted(progress_notes(screen)))
    return Place(window.app, window.kind, window.title, size, screen.canvas.text_height, site, notes)


def first_sound(locators: Iterable[Locator], screen: Screen, context: Context) -> tuple[Locator, bool]:
    """Return the first locator that finds its own element again, and the same in other records, and True.

    If none does, return a locator that makes a run stop, and False.
    """
    tried, for_one_record = list[Locator](), list[Locator]()
    for locator in locators:
        tried.append(locator)
        # The match must not depend on the neighbour, which may be a record that only happened to be there.
        found = _found_by(replace(locator, traits=replace(locator.traits, neighbour="")), screen, context)
        # Nor may it depend on borders that the pixels happen to show this time.
        is_firm = (
            screen.can_confirm(locator.traits)
            or locator.traits.fresh
            or slots_sought(locator)
            or locator.kind == "field"
        )
        if found and _is_itself(found, locator) and (is_firm or not found.rivals):
            if (slots_sought(locator) or not for_one_record) and reaches_other_records(found, context.sentence.values):
                return locator, True
            for_one_record.append(locator)
    if for_one_record:
        return for_one_record[0], True
    for locator in tried[:MOST_RETRIED]:
        if (found := _found_by(locator, screen, context)) and _is_itself(found, locator):
            return locator, True
    return SpotLocator(tried[0].box) if _found_by(tried[0], screen, context) else tried[0], False


def _found_by(locator: Locator, screen: Screen, context: Context) -> Found | None:
    hints = SearchHints(earlier=context.earlier)
    if context.unscrolled and any(scope.relation == "column" for scope in locator.scopes):
        resolve(locator, context.unscrolled, context.sentence.values, hints, thorough=False)
    outcome = resolve(locator, screen, context.sentence.values, hints, thorough=False)
    return outcome if isinstance(outcome, Found) else None


def _is_itself(found: Found, locator: Locator) -> bool:
    return locator.kind == "area" or found.element.box.grown(2).same_place(locator.box)
