"""Tells the buttons and numbers of a pager from other things that look like them."""

import re
from typing import Literal

from deskhand.screen.contents.displayed import name_of
from deskhand.screen.element import Element
from deskhand.screen.matching import bare
from deskhand.screen.relations import is_level, line_height
from deskhand.screen.screen import Screen
from deskhand.screen.structure import trail_of
from deskhand.task.display.accessible import State
from deskhand.task.text import dates
from deskhand_resources import month_names, vocabulary

Way = Literal["next_page", "previous_page", "more_rows"]
ON: Way = "next_page"
BACK: Way = "previous_page"
MORE: Way = "more_rows"
NUMBER_REACH = 25  # in text heights, from a pager's button to its page numbers


def says_way(way: Way, words: str) -> bool:
    return any(vocabulary(way).fullmatch(form) for form in (words.strip(), bare(words, False).strip(" ←→‹›«»")))


def is_a_label(text: Element) -> bool:
    """Return whether the text is all that its control shows, and not one arrow among other signs."""
    return text.is_text and "".join(one.name for one in (text.control or text).texts()).strip() == text.name.strip()


def is_usable(element: Element) -> bool:
    return State.DISABLED not in (element.control or element).states


def _beside(screen: Screen, element: Element) -> list[Element]:
    reach = NUMBER_REACH * line_height(element)
    level = (text for text in screen.texts if is_level(text.box, element.box) and not text.box.overlaps(element.box))
    return [text for text in level if text.box.gap_x(element.box) <= reach]


def counts_pages(screen: Screen, button: Element) -> bool:
    """Return whether the button is a pager's, and not a form's "Next". A pager says so, or has numbers beside it."""
    if vocabulary("pages").search(name_of(button)):
        return True
    numbers = [text.name for text in _beside(screen, button) if re.search(r"\d", text.name)]
    return not turns_dates(screen, button) and any(not vocabulary("form_steps").search(text) for text in numbers)


def turns_dates(screen: Screen, button: Element) -> bool:
    """Return whether the button leads to another day or month, whose rows are not the list's."""
    nearest = min(
        _beside(screen, button), key=lambda text: (len(text.name) <= 2, text.box.gap_x(button.box)), default=None
    )
    return nearest is not None and bool(
        dates.DATE.search(nearest.name) or nearest.name.strip().lower() in month_names()
    )


def is_page_number(screen: Screen, text: Element) -> bool:
    """Return whether the number is in line with the one before or after it.

    A keypad, which has several lines, is not.
    """
    number, line = int(text.name), sorted([text, *_beside(screen, text)], key=lambda one: one.box.x)
    names, at = ["", *(one.name.strip() for one in line), ""], line.index(text) + 1
    # Counters such as "Watch 1, Star 2" have words between their numbers.
    is_in_sequence = number > 0 and (names[at - 1] == str(number - 1) or names[at + 1] == str(number + 1))
    keys = (one for one in screen.texts if one.name.strip().isdigit() and trail_of(one) == trail_of(text))
    is_one_line = all(is_level(key.box, text.box) or key.box.gap_y(text.box) > 2 * text.box.h for key in keys)
    return text.control is not None and is_one_line and is_in_sequence


def current_page(screen: Screen, numbers: list[Element]) -> int | None:
    """Return the number that cannot be clicked, or is selected, among page numbers that can."""
    pages = [one for one in numbers if is_page_number(screen, one) and is_usable(one) and not one.is_selected]
    links = {int(one.name) for one in pages}
    others = {int(one.name) for one in numbers if any(is_level(one.box, page.box) for page in pages)} - links
    current = [number for number in others if {number - 1, number + 1} & links]
    return current[0] if len(current) == 1 else None
