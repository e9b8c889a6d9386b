"""Looks through a list for the record that a request names, and for a second one of that name."""

from collections.abc import Callable
from concurrent.futures import Future

from deskhand.controls.hands import Hands
from deskhand.locate.outcome import Ambiguous, Found, Outcome
from deskhand.replay.lists.list_view import ListView
from deskhand.replay.observer import in_background
from deskhand.screen.lists.page_marks import MORE
from deskhand.screen.lists.record_lists import has_same_neighbours
from deskhand.screen.pixels.change import is_same_row
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Box
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator
from deskhand.task.model.steps import Place
from deskhand.task.wording import describe_target

MOST_SEARCHED = 100  # pages
# A page takes about a second. Past this many, the user is asked whether the list's names are unique.
NAMESAKE_PAGES = 30


class RecordSearch:
    def __init__(self, hands: Hands, view: ListView, target: Locator, place: Place) -> None:
        self._hands, self._view, self._target, self._place = hands, view, target, place

    def on_other_pages(self, is_found: bool, minds_namesakes: bool) -> bool:
        """Return whether the record is anywhere in the list, and leave its page showing."""
        view, hands = self._view, self._hands
        if view.button(MORE) or not view.has_pages:
            return self._among_more_rows(is_found, minds_namesakes)
        hits, count = list[int](), 0
        for count, page in enumerate(view.pages(), 1):
            hits += [page] if (is_found if count == 1 else self._shows()) else []
            if len(hits) > 1:
                name = describe_target(self._target, hands.values, quoted=True)
                raise Stuck(f"I found {name} on two pages of the list, and will not guess which one you mean.")
            if self._is_enough(count, bool(hits), minds_namesakes):
                break
        hands.note(f"Looked through {count} pages.")
        if hits and not ((view.go_to(hits[0]) and self._shows()) or any(self._shows() for _ in view.pages())):
            raise Stuck("I could not get back to the page with the record.")
        return bool(hits)

    def _shows(self) -> bool:
        """A page that turned too late to be noticed puts the count of pages out, so only the record itself tells."""
        return self._hands.has(self._target, self._place)

    def _among_more_rows(self, is_found: bool, minds_namesakes: bool) -> bool:
        """The earlier rows stay, so a namesake shows along with the record."""
        loads = 0
        while not self._is_enough(loads, is_found, minds_namesakes) and self._view.load_more():
            loads, is_found = loads + 1, is_found or self._shows()
        self._hands.note(f"Loaded more rows {loads} times.")
        # A list that makes its rows as they come into view has shown others by now.
        return is_found or self._shows()

    def _is_enough(self, pages: int, is_found: bool, minds_namesakes: bool) -> bool:
        if not is_found:
            return pages >= MOST_SEARCHED
        if minds_namesakes and pages >= NAMESAKE_PAGES:
            self._hands.need_unique_names()
        return not minds_namesakes or pages >= NAMESAKE_PAGES

    def namesake_of(self, found: Found, locate: Callable[[Screen], Outcome]) -> tuple[Screen, tuple[Box, ...]] | None:
        """Return another match in the rest of the page, with the first one if both show."""
        origin = found.screen.canvas
        own = Box.around(one.box for one in (found.element, *found.keys) if one.box.same_row(found.element.box))

        def check(page: Screen, shown: Box) -> tuple[Screen, tuple[Box, ...]] | None:
            outcome = locate(page)
            if isinstance(outcome, Ambiguous):
                return page, tuple(one.box for one in outcome.elements)
            if not isinstance(outcome, Found) or not outcome.element.is_in_view:
                return None
            if has_same_neighbours(found.element, outcome.element):
                return None
            box = outcome.element.box
            shift = box.x - found.element.box.x, box.y - found.element.box.y
            return None if is_same_row(origin, own, page.canvas, shift, shown) else (page, (box,))

        reading: Future[tuple[Screen, tuple[Box, ...]] | None] | None = None
        for view, shown in self._view.views_around(found):  # each is read while the next is being turned to
            if reading and (other := reading.result()):
                return other
            reading = in_background(check, view, shown)
        return reading.result() if reading else None
