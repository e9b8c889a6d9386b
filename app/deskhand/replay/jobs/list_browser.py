"""Goes through all of a list: by scrolling, by loading more rows, and by turning its pages."""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from deskhand.controls.hands import ANSWER_SECONDS, Hands
from deskhand.controls.navigation.list_pager import ListPager
from deskhand.controls.navigation.pager import BACK, MORE, ON, Way
from deskhand.locate.outcome import Missing
from deskhand.locate.record_lists import is_whole
from deskhand.locate.rows.row_cells import ShownRow
from deskhand.locate.rows.row_identity import identity_of, rows_showing
from deskhand.locate.rows.shown_lists import ListFinder, ShownList
from deskhand.replay.executor import Executor
from deskhand.replay.finding.long_lists import Lists
from deskhand.replay.finding.places import Places, name_of
from deskhand.replay.finding.scrolling import DOWN, UP, Pane
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Point
from deskhand.task.errors import Stuck

T = TypeVar("T")
MOST_PAGES, MOST_LOADS = 500, 500
# A list that loads more rows at its end has begun to do so after this long.
LOADING_SECONDS = 1.5


class ListMissing(Stuck):
    """The list did not show."""


class ListBrowser:
    def __init__(
        self,
        finder: ListFinder,
        hands: Hands,
        executor: Executor,
        places: Places,
        patience: float,
    ) -> None:
        self.finder, self._hands, self._executor, self._places = finder, hands, executor, places
        self._place, self._patience = finder.spec.place, patience
        self._pager = ListPager(hands, finder.spec.sample, self._place)
        # Whether the list has only the rows near its view. The tree may not say so, and then scrolling shows it.
        self._is_virtual: bool | None = None

    def screen(self) -> Screen | None:
        return next(iter(self._hands.screens(self._place)), None)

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
                raise ListMissing(f"{name_of(self._place, self._hands.values)} did not open.")
            if self.finder.is_empty_on(screen):
                return None
            raise ListMissing("I could not find the list of the lesson. Open it, and let me go on.")
        # A list with a ticking clock in it never rests.
        return self._hands.until(self._steady, ANSWER_SECONDS) or self.showing()

    def all_rows(self) -> Iterator[tuple[int, ShownList, list[ShownRow]]]:
        """Yield each row once, from the first page on, with the number of its page and the view that shows it."""
        if not self.wait():
            return
        self._rewind()
        seen: list[list[dict[str, str]]] = []
        count = 0
        for number in range(MOST_PAGES):
            views = self._views()
            shown, rows = next(views)
            if (texts := [identity_of(row) for row in rows]) in seen:  # the pager has gone round
                return
            seen.append(texts)
            for view, fresh in itertools.chain([(shown, rows)], views):
                count += len(fresh)
                yield number, view, fresh
            if not self._turn(ON):
                self._pager.check_the_end(count, view.rows[-1].element.box)
                return
        raise Stuck(f"The list has more than {MOST_PAGES} pages. Narrow it down with a search, and teach that too.")

    def _turn(self, way: Way) -> bool:
        """Some pagers keep their button on the last page, so only a long wait tells that page from a slow one."""
        if way == ON and (position := self._pager.position()) and position.at >= position.of:
            return False
        return self._pager.turn(way, self._patience if way == ON else ANSWER_SECONDS) and self.wait() is not None

    def _rewind(self) -> None:
        for _ in range(MOST_PAGES):
            if not self._turn(BACK):
                return

    def _has_all_rows(self, shown: ShownList) -> bool:
        return not self._is_virtual and is_whole(shown.rows[0].element, shown.screen)

    def _views(self) -> Iterator[tuple[ShownList, list[ShownRow]]]:
        """Yield the rows of the present page, in one view or in several."""
        if not (shown := self._loaded()):
            raise ListMissing("The list went away while I was reading it.")
        if self._has_all_rows(shown):
            yield shown, shown.rows
            return
        for _ in self._scrolled(shown, UP):
            pass
        known: list[dict[str, str]] = []
        for view in self._scrolled(self.wait() or shown, DOWN):
            rows = _whole_rows(view)
            fresh = rows[_overlap(known, rows) :]
            known += map(identity_of, fresh)
            yield view, fresh

    def _loaded(self) -> ShownList | None:
        shown = self.wait()
        for _ in range(MOST_LOADS):
            if not (shown and self._load_more(shown)):
                return self.showing() or shown
            shown = self.wait()
        raise Stuck("The list does not end. Narrow it down with a search, and teach that too.")

    def _load_more(self, shown: ShownList) -> bool:
        pager, last = self._pager, shown.rows[-1].element
        if pager.button(MORE):
            return pager.turn(MORE)
        is_paged = pager.button(ON) or pager.button(BACK)
        if (
            last.visible.h >= last.box.h > 0
            or not self._has_all_rows(shown)
            or (is_paged and self._is_virtual is False)
        ):
            return False

        def has_grown() -> bool:
            return (now := self.showing()) is not None and len(now.rows) > len(shown.rows)

        def is_loading() -> bool:
            texts = screen.texts if (screen := self.screen()) else []
            return any(re.match(r"loading\b", text.name, re.IGNORECASE) and text.is_in_view for text in texts)

        Lists(self._executor, Missing).reveal(shown.screen, last)
        self._hands.settle()
        with contextlib.suppress(StopIteration):  # what sets the loading off may be just below the last row
            now = self.showing() or shown
            next(Pane(self._executor, now.screen.canvas, _middle_of(now)).pages(DOWN))
        self._hands.settle()
        self._is_virtual = not rows_showing((self.showing() or shown).rows, identity_of(shown.rows[0]), loosely=True)
        if self._is_virtual or is_paged:
            return False
        return bool(self._hands.until(has_grown, LOADING_SECONDS) or (is_loading() and self._hands.until(has_grown)))

    def _scrolled(self, shown: ShownList, way: Point) -> Iterator[ShownList]:
        yield shown
        for _ in Pane(self._executor, shown.screen.canvas, _middle_of(shown), thorough=True).pages(way, MOST_PAGES):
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
        ways = (BACK, ON) if is_behind(shown) else (ON, BACK)
        for way in ways:
            for _ in range(MOST_PAGES):
                if found := self._find_on_page(pick, UP if way == BACK else DOWN):
                    return found
                if not self._turn(way):
                    break
        return None

    def _find_on_page(self, pick: Callable[[Screen], T | None], way: Point) -> T | None:
        for _ in range(MOST_LOADS):
            if not (shown := self.wait()):
                return None
            if found := pick(shown.screen):
                return found
            for one in () if self._has_all_rows(shown) else (way, UP if way == DOWN else DOWN):
                views = self._scrolled(self.showing() or shown, one)
                if found := next(filter(None, (pick(view.screen) for view in views)), None):
                    return found
            had_all_rows = self._has_all_rows(shown)
            if not self._load_more(shown) and not (had_all_rows and self._is_virtual):
                return None
        return None


def _middle_of(shown: ShownList) -> Point:
    boxes = [row.element.visible for row in shown.rows if row.element.visible.area]
    return boxes[len(boxes) // 2].centre if boxes else shown.screen.box.centre


def _whole_rows(view: ShownList) -> list[ShownRow]:
    """Return the rows from the top down. A list that reuses its rows may keep them in another order."""
    rows = (
        sorted(view.rows, key=lambda row: row.element.box.y)
        if all(r.element.box.area for r in view.rows)
        else view.rows
    )
    return [row for row in rows if view.screen.is_exact or view.screen.box.grown(0, -2).covers(row.element.box)]


def _overlap(known: list[dict[str, str]], rows: list[ShownRow]) -> int:
    """Return how many of the rows repeat the last known ones. If none does, some may have been missed."""
    for count in range(min(len(known), len(rows)), 0, -1):
        if all(rows_showing([row], texts, loosely=True) for texts, row in zip(known[-count:], rows, strict=False)):
            return count
    if known and rows:
        raise Stuck("I lost my place while scrolling through the list, so I may have missed rows. Try a larger window.")
    return 0
