"""Tries a locator on the lesson's own screen with another record's name, as the next run will."""

from deskhand.locate.outcome import Found
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.element import Element
from deskhand.screen.lists.record_lists import texts_like
from deskhand.screen.matching import tidy
from deskhand.screen.structure import role_of
from deskhand.task.model.locators import with_keys
from deskhand.task.text.template import Values, holes_in

MOST_RECORDS = 3


def reaches_other_records(found: Found, values: Values) -> bool:
    """Return False if the locator finds the lesson's record, but none of the others in its list that it should."""
    locator, screen, own = found.locator, found.screen, found.element
    keys = [key for key in with_keys(locator) if holes_in(key.text)]
    if (
        len(keys) != 1
        or str(hole := holes_in(keys[0].text)[0]) != keys[0].text
        or hole.spelling
        or getattr(keys[0], "inside", False)
    ):
        return True  # only a whole name can be swapped for another
    named = next((one for one in (*found.keys, own) if one.box == keys[0].box), own)
    in_its_column = (one for one in texts_like(locator, screen) if one.box.gap_x(named.box) < 0)
    others = [one for one in in_its_column if _is_a_peer(one, named) and _has_the_like_of(one, own)][:MOST_RECORDS]

    def is_reached(name: Element) -> bool:
        outcome = resolve(locator, screen, {**values, hole.name: tidy(name.name)}, SearchHints(), thorough=False)
        return isinstance(outcome, Found) and name.record is not None and name.record.holds(outcome.element)

    return not others or any(map(is_reached, others))


def _is_a_peer(text: Element, named: Element) -> bool:
    ours, theirs = named.record, text.record
    return bool(ours and theirs and ours is not theirs and ours.parent is theirs.parent and text.is_in_view)


def _has_the_like_of(name: Element, target: Element) -> bool:
    """A row may lack the button, and then there is nothing to reach."""
    parts = name.record.walk() if name.record else ()
    return any(role_of(one) == role_of(target) and one.box.gap_x(target.box) < 0 for one in parts)
