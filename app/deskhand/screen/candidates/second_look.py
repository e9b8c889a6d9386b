"""Chooses how a screen is searched, and lets its pixels answer for what its tree leaves out, as on a canvas."""

from collections.abc import Callable, Sequence

from deskhand.screen.candidates.any_candidates import Candidates
from deskhand.screen.candidates.seen_candidates import SeenCandidates
from deskhand.screen.candidates.told_candidates import ToldCandidates
from deskhand.screen.element import Element
from deskhand.screen.relations import is_level
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Locator
from deskhand.task.text import template

# In heights of what pixels saw in it: a taller control is a canvas or the like.
HOLLOW = 4


def candidates_on(screen: Screen, values: template.Values, zoom: Callable[[], float]) -> Candidates:
    return (ToldCandidates if screen.is_exact else SeenCandidates)(screen, values, zoom)


def second_look_at(screen: Screen, locator: Locator, thorough: bool) -> Screen | None:
    """Return another reading of the window, in which a missing element may yet be found. That takes longer."""
    if locator.in_row or not screen.is_exact:
        return None
    # If the lesson's tree had the field, then to pixels any box near its label looks just like it.
    return screen.pixels if not locator.traits.exact or (thorough and locator.kind != "field") else None


def admits_second_look(screen: Screen, locator: Locator, found: Sequence[Element], keys: Sequence[Element]) -> bool:
    """Return whether what was found there counts. If the first reading knows those very texts, its refusal stands."""
    if all(_is_hollow(screen, one.box) for one in (*found, *keys)):
        return True
    if locator.traits.exact or template.slots_in(locator.text):
        return False
    goes_by_values = any(template.slots_in(scope.key.text) for scope in locator.scopes)
    return not goes_by_values or all(_share_a_record(screen, key.box, found[0].box) for key in keys)


def _is_hollow(screen: Screen, box: Box) -> bool:
    there = screen.at(box.centre)
    return not there.is_text and not (there.control and there.control.box.h < HOLLOW * box.h)


def _share_a_record(screen: Screen, key: Box, element: Box) -> bool:
    ours, theirs = screen.at(key.centre), screen.at(element.centre)
    return ours.region is theirs.region and (
        ours.record is theirs.record or (is_level(key, element) and not theirs.record)
    )
