"""Reads the pager of a list: the buttons that turn its pages, and what it says of their number."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from deskhand.screen.contents.displayed import name_of
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.lists.page_marks import (
    BACK,
    MORE,
    ON,
    Way,
    counts_pages,
    current_page,
    is_a_label,
    is_page_number,
    is_usable,
    says_way,
    turns_dates,
)
from deskhand.screen.lists.record_lists import records_like, texts_like
from deskhand.screen.relations import is_level, line_height
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Locator
from deskhand_resources import vocabulary

# Reading every text off the pixels would take seconds, so only these words are looked for there.
_READ: dict[Way, tuple[str, ...]] = {ON: ("Next",), BACK: ("Previous", "Prev"), MORE: ("Load more", "Show more")}
LIST_REACH, EVERYWHERE = 12, 10_000  # in text heights, from a list to its pager
_COUNT, _OF = r"(\d[\d,.]*)", r",? ?(?:of|/|von|de|sur|total:?) ?"
_PAGE = re.compile(rf"(?:page|seite|página) {_COUNT}{_OF}{_COUNT}", re.IGNORECASE)
_RANGE = re.compile(rf"(?<![\d/.-])\d[\d,]* ?(?:-|–|to) ?{_COUNT}{_OF}{_COUNT}", re.IGNORECASE)
_TOTAL = re.compile(
    rf"^(?:total:? )?(){_COUNT} (?:rows|results|records|entries)(?: found| in total)?\.?$", re.IGNORECASE
)


class Position(NamedTuple):
    """What a text such as "Page 2 of 7", "11-20 of 64" or "64 results" says."""

    at: int  # 0 if it gives only the total
    of: int
    counts_pages: bool


class PageButtons:
    """A search that misses a page only stops, but a loop would say that it is done. A `thorough` one looks further."""

    def __init__(
        self, screen: Screen, sample: Locator, page: int, is_pressed_by_the_task: Callable[[str], bool], thorough: bool
    ) -> None:
        """`sample` is a record of the list, and `page` counts from the one that the run began on."""
        self._screen, self._sample, self._page = screen, sample, page
        self._is_pressed_by_the_task, self._thorough = is_pressed_by_the_task, thorough

    def button(self, way: Way) -> Element | None:
        screen = self._screen
        near = self._near(way)
        found = [
            one for one in _saying(way, near) if way == MORE or self._sample.hiding.pager or self._is_for_pages(one)
        ]
        if not found and way != MORE and screen.is_exact:
            numbers = [one for one in near if one.is_text and one.name.strip().isdecimal()]
            number = str((current_page(screen, numbers) or self._page + 1) + (1 if way == ON else -1))
            found = [one for one in numbers if one.name.strip() == number and is_page_number(screen, one)]
        element = max(found, key=lambda one: (one.control is not None, one.box.y), default=None)
        return element if element and is_usable(element) else None

    @cached_property
    def position(self) -> Position | None:
        texts = [text.name.strip() for text in self._outside_rows()]
        for pattern in (_PAGE, _RANGE, _TOTAL):
            if len(found := {one.groups() for text in texts if (one := pattern.search(text))}) == 1:
                at, of = (int(re.sub(r"\D", "", number) or 0) for number in found.pop())
                return Position(at, of, pattern is _PAGE)
        return None

    def doubt_about_the_end(self, rows: int, last: Box) -> str:
        """Say why the list may go on, although its page cannot be turned. `rows` were seen, down to `last`."""
        position = self.position
        if position and position.at < position.of and (position.counts_pages or rows < position.of):
            total = f"{position.of} {'pages' if position.counts_pages else 'rows'}"
            return f"The list has {total}, but I cannot get past row {rows}."
        if position or self.button(ON):
            return ""
        unclear = [
            name_of(one) for one in _saying(ON, self._near(ON)) if self._may_be_for_pages(one) and is_usable(one)
        ]
        if label := next(iter(unclear), "" if self._page else self._page_two()):
            return f'I cannot tell if "{label}" shows more rows.'
        has_arrows = not self._page and self._has_arrows_under(last)
        return "I cannot tell if the arrows under the list show more rows." * has_arrows

    def _is_for_pages(self, button: Element) -> bool:
        """A wizard has Previous and Next too, but then the task itself presses them."""
        screen = self._screen
        if self._thorough and (self._is_pressed_by_the_task(name_of(button)) or turns_dates(screen, button)):
            return False
        if counts_pages(screen, button) or self._is_one_of_a_pair(button):
            return True
        if not (self._thorough and self._may_be_for_pages(button)):
            return False
        return bool(self.position or (button.told_control and button.told_control.role == "link"))

    def _is_one_of_a_pair(self, button: Element) -> bool:
        screen = self._screen
        level = [one for one in screen.texts if is_level(one.box, button.box) and not one.box.overlaps(button.box)]
        labels = [name_of(one) for one in (button, *level)]
        is_a_pair = all(any(says_way(way, label) for label in labels) for way in (ON, BACK))
        is_a_form = any(self._is_pressed_by_the_task(one) or vocabulary("form_steps").search(one) for one in labels)
        return is_a_pair and not is_a_form and not turns_dates(screen, button)

    def _may_be_for_pages(self, button: Element) -> bool:
        """A browser has a Forward button of its own, outside the page."""
        is_in_page = button.nearest(frozenset(("document",))) is not None or not self._screen.site_of()
        has_another_use = self._is_pressed_by_the_task(name_of(button)) or turns_dates(self._screen, button)
        return bool(button.control) and is_in_page and not has_another_use

    def _near(self, way: Way) -> list[Element]:
        """A pager may stand far from a short page. It counts there if something says that the list has pages."""
        screen = self._screen
        if not screen.is_exact:
            worded = (text for words in _READ[way] for text in screen.find_text(words, screen.root, False))
            return self._outside_rows() if self._thorough else list(worded)
        near = self._around_the_list(LIST_REACH)
        has_buttons = any(
            one.control and vocabulary(side).fullmatch(name_of(one)) for one in near for side in (ON, BACK)
        )
        if has_buttons or not self._thorough:
            return near
        far = (one for one in self._around_the_list(EVERYWHERE) if one.control)
        return [*near, *(one for one in far if self._page or self.position or vocabulary("pages").search(name_of(one)))]

    def _around_the_list(self, lines: int) -> list[Element]:
        screen, sample = self._screen, self._sample
        if not (rows := [text for text in texts_like(sample, screen) if text.box.area]):
            return []
        region, records = rows[0].region, {text.record for text in rows if text.record}
        if not (sample.hiding.pager or records_like(sample, screen) or len({one.control for one in rows} - {None}) > 1):
            return []  # the target is not in a list
        frames = [region.box] if region and region.role in ("table", "list") else []
        reach = Box.around([*((text.record or text).box for text in rows), *frames]).grown(lines * line_height(rows[0]))
        solid = (one for one in screen.elements if (one.is_text or one.control is one) and one.box.overlaps(reach))
        return [one for one in solid if not one.nearest(INPUTS) and not records.intersection(one.lineage())]

    def _outside_rows(self) -> list[Element]:
        """From pixels, a pager's like buttons may pass for a list of their own. A real row has several texts."""
        if self._screen.is_exact:
            return [text for text in self._screen.texts if not (text.nearest(INPUTS) or text.record)]
        return [text for text in self._screen.texts if not text.record or len(text.record.texts()) <= 1]

    def _has_arrows_under(self, last: Box) -> bool:
        """The pixels tell neither what a pair of small buttons means, nor whether it is disabled."""
        screen = self._screen
        if screen.is_exact or self._sample.hiding.pager:
            return False
        reach, marks = LIST_REACH * screen.canvas.text_height, (one.box for one in screen.elements if not one.children)
        below = [box for box in marks if 0 < box.y - last.bottom < reach and box.gap_x(last) < 0]
        lines = ([other for other in below if is_level(box, other)] for box in below)
        return any(len(line) > 1 and all(box.w < 2 * box.h for box in line) for line in lines)

    def _page_two(self) -> str:
        """The pixels do not show whether a number can be clicked, so a "2" after a "1" is only a suspect."""
        texts = [] if self._screen.is_exact else sorted(self._outside_rows(), key=lambda text: text.box.x)
        lines = (" ".join(one.name for one in texts if is_level(one.box, text.box)) for text in texts)
        return "2" * any(re.search(r"(?<!\S)1 ?2(?: ?3)?(?!\S)", line) for line in lines)


def _saying(way: Way, elements: list[Element]) -> list[Element]:
    return [one for one in elements if says_way(way, name_of(one)) or (is_a_label(one) and says_way(way, one.name))]
