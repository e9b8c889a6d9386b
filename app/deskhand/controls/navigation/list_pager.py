"""Turns the pages of a list that must be gone through to its end.

A search that misses a page only stops. A loop that misses one would say that it is done, so this pager looks further,
and refuses a list that it knows to go on.
"""

import re
from typing import NamedTuple

from deskhand.controls.displayed import name_of
from deskhand.controls.hands import Hands
from deskhand.controls.navigation.pager import BACK, LIST_REACH, ON, Pager, Way, turns_dates
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.relations import is_level
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator
from deskhand.task.model.steps import Place
from deskhand_resources import vocabulary

_COUNT, _OF = r"(\d[\d,.]*)", r",? ?(?:of|/|von|de|sur|total:?) ?"
_PAGE = re.compile(rf"(?:page|seite|página) {_COUNT}{_OF}{_COUNT}", re.IGNORECASE)
_RANGE = re.compile(rf"(?<![\d/.-])\d[\d,]* ?(?:-|–|to) ?{_COUNT}{_OF}{_COUNT}", re.IGNORECASE)
_TOTAL = re.compile(
    rf"^(?:total:? )?(){_COUNT} (?:rows|results|records|entries)(?: found| in total)?\.?$", re.IGNORECASE
)
_ADVICE = "Teach the task again, and turn a page between two rows."
EVERYWHERE = 10_000  # text heights


class Position(NamedTuple):
    """What a text such as "Page 2 of 7", "11-20 of 64" or "64 results" says."""

    at: int  # 0 if it gives only the total
    of: int
    counts_pages: bool


class ListPager(Pager):
    def __init__(self, hands: Hands, target: Locator, place: Place) -> None:
        super().__init__(hands, target, place)
        self._unclear = ""  # the label of a button that may turn the page, or may do something else

    def position(self) -> Position | None:
        screen = next(iter(self._hands.screens(self._place)), None)
        texts = [text.name.strip() for text in _outside_rows(screen)] if screen else []
        for pattern in (_PAGE, _RANGE, _TOTAL):
            if len(found := {one.groups() for text in texts if (one := pattern.search(text))}) == 1:
                at, of = (int(re.sub(r"\D", "", number) or 0) for number in found.pop())
                return Position(at, of, pattern is _PAGE)
        return None

    def _near(self, screen: Screen, way: Way, lines: int = LIST_REACH) -> list[Element]:
        """A pager may stand far from a short page. It counts there if something says that the list has pages."""
        if not screen.is_exact:
            return _outside_rows(screen)
        near = super()._near(screen, way, lines)
        if any(one.control and vocabulary(side).fullmatch(name_of(one)) for one in near for side in (ON, BACK)):
            return near
        is_paged = self.at or self.position()
        far = (one for one in super()._near(screen, way, EVERYWHERE) if one.control)
        return [*near, *(one for one in far if is_paged or vocabulary("pages").search(name_of(one)))]

    def _is_for_pages(self, screen: Screen, button: Element) -> bool:
        label, control = name_of(button), button.control
        if self._hands.is_pressed_by_the_task(label) or turns_dates(screen, button):
            return False
        if super()._is_for_pages(screen, button):
            return True
        is_in_page = button.nearest(frozenset(("document",))) is not None or not screen.site_of()
        if not (control and is_in_page):
            return False
        if self.position() or control.role == "link":
            return True
        self._unclear = (
            label if vocabulary(ON).fullmatch(label) and State.DISABLED not in control.states else self._unclear
        )
        return False

    def check_the_end(self, rows: int, last: Box) -> None:
        """Raise Stuck if the list goes on, although its page cannot be turned. `rows` were seen, down to `last`."""
        if (
            (position := self.position())
            and position.at < position.of
            and (position.counts_pages or rows < position.of)
        ):
            total = f"{position.of} {'pages' if position.counts_pages else 'rows'}"
            raise Stuck(f"The list has {total}, but I cannot get past row {rows}. {_ADVICE}")
        self._unclear = "" if self.at else self._page_two()
        if not position and not self.button(ON) and self._unclear:
            raise Stuck(f'I cannot tell if "{self._unclear}" shows more rows. {_ADVICE}')
        if not (position or self.at) and self._has_arrows_under(last):
            raise Stuck(f"I cannot tell if the arrows under the list show more rows. {_ADVICE}")

    def _has_arrows_under(self, last: Box) -> bool:
        """The pixels tell neither what a pair of small buttons means, nor whether it is disabled."""
        screen = next(iter(self._hands.screens(self._place)), None)
        if not screen or screen.is_exact or self._target.hiding.pager:
            return False
        reach, marks = LIST_REACH * screen.canvas.text_height, (one.box for one in screen.elements if not one.children)
        below = [box for box in marks if 0 < box.y - last.bottom < reach and box.gap_x(last) < 0]
        lines = ([other for other in below if is_level(box, other)] for box in below)
        return any(len(line) > 1 and all(box.w < 2 * box.h for box in line) for line in lines)

    def _page_two(self) -> str:
        """The pixels do not show whether a number can be clicked, so a "2" after a "1" is only a suspect."""
        screen = next(iter(self._hands.screens(self._place)), None)
        texts = sorted(_outside_rows(screen), key=lambda text: text.box.x) if screen and not screen.is_exact else []
        lines = (" ".join(one.name for one in texts if is_level(one.box, text.box)) for text in texts)
        return "2" * any(re.search(r"(?<!\S)1 ?2(?: ?3)?(?!\S)", line) for line in lines)


def _outside_rows(screen: Screen) -> list[Element]:
    """From pixels, a pager's like buttons may pass for a list of their own. A real row has several texts."""
    texts = (text for text in screen.texts if not text.nearest(INPUTS) or not screen.is_exact)
    return [text for text in texts if not text.record or not (screen.is_exact or len(text.record.texts()) > 1)]
