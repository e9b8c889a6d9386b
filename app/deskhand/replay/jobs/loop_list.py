"""The list of a loop: waits for its rows, yields each of them once, and finds one again."""

import itertools
from collections.abc import Callable, Iterator
from typing import TypeVar

from deskhand.controls.hands import ANSWER_SECONDS, Hands
from deskhand.replay.executor import Executor
from deskhand.replay.finding.places import Places, window_name
from deskhand.replay.finding.scrolling import DOWN, UP
from deskhand.replay.lists.list_view import ListView
from deskhand.screen.element import Element
from deskhand.screen.lists.page_marks import BACK, ON
from deskhand.screen.lists.row_cells import ShownRow
from deskhand.screen.lists.row_identity import identity_of, rows_showing
from deskhand.screen.lists.shown_lists import ListFinder, ShownList
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Point
from deskhand.task.errors import Stuck

T = TypeVar("T")
MOST_LOADS = 500


class ListMissing(Stuck):
    """The list did not show."""


class LoopList:
    def __init__(self, finder: ListFinder, hands: Hands, executor: Executor, places: Places) -> None:
        self.finder, self._hands, self._executor, self._places = finder, hands, executor, places
        self._place = finder.spec.place
        self._view = ListView(hands, executor, finder.spec.sample, self._place, self._rows_on)
        self.screen = self._view.screen

    def _rows_on(self, screen: Screen) -> list[Element]:
        return [row.element for row in shown.rows] if (shown := self.finder.on(screen)) else []

    def showing(self) -> ShownList | None:
        """Return the list as it was at the last look, if it has rows."""
        shown = self.finder.on(screen) if (screen := self.screen()) else None
        return shown if shown and shown.rows else None

    def bring_forward(self) -> None:
        frame = self._executor.look()
        for window in self._places.candidates(self._place, frame):
            if self._places.is_behind(window, frame):
                self._places.bring_forward(window)
            self._places.use(window)

    def _steady(self) -> ShownList | None:
        """Return the list once it is not loading, and its tree has caught up with its picture."""
        if not (shown := self.showing()) or any(State.BUSY in one.states for one in shown.members[0].ancestors()):
            return None
        boxes = [row.element.visible for row in shown.rows if row.element.visible.area]
        return shown if self._executor.is_current(shown.screen, boxes) else None

    def wait(self) -> ShownList | None:
        """Wait for the rows. Return None if the list stays empty, as a late list looks just the same at first."""
        self.bring_forward()
        if not self._hands.until(self.showing):
            if not (screen := self.screen()):
                raise ListMissing(f"{window_name(self._place, self._hands.values)} did not open.")
            if self.finder.is_empty_on(screen):
                return None
            raise ListMissing("I could not find the list of the lesson. Open it, and let me go on.")
        # A list with a ticking clock in it never rests.
        return self._hands.until(self._steady, ANSWER_SECONDS) or self.showing()

    def all_rows(self, in_view: bool = False) -> Iterator[tuple[int, ShownList, list[ShownRow]]]:
        """Yield each row once, from the first page on, with the number of its page and the view that shows it.

        With `in_view`, each is yielded while it is really on the screen, and not just known to the application.
        """
        if not self.wait():
            return
        for _ in self._view.pages([BACK]):
            self.wait()
        seen, count, last = list[list[dict[str, str]]](), 0, None
        for page in self._view.pages([ON]):
            if not self.wait():
                break
            views = self._views(in_view)
            shown, rows = next(views)
            if (texts := [identity_of(row) for row in rows]) in seen:  # the pager has gone round
                return
            seen.append(texts)
            for view, fresh in itertools.chain([(shown, rows)], views):
                count, last = count + len(fresh), view.rows[-1].element.box
                yield page, view, fresh
        if last:
            self._view.check_the_end(count, last)

    def _views(self, in_view: bool) -> Iterator[tuple[ShownList, list[ShownRow]]]:
        """Yield the rows of the present page, in one view or in several."""
        if not (shown := self._loaded()):
            raise ListMissing("The list went away while I was reading it.")
        if self._view.is_page_known and not (in_view and not all(row.element.is_all_in_view for row in shown.rows)):
            yield shown, shown.rows
            return
        for _ in self._scrolled(UP):
            pass
        known: list[dict[str, str]] = []
        for view in itertools.chain([self.wait() or shown], self._scrolled(DOWN)):
            rows = [row for row in view.whole_rows if row.element.is_all_in_view or not in_view]
            start = _overlap(known, rows)
            known += map(identity_of, rows[start:])
            # A pane may cut off the lowest row without saying so. That row is then left to the next view.
            yield view, rows[max(start - 1, 0) : -1] if in_view else rows[start:]
        if in_view:
            yield view, rows[-1:]

    def _loaded(self) -> ShownList | None:
        for _ in range(MOST_LOADS):
            if not ((shown := self.wait()) and self._view.load_more()):
                return self.showing() or shown
        raise Stuck("The list does not end. Narrow it down with a search, and teach that too.")

    def _scrolled(self, way: Point) -> Iterator[ShownList]:
        for _ in self._view.views(way):
            self._hands.settle()
            if not (view := self._hands.until(self._steady, ANSWER_SECONDS) or self.showing()):
                return
            yield view

    def find(self, pick: Callable[[Screen], T | None], is_behind: Callable[[ShownList], bool]) -> T | None:
        """Go through the list until `pick` finds something. `is_behind` says whether to try the earlier pages first."""
        self.bring_forward()
        if (screen := self.screen()) and (found := pick(screen)):
            return found
        if not (shown := self.wait()):
            return None
        is_first = is_behind(shown)
        for _ in self._view.pages((BACK, ON) if is_first else (ON, BACK)):
            if found := self._find_on_page(pick, UP if is_first else DOWN):
                return found
        return None

    def _find_on_page(self, pick: Callable[[Screen], T | None], way: Point) -> T | None:
        for _ in range(MOST_LOADS):
            if not (shown := self.wait()):
                return None
            if found := pick(shown.screen):
                return found
            was_known = self._view.is_page_known
            views = (
                view for one in (way, UP if way == DOWN else DOWN) if not was_known for view in self._scrolled(one)
            )
            if found := next(filter(None, (pick(view.screen) for view in views)), None):
                return found
            if not self._view.load_more() and self._view.is_page_known == was_known:
                return None
        return None


def _overlap(known: list[dict[str, str]], rows: list[ShownRow]) -> int:
    """Return how many of the rows repeat the last known ones. If none does, some may have been missed."""
    for count in range(min(len(known), len(rows)), 0, -1):
        if all(rows_showing([row], texts, loosely=True) for texts, row in zip(known[-count:], rows, strict=False)):
            return count
    if known and rows:
        raise Stuck("I lost my place while scrolling through the list, so I may have missed rows. Try a larger window.")
    return 0
