"""Finds and presses the buttons that turn a list's pages."""

import re
from functools import partial
from typing import Literal

from deskhand.controls.displayed import name_of, words_on
from deskhand.controls.hands import ANSWER_SECONDS, Hands, Spot
from deskhand.controls.lesson_view import Passage
from deskhand.locate.record_lists import records_like, texts_like
from deskhand.locate.soft_evidence import trail_of
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.matching import bare
from deskhand.screen.relations import is_level, line_height
from deskhand.screen.screen import Screen
from deskhand.screen.transition import Transition
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Locator
from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.steps import Clicking, Place
from deskhand.task.text import dates
from deskhand_resources import month_names, vocabulary

Way = Literal["next_page", "previous_page", "more_rows"]
ON: Way = "next_page"
BACK: Way = "previous_page"
MORE: Way = "more_rows"
# Reading every text off the pixels would take seconds, so only these words are looked for there.
_READ: dict[Way, tuple[str, ...]] = {ON: ("Next",), BACK: ("Previous", "Prev"), MORE: ("Load more", "Show more")}
# A pager's button is at most this many text heights from its list, and this many from its page numbers.
LIST_REACH, NUMBER_REACH = 12, 25


class Pager:
    def __init__(self, hands: Hands, target: Locator, place: Place) -> None:
        self._hands, self._target, self._place = hands, target, place
        self.at = 0  # the current page, relative to the one that the search began on

    def button(self, way: Way) -> Spot | None:
        screen = next(iter(self._hands.screens(self._place)), None)
        if screen is None or screen.window.kind == "popup":
            return None
        taught = self._target.hiding.pager
        if taught and way == (MORE if _says(MORE, taught.shown or taught.name) else ON):
            if found := self._hands.sees(taught, self._place):
                return Spot(found.screen, found.element) if _is_usable(found.element) else None
        near = self._near(screen, way)
        worded = [one for one in near if _says(way, name_of(one)) or (_is_a_label(one) and _says(way, one.name))]
        worded = [one for one in worded if way == MORE or taught or self._is_for_pages(screen, one)]
        if not worded and way != MORE and screen.is_exact:
            numbers = [one for one in near if one.is_text and one.name.strip().isdecimal()]
            number = str((_current_page(screen, numbers) or self.at + 1) + (1 if way == ON else -1))
            worded = [one for one in numbers if one.name.strip() == number and _is_page_number(screen, one)]
        element = max(worded, key=lambda one: (one.control is not None, one.box.y), default=None)
        return Spot(screen, element) if element and _is_usable(element) else None

    def _is_for_pages(self, screen: Screen, button: Element) -> bool:
        """A wizard has Previous and Next too, but then the task itself presses them."""
        if _counts_pages(screen, button):
            return True
        level = [one for one in screen.texts if is_level(one.box, button.box) and not one.box.overlaps(button.box)]
        labels = [name_of(one) for one in (button, *level)]
        is_a_pair = all(any(_says(way, label) for label in labels) for way in (ON, BACK))
        is_a_form = any(
            self._hands.is_pressed_by_the_task(one) or vocabulary("form_steps").search(one) for one in labels
        )
        return is_a_pair and not is_a_form and not turns_dates(screen, button)

    def _near(self, screen: Screen, way: Way, lines: int = LIST_REACH) -> list[Element]:
        if not screen.is_exact:
            return [text for words in _READ[way] for text in screen.find_text(words, screen.root, False)]
        if not (rows := [text for text in texts_like(self._target, screen) if text.box.area]):
            return []
        region, records = rows[0].region, {text.record for text in rows if text.record}
        if not (self._target.hiding.pager or records_like(self._target, screen) or len(_controls_of(rows)) > 1):
            return []  # the target is not in a list
        whole = Box.around(
            [
                *((text.record or text).box for text in rows),
                *([region.box] if region and region.role in ("table", "list") else []),
            ]
        )
        reach = whole.grown(lines * line_height(rows[0]))
        solid = (one for one in screen.elements if (one.is_text or one.control is one) and one.box.overlaps(reach))
        return [one for one in solid if not one.nearest(INPUTS) and not records.intersection(one.lineage())]

    def turn(self, way: Way, seconds: float | None = ANSWER_SECONDS) -> bool:
        """Turn the page, and return whether other rows appeared within this time."""
        hands = self._hands
        if not (spot := self.button(way)):
            return False
        before, rows = spot.screen, self._rows(spot.screen)

        def has_turned() -> bool:
            now = next(iter(hands.screens(self._place)), before)
            if rows and now.is_exact:
                return bool(self._rows(now)) and self._rows(now) != rows
            return len(Transition(before, now, [], False).new) > 1

        hands.click(lambda: self.button(way), "the button that turns the page")
        if not hands.until(has_turned, None if way == MORE else seconds):
            return False
        # A tree that was read in the middle of the change would make the next turn look successful too.
        hands.settle()
        self.at += {ON: 1, BACK: -1}.get(way, 0)
        return True

    def go_to(self, page: int) -> bool:
        """Return to a page that was seen. It is known to be there, so a slow button or answer gets full patience."""
        while self.at != page:
            way = ON if page > self.at else BACK
            if not (self._hands.until(partial(self.button, way)) and self.turn(way, None)):
                return False
        return True

    def _rows(self, screen: Screen) -> list[str]:
        return [text.name for text in texts_like(self._target, screen)]


def turns_a_page(passage: Passage, record: Locator) -> bool:
    """Return whether the click only brought other rows into a list that was there already."""
    click, scene = passage.click, passage.scene
    if not click or click.commits or click.effect.opens or click.effect.closes or slots_of(click):
        return False
    if record.traits.exact and scene.screen.is_exact and not texts_like(record, scene.screen):
        return False
    if _says(MORE, words_on(click)):
        return True
    return may_turn_pages(click) and click.effect.lost_items > 0 and _counts_pages(scene.screen, scene.element)


def may_turn_pages(click: Clicking) -> bool:
    """Return whether the click's target looks like a part of a pager."""
    words = words_on(click)
    is_arrow = _says(ON, words) or _says(BACK, words) or (click.target.kind == "icon" and not click.target.name)
    return is_arrow or _says(MORE, words) or bool(re.fullmatch(r"(?:page )?\d{1,3}|[«»]", words, re.IGNORECASE))


def leads_on(click: Clicking) -> bool:
    """Return whether this click on a pager leads to further rows from any page, as a page's number does not."""
    return not re.fullmatch(r"(?:page )?\d+|[«»]", words := words_on(click), re.IGNORECASE) and not _says(BACK, words)


def _says(way: Way, words: str) -> bool:
    return any(vocabulary(way).fullmatch(form) for form in (words.strip(), bare(words, False).strip(" ←→‹›«»")))


def _is_a_label(text: Element) -> bool:
    """Return whether the text is all that its control shows, and not one arrow among other signs."""
    return text.is_text and "".join(one.name for one in (text.control or text).texts()).strip() == text.name.strip()


def _is_usable(element: Element) -> bool:
    return State.DISABLED not in (element.control or element).states


def _beside(screen: Screen, element: Element) -> list[Element]:
    reach = NUMBER_REACH * line_height(element)
    level = (text for text in screen.texts if is_level(text.box, element.box) and not text.box.overlaps(element.box))
    return [text for text in level if text.box.gap_x(element.box) <= reach]


def _counts_pages(screen: Screen, button: Element) -> bool:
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


def _is_page_number(screen: Screen, text: Element) -> bool:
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


def _current_page(screen: Screen, numbers: list[Element]) -> int | None:
    """Return the number that cannot be clicked, or is selected, among page numbers that can."""
    pages = [one for one in numbers if _is_page_number(screen, one) and _is_usable(one) and not one.is_selected]
    links = {int(one.name) for one in pages}
    others = {int(one.name) for one in numbers if any(is_level(one.box, page.box) for page in pages)} - links
    current = [number for number in others if {number - 1, number + 1} & links]
    return current[0] if len(current) == 1 else None


def _controls_of(texts: list[Element]) -> set[Element]:
    return {text.control for text in texts if text.control}
