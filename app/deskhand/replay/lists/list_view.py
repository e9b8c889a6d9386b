"""Any list, table or set of cards in a run. It alone knows how to get to the rest of its rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from deskhand.controls.hands import ANSWER_SECONDS, Hands, Spot
from deskhand.locate.outcome import Found
from deskhand.replay.executor import Executor
from deskhand.replay.finding.revealing import reveal
from deskhand.replay.finding.scrolling import DOWN, UP, Pane
from deskhand.screen.element import Element
from deskhand.screen.lists.page_buttons import PageButtons
from deskhand.screen.lists.page_marks import BACK, MORE, ON, Way, is_usable, says_way
from deskhand.screen.lists.record_lists import is_whole, records_like, texts_like
from deskhand.screen.lists.row_cells import ShownRow
from deskhand.screen.lists.row_identity import identity_of, rows_showing
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.change import scrolled_by
from deskhand.screen.screen import Screen
from deskhand.screen.transition import Transition
from deskhand.task.display.geometry import Box, Point
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator
from deskhand.task.model.steps import Place

MOST_PAGES = 500
# A list that loads more rows at its end has begun to do so after this long.
LOADING_SECONDS = 1.5


class ListView:
    def __init__(
        self,
        hands: Hands,
        executor: Executor,
        sample: Locator,
        place: Place,
        rows_on: Callable[[Screen], list[Element]] | None = None,
    ) -> None:
        """`sample` is a record of the list. A loop, which must miss no row, also says how to find the rows."""
        self._hands, self._executor, self._sample, self._place = hands, executor, sample, place
        self._rows_on, self._thorough = rows_on or partial(records_like, sample), rows_on is not None
        self.page = 0  # relative to the one that the run met
        # Whether the list has only the rows near its view. The application may not say so, and then scrolling shows it.
        self._is_virtual: bool | None = None

    def screen(self) -> Screen | None:
        return next(iter(self._hands.screens(self._place)), None)

    def _rows(self) -> list[Element]:
        return self._rows_on(screen) if (screen := self.screen()) else []

    def _pager(self, screen: Screen) -> PageButtons:
        return PageButtons(screen, self._sample, self.page, self._hands.is_pressed_by_the_task, self._thorough)

    def button(self, way: Way) -> Spot | None:
        if not (screen := self.screen()) or screen.window.kind == "popup":
            return None
        taught = self._sample.hiding.pager
        if taught and way == (MORE if says_way(MORE, taught.shown or taught.name) else ON):
            if found := self._hands.sees(taught, self._place):
                return Spot(found.screen, found.element) if is_usable(found.element) else None
        return Spot(screen, element) if (element := self._pager(screen).button(way)) else None

    @property
    def has_pages(self) -> bool:
        return any(map(self.button, (MORE, ON, BACK)))

    @property
    def is_page_known(self) -> bool:
        """Whether all rows of this page are known without scrolling."""
        screen, rows = self.screen(), self._rows()
        return bool(screen and rows and not self._is_virtual and is_whole(rows[0], screen))

    @property
    def may_grow(self) -> bool:
        """Whether more rows may come once the last one shows."""
        return self.is_page_known and not (last := self._rows()[-1]).visible.h >= last.box.h > 0

    def pages(self, ways: Sequence[Way] = (ON, BACK)) -> Iterator[int]:
        """Yield the number of each page once, while that page shows. The present one comes first."""
        seen, is_the_first = {self.page}, BACK in ways and not self.button(BACK)
        yield self.page
        for way in (one for one in ways if not (one == BACK and is_the_first)):
            while self.turn(way):
                if len(seen) >= MOST_PAGES:
                    raise Stuck(
                        f"The list has more than {MOST_PAGES} pages. Narrow it down with a search, and teach that too."
                    )
                if self.page not in seen:
                    seen.add(self.page)
                    yield self.page

    def turn(self, way: Way, is_known: bool = False) -> bool:
        """Turn the page, and return whether other rows came. `is_known` says that the page is known to be there.

        Some pagers keep their button on the last page, so only a long wait tells that page from a slow one.
        """
        hands = self._hands
        if not (spot := self.button(way)):
            return False
        before, names = spot.screen, self._names_on(spot.screen)
        is_thorough = self._thorough and way == ON
        if is_thorough and (position := self._pager(before).position) and position.at >= position.of:
            return False

        def has_turned() -> bool:
            now = self.screen() or before
            if names and now.can_confirm(self._sample.traits):
                return self._names_on(now) not in ([], names)
            return len(Transition(before, now, [], False).new) > 1

        hands.click(lambda: self.button(way), "the button that turns the page")
        if not hands.until(has_turned, None if is_known or is_thorough or way == MORE else ANSWER_SECONDS):
            return False
        hands.settle()  # a tree that was read in the middle of the change would make the next turn look successful too
        self.page += {ON: 1, BACK: -1}.get(way, 0)
        return True

    def _names_on(self, screen: Screen) -> list[str]:
        return [text.name for text in texts_like(self._sample, screen)]

    def go_to(self, page: int) -> bool:
        """Return to a page that was seen."""
        while self.page != page:
            way = ON if page > self.page else BACK
            if not (self._hands.until(partial(self.button, way)) and self.turn(way, is_known=True)):
                return False
        return True

    def check_the_end(self, rows: int, last: Box) -> None:
        """Raise Stuck if the list may go on, although its page cannot be turned. `rows` were seen, down to `last`."""
        if (screen := self.screen()) and (doubt := self._pager(screen).doubt_about_the_end(rows, last)):
            raise Stuck(f"{doubt} Teach the task again, and turn a page between two rows.")

    def load_more(self) -> bool:
        """Have the list add rows to this page, by its button or by showing its end. Return whether it did."""
        hands = self._hands
        if self.button(MORE):
            return self.turn(MORE)
        is_paged = self.button(ON) or self.button(BACK)
        if not self.may_grow or (is_paged and self._is_virtual is False):
            return False
        rows = self._show_the_end()
        if self._is_virtual or is_paged:
            return False

        def has_grown() -> bool:
            return len(self._rows()) > rows

        def is_loading() -> bool:
            texts = screen.texts if (screen := self.screen()) else []
            return any(re.match(r"loading\b", text.name, re.IGNORECASE) and text.is_in_view for text in texts)

        return bool(hands.until(has_grown, LOADING_SECONDS) or (is_loading() and hands.until(has_grown)))

    def _show_the_end(self) -> int:
        """Return how many rows there were before."""
        screen, rows = self.screen(), self._rows()
        assert screen
        reveal(self._executor, screen, rows[-1])
        self._hands.settle()
        next(self.views(DOWN, thorough=False), None)  # what sets the loading off may be just below the last row
        self._hands.settle()
        now = [ShownRow(row) for row in self._rows() or rows]
        self._is_virtual = not rows_showing(now, identity_of(ShownRow(rows[0])), loosely=True)
        return len(rows)

    def views(self, way: Point, thorough: bool = True) -> Iterator[Screen]:
        """Scroll this page to one of its ends, and yield each further view."""
        if not (screen := self.screen()):
            return
        boxes = [row.visible for row in self._rows() if row.visible.area]
        middle = boxes[len(boxes) // 2].centre if boxes else screen.box.centre
        for canvas in Pane(self._executor, screen.canvas, middle, thorough).pages(way, MOST_PAGES):
            yield self._executor.screen(canvas.window)

    def views_around(self, found: Found) -> Iterator[tuple[Screen, Box]]:
        """Yield the views below a record and then those above it, each with the part of the window that scrolls."""
        origin = found.screen.canvas
        pane = Pane(self._executor, origin, found.element.box.centre, thorough=True)

        def canvases() -> Iterator[Canvas]:
            yield from pane.pages(DOWN)
            # Going back a notch too far shows at once whether there is anything above.
            if pane.turn(UP, pane.notches + 1) and scrolled_by(origin, pane.canvas):
                yield pane.canvas
                yield from pane.pages(UP)

        for canvas in canvases():
            yield self._executor.screen(canvas.window), pane.box or canvas.box
